"""Gymnasium and PettingZoo environments. Importing this registers gfcore/Circle-v0 and gfcore/Rectangle-v0."""

from gfcore.core.checks import import_extra

_gymnasium, _ = import_extra("gymnasium", "rl"), import_extra("pettingzoo", "rl")

from gfcore.interop.rl.pair import PairEnv  # noqa: E402
from gfcore.interop.rl.policy_agent import PolicyAgent  # noqa: E402
from gfcore.interop.rl.single import CharacterEnv  # noqa: E402
from gfcore.interop.rl.task import ACTIONS, EpisodeError  # noqa: E402
from gfcore.interop.rl.vector import CharacterVectorEnv  # noqa: E402

for _character in ACTIONS:
    _gymnasium.register(
        f"gfcore/{_character.title()}-v0",
        entry_point=f"{__name__}:CharacterEnv",
        vector_entry_point=f"{__name__}:CharacterVectorEnv",
        kwargs={"character": _character},
    )

__all__ = ["ACTIONS", "CharacterEnv", "CharacterVectorEnv", "EpisodeError", "PairEnv", "PolicyAgent"]
