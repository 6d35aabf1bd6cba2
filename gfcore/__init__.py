"""Plan, simulate and play Geometry Friends."""

from gfcore.core.errors import GfcoreError
from gfcore.levels import Level, Obstacle, load
from gfcore.physics import Move, Run, Simulator, State

__all__ = ["GfcoreError", "Level", "Move", "Obstacle", "Run", "Simulator", "State", "load"]
