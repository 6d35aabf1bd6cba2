"""The options that all the environments share."""

import difflib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np

from gfcore.core.checks import flag, one_of, real_number, whole_number
from gfcore.core.errors import ArgumentError
from gfcore.core.files import StrPath
from gfcore.levels import Character, Level
from gfcore.physics import Status
from gfcore.physics.engine import ENGINES
from gfcore.physics.simulator import frame_limit
from gfcore_ext.core.constants import ARENA_HEIGHT, ARENA_WIDTH, DEFAULT_MAX_SECONDS, FRAMES_PER_SECOND
from gfcore_ext.rl.observation import CELL_SIZES, CHANNELS, DEFAULT_CELL, PARTNER_LENGTH, VECTOR_LENGTH

Levels = StrPath | Level | Iterable[Level] | Mapping[int, Level] | Callable[[int], Level]


@dataclass(frozen=True)
class Settings:
    """docs/reinforcement-learning.md describes each."""

    levels: Levels | None = None
    level: int | None = None
    frame_skip: int = 4
    observation: str = "vector"
    shaping: float = 0.0
    time_limit: int | None = None
    max_seconds: float = DEFAULT_MAX_SECONDS
    engine: str = "exact"
    render_mode: str | None = None
    cell_size: int = DEFAULT_CELL
    sensors_only: bool = False
    terminate_on_time_limit: bool = False

    @classmethod
    def parse(cls, options: Mapping[str, Any]) -> Self:
        names = [field.name for field in fields(cls)]
        for name in options.keys() - names:
            raise ArgumentError(
                f"unknown setting {name!r}; try {', '.join(difflib.get_close_matches(name, names) or names)}"
            )
        return cls(**options)

    def __post_init__(self) -> None:
        whole_number("frame_skip", self.frame_skip, 1, 10_000)
        real_number("shaping", self.shaping, 0)
        frame_limit(Level(time_limit=self.time_limit), self.max_seconds)
        one_of("observation", self.observation, ("vector", "grid"))
        if whole_number("cell_size", self.cell_size) not in CELL_SIZES:
            raise ArgumentError(f"cell_size must divide the screen: use one of {CELL_SIZES}, not {self.cell_size}")
        if self.cell_size != DEFAULT_CELL and self.observation != "grid":
            raise ArgumentError('cell_size needs observation="grid"')
        flag("sensors_only", self.sensors_only)
        flag("terminate_on_time_limit", self.terminate_on_time_limit)
        one_of("engine", self.engine, ENGINES)
        if self.render_mode is not None:
            one_of("render_mode", self.render_mode, ("rgb_array",))

    def layout(self, track: Character) -> tuple[tuple[int, ...], type[np.generic]]:
        """The shape and the type of an observation."""
        paired = track == "both"
        if self.observation == "grid":
            return (ARENA_HEIGHT // self.cell_size, ARENA_WIDTH // self.cell_size, CHANNELS + paired), np.uint8
        return (VECTOR_LENGTH + paired * PARTNER_LENGTH,), np.float32

    @property
    def last_terminal_status(self) -> Status:
        """An ending terminates an episode if its status is no greater, and otherwise truncates it."""
        return Status.TIME_UP if self.terminate_on_time_limit else Status.COMPLETE

    @property
    def render_fps(self) -> float:
        return FRAMES_PER_SECOND / self.frame_skip
