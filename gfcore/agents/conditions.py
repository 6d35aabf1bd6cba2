"""What stands between an agent and a perfect view of a predictable world."""

import math
import random
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from gfcore.core.checks import real_number, whole_number
from gfcore.core.errors import ArgumentError
from gfcore.levels.model import Level
from gfcore.physics import CircleReading, RectangleReading, Sensors
from gfcore.physics.engine import ENGINES
from gfcore.physics.run_parts import Nudge

Lag = int | tuple[int, int] | Literal["game"]

MAX_LAG = 5
GAME_LAGS = (1, 1, 1, 1, 2)  # the official game's sensors are one frame old four times in five
NUDGE_SPEED = 60.0  # the most that a nudge adds, in pixels a second


@dataclass(frozen=True, kw_only=True)
class Conditions:
    """The settings of `play` that a whole evaluation shares. `play` documents them."""

    noise: float = 0.0
    lag: Lag = 1
    nudges: float = 0.0
    engine: str = "exact"
    max_seconds: float = 120

    def __post_init__(self) -> None:
        object.__setattr__(self, "noise", real_number("noise", self.noise, 0, 100))
        object.__setattr__(self, "nudges", real_number("nudges", self.nudges, 0, 100))
        object.__setattr__(self, "max_seconds", real_number("max_seconds", self.max_seconds, 0.01))
        object.__setattr__(self, "lag", _checked_lag(self.lag))
        if self.engine not in ENGINES:
            raise ArgumentError(f"engine must be one of {', '.join(ENGINES)}, not {self.engine!r}")

    @property
    def lags(self) -> tuple[int, ...]:
        """The ages, in frames, from which each reading's is drawn."""
        if self.lag == "game":
            return GAME_LAGS
        return (self.lag,) if isinstance(self.lag, int) else tuple(range(self.lag[0], self.lag[1] + 1))


def _checked_lag(lag: object) -> Lag:
    if isinstance(lag, str):
        if lag != "game":
            raise ArgumentError(f'lag must be 1 to {MAX_LAG} frames, a range of them or "game", not {lag!r}')
        return "game"
    if isinstance(lag, tuple | list) and len(lag) == 2:
        least = whole_number("the least lag", lag[0], 1, MAX_LAG)
        return least, whole_number("the greatest lag", lag[1], least, MAX_LAG)
    return whole_number("lag", lag, 1, MAX_LAG)


class SensorFeed:
    """Turns the true reading of each frame into the late and noisy one that the agent gets."""

    def __init__(self, level: Level, conditions: Conditions, seed: int) -> None:
        self._has_circle, self._has_rectangle = level.has_circle, level.has_rectangle
        self._noise, self._lags = conditions.noise, conditions.lags
        self._random = random.Random(f"sensors {seed}").random
        self._history: deque[Sensors] = deque(maxlen=MAX_LAG)
        self._age = 0

    def deliver(self, truth: Sensors) -> Sensors:
        self._history.append(truth)
        # A reading can be repeated, but is never followed by an older one.
        self._age = min(self._lags[int(self._random() * len(self._lags))], self._age + 1)
        seen = self._history[-self._age]
        return self._blur(seen) if self._noise else seen

    def _blur(self, seen: Sensors) -> Sensors:
        draw, low, span = self._random, -self._noise, 2 * self._noise
        circle, rectangle, taken = seen
        if self._has_circle:
            x, y, vx, vy, radius = circle
            circle = CircleReading(x + low + span * draw(), y + low + span * draw(), vx, vy, radius)
        if self._has_rectangle:
            x, y, vx, vy, height = rectangle
            rectangle = RectangleReading(x + low + span * draw(), y + low + span * draw(), vx, vy, height)
        return Sensors(circle, rectangle, taken)


def random_nudges(level: Level, conditions: Conditions, seed: int) -> Iterator[Nudge]:
    """Yield sideways pushes at random frames, in order and without end, `conditions.nudges` a second on average."""
    source = random.Random(f"nudges {seed}")
    frame = 0

    def push(playing: bool) -> tuple[float, float]:
        return (source.uniform(-NUDGE_SPEED, NUDGE_SPEED) if playing else 0.0, 0.0)

    while conditions.nudges:
        frame += max(1, math.ceil(min(100 * source.expovariate(conditions.nudges), 2**31)))
        yield Nudge(frame, circle=push(level.has_circle), rectangle=push(level.has_rectangle))
