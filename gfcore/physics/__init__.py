"""The exact simulator, its states and moves, and the runs played on it."""

from gfcore.physics.engine import Engine, make_engine
from gfcore.physics.moves import Move
from gfcore.physics.multi import MultiSimulator
from gfcore.physics.run import Run
from gfcore.physics.run_parts import Nudge
from gfcore.physics.sensors import CircleReading, RectangleReading, Sensors
from gfcore.physics.simulator import Simulator
from gfcore.physics.state import CircleState, RectangleState, State, StateBatch, Status

__all__ = [
    "CircleReading",
    "CircleState",
    "Engine",
    "Move",
    "MultiSimulator",
    "Nudge",
    "RectangleReading",
    "RectangleState",
    "Run",
    "Sensors",
    "Simulator",
    "State",
    "StateBatch",
    "Status",
    "make_engine",
]
