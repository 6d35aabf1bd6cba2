"""Routes with a fixed end, and paths that cannot reach their target."""

import itertools

import numpy as np
import pytest

from gfcore.core.errors import ArgumentError
from gfcore.graphs import Graph, Grid
from gfcore.search import HEURISTICS, METHODS, Workspace, distances, find_path, find_route
from gfcore.search.jit import plan_route, route_planner
from tests.search.reference import cheapest_states, complete_graph, lattice, optimum, outcome, random_graph


@pytest.mark.parametrize(("scattered", "one_way"), list(itertools.product((False, True), repeat=2)))
def test_every_method_ends_where_it_must_and_the_exact_ones_equal_dijkstra(scattered, one_way):
    workspace, searches = Workspace(), [(method, {}) for method in METHODS]
    searches += [("subgoal", {"heuristic": name}) for name in HEURISTICS]
    for seed in range(100):
        graph = random_graph(seed, 4 + seed % 13, 8 + seed % 37, seed % 8, scattered, seed % 2 == 0, one_way)
        ends = sorted({node for node, _ in cheapest_states(graph)})
        end = ends[seed % len(ends)]
        best = optimum(graph, end=end)
        for method, options in searches:
            iterations = 30 if "mcts" in method else None
            route = find_route(graph, method, end=end, iterations=iterations, workspace=workspace, **options)
            assert (route.nodes[0], route.nodes[-1]) == (0, end)
            assert route.optimal or method not in ("auto", "subgoal", "permutation")
            assert outcome(route) == best or not route.optimal


@pytest.mark.parametrize("skew", [0, 500])
def test_a_closed_tour_by_bounds_equals_the_table(skew):
    for seed in range(8):
        graph = complete_graph(seed, 13, skew)
        by_table, by_bounds = find_route(graph, end=0), find_route(graph, end=0, memory=600_000)
        assert (by_bounds.optimal, by_bounds.nodes[-1], by_bounds.cost) == (True, 0, pytest.approx(by_table.cost))


@pytest.mark.parametrize("method", METHODS)
def test_the_end_is_reached_with_no_budget_at_all(method):
    route = find_route(lattice(90, diamond_nodes=[89, 4000]), method, end=8099, budget=0, iterations=0, memory=0)
    outcome(route)
    assert route.nodes[-1] == 8099


def test_an_end_that_cannot_be_reached_is_refused():
    graph = Graph.from_arrays([1], [0], diamond_nodes=[1])
    for search in (lambda: find_route(graph, end=1), lambda: plan_route(route_planner(graph, end=1), -1, 0)):
        with pytest.raises(ArgumentError, match="no way from the start to the end"):
            search()
    with pytest.raises(ArgumentError, match="end must be"):
        find_route(graph, end=2)


def test_the_nearest_way_is_the_cheapest_to_the_nearest_place():
    random, unreached = np.random.default_rng(0), 0
    for _ in range(20):
        graph = lattice(10, random.random(100) < 0.5)
        costs = distances(graph, 0)
        for target in range(3, 100, 7):
            gaps = np.where(costs < np.inf, ((graph.positions - graph.positions[target]) ** 2).sum(axis=1), np.inf)
            path = find_path(graph, 0, target, nearest=True)
            assert (gaps[path.nodes[-1]], outcome(path)[1]) == pytest.approx(
                (gaps.min(), costs[gaps == gaps.min()].min())
            )
            assert path.optimal == (path.nodes[-1] == target) == (find_path(graph, 0, target) is not None)
            unreached += not path.optimal
    assert unreached > 50
    with pytest.raises(ArgumentError, match="positions"):
        find_path(Graph.from_arrays([1], [0]), 0, 1, nearest=True)


@pytest.mark.parametrize(("limit", "reason"), [({"budget": 0}, "time"), ({"iterations": 40}, "iterations")])
def test_a_path_that_is_cut_short_heads_for_its_target(limit, reason):
    path = find_path(lattice(200), 0, 200 * 100 + 199, **limit)
    assert (path.optimal, path.stats.stopped) == (False, reason)
    assert 3 < outcome(path)[1] < 200


def test_maps_are_searched_by_their_cells():
    solid = np.array([[0, 0, 0], [1, 1, 0], [0, 0, 0]], bool)
    grid, graph = Grid.from_array(solid), Graph.from_grid(np.where(solid, np.inf, 1), diamonds=[(0, 2)])
    paths = [find_path(grid, (0, 0), (0, 2)), *(find_path(graph, (0, 0), (0, 2), trace=it) for it in (False, True))]
    assert [path.cost for path in paths] == [6, 6, 6]
    assert find_route(graph, end=(2, 0)).positions[[6, -1]].tolist() == [[0, 2], [2, 0]]
    with pytest.raises(ArgumentError, match="are for a Graph"):
        find_path(grid, (0, 0), (0, 2), trace=True)
    with pytest.raises(ArgumentError, match="to_graph"):
        find_route(grid)
