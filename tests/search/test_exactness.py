import itertools
import json

import numpy as np
import pytest

from gfcore.graphs import Graph, build_graph
from gfcore.levels import load
from gfcore.search import METHODS, Workspace, cost_to_go, diamond_distances, distances, find_path, find_route
from tests.search.reference import (
    cheapest_states,
    complete_graph,
    lattice,
    least_cost_of,
    optimum,
    outcome,
    random_graph,
)
from tests.shared import SHARED, needs_shared

EXACT = ("auto", "subgoal", "permutation")


@pytest.mark.parametrize(("scattered", "whole", "one_way"), list(itertools.product((False, True), repeat=3)))
def test_exact_methods_equal_dijkstra_and_the_rest_are_real_walks(scattered, whole, one_way):
    workspace = Workspace()
    for seed in range(120):
        graph = random_graph(seed, 4 + seed % 17, 8 + seed % 41, seed % 8, scattered, whole, one_way)
        start, taken = (seed % 4, seed % 7) if seed % 3 == 0 else (0, 0)
        best = optimum(graph, start, taken)
        for method in METHODS:
            iterations = 50 if "mcts" in method else None
            route = find_route(graph, method, start=start, taken=taken, iterations=iterations, workspace=workspace)
            count, cost = outcome(route, taken)
            assert route.nodes[0] == start
            assert route.optimal or method not in EXACT
            assert (count, cost) == best or (not route.optimal and (count < best[0] or cost > best[1].expected))


@pytest.mark.parametrize("scattered", [False, True])
@pytest.mark.parametrize("one_way", [False, True])
def test_auto_is_exact_with_enough_diamonds_to_anneal(scattered, one_way):
    for seed in range(10):
        graph = random_graph(seed, 26, 75, 12, scattered, seed % 2 == 0, one_way)
        best = optimum(graph)
        for memory in (200_000_000, 150_000):
            route = find_route(graph, memory=memory)
            assert outcome(route) == best or (not route.optimal and route.stats.stopped == "memory")


@pytest.mark.parametrize("skew", [0, 300, 10_000])
def test_branch_and_bound_equals_the_table_and_subgoal(skew):
    for seed in range(12):
        graph = complete_graph(seed, 13, skew)
        by_table, by_bounds = find_route(graph), find_route(graph, memory=600_000)
        assert by_table.stats.iterations == 0 < by_bounds.stats.iterations
        assert by_bounds.optimal
        assert outcome(by_bounds) == pytest.approx(outcome(by_table))
        assert outcome(find_route(graph, "subgoal")) == pytest.approx(outcome(by_table))


def test_auto_equals_subgoal_on_rows_of_diamonds_and_one_way_branches():
    for seed in range(60):
        graph = random_graph(seed, 40, 110 + seed, 22, whole=seed % 2 == 0, one_way=seed % 3 == 0)
        auto, subgoal = find_route(graph, iterations=10**7), find_route(graph, "subgoal", iterations=20_000)
        assert auto.optimal
        assert outcome(auto) == pytest.approx(outcome(subgoal)) or not subgoal.optimal


@pytest.mark.parametrize("method", EXACT)
def test_a_search_that_is_cut_short_gives_a_true_lower_bound(method):
    cut_short = 0
    for seed in range(80):
        graph = random_graph(seed, 14, 40, 7, scattered=seed % 2 == 0, one_way=seed % 3 == 0)
        route = find_route(graph, method, iterations=3 + seed % 12)
        assert route.lower_bound <= least_cost_of(graph, outcome(route)[0]) + 1e-9
        cut_short += not route.optimal
    assert cut_short > 10


@pytest.mark.parametrize("method", METHODS)
def test_all_64_diamonds_along_a_long_zigzag(method):
    order = np.random.default_rng(0).permutation(np.arange(1, 65))
    graph = Graph.from_arrays(np.r_[0, order[:-1]], order, diamond_nodes=order)
    assert find_route(graph, method, iterations=10_000).diamonds == tuple(range(64))


def test_distances_that_need_more_sweeps_than_are_allowed():
    order = np.random.default_rng(0).permutation(np.arange(1, 300))
    sources, targets = np.r_[np.zeros(299, int), order[:-1]], np.r_[np.arange(1, 300), order[1:]]
    graph = Graph.from_arrays(sources, targets, np.ones(len(sources)), diamond_nodes=order[[0, 150, 298]])
    assert outcome(find_route(graph)) == (3, 299)


@needs_shared
def test_routes_equal_the_thesis():
    for known in json.loads((SHARED / "reference/thesis-graphs.json").read_text()):
        graph = build_graph(load(SHARED / f"levels/{known['world']}.xml")[known["level"]])
        for method in EXACT:
            assert outcome(find_route(graph, method)) == (known["optimum"]["diamonds"], known["optimum"]["cost"])
        for method in ("greedy", "y-order", "permutation"):
            route, theirs = find_route(graph, method), known["routes"][method.replace("-", "_")]
            outcome(route)
            assert list(route.nodes) == theirs["nodes"] or theirs["cost"] is None


def test_astar_equals_dijkstra_on_random_grids():
    random = np.random.default_rng(0)
    for _ in range(20):
        graph = lattice(12, random.random(144) < 0.35)
        states = cheapest_states(graph)
        for target in range(0, 144, 5):
            path = find_path(graph, 0, target)
            assert (path and (outcome(path)[1], path.nodes[-1])) == (
                (pytest.approx(states[target, 0]), target) if (target, 0) in states else None
            )
    assert find_path(lattice(4), 0, 15).cost == pytest.approx(3 * 2**0.5)


def test_astar_is_exact_when_costs_have_nothing_to_do_with_positions():
    for seed in range(50):
        graph = random_graph(seed, diamonds=0, whole=False)
        paths = [find_path(graph, 0, target) for target in range(12)]
        assert [path.cost if path else np.inf for path in paths] == pytest.approx(distances(graph, 0))


def test_fields_equal_dijkstra():
    for seed in range(25):
        graph = random_graph(seed, 8, 18, 3, scattered=True, one_way=seed % 2 == 0)
        table, to_take, to_node_3 = cost_to_go(graph), diamond_distances(graph), distances(graph, [3], reverse=True)
        for node in range(8):
            states = cheapest_states(graph, node).items()
            assert to_node_3[node] == min((cost for (at, _), cost in states if at == 3), default=np.inf)
            for diamond in range(3):
                assert to_take[diamond, node] == min((c for (_, m), c in states if m >> diamond & 1), default=np.inf)
            for taken in range(8):
                assert (table.diamonds[taken, node], table.cost[taken, node]) == optimum(graph, node, taken)
