"""Puts a graph, a search and the driver together."""

from collections.abc import Callable

import numpy as np

from gfcore.agents.thesis.driver import Driver
from gfcore.agents.thesis.planner import Planner
from gfcore.core.checks import one_of, whole_number
from gfcore.core.errors import ArgumentError
from gfcore.core.names import import_named
from gfcore.graphs import Graph
from gfcore.levels.model import Level
from gfcore.physics import Move, Sensors
from gfcore.search import METHODS, Route, find_route

RouteFunction = Callable[[Graph], Route]

GRAPHS = {"thesis": (False,), "extended": (True,), "both": (False, True)}  # each as its `extended` flags
MCTS_ITERATIONS = 1000
EXPANSIONS = 20_000


class ThesisAgent:
    """Drives along the routes of the search `method`.

    That is any of `find_route`'s, or a function from a graph to a `Route`, or the "module:function" that names one.
    The function's graph starts where the rectangle is, and has only the diamonds that are left.

    `graph` is "thesis", "extended", or "both": the thesis's, unless the extended one reaches more diamonds.
    `iterations` bounds each search in place of the thesis's two seconds, so that a seed always gives the same run.
    """

    tracks = ("rectangle",)

    def __init__(
        self, method: str | RouteFunction = "subgoal", graph: str = "both", iterations: int | None = None
    ) -> None:
        self.method, self.graph = _checked_method(method), one_of("graph", graph, GRAPHS)
        if callable(self.method) and iterations is not None:
            raise ArgumentError("iterations bounds only the built-in searches, not a function of your own")
        usual = MCTS_ITERATIONS if method in ("mcts", "mcts-astar") else EXPANSIONS
        self.iterations = usual if iterations is None else whole_number("iterations", iterations, 1)

    def setup(self, level: Level, time_limit: float, seed: int) -> None:
        self._seed = seed
        self.driver = Driver(Planner(level, self.search, GRAPHS[self.graph]), level.rectangle, seed)

    def act(self, sensors: Sensors) -> Move:
        return self.driver.act(sensors)

    def search(self, graph: Graph, taken: int) -> Route:
        """Override this to drive along the routes of a search of your own."""
        if isinstance(self.method, str):
            return find_route(graph, self.method, taken=taken, seed=self._seed, iterations=self.iterations)
        route = self.method(_without(graph, taken))
        if not isinstance(route, Route):
            raise ArgumentError(f"a search must return a Route, not {type(route).__name__}; see Route.from_edges")
        return Route.from_edges(graph, route.edges, taken=taken, method=route.method)


def _checked_method(method: object) -> str | RouteFunction:
    if isinstance(method, str) and ":" in method:
        name, method = method, import_named("search", method)
        if not callable(method):
            raise ArgumentError(f"the search {name} is not a function")
    return method if callable(method) else one_of("method", method, METHODS)


def _without(graph: Graph, taken: int) -> Graph:
    nodes, edges, left = graph.nodes.copy(), graph.edges.copy(), ~np.uint64(taken)
    nodes["diamonds"] &= left
    edges["diamonds"] &= left
    return Graph(nodes, edges, start=graph.start, level=graph.level, character=graph.character, info=graph.info)
