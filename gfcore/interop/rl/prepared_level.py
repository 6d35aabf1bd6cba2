"""One level, made ready for episodes."""

from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray

from gfcore.core.errors import ArgumentError, MissingCharacterError
from gfcore.interop.rl.settings import Settings
from gfcore.interop.rl.shaping import RouteCost
from gfcore.levels import Character, Level, require_level
from gfcore.physics import Simulator, Status
from gfcore.physics.engine import make_engine
from gfcore_ext.rl.observation import Observer

if TYPE_CHECKING:
    from gfcore.drawing import FrameRenderer

Observation = NDArray[Any]
PLAYERS = {"circle": ("circle",), "rectangle": ("rectangle",), "both": ("circle", "rectangle")}


def check_playable(level: Level, track: Character, number: int) -> None:
    require_level(level).require_static()
    for character in PLAYERS[track]:
        if not getattr(level, f"has_{character}"):
            raise MissingCharacterError(f"{level.origin or f'level {number}'} has no {character}")


class PreparedLevel:
    """Nothing here changes during an episode, so environments and their copies share it."""

    def __init__(self, level: Level, number: int, track: Character, settings: Settings) -> None:
        check_playable(level, track, number)
        level = replace(level, time_limit=settings.time_limit) if settings.time_limit else level
        self.level, self.number, self.track, self.settings = level, number, track, settings
        simulator = Simulator(level, settings.max_seconds)
        self.engine = (
            simulator if settings.engine == "exact" else make_engine(settings.engine, level, settings.max_seconds)
        )
        self.observers = {
            character: Observer(
                simulator.world,
                character == "rectangle",
                track == "both",
                settings.observation == "grid",
                settings.cell_size,
                settings.sensors_only,
            )
            for character in PLAYERS[track]
        }
        self._layout = settings.layout(track)
        self._route_cost = RouteCost(level, track, simulator.start()) if settings.shaping else None

    def start(self, state: Any = None) -> Any:
        """The state in which an episode begins: the level's start, or a copy of the caller's."""
        if state is None:
            return self.engine.start()
        if not isinstance(self.engine, Simulator):
            raise ArgumentError("only the exact engine can start from a state")
        if self.engine.check(state).done:
            raise ArgumentError("an episode cannot start from a state that has ended")
        return state.copy()

    def observe(self, character: str, row: NDArray[np.float32], taken: int, frame: int) -> Observation:
        out = np.empty(*self._layout)
        self.observers[character].write(row, taken, frame, out.ravel().view("u1"))
        return out

    def potential(self, state: Any) -> float:
        """What shaping adds to the worth of a state."""
        if self._route_cost is None or state.status not in (Status.RUNNING, Status.TIME_UP):
            return 0.0
        return -self.settings.shaping * self._route_cost(state)

    def render(self, state: Any) -> NDArray[np.uint8]:
        return self._renderer.render(state.row(), state.taken)

    @cached_property
    def _renderer(self) -> "FrameRenderer":
        from gfcore.drawing import FrameRenderer  # most training never draws

        return FrameRenderer(self.level)

    def __deepcopy__(self, memo: dict[int, object]) -> Self:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.level, self.number, self.track, self.settings)
