"""What the environments have in common: their spaces, their levels and the course of an episode."""

import os
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple, Self

import numpy as np
from gymnasium import spaces

from gfcore.core.checks import whole_number
from gfcore.core.errors import ArgumentError, GfcoreError, LevelError, warn
from gfcore.interop.rl.prepared_level import Observation, PreparedLevel, check_playable
from gfcore.interop.rl.settings import Settings
from gfcore.levels import Character, Level, World, generate, load
from gfcore.physics import Move, Status

ACTIONS = {
    "circle": (Move.NOTHING, Move.ROLL_LEFT, Move.ROLL_RIGHT, Move.JUMP, Move.GROW),
    "rectangle": (Move.NOTHING, Move.SLIDE_LEFT, Move.SLIDE_RIGHT, Move.TALLER, Move.FLATTER),
}
ACTION_COUNT = 5
SEEDS = 2**31  # of generated levels


class EpisodeError(GfcoreError, RuntimeError):
    """An environment was used before its reset, or stepped after its episode ended."""


class Start(NamedTuple):
    """What the options of a reset ask for."""

    level: Any = None
    state: Any = None

    @classmethod
    def parse(cls, options: object, *also_known: str) -> Self:
        """Other keys get only a warning, since wrappers pass their own along."""
        if options is None:
            return cls()
        if not isinstance(options, Mapping):
            raise ArgumentError(f"options must be a dict, not {options!r}")
        for key in options.keys() - {*cls._fields, *also_known}:
            warn(f"the reset option {key!r} is ignored; the options are {' and '.join(cls._fields)}")
        return cls(options.get("level"), options.get("state"))


def single_character(character: object) -> Character:
    if character == "circle":
        return "circle"
    if character == "rectangle":
        return "rectangle"
    raise ArgumentError(f'character must be "circle" or "rectangle", not {character!r}; PairEnv plays both')


def _generated(track: Character, seed: int) -> Level:
    return generate(track, seed=seed)


class Task:
    """The levels that an environment draws from, and how it plays them. Copies of an environment share it."""

    def __init__(self, track: Character, options: Mapping[str, Any]) -> None:
        settings = Settings.parse(options)
        self.track, self.settings = track, replace(settings, levels=None)
        self._levels = _resolve(settings, track)
        self._numbers = list(self._levels) if isinstance(self._levels, World) else []
        self._prepared_levels: dict[int, PreparedLevel] = {}
        if settings.level is not None:
            self._prepared_levels[settings.level] = self.prepare(settings.level)
        elif isinstance(self._levels, World):
            for number, level in self._levels.items():
                check_playable(level, track, number)

    def observation_space(self) -> spaces.Box:
        shape, kind = self.settings.layout(self.track)
        return spaces.Box(*((0, 255) if kind is np.uint8 else (-1, 1)), shape, kind)  # type: ignore[arg-type]

    def begin(self, random: np.random.Generator, start: Start, last: PreparedLevel | None) -> tuple[PreparedLevel, Any]:
        """The level and the state for a new episode. A given state is of the `last` episode's level, by default."""
        continues = start.state is not None and start.level is None and self.settings.level is None
        if continues and last is None and len(self._numbers) != 1:
            raise ArgumentError('a "state" needs its "level" among the options, until there has been an episode')
        prepared = last if continues and last else self.draw(random, start.level)
        return prepared, prepared.start(start.state)

    def draw(self, random: np.random.Generator, number: int | None = None) -> PreparedLevel:
        """The level for a new episode: level `number`, or the one in the settings, or a random one."""
        number = self.settings.level if number is None else number
        if number is None:
            number = (
                self._numbers[random.integers(len(self._numbers))] if self._numbers else int(random.integers(SEEDS))
            )
        return self.prepare(number)

    def prepare(self, number: int) -> PreparedLevel:
        number = whole_number("level", number)
        if number in self._prepared_levels:
            return self._prepared_levels[number]
        if not isinstance(self._levels, World):
            return PreparedLevel(self._levels(number), number, self.track, self.settings)
        return self._prepared_levels.setdefault(
            number, PreparedLevel(self._levels[number], number, self.track, self.settings)
        )

    def __deepcopy__(self, memo: dict[int, object]) -> Self:
        return self


def _resolve(settings: Settings, track: Character) -> World | Callable[[int], Level]:
    levels = {"both": "cooperative"}.get(track, track) if settings.levels is None else settings.levels
    if isinstance(levels, str | os.PathLike):
        world = None if levels == "generated" else load(levels, strict=settings.level is None)
    elif callable(levels):
        return levels
    else:
        world = World([levels] if isinstance(levels, Level) else levels)
    if world is not None and not world:
        raise LevelError(f"{world.name} has no levels")
    return partial(_generated, track) if world is None else world


def move_of(character: str, action: Any) -> Move:
    plain = action.item() if isinstance(action, np.ndarray) and action.size == 1 else action
    return ACTIONS[character][whole_number(f"the {character}'s action", plain, 0, ACTION_COUNT - 1)]


class Episode:
    """One play of a level. A reward is the change in worth: 1 a diamond, 1 for finishing, and the shaping potential."""

    def __init__(self, prepared: PreparedLevel, state: Any) -> None:
        self.prepared, self.state = prepared, state
        self._worth = state.diamonds + prepared.potential(state)

    def step(self, circle: Move = Move.NOTHING, rectangle: Move = Move.NOTHING) -> tuple[float, bool, bool]:
        """Returns the reward, and whether the episode is terminated or truncated."""
        state = self.state
        if state.done:
            raise EpisodeError("the episode has ended: call reset")
        self.prepared.engine.step(state, circle, rectangle, self.prepared.settings.frame_skip)
        complete = state.status is Status.COMPLETE
        before, self._worth = self._worth, state.diamonds + complete + self.prepared.potential(state)
        terminated = state.done and state.status <= self.prepared.settings.last_terminal_status
        return self._worth - before, terminated, state.done and not terminated

    def observe(self, character: str) -> Observation:
        return self.prepared.observe(character, self.state.row(), self.state.taken, self.state.frame)

    def info(self) -> dict[str, Any]:
        return {"level": self.prepared.number, "diamonds": self.state.diamonds, "frame": self.state.frame}


def started(episode: Episode | None) -> Episode:
    if episode is None:
        raise EpisodeError("there is no episode yet: call reset")
    return episode
