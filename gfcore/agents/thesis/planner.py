"""Finds the driver a route from wherever it is, and steers clear of edges that it has failed on."""

from collections import Counter
from collections.abc import Callable, Sequence

from gfcore.agents.thesis import legs
from gfcore.agents.thesis.itinerary import Itinerary, follow_extended, follow_thesis
from gfcore.agents.thesis.legs import Leg
from gfcore.agents.thesis.pacing import link
from gfcore.agents.thesis.terrain import Stretch, Terrain
from gfcore.graphs import Graph, build_graph
from gfcore.levels.model import Level
from gfcore.search import Route
from gfcore_ext.core.constants import ARENA_BOTTOM, ARENA_LEFT, ARENA_RIGHT

Search = Callable[[Graph, int], Route]
"""Finds a route through a graph, given the mask of the diamonds that are gone."""

MAX_SEARCHES = 12  # on one graph, for one plan
ATTEMPTS = 2  # on one edge, before it is taken for impossible
ANY_START = -1
FLOOR = Stretch(ARENA_LEFT, ARENA_RIGHT, ARENA_BOTTOM)


class Planner:
    """Plans on the first of its graphs, and on the next only where that one reaches more diamonds."""

    def __init__(self, level: Level, search: Search, extended: Sequence[bool]) -> None:
        self.terrain = Terrain(level)
        self._diamond_count = len(level.diamonds)
        self._routers = [_Router(level, self.terrain, search, extended=flag) for flag in extended]
        self._chosen = self._routers[0]

    def plan(self, x: float, y: float, taken: int, *, from_start: bool = False) -> Leg:
        """The first leg of a route from the ground below the rectangle's centre."""
        stretch = self.terrain.stretch_below(x, y) or self.terrain.stretch_below(x, y, slack=100)
        if stretch is None:
            return legs.wait(FLOOR, x)
        x = self.terrain.solid_place(stretch, x)
        best, most = [], taken.bit_count()
        for router in self._routers:
            itinerary = router.find(stretch, x, taken, from_start=from_start)
            if itinerary.taken.bit_count() > most:
                best, most, self._chosen = itinerary.legs, itinerary.taken.bit_count(), router
            if most == self._diamond_count:
                break
        if first := link(best, self.terrain, x):
            return first
        for router in self._routers:
            router.failures.clear()  # with nothing else left, even a failed edge is worth another try
        return legs.wait(stretch, x)

    def blame(self, leg: Leg) -> None:
        """Note that a leg of the last plan has failed."""
        self._chosen.blame(leg)


class _Router:
    """One graph, and how often each of its edges has failed."""

    def __init__(self, level: Level, terrain: Terrain, search: Search, *, extended: bool) -> None:
        self._diamonds, self._terrain, self._search, self._extended = level.diamonds, terrain, search, extended
        self._graph = self._joined = build_graph(level, "rectangle", extended=extended)
        self.failures: Counter[tuple[int, int]] = Counter()

    def find(self, stretch: Stretch, x: float, taken: int, *, from_start: bool) -> Itinerary:
        """Search again for as long as the route has an edge that is plainly impossible."""
        has_flights_from_start = from_start and self._extended
        self._joined = self._graph if has_flights_from_start else self._graph.starting_at((x, stretch.ground - 1))
        follow = follow_extended if self._extended else follow_thesis
        for _ in range(MAX_SEARCHES):
            itinerary = Itinerary(self._terrain, self._diamonds, stretch, taken)
            follow(itinerary, self._joined, self._search(self._usable_graph(), taken).edges)
            impossible = next((leg for leg in itinerary.legs if not legs.is_possible(leg, self._terrain)), None)
            if impossible is None:
                break
            self.blame(impossible, ATTEMPTS)
        return itinerary

    def blame(self, leg: Leg, times: int = 1) -> None:
        if leg.edge is not None:
            source, target, *_ = self._joined.edges[leg.edge].item()
            self.failures[ANY_START if source == self._joined.start else source, target] += times

    def _usable_graph(self) -> Graph:
        """The graph with its impossible edges turned into empty loops, so that the others keep their indices."""
        graph = self._joined
        impossible = [ends for ends, count in self.failures.items() if count >= ATTEMPTS]
        if not impossible:
            return graph
        edges = graph.edges.copy()
        for source, target in impossible:
            node = graph.start if source == ANY_START else source
            failed = (edges["source"] == node) & (edges["target"] == target)
            edges["target"][failed], edges["diamonds"][failed] = node, 0
        return Graph(
            graph.nodes, edges, start=graph.start, level=graph.level, character=graph.character, info=graph.info
        )
