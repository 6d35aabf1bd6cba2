"""The search, during set-up, for a plan that survives small errors."""

import itertools
import math
import random

from gfcore.agents.planner.plan import Plan
from gfcore.agents.planner.searches import MARGIN, NO_BOUND, Find, Guides, new_beam, new_explorer, search
from gfcore.solver.heuristics import Sliced
from gfcore_ext.solver.heuristic.estimate import Heuristic
from gfcore_ext.solver.robustness import RobustnessCheck

NARROWEST_BEAM, WIDEST_BEAM = 32, 1024
WALKERS = 32
PATIENCE = 150_000  # frames
WORTHWHILE = 10  # frames saved by a race, for another to follow it


class MarginSearch:
    """Races the solver's plan warily, and then the best that this gives. `plan` takes as many diamonds, or is None."""

    def __init__(self, fastest: Plan, guides: Guides, seed: str) -> None:
        self.plan: Plan | None = None
        self.cost = NO_BOUND
        self._fastest, self._guides, self._guide = fastest, guides, guides.usual
        self._rng, self._spent, self._margin = random.Random(seed), 0, MARGIN

    def work(self) -> Sliced[None]:
        for frames in self._attempts():
            self._spent += frames
            yield frames

    def _attempts(self) -> Sliced[None]:
        racing = True
        for tries in itertools.count(1):
            cost = self.cost
            yield from self._race(self.plan or self._fastest, self._guide) if racing else self._explore(tries)
            racing = self.cost < cost - WORTHWHILE or (not racing and self.plan is not None)
            if self.plan is None and tries % 4 == 0:  # some diamond may be within reach only just
                self._margin /= 2

    def _explore(self, tries: int) -> Sliced[None]:
        start, guide, ghost = self._fastest.states[0], self._guides.usual, None
        if tries % 4 == 2:
            ghost = self._fastest.ghost()
        elif self._rng.random() < 0.5:
            guide = yield from self._guides.fresh(start, self._rng)
        explorer = new_explorer(guide, start, self._rng, 0.5, ghost, WALKERS)
        find = yield from search(explorer, self._caution(), NO_BOUND, PATIENCE + self._spent / 10)
        yield from self._keep(find, guide)

    def _race(self, plan: Plan, guide: Heuristic) -> Sliced[None]:
        width = min(NARROWEST_BEAM + self._spent // (16 * plan.course.length + 1), WIDEST_BEAM)
        bound = min(self.cost, 3 * plan.course.length + 1000)
        find = yield from search(new_beam(guide, plan, self._rng, width), self._caution(), bound, math.inf)
        yield from self._keep(find, guide)

    def _keep(self, find: Find, guide: Heuristic) -> Sliced[None]:
        fastest = self._fastest
        if find.diamonds >= fastest.end.diamonds and find.cost < self.cost:
            self.plan = yield from Plan.play(fastest.simulator, fastest.states[0], find.circle, find.rectangle)
            self.cost, self._guide = find.cost, guide

    def _caution(self) -> RobustnessCheck:
        return RobustnessCheck(self._fastest.simulator.world, self._margin)
