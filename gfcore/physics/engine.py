"""The stepping interface that the exact simulator and the pymunk engine share."""

from typing import Any, Protocol, Self, TypeVar

from gfcore.core.checks import one_of
from gfcore.levels import Level
from gfcore.physics.moves import Move, Moves
from gfcore.physics.sensors import Sensors
from gfcore.physics.simulator import Simulator
from gfcore.physics.state import CircleState, RectangleState, Rows, Status
from gfcore_ext.core.constants import DEFAULT_MAX_SECONDS

ENGINES = ("exact", "pymunk")


class EngineState(Protocol):
    """One moment of a level, in whichever engine made it."""

    @property
    def frame(self) -> int: ...

    @property
    def taken(self) -> int: ...

    @property
    def done(self) -> bool: ...

    @property
    def status(self) -> Status: ...

    @property
    def circle(self) -> CircleState: ...

    @property
    def rectangle(self) -> RectangleState: ...

    def row(self) -> Rows: ...

    def copy(self) -> Self: ...


StateT = TypeVar("StateT", bound=EngineState)


class Engine(Protocol[StateT]):
    """A physics that plays one level. `Simulator` documents each method."""

    @property
    def level(self) -> Level: ...

    @property
    def frame_limit(self) -> int: ...

    def start(self) -> StateT: ...

    def step(self, state: StateT, circle: Move | int = 0, rectangle: Move | int = 0, frames: int = 1) -> int: ...

    def run(self, state: StateT, circle: Moves = "", rectangle: Moves = "") -> int: ...

    def trace(self, circle: Moves = "", rectangle: Moves = "", *, state: StateT | None = None) -> Rows: ...

    def sense(self, state: StateT) -> Sensors: ...

    def nudge(
        self, state: StateT, circle: tuple[float, float] = (0.0, 0.0), rectangle: tuple[float, float] = (0.0, 0.0)
    ) -> None: ...


def make_engine(
    name: str, level: Level, max_seconds: float = DEFAULT_MAX_SECONDS, *, endless: bool = False
) -> Engine[Any]:
    """Return the engine called `name`, "exact" or "pymunk", for `level`."""
    if one_of("engine", name, ENGINES) == "exact":
        return Simulator(level, max_seconds=max_seconds, endless=endless)
    from gfcore.physics.pymunk_engine import PymunkEngine  # pymunk is slow to import

    return PymunkEngine(level, max_seconds=max_seconds, endless=endless)
