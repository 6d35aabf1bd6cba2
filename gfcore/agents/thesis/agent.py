"""Puts a graph, a search and the driver together."""

from gfcore.agents.thesis.driver import Driver
from gfcore.agents.thesis.planner import Planner
from gfcore.core.checks import one_of, whole_number
from gfcore.graphs import Graph
from gfcore.levels.model import Level
from gfcore.physics import Move, Sensors
from gfcore.search import METHODS, Route, find_route

GRAPHS = {"thesis": (False,), "extended": (True,), "both": (False, True)}  # each as its `extended` flags
MCTS_ITERATIONS = 1000
EXPANSIONS = 20_000


class ThesisAgent:
    """Drives along the routes of the search `method`, which is any of `find_route`'s.

    `graph` is "thesis", "extended", or "both": the thesis's, unless the extended one reaches more diamonds.
    `iterations` bounds each search in place of the thesis's two seconds, so that a seed always gives the same run.
    """

    tracks = ("rectangle",)

    def __init__(self, method: str = "subgoal", graph: str = "both", iterations: int | None = None) -> None:
        self.method, self.graph = one_of("method", method, METHODS), one_of("graph", graph, GRAPHS)
        usual = MCTS_ITERATIONS if method.startswith("mcts") else EXPANSIONS
        self.iterations = usual if iterations is None else whole_number("iterations", iterations, 1)

    def setup(self, level: Level, time_limit: float, seed: int) -> None:
        self._seed = seed
        self.driver = Driver(Planner(level, self.search, GRAPHS[self.graph]), level.rectangle, seed)

    def act(self, sensors: Sensors) -> Move:
        return self.driver.act(sensors)

    def search(self, graph: Graph, taken: int) -> Route:
        """Override this to drive along the routes of a search of your own."""
        return find_route(graph, self.method, taken=taken, seed=self._seed, iterations=self.iterations)
