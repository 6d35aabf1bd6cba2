"""Runs one strategy on each thread, within a budget, and passes what each finds to the others."""

import math
import queue
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

from gfcore.solver.solutions import ElitePool, Solution
from gfcore.solver.strategy import Strategy

ROUND = 16_384  # frames that each thread simulates between exchanges, when the search must be reproducible
HEARTBEAT = 0.1  # seconds


class Portfolio:
    """`report` gets the best line on the caller's thread, whenever that improves and every so often besides.

    It returns True to stop the search.
    """

    def __init__(self, strategies: Sequence[Strategy], deadline: float, report: Callable[[Solution], bool]) -> None:
        self.strategies, self._deadline, self._report = strategies, deadline, report
        self.pool = ElitePool(strategies[0].pool.best)
        self._works = [strategy.work() for strategy in strategies]
        self._stopping, self._lock = threading.Event(), threading.Lock()
        self._news: queue.SimpleQueue[Solution | None] = queue.SimpleQueue()

    @property
    def frames(self) -> int:
        return sum(strategy.frames for strategy in self.strategies)

    def search(self, frames: int | None) -> None:
        """Search until the deadline or, in rounds whose results do not depend on timing, for so many frames."""
        try:
            with ThreadPoolExecutor(len(self.strategies), "gfcore-solver") as threads:
                try:
                    if frames is None:
                        self._run_freely(threads)
                    else:
                        self._run_in_rounds(threads, frames)
                finally:
                    self._stopping.set()
        finally:
            for strategy, work in zip(self.strategies, self._works, strict=True):
                work.close()
                self.pool.merge(strategy.pool)

    def _run_freely(self, threads: ThreadPoolExecutor) -> None:
        futures = [threads.submit(self._work, index, math.inf) for index in range(len(self.strategies))]
        for future in futures:
            future.add_done_callback(lambda _: self._news.put(None))
        line: Solution | None = self.pool.best
        while line and not self._report(line):
            try:
                line = self._news.get(timeout=HEARTBEAT)
            except queue.Empty:
                continue
        self._stopping.set()
        for future in futures:
            future.result()

    def _run_in_rounds(self, threads: ThreadPoolExecutor, frames: int) -> None:
        count = len(self.strategies)
        while not self._report(self.pool.best) and self.frames < frames and not self._is_over():
            share = min(-(-(frames - self.frames) // count), ROUND)
            list(threads.map(self._work, range(count), [share] * count))
            for strategy in self.strategies:
                self.pool.merge(strategy.pool)
            for strategy in self.strategies:
                strategy.pool.merge(self.pool)

    def _is_over(self) -> bool:
        return self._stopping.is_set() or time.perf_counter() >= self._deadline

    def _work(self, index: int, frames: float) -> None:
        """With no limit on `frames`, exchange lines as soon as there are new ones."""
        own, seen = self.strategies[index].pool, None
        while frames > 0 and not self._is_over():
            frames -= next(self._works[index])
            if frames == math.inf and seen != (own.changes, self.pool.changes):
                seen = self._exchange(own)

    def _exchange(self, own: ElitePool) -> tuple[int, int]:
        with self._lock:
            best = self.pool.best
            self.pool.merge(own)
            own.merge(self.pool)
            if self.pool.best is not best:
                self._news.put(self.pool.best)
            return own.changes, self.pool.changes
