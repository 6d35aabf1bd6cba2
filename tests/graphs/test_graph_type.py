import pickle

import networkx as nx
import numpy as np
import pytest
from scipy import sparse

from gfcore.core.errors import ArgumentError
from gfcore.graphs import Graph, edge_dtype, node_dtype
from gfcore.search import find_route
from tests.search.reference import random_graph


def contents(graph):
    return graph.nodes.tolist(), sorted(graph.edges.tolist()), graph.start


@pytest.mark.parametrize(
    "round_trip",
    [
        lambda graph: Graph.from_arrays(**graph.to_arrays()),
        lambda graph: Graph.from_networkx(graph.to_networkx()),
        lambda graph: pickle.loads(pickle.dumps(graph)),
    ],
)
def test_round_trips_lose_nothing(round_trip):
    graph = random_graph(0, diamonds=64, scattered=True).starting_at((0.5, 0.5))
    assert contents(round_trip(graph)) == contents(graph)


def test_scipy_keeps_free_edges_and_the_cheapest_of_parallel_ones():
    matrix = Graph.from_arrays([0, 0, 1], [1, 1, 2], [5, 3, 0], node_diamonds=[0] * 4).to_scipy()
    masks = sparse.csr_array(([2**63], ([1], [2])), shape=(4, 4), dtype=np.uint64)
    graph = Graph.from_scipy(matrix, edge_diamonds=masks, diamond_nodes=[1])
    assert (len(graph.nodes), graph.edges.tolist()) == (4, [(0, 1, 3, 0), (1, 2, 0, 2**63)])
    assert find_route(graph).diamonds == (0, 63)


def test_an_undirected_graph_with_labels_goes_both_ways():
    towns = nx.Graph([("a", "b", {"km": 2}), ("b", "c", {"km": 3})])
    towns.nodes["a"]["diamonds"], towns.nodes["c"]["diamonds"] = 1, 2
    graph = Graph.from_networkx(towns, weight="km", start="b")
    route = find_route(graph)
    assert ([graph.info[node] for node in route.nodes], route.cost) == (["b", "a", "b", "c"], 7)


def test_a_graph_keeps_extra_fields_and_cannot_be_changed():
    edges = np.array([(0, 0, 1.5, 1, 7)], edge_dtype(kind="u1"))
    graph = Graph(np.zeros(1, node_dtype(floor="i2")), edges)
    edges["cost"] = 9
    assert graph.edges.tolist() == [(0, 0, 1.5, 1, 7)]
    assert find_route(graph).edges == (0,)
    for array in (graph.nodes, graph.edges, graph.positions):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = array[0]


@pytest.mark.parametrize(
    "change",
    [
        *({"costs": costs} for costs in ([-1], [np.nan], [np.inf], [1, 2], ["a"], [1j], [None])),
        *({"targets": targets} for targets in ([-1], [0.5], [2**40], [1, 1], [[1]], None)),
        *({"positions": points} for points in ([(0, 0)], [0, 1], [(0, 0), (np.nan, 0)], [(0, 0), (1,)])),
        {"diamond_nodes": [0] * 65},
        {"edge_diamonds": [2**64]},
        {"node_diamonds": [0, -1]},
        {"start": 2},
        {"start": None},
    ],
    ids=str,
)
def test_bad_arrays_are_refused(change):
    with pytest.raises(ArgumentError):
        Graph.from_arrays(**{"sources": [0], "targets": [1], **change})


def test_other_bad_sources_are_refused():
    nodes = np.zeros(1, node_dtype())
    for call in (
        lambda: Graph(nodes, np.zeros(3)),
        lambda: Graph(nodes[:0], np.zeros(0, edge_dtype())),
        lambda: Graph(nodes, np.ones(1, edge_dtype())),
        lambda: Graph.from_scipy(np.eye(2)),
        lambda: Graph.from_scipy(sparse.csr_array((2, 3))),
        lambda: Graph.from_networkx(nx.Graph()),
        lambda: Graph.from_networkx(nx.path_graph(2), start=5),
    ):
        with pytest.raises(ArgumentError):
            call()
