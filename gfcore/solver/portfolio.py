"""Runs one strategy on each thread, within a budget."""

import contextlib
import math
import threading
from collections.abc import Callable, Iterator, Sequence
from time import perf_counter

from gfcore.core.errors import ArgumentError
from gfcore.solver.problems import Problem
from gfcore_ext.solver.portfolio import Portfolio
from gfcore_ext.solver.strategy import Strategy, least_bytes

UNLIMITED = 2**62  # frames
ROUND = 16_384  # frames that each thread simulates between exchanges, when the search must be reproducible
HEARTBEAT = 0.02  # seconds between looks at Ctrl-C, and at what there is to report


def share_memory(problem: Problem, threads: int, memory: int) -> tuple[int, int]:
    """As many of the threads as the memory allows, and the bytes for each."""
    spare = memory - problem.simulator.world.nbytes
    least = least_bytes(problem.targets, problem.level.track == "both")
    if spare < least:
        raise ArgumentError(f"memory must be at least {memory - spare + least} bytes for this level, not {memory}")
    threads = min(threads, spare // least)
    return threads, spare // threads


def run_freely(portfolio: Portfolio, strategies: Sequence[Strategy], end: float, report: Callable[[], object]) -> None:
    """Search until `end`, or until there is no more to do. The first strategy and `report` run on this thread."""
    with _beside(portfolio, strategies[1:], lambda strategy: strategy.run(UNLIMITED, end - perf_counter(), True)):
        while (left := end - perf_counter()) > 0 and strategies[0].run(UNLIMITED, min(left, HEARTBEAT), True, True):
            report()
        portfolio.cancel()


def run_in_rounds(
    portfolio: Portfolio, strategies: Sequence[Strategy], frames: int, end: float, report: Callable[[], object]
) -> None:
    """Search for so many frames, in rounds whose results do not depend on timing."""
    going = True
    while going and (left := frames - sum(strategy.frames for strategy in strategies)) > 0 and perf_counter() < end:
        share = min(math.ceil(left / len(strategies)), ROUND)

        def play_round(strategy: Strategy, share: int = share) -> bool:
            return strategy.run(share, end - perf_counter(), False)

        try:
            with _beside(portfolio, strategies[1:], play_round):
                going = play_round(strategies[0])
        finally:
            for strategy in (*strategies, *strategies[:-1]):
                strategy.share()
        report()


@contextlib.contextmanager
def _beside(portfolio: Portfolio, strategies: Sequence[Strategy], work: Callable[[Strategy], object]) -> Iterator[None]:
    """Each strategy works on a thread of its own, which has ended by the end of the block."""
    threads = [threading.Thread(target=work, args=[strategy], name="gfcore-solver") for strategy in strategies]
    try:
        for thread in threads:
            thread.start()
        yield
        for thread in threads:
            thread.join()
    except BaseException:
        portfolio.cancel()
        for thread in threads:
            while thread.is_alive():
                with contextlib.suppress(KeyboardInterrupt):  # a second one must not lose the best run
                    thread.join()
        raise
