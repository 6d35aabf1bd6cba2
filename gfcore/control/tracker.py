"""Estimates the whole present state, hidden parts included, from sensors that are late and noisy."""

import math
from collections import deque

from gfcore.core.errors import ArgumentError
from gfcore.levels.model import FRAME, HEIGHT
from gfcore.physics import CircleReading, Move, RectangleReading, Sensors, Simulator, State, Status
from gfcore.physics.state import CircleState, RectangleState
from gfcore_ext.core.constants import MAX_SENSOR_LAG

POSITION_GAIN = 0.2  # the share of a sensed position's surprise that is believed; the rest is taken for noise
SPIN_GAIN = 0.2
LOST = 12.0  # pixels of surprise that noise does not explain
AGE_COST = 1.0  # the surprise that a reading must be spared to be taken for a frame older
CALIBRATION = range(MAX_SENSOR_LAG, 20)  # frames so near the known start that they show the sensors' least lag
MAX_LATE_READINGS = 4
RESTING_READINGS = 8
RESTING_SPEED = 3.0  # vertical speeds below which a character is taken to rest, or the circle to roll
ROLLING_SPEED = 20.0
TOUCHING_AIRTIME = 20
QUARTER_TURN = math.pi / 2


class Tracker:
    """Follows a run by playing the agent's own moves on the simulator, and corrects the result when it is surprised.

    Call `observe` and then `advance`, once a frame each. A reading's age is found by comparing it with the last few
    predictions. While the speeds agree to the last bit, so does everything else: the estimate is then `exact`, and
    noise in the positions does not touch it.
    """

    def __init__(self, simulator: Simulator) -> None:
        if not isinstance(simulator, Simulator):
            raise ArgumentError(f"a Tracker needs a Simulator, not {type(simulator).__name__}")
        self.simulator = simulator
        self.exact = True
        """Whether every reading so far has been just as predicted."""
        self.lag = 1
        """The estimated age of the last reading, where 1 is the freshest that the game gives."""
        self._frame = 0
        self._states = deque([simulator.start()], maxlen=MAX_SENSOR_LAG)  # the newest first
        self._moves: deque[tuple[int, int]] = deque(maxlen=MAX_SENSOR_LAG)  # the move that led to each
        self._least_age, self._late_readings, self._resting = MAX_SENSOR_LAG - 1, 0, 0
        self._height = self._states[0].rectangle.height
        self._playing = (simulator.level.has_circle, simulator.level.has_rectangle)

    @property
    def state(self) -> State:
        """The estimate of the present. Copy it before stepping it."""
        return self._states[0]

    def observe(self, sensors: Sensors) -> State:
        """Take in this frame's reading, and return the estimate of the present."""
        if not isinstance(sensors, Sensors) or tuple(map(type, sensors[:2])) != (CircleReading, RectangleReading):
            raise ArgumentError(f"expected Sensors with a reading of each character, not {sensors!r}")
        if self.exact:
            for age, state in enumerate(self._states):
                if state.taken == sensors.taken and self._surprise(state, sensors, 0.0) == 0:
                    self._note_age(age)
                    self._height = sensors.rectangle.height
                    return self.state
            self.exact = False
        age = self._guess_age(sensors)
        self._note_age(age)
        self._correct(self._states[age], sensors, self._frame - age)
        for newer in reversed(range(age)):
            self._states[newer].restore(self._states[newer + 1])
            self.simulator.step(self._states[newer], *self._moves[newer])
        return self.state

    def advance(self, circle: Move | int = 0, rectangle: Move | int = 0) -> None:
        """Note the moves that the agent makes this frame."""
        state = self.state.copy()
        self.simulator.step(state, circle, rectangle)
        self._states.appendleft(state)
        self._moves.appendleft((circle, rectangle))
        self._frame += 1

    def _guess_age(self, sensors: Sensors) -> int:
        least = self._least_age if self._frame > CALIBRATION.stop else 0
        ages = range(least, len(self._states))
        age = min(ages, key=lambda age: self._surprise(self._states[age], sensors, 0.3) + AGE_COST * age)
        # Once a reading is taken for older than it is, the estimate runs ahead and every later one looks old too.
        return max(age - 1, least) if self._late_readings >= MAX_LATE_READINGS else age

    def _note_age(self, age: int) -> None:
        self.lag = age + 1
        if self._frame in CALIBRATION:
            self._least_age = min(self._least_age, age)
        self._late_readings = self._late_readings + 1 if age > self._least_age else 0

    def _surprise(self, state: State, sensors: Sensors, per_pixel: float) -> float:
        total = 0.0
        for is_rectangle, playing in enumerate(self._playing):
            if playing:
                x, y, vx, vy, _, _, _, height = state.character(bool(is_rectangle))
                seen_x, seen_y, seen_vx, seen_vy, size = sensors.rectangle if is_rectangle else sensors.circle
                total += abs(vx - seen_vx) + abs(vy - seen_vy) + abs((height if is_rectangle else height / 2) - size)
                total += per_pixel * (abs(x - seen_x) + abs(y - seen_y))
        return total

    def _correct(self, state: State, sensors: Sensors, frame: int) -> None:
        if state.status >= Status.DIVERGED:  # the simulator has given up where the game has not
            state.restore(self.simulator.from_sensors(sensors))
        circle, rectangle, touching = state.circle, state.rectangle, state.airtime <= TOUCHING_AIRTIME
        self.simulator.correct(state, sensors)
        self.simulator.place(
            state,
            circle=_blend_circle(circle, state.circle, state.rectangle, touching) if self._playing[0] else None,
            rectangle=self._blend_rectangle(rectangle, state.rectangle, sensors.rectangle)
            if self._playing[1]
            else None,
            frame=min(frame, self.simulator.frame_limit),
        )

    def _blend_rectangle(
        self, expected: RectangleState, sensed: RectangleState, reading: RectangleReading
    ) -> RectangleState:
        blended = sensed._replace(x=_blend(expected.x, sensed.x), y=_blend_level(expected.y, sensed.y, sensed.vy))
        morphed, self._height = reading.height != self._height, reading.height
        self._resting = self._resting + 1 if abs(reading.vy) < RESTING_SPEED else 0
        if morphed and abs(math.remainder(blended.angle, math.tau)) > 0.1:  # every morph leaves it upright
            return blended._replace(angle=0.0, spin=0.0)
        if self._resting >= RESTING_READINGS:
            angle = self._resting_angle(blended)
            if angle is not None and abs(angle - blended.angle) > 0.05:
                return blended._replace(angle=angle, spin=0.0)
        return blended

    def _resting_angle(self, rectangle: RectangleState) -> float | None:
        """The quarter turn nearest to the estimated angle at which the rectangle would lie on the surface below it."""
        tops = [
            obstacle.top
            for obstacle in self.simulator.level.obstacles
            if obstacle.blocks != "circle" and obstacle.left <= rectangle.x <= obstacle.right
        ]
        clearance = min((top for top in tops if top > rectangle.y), default=HEIGHT - FRAME) - rectangle.y
        nearest = round(rectangle.angle / QUARTER_TURN)
        angles = [
            turns * QUARTER_TURN
            for turns in range(nearest - 1, nearest + 2)
            if abs((rectangle.width if turns % 2 else rectangle.height) / 2 - clearance) < 2
        ]
        return min(angles, key=lambda angle: abs(angle - rectangle.angle), default=None)


def _blend(expected: float, sensed: float) -> float:
    return sensed if abs(sensed - expected) > LOST else expected + POSITION_GAIN * (sensed - expected)


def _blend_level(expected: float, sensed: float, vy: float) -> float:
    # Noise must not lift a resting character off the ground, or press it in.
    return expected if abs(vy) < RESTING_SPEED and abs(sensed - expected) < 2 else _blend(expected, sensed)


def _blend_circle(expected: CircleState, sensed: CircleState, rectangle: RectangleState, touching: bool) -> CircleState:
    # A rolling circle's speed gives its spin away. In the air, the spin follows from the moves alone.
    spin = expected.spin
    if touching and abs(sensed.vy) < ROLLING_SPEED:
        reach = max(rectangle.width, rectangle.height) / 2
        rides = abs(sensed.x - rectangle.x) < reach and 0 < rectangle.y - sensed.y - sensed.radius < reach + 2
        spin += SPIN_GAIN * ((sensed.vx - rides * rectangle.vx) / sensed.radius - spin)
    return sensed._replace(x=_blend(expected.x, sensed.x), y=_blend_level(expected.y, sensed.y, sensed.vy), spin=spin)
