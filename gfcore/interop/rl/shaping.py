"""A potential for reward shaping: how much of the best route is still to go."""

from gfcore.graphs import build_graph
from gfcore.levels import Character, Level
from gfcore.physics.engine import EngineState
from gfcore.search import find_route

SPACING = 8  # pixels: places that round alike share one search
ITERATIONS = 2000  # bounds a search by work and not by time, so that rewards repeat
MAX_REMEMBERED = 1 << 16
_COLUMNS = {"circle": (1, 2), "rectangle": (8, 9), "both": (1, 2, 8, 9)}  # of a trace row


class RouteCost:
    """The cost of the route from a state as a share of that from the start, plus 1 for each diamond out of reach."""

    def __init__(self, level: Level, character: Character, start: EngineState) -> None:
        self._graph = build_graph(level, character, extended=character == "rectangle")
        self._columns = _COLUMNS[character]
        self._remembered: dict[tuple[int, ...], float] = {}
        self._whole_cost, self._reachable = self._search(*self._key(start))

    def __call__(self, state: EngineState) -> float:
        key = self._key(state)
        if (share := self._remembered.get(key)) is None:
            if len(self._remembered) >= MAX_REMEMBERED:
                self._remembered.clear()
            cost, diamonds = self._search(*key)
            share = self._remembered[key] = cost / (self._whole_cost or float("inf")) + self._reachable - diamonds
        return share

    def _key(self, state: EngineState) -> tuple[int, ...]:
        row = state.row().tolist()
        return state.taken, *(round(row[column] / SPACING) * SPACING for column in self._columns)

    def _search(self, taken: int, *position: int) -> tuple[float, int]:
        """The route's cost, and how many diamonds will be gone at its end."""
        route = find_route(self._graph, start=position, taken=taken, iterations=ITERATIONS)
        return route.cost, taken.bit_count() + len(route.diamonds)
