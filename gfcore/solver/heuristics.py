"""The estimates for one problem, built on demand and shared between threads."""

from collections.abc import Generator, Sequence
from typing import NamedTuple, TypeVar

from gfcore.physics import Simulator, State
from gfcore.solver.hints import route_order
from gfcore.solver.orders import Order, Subgoal, best_orders, choices
from gfcore_ext.solver.heuristic.estimate import Heuristic
from gfcore_ext.solver.heuristic.relaxed_model import RelaxedModel

Result = TypeVar("Result")

# Work that pauses every few milliseconds, so that its caller can watch the clock. It yields the frames simulated.
Sliced = Generator[int, None, Result]


class Survey(NamedTuple):
    """A chart, and orders to try on it, the most promising first."""

    chart: RelaxedModel
    orders: list[Order]


class HeuristicCache:
    """What it holds does not depend on which thread asks first, so searches stay reproducible."""

    def __init__(self, simulator: Simulator, start: State, heuristic: int = 0) -> None:
        self.simulator, self.start, self._heuristic = simulator, start, heuristic
        self._surveys: dict[float, Survey] = {}

    def survey(self, reach_scale: float) -> Sliced[Survey]:
        if reach_scale not in self._surveys:
            level, chart = self.simulator.level, RelaxedModel(self.simulator.world, self.start, reach_scale)
            for diamond, rectangle in choices(level, self.start.taken):
                yield 0
                chart.measure(rectangle, diamond)
            orders = yield from best_orders(chart, level, self.start)
            if hinted := route_order(chart, level, self.start):
                orders = [hinted, *(order for order in orders if order.key != hinted.key)]
            self._surveys.setdefault(reach_scale, Survey(chart, orders))
        return self._surveys[reach_scale]

    def guide(self, chart: RelaxedModel, subgoals: Sequence[Subgoal]) -> Sliced[Heuristic]:
        guide = Heuristic(chart, subgoals, self._heuristic)
        while not guide.build():
            yield 0
        return guide
