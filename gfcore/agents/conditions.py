"""What stands between an agent and a perfect view of a predictable world."""

import math
import random
import time
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from gfcore.core.checks import flag, one_of, real_number, whole_number
from gfcore.core.errors import ArgumentError
from gfcore.levels.model import Level
from gfcore.physics import CircleReading, RectangleReading, Sensors
from gfcore.physics.engine import ENGINES
from gfcore.physics.run_parts import Nudge
from gfcore_ext.core.constants import DEFAULT_MAX_SECONDS, FRAMES_PER_SECOND, MAX_SENSOR_LAG

Lag = int | tuple[int, int] | Literal["game"]

GAME_LAGS = (1, 1, 1, 1, 2)  # the official game's sensors are one frame old four times in five
NUDGE_SPEED = 60.0  # the most that a nudge adds, in pixels a second


@dataclass(frozen=True, kw_only=True)
class Conditions:
    """The settings of `play` that a whole evaluation shares. `play` documents them."""

    noise: float = 0.0
    lag: Lag = 1
    nudges: float = 0.0
    engine: str = "exact"
    max_seconds: float = DEFAULT_MAX_SECONDS
    speed_noise: float = 0.0
    slip: float = 0.0
    realtime: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "noise", real_number("noise", self.noise, 0, 100))
        object.__setattr__(self, "nudges", real_number("nudges", self.nudges, 0, 100))
        object.__setattr__(self, "max_seconds", real_number("max_seconds", self.max_seconds, 0.01))
        object.__setattr__(self, "lag", _checked_lag(self.lag))
        object.__setattr__(self, "speed_noise", real_number("speed_noise", self.speed_noise, 0, 100))
        object.__setattr__(self, "slip", real_number("slip", self.slip, 0, 1))
        object.__setattr__(self, "realtime", flag("realtime", self.realtime))
        one_of("engine", self.engine, ENGINES)

    @property
    def lags(self) -> tuple[int, ...]:
        """The ages, in frames, from which each reading's is drawn."""
        if self.lag == "game":
            return GAME_LAGS
        return (self.lag,) if isinstance(self.lag, int) else tuple(range(self.lag[0], self.lag[1] + 1))


def _checked_lag(lag: object) -> Lag:
    if isinstance(lag, str):
        if lag != "game":
            raise ArgumentError(f'lag must be 1 to {MAX_SENSOR_LAG} frames, a range of them or "game", not {lag!r}')
        return "game"
    if isinstance(lag, tuple | list) and len(lag) == 2:
        least = whole_number("the least lag", lag[0], 1, MAX_SENSOR_LAG)
        return least, whole_number("the greatest lag", lag[1], least, MAX_SENSOR_LAG)
    return whole_number("lag", lag, 1, MAX_SENSOR_LAG)


class SensorFeed:
    """Turns the true reading of each frame into the late and noisy one that the agent gets."""

    def __init__(self, level: Level, conditions: Conditions, seed: int) -> None:
        self._has_circle, self._has_rectangle = level.has_circle, level.has_rectangle
        self._noise, self._speed_noise, self._lags = conditions.noise, conditions.speed_noise, conditions.lags
        self._random = random.Random(f"sensors {seed}").random
        self._history: deque[Sensors] = deque(maxlen=MAX_SENSOR_LAG)
        self._age = 0

    def deliver(self, truth: Sensors) -> Sensors:
        self._history.append(truth)
        # A reading can be repeated, but is never followed by an older one.
        self._age = min(self._lags[int(self._random() * len(self._lags))], self._age + 1)
        seen = self._history[-self._age]
        return self._blur(seen) if self._noise or self._speed_noise else seen

    def _blur(self, seen: Sensors) -> Sensors:
        circle, rectangle, taken = seen
        if self._has_circle:
            circle = CircleReading(
                *self._off(circle[:2], self._noise), *self._off(circle[2:4], self._speed_noise), circle.radius
            )
        if self._has_rectangle:
            rectangle = RectangleReading(
                *self._off(rectangle[:2], self._noise), *self._off(rectangle[2:4], self._speed_noise), rectangle.height
            )
        return Sensors(circle, rectangle, taken)

    def _off(self, pair: tuple[float, float], most: float) -> tuple[float, float]:
        if not most:
            return pair
        return pair[0] - most + 2 * most * self._random(), pair[1] - most + 2 * most * self._random()


class WallClock:
    """The ticks of a world that runs in real time, from when this is made."""

    def __init__(self) -> None:
        self._began = time.perf_counter()

    @property
    def frame(self) -> int:
        return int((time.perf_counter() - self._began) * FRAMES_PER_SECOND)

    def wait_for(self, frame: int) -> None:
        time.sleep(max(self._began + frame / FRAMES_PER_SECOND - time.perf_counter(), 0))


def random_nudges(level: Level, conditions: Conditions, seed: int) -> Iterator[Nudge]:
    """Yield sideways pushes at random frames, in order and without end, `conditions.nudges` a second on average."""
    source = random.Random(f"nudges {seed}")
    frame = 0

    def push(playing: bool) -> tuple[float, float]:
        return (source.uniform(-NUDGE_SPEED, NUDGE_SPEED) if playing else 0.0, 0.0)

    while conditions.nudges:
        frame += max(1, math.ceil(min(FRAMES_PER_SECOND * source.expovariate(conditions.nudges), 2**31)))
        yield Nudge(frame, circle=push(level.has_circle), rectangle=push(level.has_rectangle))
