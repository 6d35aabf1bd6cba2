"""One of the vector environment's environments, as `call`, `get_attr` and `set_attr` see it."""

from functools import cached_property
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from gfcore.interop.rl.episode_batch import EpisodeBatch
from gfcore.interop.rl.prepared_level import Observation, PreparedLevel
from gfcore.interop.rl.single import CharacterEnv
from gfcore.interop.rl.task import ACTION_COUNT, ACTIONS, EpisodeError, Start, Task, move_of
from gfcore.levels import Level


class Slot(gymnasium.Env[Observation, Any]):
    """It has the attributes and methods of a `CharacterEnv`, over one episode of a batch."""

    def __init__(self, task: Task, episodes: EpisodeBatch, index: int) -> None:
        self._task, self._episodes, self._index = task, episodes, index
        self.character, self.render_mode = task.track, task.settings.render_mode
        self.metadata = {**CharacterEnv.metadata, "render_fps": task.settings.render_fps}

    @cached_property
    def observation_space(self) -> gymnasium.Space[Observation]:  # type: ignore[override]
        return self._task.observation_space()

    @cached_property
    def action_space(self) -> gymnasium.Space[Any]:  # type: ignore[override]
        return gymnasium.spaces.Discrete(ACTION_COUNT)

    @property
    def level(self) -> Level:
        return self._prepared().level

    @property
    def state(self) -> Any:
        self._prepared()
        return self._episodes.states[self._index].copy()

    def seed(self, seed: int | None) -> None:
        super().reset(seed=seed)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        self.seed(seed)
        episodes, index, out = self._episodes, self._index, self._output()
        beginning = self._task.begin(self.np_random, Start.parse(options), episodes.prepared_levels[index])
        episodes.start(np.array([index]), [beginning], out)
        return out[index].copy(), episodes.info(index)

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        self._prepared()
        episodes, index, out = self._episodes, self._index, self._output()
        actions = np.full(len(out), ACTIONS[self.character].index(move_of(self.character, action)))
        reward = float(episodes.step(np.array([index]), actions, out)[index])
        endings = bool(episodes.terminated[index]), bool(episodes.truncated[index])
        return out[index].copy(), reward, *endings, episodes.info(index)

    def render(self) -> NDArray[np.uint8] | None:
        return self._prepared().render(self.state) if self.render_mode else None

    def _prepared(self) -> PreparedLevel:
        prepared: PreparedLevel | None = self._episodes.prepared_levels[self._index]
        if prepared is None:
            raise EpisodeError("there is no episode yet: call reset")
        return prepared

    def _output(self) -> Observation:
        shape, kind = self._task.settings.layout(self.character)
        return np.empty((len(self._episodes.states), *shape), kind)
