"""Estimates the whole present state, hidden parts included, from sensors that are late and noisy."""

import numpy as np

from gfcore.core.errors import ArgumentError
from gfcore.physics import CircleReading, Move, RectangleReading, Sensors, Simulator, State
from gfcore.physics.state import REFUSALS
from gfcore_ext.control.estimator import Estimator


class Tracker:
    """Follows a run by playing the agent's own moves on the simulator, and corrects the result when it is surprised.

    Call `observe` and then `advance`, once a frame each. A reading's age is found by comparing it with the last few
    predictions. While the speeds agree to the last bit, so does everything else: the estimate is then `exact`, and
    noise in the positions does not touch it. A particle filter follows the rectangle's angle through tumbles.
    """

    def __init__(self, simulator: Simulator) -> None:
        if not isinstance(simulator, Simulator):
            raise ArgumentError(f"a Tracker needs a Simulator, not {type(simulator).__name__}")
        self.simulator = simulator
        self._estimator = Estimator(simulator.world, simulator.start())

    @property
    def exact(self) -> bool:
        """Whether every reading so far has been just as predicted."""
        return self._estimator.exact

    @property
    def lag(self) -> int:
        """The estimated age of the last reading, where 1 is the freshest that the game gives."""
        return self._estimator.age + 1

    @property
    def state(self) -> State:
        """The estimate of the present."""
        state = self.simulator.start()
        try:
            self._estimator.copy_to(state)
        except REFUSALS as error:
            raise ArgumentError(f"cannot read the estimate: {error}") from None
        return state

    def observe(self, sensors: Sensors) -> State:
        """Take in this frame's reading, and return the estimate of the present."""
        check_sensors(sensors, len(self.simulator.level.diamonds))
        try:
            self._estimator.observe(sensors)
        except REFUSALS as error:
            raise ArgumentError(f"cannot use the reading: {error}") from None
        return self.state

    def advance(self, circle: Move | int = 0, rectangle: Move | int = 0) -> None:
        """Note the moves that the agent makes this frame."""
        try:
            self._estimator.advance(circle, rectangle)
        except REFUSALS as error:
            raise ArgumentError(f"cannot advance with {circle=}, {rectangle=}: {error}") from None


def check_sensors(sensors: Sensors, diamonds: int) -> None:
    """Refuse what is no reading of a level with so many diamonds. The estimator checks the numbers."""
    if not (
        isinstance(sensors, Sensors)
        and isinstance(sensors.circle, CircleReading)
        and isinstance(sensors.rectangle, RectangleReading)
    ):
        raise ArgumentError(f"expected Sensors with a reading of each character, not {sensors!r}")
    if not isinstance(sensors.taken, int | np.integer) or int(sensors.taken) >> diamonds:
        raise ArgumentError(f"taken must be a mask of the level's {diamonds} diamonds, not {sensors.taken!r}")
