"""Many episodes of one character, stepped together in the batch simulator."""

from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gfcore.interop.rl.prepared_level import Observation, PreparedLevel
from gfcore.interop.rl.task import ACTIONS, Task
from gfcore.physics import Status
from gfcore_ext.rl import stepping

Slots = NDArray[np.intp]
LEAST_SHARE = 256  # frames: less work is done sooner than it can be handed to another thread
SHARES_A_THREAD = 2  # so that a thread with easy states takes over from one with hard ones
_DIAMONDS, _FRAME, _STATUS = (stepping.COLUMNS[name] for name in ("diamonds", "frame", "status"))


class EpisodeBatch:
    """What `Episode` is to one environment. Each method works on the given slots, and leaves the others alone."""

    def __init__(self, task: Task, count: int, threads: int) -> None:
        self._task, self._threads = task, threads
        self._pool: ThreadPoolExecutor | None = None
        self.prepared_levels: list[Any] = [None] * count
        self.states: list[Any] = [None] * count
        self._observers: list[Any] = [None] * count
        self._levels = np.zeros(count, np.int64)
        self._progress = np.zeros((count, len(stepping.COLUMNS)), np.int64)
        self._worth = np.zeros(count)
        self._moves = np.array(ACTIONS[task.track], np.uint8)

    @property
    def terminated(self) -> NDArray[np.bool_]:
        return np.equal(self._progress[:, _STATUS], Status.COMPLETE)

    @property
    def truncated(self) -> NDArray[np.bool_]:
        return self._progress[:, _STATUS] > Status.COMPLETE

    def start(self, slots: Slots, prepared_levels: list[PreparedLevel], out: Observation) -> None:
        for slot, prepared in zip(slots.tolist(), prepared_levels, strict=True):
            self.prepared_levels[slot], self.states[slot] = prepared, prepared.engine.start()
            self._observers[slot], self._levels[slot] = prepared.observers[self._task.track], prepared.number
        self.observe(slots, out)
        self._worth[slots] = self._potentials(slots)

    def observe(self, slots: Slots, out: Observation) -> None:
        self._run(slots, np.zeros(len(out), np.uint8), 0, out)

    def step(self, slots: Slots, actions: NDArray[np.integer], out: Observation) -> NDArray[np.float64]:
        """Returns every slot's reward."""
        self._run(slots, self._moves[actions], self._task.settings.frame_skip, out)
        before = self._worth.copy()
        self._worth[slots] = (self._progress[:, _DIAMONDS] + self.terminated)[slots] + self._potentials(slots)
        return self._worth - before

    def infos(self, mask: NDArray[np.bool_]) -> dict[str, Any]:
        """The infos of the slots in `mask`, in Gymnasium's batched form."""
        columns = {"level": self._levels, "diamonds": self._progress[:, _DIAMONDS], "frame": self._progress[:, _FRAME]}
        return {name: column * mask for name, column in columns.items()} | {f"_{name}": mask.copy() for name in columns}

    def _potentials(self, slots: Slots) -> list[float] | float:
        if not self._task.settings.shaping:
            return 0.0
        return [self.prepared_levels[slot].potential(self.states[slot]) for slot in slots.tolist()]

    def _run(self, slots: Slots, moves: NDArray[np.uint8], frames: int, out: Observation) -> None:
        raw = out.reshape(len(out), -1).view(np.uint8)
        count = min(SHARES_A_THREAD * self._threads, len(slots), len(slots) * frames // LEAST_SHARE)
        if self._threads == 1 or count < 2:
            stepping.step(self._observers, self.states, slots, moves, frames, raw, self._progress)
            return
        # Environments on one level fill the same vector lanes, so keep them in the same share.
        shares = iter(np.array_split(slots[np.argsort(self._levels[slots], kind="stable")], count))

        def take_shares() -> None:
            for share in shares:
                stepping.step(self._observers, self.states, share, moves, frames, raw, self._progress)

        self._pool = self._pool or ThreadPoolExecutor(self._threads - 1, "gfcore-rl")
        helpers = [self._pool.submit(take_shares) for _ in range(min(self._threads, count) - 1)]
        try:
            take_shares()
        finally:
            for helper in helpers:
                if not helper.cancel():  # on a busy machine, or after a fork, one may never have started
                    helper.result()

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown()
        self._pool = None

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_observers": None, "_pool": None}

    def __setstate__(self, saved: dict[str, Any]) -> None:
        vars(self).update(saved)
        self._observers = [prepared and prepared.observers[self._task.track] for prepared in self.prepared_levels]
