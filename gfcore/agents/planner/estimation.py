"""The tracker, with a closer eye on what the sensors leave out."""

import math

from gfcore.control.tracker import SPIN_GAIN, Tracker
from gfcore.physics import Move, Sensors, Simulator, State, Status
from gfcore_ext.control.attitude import AttitudeFilter

SKID = 0.6  # the difference between a circle's spin and that of rolling, above which it is taken to skid
ROLLING_GAIN, SKIDDING_GAIN = 0.6, 0.03
NOISELESS = 0.01  # pixels


class Estimator(Tracker):
    """Follows the rectangle's angle through tumbles, and the circle's spin through skids."""

    def __init__(self, simulator: Simulator, seed: int) -> None:
        super().__init__(simulator)
        self._seed, self._noise = seed, 0.0
        self._played = bytearray(), bytearray()
        self._attitude: AttitudeFilter | None = None
        self._corrected = simulator.start()

    def observe(self, sensors: Sensors) -> State:
        state = super().observe(sensors)
        if self._frame == 0:  # the start is known, so whatever else the first reading shows is noise
            readings = zip(sensors[:2], self.simulator.sense(state)[:2], self._playing, strict=True)
            self._noise = max(math.dist(seen[:2], true[:2]) for seen, true, playing in readings if playing)
        return state

    def advance(self, circle: Move | int = 0, rectangle: Move | int = 0) -> None:
        super().advance(circle, rectangle)
        self._played[0].append(circle)
        self._played[1].append(rectangle)

    def _correct(self, state: State, sensors: Sensors, frame: int) -> None:
        if state.status in (Status.DIVERGED, Status.OVERFLOWED):
            state.restore(self.simulator.from_sensors(sensors))
        spin, morphed = state.circle.spin, sensors.rectangle.height != self._height
        super()._correct(state, sensors, frame)
        if self._noise < NOISELESS:
            self.simulator.correct(state, sensors)
        if self._playing[0]:
            slip = (state.circle.spin - spin) / SPIN_GAIN
            spin += slip * (ROLLING_GAIN if abs(slip) < SKID else SKIDDING_GAIN)
            self.simulator.place(state, circle=state.circle._replace(spin=spin))
        if self._playing[1]:
            self._turn_rectangle(state, morphed)

    def _turn_rectangle(self, state: State, morphed: bool) -> None:
        since = slice(self._corrected.frame, state.frame)
        if self._attitude is None or morphed:  # a morph leaves it upright
            self._attitude = AttitudeFilter(self.simulator.world, state, (self._seed + state.frame) % 2**64)
        elif since.start < since.stop:
            circle, rectangle = (bytes(moves[since]) for moves in self._played)
            self._attitude.refine(self._corrected, circle, rectangle, state, self._noise)
        self._corrected.restore(state)
