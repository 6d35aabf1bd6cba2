"""The search, during play, for a way back to the plan or on to the finish."""

import random
from typing import NamedTuple

from gfcore.agents.planner.plan import Plan
from gfcore.agents.planner.searches import MARGIN, NO_BOUND, Guides, new_explorer, search
from gfcore.physics import State
from gfcore.solver.heuristics import Sliced
from gfcore_ext.solver.robustness import RobustnessCheck

GHOST_FRAMES = 400
# The walkers whose wave fits in a few milliseconds, and the frames of patience that each failure adds.
PACES = {"circle": (16, 100_000), "rectangle": (8, 25_000), "both": (8, 12_000)}
MARGINS = (1, 1, 1, 0.5, 0.5, 0, 1, 0.3, 0, 0)  # shares of the full margin, by the number of failures
DESPAIR = 8  # failures after which some of the diamonds will do


class Deviation(NamedTuple):
    """Where the plan was left. Its frames in `barred` are no way back, and `repeats` counts earlier mishaps there."""

    frame: int
    barred: tuple[int, int]
    repeats: int


class Detour(NamedTuple):
    """A `way` that ends at frame `entry` of the plan; or, if that is None, replaces it."""

    way: Plan
    entry: int | None


class DetourSearch:
    """Searches for ever. Each failure brings more patience, less margin and other orders; each success a bound."""

    def __init__(self, plan: Plan, mishap: Deviation, guides: Guides, rng: random.Random) -> None:
        self.best: Detour | None = None
        self._plan, self._mishap, self._guides, self._rng = plan, mishap, guides, rng
        self._failures, self._bound = 0, NO_BOUND

    def work(self, root: State) -> Sliced[None]:
        """Start again from another state, forgetting `best` but not the failures."""
        self.best, self._bound = None, NO_BOUND
        return self._attempts(root)

    def _attempts(self, root: State) -> Sliced[None]:
        ghost = self._plan.ghost(self._mishap.frame, GHOST_FRAMES)
        yield GHOST_FRAMES
        plan, rng, first = self._plan, self._rng, self._failures == 0 and self._mishap.repeats < 2
        course = plan.course if plan.end.taken & ~root.taken else None
        walkers, patience = PACES[plan.simulator.level.track]
        while True:
            guide = self._guides.usual
            if not first and rng.random() < 0.4:
                guide = yield from self._guides.fresh(root, rng)
            haunted = first or (guide is self._guides.usual and rng.random() < 0.5)
            g_weight = 0.6 if self._failures < 2 or self.best else rng.uniform(0, 0.5)
            explorer = new_explorer(guide, root, rng, g_weight, ghost if haunted else None, walkers)
            caution = RobustnessCheck(plan.simulator.world, self._margin(), course, *self._mishap.barred)
            find = yield from search(explorer, caution, self._bound, patience * (1 + min(self._failures, 10)))
            finished, first = find.diamonds == len(plan.simulator.level.diamonds), False
            if find.cost < self._bound if finished else self._will_do(find.diamonds, root):
                way = yield from Plan.play(plan.simulator, root, find.circle, find.rectangle)
                self.best = Detour(way, caution.entry(way.end) if finished and not way.end.done else None)
                self._bound = find.cost if finished else self._bound
            self._failures += self.best is None

    def _margin(self) -> float:
        return MARGIN * MARGINS[self._failures % len(MARGINS)] * (1 + min(self._mishap.repeats, 2) / 3)

    def _will_do(self, diamonds: int, root: State) -> bool:
        enough = self._failures >= DESPAIR or diamonds >= self._plan.end.diamonds
        return self.best is None and diamonds > root.diamonds and enough
