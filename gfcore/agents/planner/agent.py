"""The agent itself: solve, follow, and hand over to the pilot at the first surprise."""

import dataclasses
import functools
import math
from concurrent.futures import ThreadPoolExecutor

from gfcore.agents.planner.allowance import Budget, finish
from gfcore.agents.planner.estimation import Estimator
from gfcore.agents.planner.margin import MarginSearch
from gfcore.agents.planner.pilot import UNEASY, Moves, Pilot
from gfcore.agents.planner.plan import Plan
from gfcore.agents.planner.searches import Guides
from gfcore.core.checks import real_number, thread_count, whole_number
from gfcore.core.errors import ArgumentError
from gfcore.levels import Level
from gfcore.physics import Move, Run, Sensors, Simulator, State
from gfcore.physics.moves import paired_codes
from gfcore.physics.simulator import LONGEST_SECONDS
from gfcore.solver import solve
from gfcore.solver.solve import DEFAULT_BUDGET

WORKING_SHARE = 0.7  # of the deadline; the rest is for what cannot be interrupted


class GfcoreAgent:
    """Solves the level during set-up, plays that plan while the sensors agree, and repairs it when they do not.

    Set-up lasts `budget` seconds or `frames` simulated frames, whichever ends first, on `threads` threads; with
    neither, 5 s. `margin` is the share of it that goes to a second, safer plan, for use once drift has been seen.
    A decision takes at most `deadline` seconds or, if that is given instead, `repair_frames` simulated frames.
    With `frames` and `repair_frames`, a seed and a thread count fix the whole run.
    """

    tracks = ("circle", "rectangle", "both")

    def __init__(
        self,
        budget: float | None = None,
        *,
        frames: int | None = None,
        threads: int | None = None,
        margin: float = 0.7,
        deadline: float = 0.005,
        repair_frames: int | None = None,
    ) -> None:
        default = DEFAULT_BUDGET if frames is None else None
        self._budget = default if budget is None else real_number("budget", budget, 0)
        self._frames = None if frames is None else whole_number("frames", frames)
        self._threads, self._margin = thread_count(threads), real_number("margin", margin, 0, 1)
        self._each_frame = WORKING_SHARE * real_number("deadline", deadline, 0), math.inf
        if repair_frames is not None:
            self._each_frame = math.inf, whole_number("repair_frames", repair_frames)
        self._estimator: Estimator | None = None
        self._pilot: Pilot | None = None

    @property
    def drifted(self) -> bool:
        """Whether the game has strayed from the simulator in this run."""
        return self._estimator is not None and not self._estimator.exact

    @property
    def detours(self) -> int:
        """How many times in this run steering was not enough, and a search found a new way."""
        return self._pilot.detours if self._pilot else 0

    def setup(self, level: Level, time_limit: float, seed: int) -> None:
        allowance = Budget(math.inf if self._budget is None else self._budget)
        self._seed = whole_number("seed", seed) % 2**64
        run, frames_left = self._solve(level, time_limit, allowance)
        # Wary searches charge risk to a state's clock, which must not run out on that account.
        simulator = Simulator(dataclasses.replace(level, time_limit=None), LONGEST_SECONDS)
        circle, rectangle = paired_codes(run.circle, run.rectangle)
        self._fastest = finish(Plan.play(simulator, simulator.start(), circle.tobytes(), rectangle.tobytes()))
        self._guides = finish(Guides.along(self._fastest))
        self._safest = self._find_margin(allowance.seconds, frames_left) or self._fastest
        self._estimator, self._pilot, self._frame = Estimator(simulator, self._seed), None, 0

    def act(self, sensors: Sensors) -> tuple[Move, Move]:
        if self._estimator is None:
            raise ArgumentError("call setup before act")
        allowance = Budget(*self._each_frame)
        circle, rectangle = self._choose(self._estimator.observe(sensors), allowance)
        self._estimator.advance(circle, rectangle)
        self._frame += 1
        return Move(circle), Move(rectangle)

    def _solve(self, level: Level, time_limit: float, allowance: Budget) -> tuple[Run, float]:
        """The solver's run, and the frames left. Finishing comes first, so a hard level takes from the margin."""
        search = functools.partial(
            solve, level, seed=self._seed, threads=self._threads, max_seconds=time_limit, catch_ctrl_c=False
        )
        budget, frames, share = self._budget, self._frames, 1 - self._margin
        run = search(budget and share * budget, frames=frames and int(share * frames))
        frames = frames and int(self._margin * frames)
        if self._margin and not run.complete:
            seed = (self._seed + 1) % 2**64
            run = search(budget and max(allowance.seconds, 0), frames=frames, seed=seed, earlier=run, polish=False)
            frames = frames and max(frames - int(run.stats["frames"] or 0), 0)
        return run, math.inf if frames is None else frames

    def _find_margin(self, seconds: float, frames: float) -> Plan | None:
        if not self._margin or not self._fastest.end.diamonds:
            return None
        allowances = [Budget(seconds, frames / self._threads) for _ in range(self._threads)]
        searches = [MarginSearch(self._fastest, self._guides, f"{self._seed} {n}") for n in range(self._threads)]
        with ThreadPoolExecutor(self._threads, "gfcore-margin") as threads:
            list(threads.map(Budget.work_on, allowances, [search.work() for search in searches]))
        return min(searches, key=lambda search: search.cost).plan

    def _choose(self, state: State, allowance: Budget) -> Moves:
        if self._pilot is None:
            if not self.drifted and self._frame < self._fastest.course.length:
                return self._fastest.course.moves_at(self._frame)
            self._pilot = self._new_pilot(state)
        return (Move.NOTHING, Move.NOTHING) if state.done else self._pilot.choose(state, allowance)

    def _new_pilot(self, state: State) -> Pilot:
        """It changes to the safer plan now if that is near enough, and otherwise at its first detour."""
        plan, frame = self._safest, self._safest.course.nearest(state)
        if plan.course.gap_at(frame, state) > UNEASY:
            plan, frame = self._fastest, min(self._frame, self._fastest.course.length)
        return Pilot(plan, frame, self._safest, self._guides, self._seed)
