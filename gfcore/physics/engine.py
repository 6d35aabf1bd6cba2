"""The stepping interface that the exact simulator and the pymunk engine share."""

from typing import Any, Protocol, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from gfcore.core.errors import ArgumentError
from gfcore.levels import Level
from gfcore.physics.moves import Move
from gfcore.physics.sensors import Sensors
from gfcore.physics.simulator import Simulator

ENGINES = ("exact", "pymunk")


class EngineState(Protocol):
    """One moment of a level, in whichever engine made it."""

    @property
    def frame(self) -> int: ...

    @property
    def taken(self) -> int: ...

    @property
    def done(self) -> bool: ...

    def row(self) -> NDArray[np.float32]: ...

    def copy(self) -> Self: ...


StateT = TypeVar("StateT", bound=EngineState)


class Engine(Protocol[StateT]):
    """A physics that plays one level. `Simulator` documents each method."""

    @property
    def level(self) -> Level: ...

    @property
    def frame_limit(self) -> int: ...

    def start(self) -> StateT: ...

    def step(self, state: StateT, circle: Move | int = 0, rectangle: Move | int = 0, frames: int = 1) -> object: ...

    def run(self, state: StateT, circle: str = "", rectangle: str = "") -> object: ...

    def trace(self, circle: str = "", rectangle: str = "") -> NDArray[np.float32]: ...

    def sense(self, state: StateT) -> Sensors: ...

    def nudge(
        self, state: StateT, circle: tuple[float, float] = (0.0, 0.0), rectangle: tuple[float, float] = (0.0, 0.0)
    ) -> object: ...


def make_engine(name: str, level: Level, max_seconds: float = 120) -> Engine[Any]:
    """Return the engine called `name`, "exact" or "pymunk", for `level`."""
    if name == "exact":
        return Simulator(level, max_seconds=max_seconds)
    if name == "pymunk":
        from gfcore.physics.pymunk_engine import PymunkEngine  # pymunk is slow to import

        return PymunkEngine(level, max_seconds=max_seconds)
    raise ArgumentError(f"engine must be one of {', '.join(ENGINES)}, not {name!r}")
