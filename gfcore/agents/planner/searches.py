"""What the agent's searches share: estimates of the frames to go, and running a wary search in slices."""

import random
from dataclasses import dataclass
from typing import NamedTuple, Self

from gfcore.agents.planner.plan import Plan
from gfcore.physics import State
from gfcore.solver.heuristics import Atlas, Sliced
from gfcore.solver.orders import Errand, best_orders, choices
from gfcore_ext.solver.ghost import Ghost
from gfcore_ext.solver.heuristic.estimate import Guide
from gfcore_ext.solver.heuristic.relaxed_model import Chart
from gfcore_ext.solver.robustness import Caution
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

    atlas: Atlas
    chart: Chart
    usual: Guide

    @classmethod
    def along(cls, plan: Plan) -> Sliced[Self]:
        simulator, start = plan.simulator, plan.states[0]
        atlas, chart = Atlas(simulator, start), Chart(simulator.world, start, 1.0)
        for diamond, rectangle in choices(simulator.level, 0):
            chart.measure(rectangle, diamond)
        errands = [Errand(diamond, rectangle, 0) for diamond, rectangle, _ in plan.ghost().errands]
        errands += (yield from best_orders(chart, simulator.level, plan.end))[0].errands
        return cls(atlas, chart, (yield from atlas.guide(chart, errands)))

    def fresh(self, state: State, dice: random.Random) -> Sliced[Guide]:
        """For one of the best orders from a state."""
        orders = yield from best_orders(self.chart, self.atlas.simulator.level, state)
        order = orders[int(min(len(orders), ORDERS_TRIED) * dice.random() ** 2)]
        return (yield from self.atlas.guide(self.chart, order.errands))


def new_explorer(
    guide: Guide, start: State, dice: random.Random, haste: float, ghost: Ghost | None, walkers: int
) -> WaryExplorer:
    boredom = 8 * 3 ** dice.random()
    return WaryExplorer(
        guide, start, dice.getrandbits(64), MEMORY, haste, boredom, grain=1.3, ghost=ghost, loyalty=0.5, walkers=walkers
    )


def new_beam(guide: Guide, plan: Plan, dice: random.Random, width: int) -> WaryBeam:
    """A beam that races a plan from its start."""
    horizon, loyalty = 2 * plan.course.length + 300, dice.uniform(0.5, 0.8)
    return WaryBeam(guide, plan.states[0], dice.getrandbits(64), width, horizon, 2, 0.3, 0.6, plan.ghost(), loyalty)


def search(attempt: WaryExplorer | WaryBeam, caution: Caution, bound: int, patience: float) -> Sliced[Find]:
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
