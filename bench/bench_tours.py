"""TSPLIB's closed tours, beside LKH (`pip install elkai`) and CP-SAT (`ortools`); and `auto` beside `greedy`."""

import importlib.util
import time

import numpy as np
import pytest

from bench.conftest import duration
from bench.route_peers import tour_by_cp_sat, tour_by_lkh
from gfcore.search import find_route
from tests.search.reference import lattice
from tests.search.tsplib import instances

BUDGET = 0.2
PEER_SECONDS = 5


def each(keep):
    return pytest.mark.parametrize("instance", [it for it in instances() if keep(it)], ids=lambda it: it.name)


def timed(call, *arguments):
    start = time.perf_counter()
    return call(*arguments), duration(time.perf_counter() - start)


def best_tour(graphs, constant, budget):
    """A route has a start, so each city of the smallest cluster is tried, on an equal share of the budget."""
    routes = [find_route(graph, end=graph.start, budget=budget / len(graphs)) for graph in graphs]
    return min(route.cost for route in routes) - constant, all(route.optimal for route in routes)


@each(lambda instance: instance.n_clusters >= 20)
def test_many_clusters(note, instance):
    graphs, constant = instance.graphs()
    gaps = [best_tour(graphs, constant, budget)[0] / instance.best - 1 for budget in (BUDGET / 4, BUDGET)]
    text = f"{gaps[0]:+.2%}, {gaps[1]:+.2%}"
    if importlib.util.find_spec("elkai"):
        cost, seconds = timed(tour_by_lkh, instance.costs(), instance.clusters())
        text += f"; LKH {cost / instance.best - 1:+.2%} in {seconds}"
    note(f"Clustered tours, over the best known in {BUDGET / 4} s and {BUDGET} s", instance.name, text, target="1%")


@each(lambda instance: instance.n_clusters <= 16)
def test_proofs(note, instance):
    (cost, proved), seconds = timed(best_tour, *instance.graphs(), 2.0)
    assert cost == instance.best or not proved
    text = f"{'proved' if proved else 'not proved'} in {seconds}"
    if importlib.util.find_spec("ortools") and not instance.n_clusters:  # its plain model is no fair peer on clusters
        (_, proved), seconds = timed(tour_by_cp_sat, instance.costs(), instance.clusters(), PEER_SECONDS)
        text += f"; CP-SAT {'proved' if proved else 'not proved'} in {seconds}"
    note("Optimal tours", instance.name, text, target="2 s")


@pytest.mark.parametrize("blocked_share", [0, 0.25])
def test_auto_beside_greedy_on_a_large_grid(note, blocked_share):
    random = np.random.default_rng(0)
    blocked = random.random(512 * 512) < blocked_share
    graph = lattice(512, blocked, diamond_nodes=random.choice(np.flatnonzero(~blocked), 40, replace=False))
    for method, budget in (("greedy", 2), ("auto", BUDGET), ("auto", 2)):
        route = find_route(graph, method, budget=budget)
        text = f"{len(route.diamonds)} diamonds for {route.cost:.0f}, in {duration(route.stats.seconds)}"
        group = f"40 diamonds on a 512 x 512 grid, {blocked_share:.0%} blocked"
        note(group, f"{method}, {budget} s budget", text + ", proved" * route.optimal)
