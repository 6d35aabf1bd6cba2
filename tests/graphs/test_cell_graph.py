import pickle

import numpy as np
import pytest

from gfcore.core.errors import ArgumentError, GfcoreWarning
from gfcore.core.stats import Stop
from gfcore.graphs import Graph
from gfcore.search import Route, find_path, find_route
from tests.graphs.map_reference import distances, free_cells, nearest_way, random_map, walked_cost


@pytest.mark.parametrize("seed", range(24))
def test_paths_equal_dijkstras_over_cells_and_over_edges(seed):
    random, diagonal = np.random.default_rng(seed), bool(seed % 2)
    solid = random_map(random, 40)
    palette = [[1.0], [0, 1, 2], [2, 3, 1e6], random.uniform(0.1, 5, 99)][seed // 2 % 4]
    costs = np.where(solid, np.inf, random.choice(palette, solid.shape))
    source, *diamonds = free_cells(solid, random, 9)
    graph, reach = Graph.from_grid(costs, diamonds=diamonds, diagonal=diagonal), distances(costs, source, diagonal)
    plain = Graph.from_arrays(**graph.to_arrays())
    for target in random.integers(0, solid.shape[::-1], (10, 2)):
        ends, (gap, cost) = (graph.node_at(source), graph.node_at(target)), nearest_way(reach, target)
        for each in (graph, plain):
            path = find_path(each, *ends, nearest=True)
            assert (((path.positions[-1] - target) ** 2).sum(), path.optimal) == (gap, gap == 0)
            assert [path.cost, walked_cost(costs, path.positions)] == pytest.approx([cost, cost])
            assert path == Route.from_edges(each, path.edges, start=ends[0])
            assert (find_path(each, *ends) is None) == (gap > 0)


def test_a_spent_budget_leads_towards_the_target():
    graph = Graph.from_grid(np.ones((1, 50)))
    path = find_path(graph, 0, 49, iterations=10)
    assert (path.optimal, path.stats.stopped, path.stats.expanded) == (False, Stop.ITERATIONS, 10)
    assert 9 <= path.cost <= 10
    assert find_path(graph, 0, 49, budget=0).stats.stopped is Stop.TIME


def test_a_path_between_cells_lists_no_edges():
    graph = Graph.from_grid([[1, 2], [3, 4]], diagonal=False)
    assert find_path(graph, (0, 0), (1, 1)).nodes == (0, 1, 3)
    assert "_edges" not in vars(graph)
    assert find_path(graph, (0, 0), (1, 1), effort=True).nodes == (0, 1, 3)


def test_routes_start_and_replan_from_cells():
    costs = np.ma.array([[7, 1, 9], [1, 2, 3]], mask=[[1, 0, 0], [0, 0, 0]])
    graph = pickle.loads(pickle.dumps(Graph.from_grid(costs, diamonds=[(2, 1)])))
    assert (graph.start, find_route(graph).cost) == (1, pytest.approx(3 * 2**0.5))
    assert find_route(graph, start=(0.6, 1.2)).cost == 5
    assert find_route(pickle.loads(pickle.dumps(graph.starting_at((0, 1))))).cost == 5
    assert find_route(Graph.from_grid(costs, start=(1, 0), diamonds=[(2, 1)], diagonal=False)).cost == 5
    with pytest.warns(GfcoreWarning, match="diamond 0 lies on the wall"):
        Graph.from_grid(costs, diamonds=[(0, 0)])


@pytest.mark.parametrize(
    "change",
    [
        *({"costs": costs} for costs in ([[-1]], [[np.nan]], [[-np.inf]], [[1e200]], [1], [[]], np.ones((1, 1), bool))),
        *({"start": start} for start in ((1, 0), (0, 1), 2, "a")),
        {"diamonds": [(2, 0)]},
        {"diagonal": "no"},
    ],
    ids=str,
)
def test_bad_grids_are_refused(change):
    with pytest.raises(ArgumentError):
        Graph.from_grid(**{"costs": [[1, np.inf]], **change})
