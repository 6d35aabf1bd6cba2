"""Turns routes through the circle graph into the next thing to do."""

from dataclasses import dataclass, replace

from gfcore.graphs import Graph
from gfcore.graphs.circle import IN_THE_AIR, Kind, join_circle
from gfcore.search import Route, find_route

_EXPANSIONS = 4000  # about half a millisecond of Subgoal A*
_FAILURE_COST = 2.0  # seconds added to a leap each time it goes wrong


@dataclass(frozen=True)
class Step:
    """Roll to `x` for `diamonds`; or leave `x` at `speed`, to take `diamonds` and land on `platform`."""

    kind: Kind
    x: float
    platform: int
    diamonds: int
    edge: int
    speed: float = 0
    rim: float = 0
    bounces: int = 0
    then: "Step | None" = None


class Planner:
    """Keeps a route, as a step for each situation along it: a platform, and the diamonds taken so far."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._steps: dict[tuple[int, int], Step | None] = {}

    def step(self, platform: int, taken: int, position: tuple[float, ...]) -> Step | None:
        """The step for a situation, replanning from `position` if it is off the route. None if there is none."""
        if (platform, taken) not in self._steps:
            self._steps = self._steps_along(self._route(taken, position), taken)
        return self._steps.setdefault((platform, taken), None)

    def discourage(self, step: Step) -> None:
        """Make a step that went wrong dearer, and drop the route."""
        graph, edges = self._graph, self._graph.edges.copy()
        if step.kind != Kind.ROLL:
            edges["cost"][step.edge] += _FAILURE_COST
            self._graph = Graph(graph.nodes, edges, level=graph.level, join=join_circle, info=graph.info)
        self._steps = {}

    def _route(self, taken: int, position: tuple[float, ...]) -> Route:
        route = find_route(self._graph, "subgoal", start=position, taken=taken, iterations=_EXPANSIONS)
        return route if route.optimal else find_route(self._graph, "greedy", start=position, taken=taken)

    @staticmethod
    def _steps_along(route: Route, taken: int) -> dict[tuple[int, int], Step | None]:
        nodes = route.graph.nodes
        legs: list[tuple[tuple[int, int], Step]] = []
        for index in route.edges:
            source, target, _, diamonds, x, speed, rim, kind, bounces = route.graph.edges[index].item()
            node_x, _, found, platform = nodes[target].item()
            origin = int(nodes["platform"][source])
            if kind != Kind.ROLL and origin != IN_THE_AIR:
                leap = Step(Kind(kind), x, platform, diamonds & ~taken, index, speed, rim, bounces)
                legs.append(((origin, taken), leap))
                taken |= diamonds
            if found & ~taken:
                legs.append(((platform, taken), Step(Kind.ROLL, node_x, platform, found & ~taken, index)))
                taken |= found
        steps: dict[tuple[int, int], Step | None] = {}
        step = None
        for situation, leg in reversed(legs):
            step = replace(leg, then=step)
            steps.setdefault(situation, step)
        return steps
