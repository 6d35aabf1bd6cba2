"""The solver's front door."""

import math
import time
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gfcore.core.checks import real_number, thread_count, whole_number
from gfcore.core.errors import ArgumentError, LevelError
from gfcore.core.jit import cfunc_address
from gfcore.core.stats import Stop
from gfcore.levels import Level
from gfcore.physics import Run, Simulator, State
from gfcore.physics.moves import digits, paired_codes
from gfcore.solver.heuristics import HeuristicCache
from gfcore.solver.portfolio import Portfolio
from gfcore.solver.solutions import Solution
from gfcore.solver.strategy import REACH_SCALES, Strategy

SOLVER_HEURISTIC = "float64(CPointer(float32), uint64)"
DEFAULT_BUDGET, DEFAULT_MEMORY = 5.0, 10**9
FIELD_BYTES = 225_000
LEDGE_FIELDS = 24
LEAST_THREAD_BYTES = 2_000_000
WIND_DOWN = 0.004  # seconds left for stopping the threads and replaying the result
EFFORT_CELL = 16


class Progress(NamedTuple):
    """The best run so far, and what has been spent."""

    run: Run
    seconds: float
    frames: int


def solve(
    level: Level,
    budget: float | None = None,
    *,
    frames: int | None = None,
    seed: int = 0,
    threads: int | None = None,
    memory: int = DEFAULT_MEMORY,
    start: State | None = None,
    earlier: Run | None = None,
    polish: bool = True,
    catch_ctrl_c: bool = True,
    heuristic: object = None,
    on_improve: Callable[[Run], object] | None = None,
    on_progress: Callable[[Progress], object] | None = None,
    effort: Callable[[NDArray[np.float64]], object] | None = None,
    max_seconds: float = 120,
) -> Run:
    """Search the exact physics for the moves that take the most diamonds, soonest.

    The search ends after `budget` seconds or `frames` simulated frames, whichever comes first; with neither, after 5 s.
    With `frames` alone, the same `seed` and `threads` give the same run. It also ends on Ctrl-C and, unless `polish`,
    at the first complete run. The best run so far is always returned, and its `stats["stopped"]` says why it ended.
    Without `catch_ctrl_c`, Ctrl-C raises KeyboardInterrupt as usual, so that it also stops a caller's loop.

    `threads` defaults to every core, and `memory` is a cap in bytes. `start` is a state of this level to begin from,
    and `earlier` a run to improve on. `heuristic` is a Numba `@cfunc(SOLVER_HEURISTIC)` that estimates the seconds to
    go from a trace row and the mask of diamonds taken, in place of the solver's own estimate.

    `on_improve` gets each better run, `on_progress` a `Progress` ten times a second, and `effort`, at the end, rows of
    x, y and the frames simulated there. All are called on the caller's thread.
    """
    began = time.perf_counter()
    frames = None if frames is None else whole_number("frames", frames)
    seconds = real_number("budget", budget, 0) if budget is not None else DEFAULT_BUDGET if frames is None else math.inf
    seed, memory = whole_number("seed", seed, 0, 2**64 - 1), whole_number("memory", memory, 1)
    for name, callback in (("on_improve", on_improve), ("on_progress", on_progress), ("effort", effort)):
        if callback is not None and not callable(callback):
            raise ArgumentError(f"{name} must be a function, not {callback!r}")
    address = 0 if heuristic is None else cfunc_address("heuristic", heuristic, SOLVER_HEURISTIC)
    simulator = Simulator(level, max_seconds)
    if not (level.has_circle or level.has_rectangle):
        raise LevelError(f"{level.origin or 'the level'}: there is no character to play")
    start, first = _beginning(simulator, start, earlier)
    atlas = HeuristicCache(simulator, start or simulator.start(), address)
    threads, thread_memory = _share_memory(level, thread_count(threads), memory)

    reported: Solution = first
    shown: Run | None = None

    def replay(line: Solution, **stats: float | str) -> Run:
        circle, rectangle = (digits(np.frombuffer(moves, np.uint8)) for moves in (line.circle, line.rectangle))
        stats |= {"seconds": time.perf_counter() - began, "frames": portfolio.frames, "seed": seed, "threads": threads}
        return Run.simulate(level, circle, rectangle, start=start, max_seconds=max_seconds, agent="solver", stats=stats)

    def is_enough(line: Solution) -> bool:
        return atlas.start.done or (line.diamonds == len(level.diamonds) and (line.frames <= 1 or not polish))

    def report(line: Solution) -> bool:
        nonlocal reported, shown
        if line.rank < reported.rank:
            reported, shown = line, None
            if on_improve:
                on_improve(shown := replay(line))
        if on_progress:
            on_progress(Progress(shown := shown or replay(line), time.perf_counter() - began, portfolio.frames))
        return is_enough(line)

    strategies = [Strategy(atlas, first, seed, thread, thread_memory) for thread in range(threads)]
    portfolio = Portfolio(strategies, began + seconds - min(WIND_DOWN + seconds / 200, seconds / 10), report)
    try:
        if not is_enough(first):
            portfolio.search(frames)
        report(portfolio.pool.best)
        out_of_frames = frames is not None and portfolio.frames >= frames
        stopped = (
            Stop.FINISHED.value if is_enough(portfolio.pool.best) else "frames" if out_of_frames else Stop.TIME.value
        )
    except KeyboardInterrupt:
        if not catch_ctrl_c:
            raise
        stopped = "interrupted"
    if effort:
        effort(_effort_points(np.sum([strategy.effort for strategy in strategies], axis=0)))
    return replay(
        portfolio.pool.best,
        stopped=stopped,
        attempts=sum(strategy.attempts for strategy in strategies),
        expanded=sum(strategy.candidates for strategy in strategies),
    )


def _beginning(simulator: Simulator, start: State | None, earlier: Run | None) -> tuple[State | None, Solution]:
    """The state to search from, if it is not the level's start, and the line to beat."""
    if not isinstance(earlier, Run | None):
        raise ArgumentError(f"earlier must be a Run, not {type(earlier).__name__}")
    level = simulator.level
    if earlier and (earlier.level.diamonds, earlier.level.obstacles) != (level.diamonds, level.obstacles):
        raise ArgumentError("the earlier run is of another level")
    if start is not None:
        start = simulator.check(start).copy()
    elif earlier and earlier.start:
        start = earlier.start.resume(simulator)
    state = start.copy() if start else simulator.start()
    # Some frame must pass even with no diamonds to take.
    circle, rectangle = paired_codes("0", "0")
    if earlier:
        skip = max(state.frame - earlier.first_frame, 0)
        circle, rectangle = paired_codes(earlier.circle[skip:] or "0", earlier.rectangle[skip:])
    played = simulator.run(state, circle, rectangle)
    return start, Solution(circle[:played].tobytes(), rectangle[:played].tobytes(), state.diamonds)


def _share_memory(level: Level, threads: int, memory: int) -> tuple[int, int]:
    """As many of the threads as the memory allows, and the bytes left for each one's search."""
    diamonds, pair = len(level.diamonds), level.track == "both"
    charts = len(REACH_SCALES) * FIELD_BYTES * (2 * diamonds + LEDGE_FIELDS if pair else diamonds + 1)
    per_thread = 2 * FIELD_BYTES * diamonds + LEAST_THREAD_BYTES
    if memory < charts + 2 * per_thread:
        raise ArgumentError(f"memory must be at least {charts + 2 * per_thread} bytes for this level, not {memory}")
    threads = min(threads, (memory - charts) // (2 * per_thread))
    return threads, ((memory - charts) // threads - per_thread) * 3 // 4


def _effort_points(counts: NDArray[np.int64]) -> NDArray[np.float64]:
    rows, columns = np.nonzero(counts)
    return np.column_stack([(columns + 0.5) * EFFORT_CELL, (rows + 0.5) * EFFORT_CELL, counts[rows, columns]])
