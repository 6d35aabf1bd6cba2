"""The PettingZoo environment for the circle and the rectangle together."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import ParallelEnv  # type: ignore[import-untyped]

from gfcore.core.checks import whole_number
from gfcore.core.errors import ArgumentError
from gfcore.interop.rl.prepared_level import PLAYERS, Observation
from gfcore.interop.rl.task import ACTION_COUNT, Episode, EpisodeError, Start, Task, move_of, started
from gfcore.levels import Level

Observations = dict[str, Observation]
Infos = dict[str, dict[str, Any]]


class PairEnv(ParallelEnv[str, Observation, Any]):  # type: ignore[misc]
    """Two agents, "circle" and "rectangle", who share every reward. The settings are those of `CharacterEnv`."""

    metadata = {"name": "gfcore_pair_v0", "render_modes": ["rgb_array"], "is_parallelizable": True}  # noqa: RUF012

    def __init__(self, **settings: Any) -> None:
        self._task = Task("both", settings)
        self._episode: Episode | None = None
        self._random: np.random.Generator | None = None  # until the first reset, so that clones draw differently
        self.possible_agents = list(PLAYERS["both"])
        self.agents: list[str] = []
        self.observation_spaces = {agent: self._task.observation_space() for agent in self.possible_agents}
        self.action_spaces = {agent: spaces.Discrete(ACTION_COUNT) for agent in self.possible_agents}
        self.state_space = self._task.observation_space()
        self.render_mode = self._task.settings.render_mode
        self.metadata = {**self.metadata, "render_fps": self._task.settings.render_fps}

    @property
    def level(self) -> Level:
        return started(self._episode).prepared.level

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Observations, Infos]:
        if seed is not None:
            self._random = np.random.default_rng(whole_number("seed", seed, 0, 2**128))
        self._random = self._random or np.random.default_rng()
        start = Start.parse(options, "options")  # PettingZoo's own test passes that key, and allows no warning
        last = self._episode.prepared if self._episode else None
        self._episode = episode = Episode(*self._task.begin(self._random, start, last))
        self.agents = list(self.possible_agents)
        return self._observe(episode), {agent: episode.info() for agent in self.agents}

    def step(
        self, actions: dict[str, Any]
    ) -> tuple[Observations, dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        episode, agents = started(self._episode), self.agents
        if not agents:
            raise EpisodeError("the episode has ended: call reset")
        if not isinstance(actions, Mapping) or actions.keys() != set(agents):
            raise ArgumentError(f'expected a dict with an action for "circle" and for "rectangle", not {actions!r}')
        reward, terminated, truncated = episode.step(*(move_of(agent, actions[agent]) for agent in agents))
        if terminated or truncated:
            self.agents = []
        return (
            self._observe(episode),
            dict.fromkeys(agents, reward),
            dict.fromkeys(agents, terminated),
            dict.fromkeys(agents, truncated),
            {agent: episode.info() for agent in agents},
        )

    def state(self) -> Observation:
        """For a shared critic: the circle's observation, which shows both characters."""
        return started(self._episode).observe("circle")

    def render(self) -> NDArray[np.uint8] | None:
        episode = started(self._episode)
        return episode.prepared.render(episode.state) if self.render_mode else None

    def _observe(self, episode: Episode) -> Observations:
        return {agent: episode.observe(agent) for agent in self.possible_agents}
