"""Chooses the next step of the joint plan, around the moves that have failed."""

import math

import numpy as np

from gfcore.agents.ucm.orders import Goal
from gfcore.agents.ucm.variations import Step, alternatives
from gfcore.graphs.cooperative import WAITS, CooperativeModel
from gfcore.graphs.graph import Graph
from gfcore.physics import State
from gfcore.search import Route, find_route

PENALTY = 6.0  # seconds added to a move for each failure
FAILURES_TO_BAN = 3
ROUTE_ITERATIONS = 5_000  # a count and not a time, so that runs repeat


class Planner:
    def __init__(self, model: CooperativeModel) -> None:
        self._model = model
        self._penalties = np.zeros(len(model.moves))

    def next_step(self, state: State, places: tuple[int, int]) -> Step | None:
        """The first step of the best route from here, or None if no diamond can be reached."""
        graph, route = self._route(state, places)
        if not route.edges:
            return None
        edge = graph.edges[route.edges[0]]
        target = graph.nodes[edge["target"]]
        goal = Goal(*places, int(target["circle_place"]), int(target["rectangle_place"]), int(edge["diamonds"]))
        return Step(int(edge["circle_move"]), int(edge["rectangle_move"]), goal)

    def prospects(self, state: State, places: tuple[int, int]) -> tuple[int, float]:
        """How good it is to be here: the diamonds to end with, then minus the seconds that they will take."""
        _, route = self._route(state, places)
        return state.diamonds + len(route.diamonds), -route.cost

    def _route(self, state: State, places: tuple[int, int]) -> tuple[Graph, Route]:
        graph = self._model.graph_from(
            state.circle[:2], state.rectangle[:2], places=places, taken=state.taken, penalties=self._penalties
        )
        return graph, find_route(graph, taken=state.taken, iterations=ROUTE_ITERATIONS)

    def after_failure(self, step: Step, state: State) -> Step | None:
        """Learn that a step did not work. Returns the circle's half of it, if both characters had a move."""
        goal = step.goal
        if WAITS not in (step.circle_move, step.rectangle_move):
            diamonds = goal.diamonds & int(self._model.moves["diamonds"][step.circle_move])
            return Step(step.circle_move, WAITS, goal._replace(rectangle_to=goal.rectangle_from, diamonds=diamonds))
        move = max(step.circle_move, step.rectangle_move)
        failed = [index for _, index in alternatives(self._model, move, goal.diamonds, state)]
        self._penalties[failed] += PENALTY
        self._penalties[self._penalties >= FAILURES_TO_BAN * PENALTY] = math.inf
        return None

    def forgive(self) -> None:
        """Give the banned moves one more chance."""
        self._penalties[np.isinf(self._penalties)] = (FAILURES_TO_BAN - 1) * PENALTY
