"""What the route planner suggests. A graph knows jumps and traps that a chart does not, but lacks other moves."""

from gfcore.core.errors import GfcoreError
from gfcore.graphs import build_graph
from gfcore.levels import Level
from gfcore.physics import State
from gfcore.search import find_route
from gfcore.solver.orders import Order, choices, players
from gfcore_ext.solver.heuristic.relaxed_model import RelaxedModel

ROUTE_ITERATIONS = 20_000  # a count and not a time, so that searches repeat
MOST_OBSTACLES, MOST_DIAMONDS = 48, 12  # beyond these a route may take longer than a short budget allows


def route_order(chart: RelaxedModel, level: Level, start: State) -> Order | None:
    """The diamonds in the order of the best route through the level's graph, then any that the route leaves."""
    if len(level.obstacles) > MOST_OBSTACLES or len(level.diamonds) - start.diamonds > MOST_DIAMONDS:
        return None
    centres = {"circle": start.circle[:2], "rectangle": start.rectangle[:2]}
    position = centres.get(level.track, centres["circle"] + centres["rectangle"])
    try:
        graph = build_graph(level, extended=level.track == "rectangle")
        route = find_route(graph, start=position, taken=start.taken, iterations=ROUTE_ITERATIONS, budget=None)
    except GfcoreError:
        return None
    order = Order.empty(start)
    for diamond in dict.fromkeys([*route.diamonds, *(diamond for diamond, _ in choices(level, start.taken))]):
        order = min((order.then(chart, diamond, who) for who in players(level)), key=lambda longer: longer.bound(chart))
    return order
