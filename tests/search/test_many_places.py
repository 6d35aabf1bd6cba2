"""`auto` where a diamond can be taken in many places, or where there are many diamonds."""

import numpy as np
import pytest

from gfcore.graphs import Graph, build_graph
from gfcore.levels import generate
from gfcore.search import Workspace, cost_to_go, distances, find_route
from tests.search.reference import complete_graph, lattice, outcome, random_graph
from tests.search.tsplib import instances
from tests.shared import needs_shared


def rank(route):
    count, cost = outcome(route)
    return -count, round(cost, 9)


def octile(dx, dy):
    return np.maximum(abs(dx), abs(dy)) + (2**0.5 - 1) * np.minimum(abs(dx), abs(dy))


def crowded_graph(seed, diamonds, nodes=24, edges=150):
    """A fifth of the edges hold up to three diamonds each. With an odd seed, many lead only one way."""
    random = np.random.default_rng(seed)
    arrays = random_graph(seed, nodes, edges, 0, whole=seed % 4 == 0).to_arrays()
    if seed % 2:
        arrays["targets"] = np.where(arrays["sources"] < nodes // 2, arrays["targets"], arrays["targets"] | 16) % nodes
    masks = np.bitwise_or.reduce(
        np.uint64(1) << random.integers(diamonds, size=(3, edges), dtype=np.uint64)[: 1 + seed % 3]
    )
    return Graph.from_arrays(**{**arrays, "edge_diamonds": masks * (random.random(edges) < 0.2)})


def test_the_programme_over_sites_equals_the_full_table():
    graphs = [crowded_graph(seed, 12, 40, 400) for seed in range(8)]
    graphs += [complete_graph(seed, 11, seed % 2 * 400, places=4) for seed in range(6)]
    annealed, workspace = 0, Workspace()
    for graph in graphs:
        table, route = cost_to_go(graph), find_route(graph, iterations=10**6, workspace=workspace)
        assert (outcome(route), route.optimal) == (pytest.approx((table.diamonds[0, 0], table.cost[0, 0])), True)
        annealed += route.stats.iterations > 0
    assert annealed >= 9


def test_the_programme_mends_a_poor_first_tour_and_keeps_to_an_end():
    for seed in range(10):
        graph = complete_graph(seed, 9, 900, places=7) if seed % 2 else crowded_graph(seed, 11, 50, 700)
        route = find_route(graph, end=seed, iterations=10**6)
        assert (route.optimal, route.nodes[-1]) == (True, seed)
        assert rank(route) == rank(find_route(graph, "subgoal", end=seed, iterations=10**6))


def test_interchangeable_diamonds_are_tried_in_one_order_only():
    for seed in range(6):
        random = np.random.default_rng(seed)
        kinds = np.r_[0, random.integers(1, 6, 13)]
        costs = random.integers(1, 40, (6, 6))[kinds][:, kinds] + 40 * (seed % 2)
        sources, targets = np.nonzero(~np.eye(14, dtype=bool))
        graph = Graph.from_arrays(sources, targets, costs[sources, targets], diamond_nodes=range(1, 14))
        by_bounds = find_route(graph, end=0, memory=600_000)
        assert (by_bounds.optimal, by_bounds.cost) == (True, find_route(graph, end=0).cost)


@pytest.mark.parametrize("limit", [{"iterations": 0}, {"iterations": 30}, {"budget": 0}, {"memory": 0}], ids=str)
def test_auto_is_no_worse_than_greedy_on_any_budget(limit):
    graphs = [crowded_graph(seed, 20) for seed in range(10)] + [random_graph(seed, 60, 200, 30) for seed in range(10)]
    for graph in graphs:
        assert rank(find_route(graph, **limit)) <= rank(find_route(graph, "greedy"))


def test_auto_takes_every_diamond_of_a_grid_too_large_for_its_table():
    graph = lattice(100, diamond_nodes=np.random.default_rng(0).choice(10_000, 40, replace=False))
    greedy = rank(find_route(graph, "greedy"))
    assert rank(find_route(graph, memory=10**6)) == greedy
    assert rank(find_route(graph, iterations=200)) < greedy


def test_wide_regions_are_sampled_and_then_taken_at_their_best_places():
    y, x = np.divmod(np.arange(3600), 60)
    held = np.where((x % 15 < 10) & (y % 15 < 10), 1 << (x // 15 + 4 * (y // 15)), 0)
    graph = lattice(60, node_diamonds=held)
    route = find_route(graph, iterations=2000)
    assert outcome(route)[0] == 16
    assert route.cost < 0.95 * find_route(graph, "greedy").cost
    costs = distances(graph, 0)  # the plain way to the best places for the route's order
    for diamond in route.diamonds:
        places = np.flatnonzero(held == 1 << diamond)
        costs = np.min([costs[place] + octile(x - x[place], y - y[place]) for place in places], axis=0)
    assert route.cost == pytest.approx(costs.min())


def test_64_diamonds_on_a_level_get_a_good_route_that_repeats():
    graph = build_graph(generate("circle", seed=1, diamonds=64), "circle")
    route = find_route(graph, iterations=200)
    assert route == find_route(graph, iterations=200, workspace=Workspace())
    assert route.stats.iterations < 200
    greedy = find_route(graph, "greedy")
    assert rank(route) < (-len(greedy.diamonds), 0.9 * greedy.cost)


@needs_shared
@pytest.mark.parametrize(("name", "proved"), [("16eil76", True), ("p43", True), ("40kroA200", False)])
def test_tsplib_tours(name, proved):
    instance = next(instance for instance in instances() if instance.name == name)
    (graph,), constant = instance.graphs()
    route = find_route(graph, end=graph.start, iterations=200_000 if proved else 10_000)
    assert (outcome(route)[1] - constant, route.optimal) == (instance.best, proved)
