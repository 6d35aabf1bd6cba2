"""What the game loop asks of a player."""

from typing import Protocol, runtime_checkable

from gfcore.levels.model import Level
from gfcore.physics import Move, Sensors

Decision = Move | tuple[Move, Move]
"""One character's move, or the circle's and then the rectangle's."""


@runtime_checkable
class Agent(Protocol):
    """A player. Any class with these two methods is one.

    An agent may also name the tracks that it can play, as in `tracks = ("rectangle",)`; other levels are then refused.
    If it has a method `end_run()`, `play` calls that when the run is over.
    """

    def setup(self, level: Level, time_limit: float, seed: int) -> None:
        """Prepare for a run, before the clock starts, and forget any earlier one.

        `time_limit` is the seconds that the run may last, also on a level that sets none.
        """

    def act(self, sensors: Sensors) -> Decision:
        """Choose this frame's move. Called exactly once a frame, so counting calls gives the frame number.

        The readings may be noisy and a few frames old, and do not say how old. In real time, frames pass while the
        agent thinks: an `act` that has a parameter `frame` is then given the world's count.
        """
