"""The options that all the environments share."""

import difflib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, fields
from typing import Any, Self

from gfcore.core.checks import one_of, real_number, whole_number
from gfcore.core.errors import ArgumentError
from gfcore.core.files import StrPath
from gfcore.levels import Level
from gfcore.physics.engine import ENGINES
from gfcore.physics.simulator import frame_limit
from gfcore_ext.core.constants import DEFAULT_MAX_SECONDS, FRAMES_PER_SECOND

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
        one_of("engine", self.engine, ENGINES)
        if self.render_mode is not None:
            one_of("render_mode", self.render_mode, ("rgb_array",))

    @property
    def render_fps(self) -> float:
        return FRAMES_PER_SECOND / self.frame_skip
