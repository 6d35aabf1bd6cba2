"""Finds the driver a route from wherever it is, and steers clear of edges that it has failed on."""

from collections import Counter
from collections.abc import Callable, Sequence

from gfcore.agents.thesis.itinerary import Itinerary
from gfcore.agents.thesis.legs import Leg, link
from gfcore.agents.thesis.terrain import Stretch, Terrain
from gfcore.graphs import Graph, build_graph
from gfcore.graphs.extended import EXTENDED_EDGE
from gfcore.levels.model import Level
from gfcore.search import Route

Search = Callable[[Graph, int], Route]
"""Finds a route through a graph, given the mask of the diamonds that are gone."""

Failures = Counter[tuple[int, int]]

MAX_SEARCHES = 12
ATTEMPTS = 2  # on one edge, before it is taken for impossible
ANY_START = -1


class Planner:
    """Plans on the first of its graphs, and on the next only where that one reaches more diamonds."""

    def __init__(self, level: Level, terrain: Terrain, search: Search, extended: Sequence[bool]) -> None:
        self._level, self._terrain, self._search = level, terrain, search
        self._graphs = [build_graph(level, "rectangle", extended=flag) for flag in extended]
        self._failures: list[Failures] = [Counter() for _ in self._graphs]
        self._chosen, self._joined = 0, self._graphs[0]

    def plan(self, stretch: Stretch, x: float, taken: int, *, from_start: bool = False) -> Leg | None:
        """The first leg of a route from this place on the ground, or None if no diamond can be reached."""
        best: list[Leg] = []
        most, left = 0, len(self._level.diamonds) - taken.bit_count()
        for index, graph in enumerate(self._graphs):
            joined = graph if from_start else graph.starting_at((x, stretch.ground - 1))
            itinerary = self._find_itinerary(joined, self._failures[index], stretch, taken)
            if (reached := (itinerary.taken & ~taken).bit_count()) > most:
                best, most, self._chosen, self._joined = itinerary.legs, reached, index, joined
            if most == left:
                break
        return link(best, self._terrain, x)

    def _find_itinerary(self, graph: Graph, failures: Failures, stretch: Stretch, taken: int) -> Itinerary:
        """Search again while the route has an edge that is plainly impossible, as the thesis's flat falls can be."""
        for _ in range(MAX_SEARCHES):
            route = self._search(_without(graph, failures), taken)
            itinerary = Itinerary(self._terrain, self._level.diamonds, stretch, taken)
            follow = itinerary.follow_extended if graph.edges.dtype == EXTENDED_EDGE else itinerary.follow_thesis
            follow(graph, route.edges)
            if itinerary.impossible is None:
                break
            failures[_ends(graph, itinerary.impossible)] += ATTEMPTS
        return itinerary

    def blame(self, leg: Leg) -> None:
        """Note that a leg of the last plan has failed."""
        if leg.edge >= 0:
            self._failures[self._chosen][_ends(self._joined, leg)] += 1

    def forgive(self) -> None:
        for failures in self._failures:
            failures.clear()


def _ends(graph: Graph, leg: Leg) -> tuple[int, int]:
    source, target = graph.edges[leg.edge].tolist()[:2]
    return ANY_START if source == graph.start else source, target


def _without(graph: Graph, failures: Failures) -> Graph:
    """The graph with its impossible edges turned into empty loops, so that the others keep their indices."""
    impossible = [edge for edge, count in failures.items() if count >= ATTEMPTS]
    if not impossible:
        return graph
    edges = graph.edges.copy()
    for source, target in impossible:
        node = graph.start if source == ANY_START else source
        failed = (edges["source"] == node) & (edges["target"] == target)
        edges["target"][failed], edges["diamonds"][failed] = node, 0
    return Graph(graph.nodes, edges, start=graph.start, level=graph.level)
