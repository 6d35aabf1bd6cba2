"""The Gymnasium environment for one character."""

from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from gfcore.core.checks import whole_number
from gfcore.interop.rl.prepared_level import Observation
from gfcore.interop.rl.task import ACTION_COUNT, Episode, Start, Task, move_of, single_character, started
from gfcore.levels import Level


class CharacterEnv(gymnasium.Env[Observation, Any]):
    """The circle or the rectangle, alone. docs/reinforcement-learning.md lists the settings."""

    metadata = {"render_modes": ["rgb_array"], "render_fps": 25}  # noqa: RUF012 (Gymnasium reads it from the class)

    def __init__(self, character: str = "circle", **settings: Any) -> None:
        self._task = Task(single_character(character), settings)
        self._episode: Episode | None = None
        self.character = character
        self.observation_space = self._task.observation_space()
        self.action_space = gymnasium.spaces.Discrete(ACTION_COUNT)
        self.render_mode = self._task.settings.render_mode
        self.metadata = {**self.metadata, "render_fps": self._task.settings.render_fps}

    @property
    def level(self) -> Level:
        return started(self._episode).prepared.level

    @property
    def state(self) -> Any:
        """A copy of the engine's state, to plan from."""
        return started(self._episode).state.copy()

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=None if seed is None else whole_number("seed", seed, 0, 2**128))
        last = self._episode.prepared if self._episode else None
        self._episode = episode = Episode(*self._task.begin(self.np_random, Start.parse(options), last))
        return episode.observe(self.character), episode.info()

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        episode = started(self._episode)
        outcome = episode.step(**{self.character: move_of(self.character, action)})
        return episode.observe(self.character), *outcome, episode.info()

    def render(self) -> NDArray[np.uint8] | None:
        episode = started(self._episode)
        return episode.prepared.render(episode.state) if self.render_mode else None
