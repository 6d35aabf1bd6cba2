"""The navigators' router, against `find_route` and `find_path` on a graph that has the links and penalties built in."""

import numpy as np
import pytest

from gfcore.graphs import Graph
from gfcore.search import find_path, find_route
from gfcore_ext.control.router import Router

NODES, EDGES = 30, 90


def random_case(seed):
    random = np.random.default_rng(seed)
    sources, targets = random.integers(0, NODES, (2, EDGES))
    costs = random.uniform(1, 5, EDGES)
    diamonds = [1 << int(bit) if bit < 5 else 0 for bit in random.integers(0, 40, EDGES)]
    penalties = random.choice([0, 0, 0, 2.5, np.inf], EDGES).astype(np.float32)
    entries = [(int(node), random.uniform(0, 3), 0) for node in random.integers(0, NODES, 3)]
    router = Router(Graph.from_arrays(sources, targets, costs, edge_diamonds=diamonds).adjacency)
    rows = [row for row in zip(sources, targets, costs + penalties, diamonds, strict=True) if row[2] < np.inf]
    *columns, masks = zip(*rows, *[(NODES, *entry) for entry in entries], strict=True)
    return router, entries, penalties, Graph.from_arrays(*columns, edge_diamonds=masks, start=NODES)


@pytest.mark.parametrize("seed", range(20))
def test_a_route_is_the_best_one_under_the_penalties(seed):
    router, entries, penalties, joined = random_case(seed)
    best, found = find_route(joined, taken=1), router.find(entries, taken=1, penalties=penalties)
    if not best.diamonds:
        assert found is None
        return
    _, edges, _, diamonds, cost = found
    assert (diamonds.bit_count(), cost) == (len(best.diamonds), pytest.approx(best.cost))
    assert np.isfinite(penalties[edges]).all()


@pytest.mark.parametrize("seed", range(20))
def test_a_path_leaves_by_the_best_exit(seed):
    router, entries, penalties, joined = random_case(seed)
    exits = [(3, 1.0, 0), (17, 0.5, 0)]
    paths = [(find_path(joined, NODES, node), cost) for node, cost, _ in exits]
    costs = [path.cost + cost for path, cost in paths if path is not None]
    found = router.find(entries, exits, penalties=penalties)
    assert (found[-1] if found else None) == (pytest.approx(min(costs)) if costs else None)


def test_an_edge_bears_the_penalties_of_all_its_moves():
    graph = Graph.from_arrays([0, 0], [1, 1], [1, 4], diamond_nodes=[1])
    router = Router(graph.adjacency, np.array([[0, 1], [2, -1]], np.int32), cost_per_second=2).spawn()
    assert router.find([(0, 0, 0)], penalties=np.array([1, 0, 0], np.float32))[1:] == ([0], -1, 1, 3)
    assert router.find([(0, 0, 0)], penalties=np.array([1, 1, 0], np.float32))[1:] == ([1], -1, 1, 4)


def test_many_near_diamonds_down_a_one_way_edge_wait_for_a_far_one_above():
    pit = list(range(2, 65))
    graph = Graph.from_arrays(
        [0, 1, 0, *pit[:-1], *pit[1:]], [1, 0, 2, *pit[1:], *pit[:-1]], [50, 50] + [1] * 125, diamond_nodes=[1, *pit]
    )
    _, edges, _, diamonds, _ = Router(graph.adjacency).find([(0, 0, 0)])
    assert (edges[:3], diamonds) == ([0, 1, 2], 2**64 - 1)


def test_bad_links_and_tables_are_refused():
    adjacency = Graph.from_arrays([0], [1], diamond_nodes=[1]).adjacency
    for entries in [], [(9, 0, 0)], [(-1, 0, 0)], [(0, np.inf, 0)], [(0, np.nan, 0)]:
        assert Router(adjacency).find(entries) is None
    with pytest.raises(ValueError, match="a row for each edge"):
        Router(adjacency, np.zeros((2, 1), np.int32))
    with pytest.raises(ValueError, match="a penalty for each move"):
        Router(adjacency, np.array([[3]], np.int32)).find([(0, 0, 0)], penalties=np.zeros(3, np.float32))
