"""What the agent's searches share: estimates of the frames to go, and running a wary search in slices."""

import random
from dataclasses import dataclass
from typing import NamedTuple, Self

from gfcore.agents.planner.plan import Plan
from gfcore.physics import State
from gfcore.solver.heuristics import HeuristicCache, Sliced
from gfcore.solver.orders import Subgoal, best_orders, choices
from gfcore_ext.solver.ghost import Ghost
from gfcore_ext.solver.heuristic.estimate import Heuristic
from gfcore_ext.solver.heuristic.relaxed_model import RelaxedModel
from gfcore_ext.solver.robustness import RobustnessCheck
from gfcore_ext.solver.wary import WaryBeam, WaryExplorer

MARGIN = 3.0  # pixels
MEMORY = 16_000_000  # bytes for one search
NO_BOUND = 2**30
ORDERS_TRIED = 5


class Find(NamedTuple):
    """The best run of one search. `cost` is the frame on which it ends, with the charges for risk."""

    diamonds: int
    cost: int
    circle: bytes
    rectangle: bytes


@dataclass(frozen=True)
class Guides:
    """`usual` follows the order in which the solver's plan takes the diamonds, and then any that it leaves."""

    atlas: HeuristicCache
    chart: RelaxedModel
    usual: Heuristic

    @classmethod
    def along(cls, plan: Plan) -> Sliced[Self]:
        simulator, start = plan.simulator, plan.states[0]
        atlas, chart = HeuristicCache(simulator, start), RelaxedModel(simulator.world, start, 1.0)
        for diamond, rectangle in choices(simulator.level, 0):
            chart.measure(rectangle, diamond)
        subgoals = [Subgoal(diamond, rectangle, 0) for diamond, rectangle, _ in plan.ghost().subgoals]
        subgoals += (yield from best_orders(chart, simulator.level, plan.end))[0].subgoals
        return cls(atlas, chart, (yield from atlas.guide(chart, subgoals)))

    def fresh(self, state: State, rng: random.Random) -> Sliced[Heuristic]:
        """For one of the best orders from a state."""
        orders = yield from best_orders(self.chart, self.atlas.simulator.level, state)
        order = orders[int(min(len(orders), ORDERS_TRIED) * rng.random() ** 2)]
        return (yield from self.atlas.guide(self.chart, order.subgoals))


def new_explorer(
    guide: Heuristic, start: State, rng: random.Random, g_weight: float, ghost: Ghost | None, walkers: int
) -> WaryExplorer:
    visit_penalty = 8 * 3 ** rng.random()
    return WaryExplorer(
        guide,
        start,
        rng.getrandbits(64),
        MEMORY,
        g_weight,
        visit_penalty,
        cell_scale=1.3,
        ghost=ghost,
        reference_weight=0.5,
        walkers=walkers,
    )


def new_beam(guide: Heuristic, plan: Plan, rng: random.Random, width: int) -> WaryBeam:
    """A beam that races a plan from its start."""
    horizon, reference_weight = 2 * plan.course.length + 300, rng.uniform(0.5, 0.8)
    return WaryBeam(
        guide, plan.states[0], rng.getrandbits(64), width, horizon, 2, 0.3, 0.6, plan.ghost(), reference_weight
    )


def search(attempt: WaryExplorer | WaryBeam, caution: RobustnessCheck, bound: int, patience: float) -> Sliced[Find]:
    """Run a search, a wave at a time, until it is over or has taken no new diamond for `patience` frames."""
    attempt.heed(caution)
    diamonds, cost, spent, _ = attempt.progress
    gained_at, going = 0, True
    yield 0
    while going and spent - gained_at < patience:
        going, had, was_spent = attempt.advance(1, bound), diamonds, spent
        diamonds, cost, spent, _ = attempt.progress
        gained_at = spent if diamonds > had else gained_at
        yield spent - was_spent
    return Find(diamonds, cost, *attempt.best_moves())
