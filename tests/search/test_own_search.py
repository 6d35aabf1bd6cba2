"""Heuristics, weights, traces, and routes made by a user's own search."""

import json
import math
import pickle

import numba
import numpy as np
import pytest

from gfcore.core.errors import ArgumentError
from gfcore.search import (
    HEURISTIC,
    HEURISTICS,
    METHODS,
    Route,
    diamond_distances,
    distances,
    find_path,
    find_route,
    find_routes,
    heuristics,
)
from gfcore.search.jit import plan_route, route_planner
from tests.search.reference import complete_graph, lattice, optimum, outcome, random_graph


@numba.cfunc(HEURISTIC)
def farthest(node, needed, count, diamonds, distances, tables):
    most = heuristics.to_end(tables, node)
    for i in range(count):
        most = max(most, distances[diamonds[i]])
    return most


@numba.cfunc(HEURISTIC)
def tree_times_x(node, needed, count, diamonds, distances, tables):
    """The graph chooses the factor, as its first node's x, so that one compilation serves many tests."""
    return heuristics.node_x(tables, 0) * heuristics.tree_bound(tables, node, needed)


def with_factor(graph, factor):
    nodes = graph.nodes.copy()
    nodes["x"][0] = factor
    return type(graph)(nodes, graph.edges)


def graphs(count):
    return [random_graph(seed, 14, 44, 6, seed % 2 == 0, seed % 5 == 0, seed % 3 == 0) for seed in range(count)]


@pytest.mark.parametrize("heuristic", HEURISTICS)
def test_every_built_in_heuristic_is_exact_and_a_weight_bounds_the_loss(heuristic):
    for graph in graphs(60):
        count, cost = optimum(graph)
        for weight in (0, 0.5, 1):
            route = find_route(graph, "subgoal", heuristic=heuristic, weight=weight)
            assert (outcome(route), route.optimal) == ((count, cost), True)
        route = find_route(graph, "subgoal", heuristic=heuristic, weight=2)
        assert outcome(route)[0] == count
        assert route.lower_bound - 1e-9 <= cost.expected <= route.cost + 1e-9 <= 2 * route.lower_bound + 2e-9
        assert not (route.optimal and route.edges)


def test_better_heuristics_and_weights_expand_less():
    graph = complete_graph(0, 10)
    counts = [
        find_route(graph, "subgoal", heuristic=name, weight=weight).stats.expanded
        for name, weight in (("tree", 1), ("farthest", 2), ("farthest", 1), ("nearest", 1), ("none", 1))
    ]
    assert counts == sorted(set(counts))


def test_a_copy_of_a_built_in_searches_alike_and_is_optimal_only_if_declared():
    for graph in (with_factor(graph, 1) for graph in graphs(30)):
        for copy, name in ((farthest, "farthest"), (tree_times_x, "tree")):
            built_in = find_route(graph, "subgoal", heuristic=name, trace=True)
            declared = find_route(graph, "subgoal", heuristic=copy, admissible=True, trace=True)
            assert (declared, declared.optimal) == (built_in, True)
            assert np.array_equal(declared.trace, built_in.trace)
            assert not (built_in.edges and find_route(graph, "subgoal", heuristic=copy).optimal)


def test_a_false_declaration_is_caught_and_gives_no_false_bound():
    graph = with_factor(complete_graph(1, 8), 5)
    route = find_route(graph, "subgoal", heuristic=tree_times_x, admissible=True)
    assert not route.optimal
    assert route.lower_bound <= find_route(graph).cost


def test_a_heuristic_reads_the_tables_and_cannot_read_past_them():
    @numba.cfunc(HEURISTIC)
    def reader(node, needed, count, diamonds, distances, tables):
        outside = min(heuristics.distance(tables, -1, 0), heuristics.distance(tables, 0, 64))
        outside = min(outside, heuristics.between(tables, 99, 0), heuristics.tree_bound(tables, 2**40, needed))
        if outside < math.inf or not math.isnan(heuristics.node_y(tables, 6)):
            return -1
        return (heuristics.distance(tables, node, 2) + heuristics.between(tables, 0, 1)) / 100

    graph = complete_graph(2, 5, skew=100)
    trace = find_route(graph, "subgoal", heuristic=reader, trace=True).trace
    assert trace["h"] * 100 == pytest.approx(diamond_distances(graph)[2, trace["node"]] + distances(graph, 1)[2])


def test_batches_and_numba_take_a_heuristic():
    graph, options = complete_graph(3, 7), {"heuristic": farthest, "weight": 3}
    expected = find_route(graph, "subgoal", **options)
    assert find_routes([graph], "subgoal", **options)[0].stats.expanded == expected.stats.expanded
    assert tuple(plan_route(route_planner(graph, "subgoal", **options), -1, 0).edges) == expected.edges
    with pytest.raises(ArgumentError, match="at least 0"):
        plan_route(route_planner(with_factor(graph, -1), "subgoal", heuristic=tree_times_x), -1, 0)


def test_less_exploration_grows_a_deeper_tree():
    graph = lattice(7, diamond_nodes=[6, 42, 48])
    depths = [find_route(graph, "mcts", iterations=2000, exploration=c, trace=True).trace["g"].max() for c in (0, 100)]
    assert depths[0] > 1.5 * depths[1]
    assert find_route(graph, "mcts", iterations=200, exploration=1) == find_route(graph, "mcts", iterations=200)


@pytest.mark.parametrize(
    ("method", "options", "message"),
    [
        ("auto", {"heuristic": "none"}, "needs the method 'subgoal'"),
        ("mcts", {"weight": 2}, "needs the method 'subgoal'"),
        ("greedy", {"exploration": 2}, "needs the method 'mcts'"),
        ("mcts", {"exploration": -1}, "exploration"),
        ("subgoal", {"heuristic": "manhattan"}, "one of tree"),
        ("subgoal", {"heuristic": len}, "numba.cfunc"),
        ("subgoal", {"weight": math.nan}, "weight"),
        ("subgoal", {"admissible": False}, "your own"),
        ("subgoal", {"trace": "yes"}, "trace"),
        ("subgoal", {"heuristic": tree_times_x}, "at least 0"),
    ],
)
def test_bad_or_idle_options_are_refused(method, options, message):
    with pytest.raises(ArgumentError, match=message):
        find_route(with_factor(complete_graph(0, 3), -1), method, **options)


def test_level_options_for_a_batch_of_graphs_are_warned_of():
    with pytest.warns(UserWarning, match="all graphs"):
        find_routes([complete_graph(0, 3)], extended=True)


@pytest.mark.parametrize("method", METHODS)
def test_a_trace_lists_each_expansion_under_its_parent_and_changes_nothing(method):
    for graph in graphs(20):
        plain = find_route(graph, method, iterations=300)
        route = find_route(graph, method, iterations=300, trace=True, effort=True)
        trace = route.trace
        assert (route, route.stats.expanded, plain.trace) == (plain, plain.stats.expanded, None)
        assert np.array_equal(np.bincount(trace["node"], minlength=14), route.effort)
        assert (trace["parent"] < np.arange(len(trace))).all()
        if method in ("subgoal", "permutation", "mcts"):
            assert len(trace) == route.stats.expanded
            assert (trace["parent"][1:] >= 0).all()
            for node, parent, taken, g, _ in trace[1:].tolist():
                source, _, before, cost, _ = trace[parent].tolist()
                edges = graph.edges[(graph.edges["source"] == source) & (graph.edges["target"] == node)]
                masks = edges["diamonds"] | graph.nodes["diamonds"][node] | np.uint64(before)
                assert (np.isclose(cost + edges["cost"], g) & (masks == taken)).any()


def test_a_trace_keeps_to_the_memory_budget():
    route = find_route(lattice(40, diamond_nodes=[1599]), "greedy", trace=True, memory=80_000)
    assert (route.stats.stopped, 0 < len(route.trace) < 1599) == ("memory", True)


def test_a_trace_is_saved_for_posthoc_or_numpy(tmp_path):
    path = find_path(lattice(5), 0, 14, trace=True)
    path.save_trace(tmp_path / "a.json")
    path.save_trace(tmp_path / "a.npy")
    assert np.array_equal(np.load(tmp_path / "a.npy"), pickle.loads(pickle.dumps(path)).trace)
    saved = json.loads((tmp_path / "a.json").read_text())
    first, second, *_ = saved["events"]
    assert (saved["version"], len(saved["events"])) == ("1.4.0", path.stats.expanded)
    assert (first["type"], first["pId"], first["f"], first["g"]) == ("source", None, 20**0.5, 0)
    assert (second["type"], second["pId"], second["x"], second["y"]) == ("expanding", first["id"], 1, 1)
    with pytest.raises(ArgumentError, match="Posthoc"):
        path.save_trace(tmp_path / "a.csv")
    with pytest.raises(ArgumentError, match="trace=True"):
        find_path(lattice(5), 0, 14).save_trace(tmp_path / "b.json")


def test_from_edges_rebuilds_any_route():
    for seed, graph in enumerate(graphs(40)):
        route = find_route(graph, "greedy", start=seed % 5, taken=seed % 4)
        for edges in (route.edges, np.array(route.edges, np.uint16), iter(route.edges)):
            own = Route.from_edges(graph, edges, start=seed % 5, taken=seed % 4)
            assert (own, own.optimal, own.to_dict()["method"]) == (route, False, "custom")


@pytest.mark.parametrize(
    ("edges", "message"),
    [
        ([0, 0], "step 1: edge 0 leaves node 0, but the walk is at node 1"),
        ([0, 6], "step 1: there is no edge 6"),
        ([-1], "no edge -1"),
        *((edges, "whole numbers") for edges in ([0.0], [True], [[0, 1]], [[0], 1], None, 3, "0", [2**70])),
    ],
)
def test_from_edges_names_the_step_that_is_wrong(edges, message):
    with pytest.raises(ArgumentError, match=message):
        Route.from_edges(complete_graph(0, 2), edges)
