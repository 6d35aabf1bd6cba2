"""The solver's front door."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from time import perf_counter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gfcore.control.navigators import building_seconds, make_navigator
from gfcore.core.checks import flag, real_number, thread_count, whole_number
from gfcore.core.errors import ArgumentError
from gfcore.core.jit import cfunc_address
from gfcore.core.stats import Stop
from gfcore.levels import Level
from gfcore.physics import Run, State
from gfcore.physics.goals import Goal
from gfcore.solver.policy import DEFAULT_POLICY, Policy
from gfcore.solver.portfolio import run_freely, run_in_rounds, share_memory
from gfcore.solver.problems import Problem
from gfcore_ext.control.navigator import Navigator
from gfcore_ext.control.problem import MAX_FRAME_SKIP
from gfcore_ext.core.constants import DEFAULT_MAX_SECONDS
from gfcore_ext.solver.portfolio import Portfolio, packed
from gfcore_ext.solver.strategy import Strategy

SOLVER_HEURISTIC = "float64(CPointer(float32), uint64)"
DEFAULT_BUDGET, DEFAULT_MEMORY = 5.0, 10**9
MARGIN = 3.0  # pixels of error that a robust run allows for
WIND_DOWN_SECONDS, WIND_DOWN_SHARE = 0.0002, 0.01  # of the budget, for stopping the threads and freeing their memory
PROGRESS_SECONDS = 0.05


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
    goal: Goal | None = None,
    control: str | None = None,
    frame_skip: int = 1,
    robust: bool = False,
    window: bool = False,
    start: State | None = None,
    earlier: Run | None = None,
    polish: bool = True,
    catch_ctrl_c: bool = True,
    heuristic: object = None,
    policy: Policy = DEFAULT_POLICY,
    on_improve: Callable[[Run], object] | None = None,
    on_progress: Callable[[Progress], object] | None = None,
    effort: Callable[[NDArray[np.float64]], object] | None = None,
    max_seconds: float = DEFAULT_MAX_SECONDS,
) -> Run:
    """Find the moves that take the most diamonds, soonest, on the exact physics.

    The first run comes from following the level's route by feedback, and a search then shortens it until the budget
    ends. Callbacks run on the caller's thread.

    Args:
        level: The level to solve.
        budget: Seconds to work for; 5 unless `frames` is given.
        frames: Frames to simulate. With no `budget`, the same `seed` and `threads` give the same run.
        seed: Seeds every random choice.
        threads: By default, one for each core.
        memory: A cap in bytes. A tight one means fewer threads and smaller searches.
        goal: A `Reach` or a `Collect`; by default, every diamond.
        control: "circle" or "rectangle", to leave the other idle; by default, all who play.
        frame_skip: Moves change only every so many frames, as in the RL environments. At most 64.
        robust: Look for a run with a margin for error, which uses no quirk of the contacts.
        window: Look for a run that also holds in the official game with its window open, which drifts.
        start: A state of this level to begin from. It is not changed.
        earlier: A run to improve on. The result is never worse than its moves.
        polish: If false, stop as soon as the goal is reached.
        catch_ctrl_c: If false, Ctrl-C raises KeyboardInterrupt as usual, and does not just end the search.
        heuristic: A Numba `@cfunc(SOLVER_HEURISTIC)` that estimates the seconds to go from a trace row and the mask of
            diamonds taken. It replaces both the solver's own estimate and the route.
        policy: The solver's tuned numbers.
        on_improve: Called with each better run.
        on_progress: Called with a `Progress` at least ten times a second.
        effort: Called at the end with rows of x, y and the frames simulated there.
        max_seconds: The game time for a level with no time limit.

    Returns:
        The best run, which may be partial. Its `stats["stopped"]` says why the search ended.

    Raises:
        ArgumentError: An argument is wrong, or `memory` is too little for the level.
        LevelError: The level has no character to play, or cannot be simulated.

    Example:
        >>> run = solve(gfcore.load("circle")[1], budget=1, polish=False)
        >>> run.complete, run.stats["stopped"]
        (True, 'finished')
    """
    began = perf_counter()
    frames = None if frames is None else whole_number("frames", frames)
    seconds = real_number("budget", budget, 0) if budget is not None else DEFAULT_BUDGET if frames is None else math.inf
    end = began + seconds * (1 - WIND_DOWN_SHARE) - WIND_DOWN_SECONDS
    seed, memory = whole_number("seed", seed, 0, 2**64 - 1), whole_number("memory", memory, 1)
    frame_skip, robust = whole_number("frame_skip", frame_skip, 1, MAX_FRAME_SKIP), flag("robust", robust)
    polish, catch_ctrl_c = flag("polish", polish), flag("catch_ctrl_c", catch_ctrl_c)
    for name, callback in (("on_improve", on_improve), ("on_progress", on_progress), ("effort", effort)):
        if callback is not None and not callable(callback):
            raise ArgumentError(f"{name} must be a function, not {callback!r}")
    if not isinstance(policy, Policy):
        raise ArgumentError(f"policy must be a Policy, not {policy!r}")
    address = 0 if heuristic is None else cfunc_address("heuristic", heuristic, SOLVER_HEURISTIC)

    problem = Problem.of(level, goal, control, max_seconds)
    threads, thread_memory = share_memory(problem, thread_count(threads), memory)
    start, first_moves = _beginning(problem, start, earlier, frame_skip, robust)
    compiled = problem.compile(frame_skip, MARGIN * robust, window=flag("window", window))
    portfolio = Portfolio(compiled, start or problem.simulator.start(), polish)
    portfolio.seed(first_moves)
    strategies: list[Strategy] = []
    reporter = _Reporter(problem, portfolio, strategies, start, began, {"seed": seed, "threads": threads})
    reporter.on_improve, reporter.on_progress = on_improve, on_progress
    try:
        follows_route = not address and frames != 0 and perf_counter() + building_seconds(level, problem.control) < end
        navigator = make_navigator(level, problem.control) if follows_route else Navigator()
        strategies += [
            Strategy(portfolio, navigator, policy.struct, seed, n, thread_memory, address) for n in range(threads)
        ]
        if frames is None:
            run_freely(portfolio, strategies, end, reporter.report)
        else:
            run_in_rounds(portfolio, strategies, frames, end, reporter.report)
        reporter.report(is_last=True)
        out_of_frames = frames is not None and reporter.frames >= frames
        stopped = Stop.FINISHED.value if portfolio.is_finished else "frames" if out_of_frames else Stop.TIME.value
    except KeyboardInterrupt:
        if not catch_ctrl_c:
            raise
        stopped = "interrupted"
    if effort:
        effort(_effort_points(strategies))
    return reporter.best_run(stopped=stopped, **_counters(strategies))


class _Reporter:
    """Makes runs of the portfolio's best, and shows them to the caller."""

    def __init__(
        self,
        problem: Problem,
        portfolio: Portfolio,
        strategies: Sequence[Strategy],
        start: State | None,
        began: float,
        stats: dict[str, int],
    ) -> None:
        self.on_improve: Callable[[Run], object] | None = None
        self.on_progress: Callable[[Progress], object] | None = None
        self._problem, self._portfolio, self._strategies = problem, portfolio, strategies
        self._start, self._began, self._stats = start, began, stats
        self._first = self._reported = portfolio.best()
        self._next_progress = began

    @property
    def frames(self) -> int:
        return sum(strategy.frames for strategy in self._strategies)

    def best_run(self, **stats: float | str) -> Run:
        best = self._portfolio.best()
        assert best is not None  # the portfolio was seeded
        moves, taken, *_ = best
        if best == self._first and len(moves) <= 1 and self._strategies:  # the way to a first diamond is progress too
            moves, taken = self._strategies[0].route_moves() or (moves, taken)
        stats |= {"seconds": perf_counter() - self._began, "frames": self.frames, **self._stats}
        return self._problem.run_of(moves, taken, self._start, "solver", **stats)

    def report(self, *, is_last: bool = False) -> None:
        if self.on_improve and (best := self._portfolio.best()) != self._reported:
            self._reported = best
            self.on_improve(self.best_run())
        if self.on_progress and (is_last or perf_counter() >= self._next_progress):
            self._next_progress = perf_counter() + PROGRESS_SECONDS
            self.on_progress(Progress(self.best_run(), perf_counter() - self._began, self.frames))


def _beginning(
    problem: Problem, start: State | None, earlier: Run | None, frame_skip: int, robust: bool
) -> tuple[State | None, bytes]:
    """The state to search from, if it is not the level's start, and the moves to beat."""
    if not isinstance(earlier, Run | None):
        raise ArgumentError(f"earlier must be a Run, not {type(earlier).__name__}")
    simulator, level = problem.simulator, problem.level
    if earlier and (earlier.level.diamonds, earlier.level.obstacles) != (level.diamonds, level.obstacles):
        raise ArgumentError("the earlier run is of another level")
    if start is not None:
        start = simulator.check(start).copy()
    elif earlier and earlier.start:
        start = earlier.start.resume(simulator)
    if not earlier:
        return start, bytes(1)  # some frame must pass even with no diamonds to take
    played = max((start.frame if start else 0) - earlier.first_frame, 0)
    circle, rectangle = earlier.circle[played:], earlier.rectangle[played:]
    moves = packed(circle, rectangle)
    if robust:
        raise ArgumentError("a robust search cannot start from an earlier run, whose margin is not known")
    if {"circle": rectangle, "rectangle": circle}.get(problem.control, "").strip("0") and level.track == "both":
        raise ArgumentError("the earlier run moves the character that is not controlled")
    if any(move != moves[frame - frame % frame_skip] for frame, move in enumerate(moves)):
        raise ArgumentError(f"the earlier run changes its moves more often than every {frame_skip} frames")
    return start, moves or bytes(1)


def _counters(strategies: Sequence[Strategy]) -> dict[str, float]:
    expanded, physics, heuristic = (sum(strategy.counters[index] for strategy in strategies) for index in range(3))
    return {
        "attempts": sum(strategy.attempts for strategy in strategies),
        "expanded": expanded,
        "physics_seconds": physics,
        "heuristic_seconds": heuristic,
        "bookkeeping_seconds": max(sum(strategy.seconds for strategy in strategies) - physics - heuristic, 0),
    }


def _effort_points(strategies: Sequence[Strategy]) -> NDArray[np.float64]:
    totals: Counter[tuple[float, float]] = Counter()
    for strategy in strategies:
        totals.update(strategy.effort_map())
    return np.array([(*place, frames) for place, frames in totals.items()], np.float64).reshape(-1, 3)
