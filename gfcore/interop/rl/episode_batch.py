"""Many episodes of one character, stepped together in the batch simulator."""

from collections import deque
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
GREATEST_SHARE = 8192  # frames: Ctrl-C is heard only between shares
SHARES_A_THREAD = 2  # so that a thread with easy states takes over from one with hard ones
_DIAMONDS, _FRAME, _STATUS = (stepping.COLUMNS[name] for name in ("diamonds", "frame", "status"))


class EpisodeBatch:
    """What `Episode` is to one environment. Each method works on the given slots, and leaves the others alone."""

    def __init__(self, task: Task, count: int, threads: int, max_steps: int) -> None:
        """`max_steps` truncates an episode, unless it is negative."""
        self._task, self._threads = task, threads
        self._pool: ThreadPoolExecutor | None = None
        self.prepared_levels: list[Any] = [None] * count
        self.states: list[Any] = [None] * count
        self._observers: list[Any] = [None] * count
        self._levels = np.zeros(count, np.int64)
        self._progress = np.zeros((count, len(stepping.COLUMNS)), np.int64)
        self._worth = np.zeros(count)
        self._max_steps, self._steps_left = max_steps, np.full(count, max_steps)
        self._moves = np.array(ACTIONS[task.track], np.uint8)

    @property
    def terminated(self) -> NDArray[np.bool_]:
        status = self._progress[:, _STATUS]
        return np.asarray((status != Status.RUNNING) & (status <= self._task.settings.last_terminal_status))

    @property
    def truncated(self) -> NDArray[np.bool_]:
        status = self._progress[:, _STATUS]
        return np.asarray((status > self._task.settings.last_terminal_status) | (self._steps_left == 0))

    def start(self, slots: Slots, beginnings: list[tuple[PreparedLevel, Any]], out: Observation) -> None:
        for slot, (prepared, state) in zip(slots.tolist(), beginnings, strict=True):
            self.prepared_levels[slot], self.states[slot] = prepared, state
            self._observers[slot], self._levels[slot] = prepared.observers[self._task.track], prepared.number
        self.observe(slots, out)
        self._worth[slots] = self._progress[slots, _DIAMONDS] + self._potentials(slots)
        self._steps_left[slots] = self._max_steps

    def observe(self, slots: Slots, out: Observation) -> None:
        self._run(slots, np.zeros(len(out), np.uint8), 0, out)

    def step(self, slots: Slots, actions: NDArray[np.integer], out: Observation) -> NDArray[np.float64]:
        """Returns every slot's reward."""
        self._run(slots, self._moves[actions], self._task.settings.frame_skip, out)
        self._steps_left[slots] -= 1
        before, complete = self._worth.copy(), self._progress[:, _STATUS] == Status.COMPLETE
        self._worth[slots] = (self._progress[:, _DIAMONDS] + complete)[slots] + self._potentials(slots)
        return self._worth - before

    def info(self, slot: int) -> dict[str, Any]:
        diamonds, frame = self._progress[slot, [_DIAMONDS, _FRAME]].tolist()
        return {"level": int(self._levels[slot]), "diamonds": diamonds, "frame": frame}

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
        work = len(slots) * frames
        to_share = min(SHARES_A_THREAD * self._threads, work // LEAST_SHARE) if self._threads > 1 else 1
        count = min(max(to_share, -(-work // GREATEST_SHARE)), len(slots))
        if count < 2:
            stepping.step(self._observers, self.states, slots, moves, frames, raw, self._progress)
            return
        shares = deque(np.array_split(slots, count))  # without a GIL, an iterator may give two threads one item

        def take_shares() -> None:
            while (share := _next_share(shares)) is not None:
                stepping.step(self._observers, self.states, share, moves, frames, raw, self._progress)

        self._pool = self._pool or ThreadPoolExecutor(self._threads, "gfcore-rl")  # it starts only those that it needs
        helpers = [self._pool.submit(take_shares) for _ in range(min(self._threads, count) - 1)]
        try:
            take_shares()
        finally:
            shares.clear()  # after Ctrl-C, leave none for the helpers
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


def _next_share(shares: deque[Slots]) -> Slots | None:
    try:
        return shares.popleft()
    except IndexError:
        return None
