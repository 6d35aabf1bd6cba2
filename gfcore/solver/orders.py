"""Which character takes which diamond, and in what order."""

from collections.abc import Generator, Iterator
from typing import NamedTuple

from gfcore.levels import Level
from gfcore.physics import State
from gfcore_ext.solver.heuristic.relaxed_model import RelaxedModel

MOUNTING = 250  # frames for the circle to get onto the rectangle
LEGS_WEIGHED = 2500  # bounds the work of ranking orders, whatever the number of diamonds
WIDEST = 48

Motion = tuple[float, float, float]  # x, y, vx


class Subgoal(NamedTuple):
    diamond: int
    rectangle: bool
    frames: float


class Order(NamedTuple):
    """Errands in turn, with where and when the circle and the rectangle are expected to be after them."""

    subgoals: tuple[Subgoal, ...]
    taken: int
    motions: tuple[Motion, Motion]
    clocks: tuple[float, float]

    @classmethod
    def empty(cls, state: State) -> "Order":
        circle, rectangle = state.circle, state.rectangle
        return cls((), state.taken, ((circle.x, circle.y, circle.vx), (rectangle.x, rectangle.y, rectangle.vx)), (0, 0))

    @property
    def frames(self) -> float:
        """The later clock, with a little of the earlier: a character with time to spare can be of help."""
        return max(self.clocks) + 0.2 * min(self.clocks)

    @property
    def key(self) -> tuple[tuple[int, bool], ...]:
        return tuple(subgoal[:2] for subgoal in self.subgoals)

    def bound(self, chart: RelaxedModel) -> float:
        """With the farthest diamond still to take, which shows at once if one has been left behind for good.

        It is discounted a little, so that a diamond that is out of reach in any order is put last.
        """
        return self.frames + 0.9 * chart.farthest(self.taken, *self.motions[0][:2], *self.motions[1][:2])

    def then(self, chart: RelaxedModel, diamond: int, rectangle: bool) -> "Order":
        (circle_at, rectangle_at), (circle_clock, rectangle_clock) = self.motions, self.clocks
        frames, end, lift = chart.leg(rectangle, diamond, *self.motions[rectangle])
        if rectangle:
            rectangle_at, rectangle_clock = end, rectangle_clock + frames
        else:
            circle_at, circle_clock = end, circle_clock + frames
        if lift:
            rectangle_clock += chart.lift_leg(*lift, *rectangle_at)
            rectangle_at = (*lift, 0.0)
            circle_clock = rectangle_clock = max(circle_clock, rectangle_clock + frames / 2) + MOUNTING
        subgoals = (*self.subgoals, Subgoal(diamond, rectangle, frames))
        return Order(subgoals, self.taken | 1 << diamond, (circle_at, rectangle_at), (circle_clock, rectangle_clock))


def players(level: Level) -> list[bool]:
    """For each character that plays, whether it is the rectangle."""
    return [False] * level.has_circle + [True] * level.has_rectangle


def choices(level: Level, taken: int) -> Iterator[tuple[int, bool]]:
    return ((d, who) for d in range(len(level.diamonds)) if not taken >> d & 1 for who in players(level))


def best_orders(chart: RelaxedModel, level: Level, start: State) -> Generator[int, None, list[Order]]:
    """Promising orders of the diamonds that are left, the best first, by beam search. Pauses after each diamond."""
    left = len(level.diamonds) - start.diamonds
    width = max(min(2 * LEGS_WEIGHED // max(left * left * len(players(level)), 1), WIDEST), 1)
    orders = [Order.empty(start)]
    for _ in range(left):
        yield 0
        longer = [order.then(chart, *choice) for order in orders for choice in choices(level, order.taken)]
        distinct: dict[object, Order] = {}
        for order in sorted(longer, key=lambda order: order.bound(chart)):
            distinct.setdefault((order.taken, order.motions, order.clocks), order)
        orders = list(distinct.values())[:width]
    return orders
