"""The kernels and threads of a live planner, for one level and one goal."""

import threading
import weakref
from concurrent.futures import Future
from typing import NamedTuple

from gfcore.control.navigators import building_seconds, make_navigator
from gfcore.physics import Move, Run, State
from gfcore.solver.policy import DEFAULT_POLICY
from gfcore.solver.problems import Problem
from gfcore_ext.control.estimator import Estimator
from gfcore_ext.control.navigator import Navigator
from gfcore_ext.solver.live.planner import LivePlanner
from gfcore_ext.solver.portfolio import Portfolio
from gfcore_ext.solver.strategy import Strategy, least_bytes

BACKGROUND_MEMORY = 100_000_000  # bytes for each thread's searches
INLINE_MEMORY = 20_000_000  # less, since clearing a search's tables cannot be interrupted
QUICK_BUILD = 0.008  # seconds; navigators that may take longer are built in the background

Navigators = tuple[Navigator, Navigator | None]  # for whoever is controlled; and for the pair, if there is a partner


class Settings(NamedTuple):
    threads: int
    seed: int
    probation: int
    window: bool


class Session:
    """It starts from `state`, or from the level's start, and with what the `former` session has learnt.

    `moves` are a plan to begin with, a byte a frame.
    """

    def __init__(
        self,
        problem: Problem,
        settings: Settings,
        former: "Session | None" = None,
        state: State | None = None,
        moves: bytes = b"",
    ) -> None:
        simulator, pair = problem.simulator, problem.level.track == "both"
        state = state or simulator.start()
        self.problem = problem
        self.last_moves: tuple[Move, Move] = former.last_moves if former else (Move.NOTHING, Move.NOTHING)
        self.estimator = Estimator(simulator.world, state, {"circle": 1, "rectangle": 0}.get(problem.control, -1))
        self._navigators: Future[Navigators]
        if former:
            self.estimator.inherit(former.estimator)
        if former and former.problem.level is problem.level:
            self._navigators = former._navigators
        else:
            self._navigators = _build_navigators(problem, in_background=settings.threads > 0)
        self._has_navigators = self._navigators.done()
        own, joint = self._navigators.result() if self._has_navigators else (Navigator(), None)

        self._portfolio = Portfolio(problem.compile(window=settings.window), state, True)
        if moves:
            self._portfolio.seed(moves)
        memory = least_bytes(problem.targets, pair) + (BACKGROUND_MEMORY if settings.threads else INLINE_MEMORY)
        strategies = [
            Strategy(self._portfolio, own, DEFAULT_POLICY.struct, settings.seed, thread, memory)
            for thread in range(settings.threads or 1)
        ]
        inline = None if settings.threads else strategies.pop()
        self.kernel = LivePlanner(self._portfolio, self.estimator, own, joint, inline, settings.probation)
        self._plan: Run | None = None
        self._threads = [threading.Thread(target=it.serve, name="gfcore-planner", daemon=True) for it in strategies]
        self.cancel = weakref.finalize(self, self._portfolio.cancel)
        for thread in self._threads:
            thread.start()
        self._threads += [thread for thread in former._threads if thread.is_alive()] if former else []

    @property
    def state(self) -> State:
        """The estimate of the present."""
        state = self.problem.simulator.start()
        self.estimator.copy_to(state)
        return state

    def navigators_are_ready(self) -> bool:
        """Whether it began without navigators that a new session would have."""
        return not self._has_navigators and self._navigators.done()

    def plan(self) -> Run | None:
        """After a surprise the search has nothing for a moment, and the last plan stands."""
        start = self.problem.simulator.start()
        if best := self._portfolio.best(start):
            is_own_start = start == self.problem.simulator.start()
            self._plan = self.problem.run_of(best[0], best[1], None if is_own_start else start, "planner")
        return self._plan

    def close(self) -> None:
        self.cancel()
        for thread in self._threads:
            thread.join()


def _build_navigators(problem: Problem, *, in_background: bool) -> Future[Navigators]:
    future: Future[Navigators] = Future()
    level, control = problem.level, problem.control

    def build() -> None:
        try:
            future.set_result(
                (make_navigator(level, control), None if control == level.track else make_navigator(level, "both"))
            )
        except MemoryError as error:
            future.set_exception(error)

    if in_background and building_seconds(level, level.track) > QUICK_BUILD:
        threading.Thread(target=build, name="gfcore-navigators", daemon=True).start()
    else:
        build()
    return future
