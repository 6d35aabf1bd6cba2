"""The native Gymnasium vector environment."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from gfcore.core.checks import flag, thread_count, whole_number
from gfcore.core.errors import ArgumentError
from gfcore.interop.rl.episode_batch import EpisodeBatch, Slots
from gfcore.interop.rl.prepared_level import Observation
from gfcore.interop.rl.single import CharacterEnv
from gfcore.interop.rl.slot import Slot
from gfcore.interop.rl.task import ACTION_COUNT, EpisodeError, Start, Task, single_character

MAX_ENVS = 1 << 20
AFRESH = Start()
Flags = NDArray[np.bool_]


class CharacterVectorEnv(VectorEnv[Observation, Any, NDArray[Any]]):
    """`num_envs` of `CharacterEnv` in the batch simulator, with the results that `SyncVectorEnv` would give.

    `threads=None` uses every core. With `copy=False` each call writes its observations into the same array.
    `max_episode_steps` truncates as Gymnasium's `TimeLimit` does.
    """

    metadata = {**CharacterEnv.metadata, "autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012

    def __init__(
        self,
        num_envs: int = 1,
        character: str = "circle",
        *,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        threads: int | None = None,
        copy: bool = True,
        max_episode_steps: int | None = None,
        disable_env_checker: bool | None = None,  # `make_vec` passes it on, and there is no checker to disable
        **settings: Any,
    ) -> None:
        self.num_envs = whole_number("num_envs", num_envs, 1, MAX_ENVS)
        self._task = task = Task(single_character(character), settings)
        if task.settings.engine != "exact":
            raise ArgumentError('this runs only the exact engine: give make_vec vectorization_mode="sync" for another')
        try:
            self.autoreset_mode = AutoresetMode(autoreset_mode)
        except ValueError:
            raise ArgumentError(f"autoreset_mode must be an AutoresetMode, not {autoreset_mode!r}") from None
        self.metadata = {**self.metadata, "render_fps": task.settings.render_fps, "autoreset_mode": self.autoreset_mode}
        self.render_mode = task.settings.render_mode
        self.single_observation_space = space = task.observation_space()
        self.single_action_space = spaces.Discrete(ACTION_COUNT)
        self.observation_space = batch_space(space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

        steps = -1 if max_episode_steps in (None, -1) else whole_number("max_episode_steps", max_episode_steps, 1)
        self._episodes = EpisodeBatch(task, self.num_envs, thread_count(threads), steps)
        self._buffer = np.zeros((self.num_envs, *space.shape), space.dtype)
        self._copy = flag("copy", copy)
        self._slots: dict[int, Slot] = {}
        self._started = False

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Environment i is seeded with `seed + i`. `options` may hold "level", "state" and "reset_mask"."""
        start, seeds, mask = Start.parse(options, "reset_mask"), self._seeds(seed), self._reset_mask(options)
        slots, out = np.flatnonzero(mask), self._output()
        for index in slots.tolist():
            self._slot(index).seed(seeds[index])
        self._start(slots, out, start)
        self._episodes.observe(np.flatnonzero(~mask), out)
        self._started = True
        return out, self._episodes.infos(mask)

    def step(self, actions: Any) -> tuple[Observation, NDArray[np.float64], Flags, Flags, dict[str, Any]]:
        episodes, out, infos = self._running(), self._output(), {}
        actions = self._checked(actions)
        ended = episodes.terminated | episodes.truncated
        if ended.any():
            if self.autoreset_mode is AutoresetMode.DISABLED:
                raise EpisodeError(
                    f'environment {ended.argmax()} has ended: reset it with options={{"reset_mask": mask}}'
                )
            self._start(np.flatnonzero(ended), out)
        rewards = episodes.step(np.flatnonzero(~ended), actions, out)
        terminated, truncated = episodes.terminated, episodes.truncated
        if self.autoreset_mode is AutoresetMode.SAME_STEP and (ended := terminated | truncated).any():
            infos = self._final_infos(ended, out)
            self._start(np.flatnonzero(ended), out)
        return out, rewards, terminated, truncated, infos | episodes.infos(np.ones(self.num_envs, np.bool_))

    def render(self) -> tuple[Any, ...] | None:
        self._running()
        return self.call("render") if self.render_mode else None

    def call(self, name: str, *args: Any, **kwargs: Any) -> tuple[Any, ...]:
        """Each environment's attribute `name`, or if that is a method, what it returns."""
        found = (getattr(self._slot(index), name) for index in range(self.num_envs))
        return tuple(value(*args, **kwargs) if callable(value) else value for value in found)

    def get_attr(self, name: str) -> tuple[Any, ...]:
        return self.call(name)

    def set_attr(self, name: str, values: Any) -> None:
        """Set an attribute of each environment, from a list or a tuple of values, or else to the one value."""
        values = values if isinstance(values, list | tuple) else [values] * self.num_envs
        if len(values) != self.num_envs:
            raise ArgumentError(f"expected one value, or a list of {self.num_envs}")
        for index, value in enumerate(values):
            setattr(self._slot(index), name, value)

    @property
    def np_random(self) -> Any:
        return self.get_attr("np_random")

    @np_random.setter
    def np_random(self, generators: Any) -> None:
        self.set_attr("np_random", generators)

    @property
    def np_random_seed(self) -> tuple[int, ...]:  # type: ignore[override]
        return self.get_attr("np_random_seed")

    def close_extras(self, **kwargs: Any) -> None:
        if hasattr(self, "_episodes"):  # Gymnasium 1.1.0 also closes one whose settings were refused
            self._episodes.close()

    def _running(self) -> EpisodeBatch:
        if not self._started:
            raise EpisodeError("there are no episodes yet: call reset")
        return self._episodes

    def _output(self) -> Observation:
        return np.empty_like(self._buffer) if self._copy else self._buffer

    def _start(self, slots: Slots, out: Observation, start: Start = AFRESH) -> None:
        last = self._episodes.prepared_levels
        beginnings = [self._task.begin(self._slot(index).np_random, start, last[index]) for index in slots.tolist()]
        self._episodes.start(slots, beginnings, out)

    def _slot(self, index: int) -> Slot:
        if index not in self._slots:
            self._slots[index] = Slot(self._task, self._episodes, index)
        return self._slots[index]

    def _final_infos(self, ended: Flags, out: Observation) -> dict[str, Any]:
        finals = np.full(self.num_envs, None, object)
        for slot in np.flatnonzero(ended).tolist():
            finals[slot] = out[slot].copy()
        final_info = self._episodes.infos(ended)
        return {"final_obs": finals, "_final_obs": ended, "final_info": final_info, "_final_info": ended.copy()}

    def _seeds(self, seed: object) -> list[int | None]:
        if seed is None:
            return [None] * self.num_envs
        if not isinstance(seed, Sequence | np.ndarray):
            first = whole_number("seed", seed, 0, 2**128)
            return list(range(first, first + self.num_envs))
        if np.ndim(seed) != 1 or len(seed) != self.num_envs:
            raise ArgumentError(f"expected one seed, or a list of {self.num_envs}")
        return [None if each is None else whole_number("seed", each, 0, 2**128) for each in seed]

    def _reset_mask(self, options: dict[str, Any] | None) -> Flags:
        if not options or "reset_mask" not in options:
            return np.ones(self.num_envs, np.bool_)
        mask = options["reset_mask"]
        if not (isinstance(mask, np.ndarray) and mask.dtype == np.bool_ and mask.shape == (self.num_envs,)):
            raise ArgumentError(f"reset_mask must be a boolean array of shape ({self.num_envs},)")
        if not mask.all():
            self._running()
        return mask

    def _checked(self, actions: Any) -> NDArray[np.integer]:
        try:
            array = np.asarray(actions)
        except ValueError:
            array = np.empty(0)
        if (
            array.shape != (self.num_envs,)
            or array.dtype.kind not in "iu"
            or array.min() < 0
            or array.max() >= ACTION_COUNT
        ):
            raise ArgumentError(f"actions must be {self.num_envs} whole numbers from 0 to {ACTION_COUNT - 1}")
        return array
