"""Playing any `Agent` in the official game, unmodified and in real time."""

from gfcore.interop.official.agent_folder import export_agent
from gfcore.interop.official.game import OfficialGame, play_official
from gfcore.interop.official.processes import OfficialGameError
from gfcore.interop.official.results import OfficialResult

__all__ = ["OfficialGame", "OfficialGameError", "OfficialResult", "export_agent", "play_official"]
