import networkx as nx
import numpy as np
import pytest
from scipy import sparse

from gfcore.core.errors import ArgumentError, GfcoreWarning
from gfcore.graphs import Graph, edge_dtype, node_dtype
from gfcore.search import find_path, find_route

pytestmark = pytest.mark.filterwarnings("error::gfcore.core.errors.GfcoreWarning")

PARALLEL = sparse.coo_array(([4.0, 3.0], ([0, 0], [1, 1])), (2, 2))


def triangle(kind=nx.Graph):
    return kind([(0, 1, {"length": 2}), (1, 2, {"length": 3}), (0, 2, {"length": 90})])


def test_a_matrix_has_free_edges_missing_edges_and_no_loops():
    costs = np.array([[9999, 0, np.inf], [5, np.nan, 2], [4, 8, -1]])
    graph = Graph.from_matrix(
        costs, node_diamonds=[1, 0, 2], edge_diamonds=[[0, 2**63, 0], [0, 0, 4], [0, 0, 0]], start=1
    )
    assert graph.edges.tolist() == [(0, 1, 0, 2**63), (1, 0, 5, 0), (1, 2, 2, 4), (2, 0, 4, 0), (2, 1, 8, 0)]
    assert find_route(graph, end=graph.start).nodes == (1, 2, 0, 1)
    assert costs[0, 0] == 9999
    assert Graph.from_matrix(np.ma.masked_equal([[0, 0], [3, 0]], 0)).edges.tolist() == [(1, 0, 3, 0)]


@pytest.mark.parametrize(
    "matrix",
    [PARALLEL, *(kind(([4.0, 3.0], [1, 1], [0, 2, 2]), (2, 2)) for kind in (sparse.csr_array, sparse.csr_matrix))],
)
def test_repeated_entries_are_parallel_edges(matrix):
    graph = Graph.from_scipy(matrix)
    assert (len(graph.edges), find_path(graph, 0, 1).cost, matrix.nnz) == (2, 3, 2)


@pytest.mark.parametrize("layout", ["coo", "csr", "csc", "lil", "dok", "dia", "bsr"])
def test_diamonds_stay_on_their_entries_in_every_layout(layout):
    matrix = sparse.coo_array(([4.0, 3.0], ([1, 0], [0, 1])))
    matrix = matrix.tobsr((2, 2)) if layout == "bsr" else matrix.asformat(layout)
    flat = [int(cost == 4) for cost in matrix.tocoo().data if cost]
    dense = np.array([[0, 0], [1, 0]])
    for masks in (flat, dense, sparse.coo_array(dense).asformat(layout)):
        assert Graph.from_scipy(matrix, edge_diamonds=masks).edges.tolist() == [(0, 1, 3, 0), (1, 0, 4, 1)]


def test_repeated_bitmasks_are_never_added_up():
    masks = sparse.coo_array(([1, 1, 4], ([0, 0, 0], [1, 1, 1])), (2, 2))
    assert Graph.from_scipy(PARALLEL, edge_diamonds=masks).edges["diamonds"].tolist() == [5, 5]
    alike = sparse.coo_array(([1, 2], (PARALLEL.row, PARALLEL.col)), (2, 2))
    assert Graph.from_scipy(PARALLEL, edge_diamonds=alike).edges.tolist() == [(0, 1, 4, 1), (0, 1, 3, 2)]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Graph.from_scipy(PARALLEL, edge_diamonds=sparse.csr_array([[0, 0], [1, 0]])), "node 1 to node 0"),
        (lambda: Graph.from_scipy(PARALLEL, edge_diamonds=[1]), "2 stored entries"),
        (lambda: Graph.from_scipy(PARALLEL, costs=[1, 1]), "no option 'costs'"),
        (lambda: Graph.from_matrix(PARALLEL), "from_scipy"),
        (lambda: Graph.from_matrix([[1, 2]]), "square"),
        (lambda: Graph.from_matrix([[0, np.nan], [1, 0]]), r"costs\[0, 1\]"),
        (lambda: Graph.from_matrix([[0, 1], [1, 0]], edge_diamonds=[1, 0]), "shape"),
        (lambda: Graph.from_matrix([[0, 1], [1, 0]], node_diamonds=[1]), "node_diamonds"),
        (lambda: Graph.from_arrays([0], [1], np.ma.masked_all(1)), "finite cost"),
        (lambda: Graph.from_arrays([0], np.ma.array([1], mask=True)), "masked"),
        (lambda: Graph.from_networkx(triangle(), weight="lenght"), "'lenght'; they have 'length'"),
        (lambda: Graph.from_networkx(triangle(), weight="weight"), "no edge has"),
        (lambda: Graph.from_networkx(triangle(), weight=["length"]), "a function or None"),
        (lambda: Graph.from_networkx(triangle(nx.MultiGraph), weight=lambda a, b, data: data["length"]), "multigraph"),
        (lambda: Graph.from_networkx(nx.Graph([("a", "b", {"weight": "3"})])), "from 'a' to 'b'"),
    ],
)
def test_what_cannot_be_used_is_named(call, message):
    with pytest.raises(ArgumentError, match=message):
        call()


@pytest.mark.parametrize(
    ("kind", "weight", "cost"),
    [
        (nx.Graph, "length", 5),
        (nx.Graph, None, 1),
        (nx.Graph, lambda a, b, data: data["length"], 5),
        (nx.DiGraph, lambda a, b, data: None if b == 1 else data["length"], 90),
        (nx.Graph, lambda a, b, data: data["length"] if a < b else 0, 5),
        (nx.MultiGraph, lambda a, b, edges: min(data["length"] for data in edges.values()), 5),
    ],
)
def test_weights_mean_what_they_do_in_networkx(kind, weight, cost):
    graph = Graph.from_networkx(triangle(kind), weight=weight)
    assert find_path(graph, 0, 2).cost == nx.shortest_path_length(triangle(kind), 0, 2, weight) == cost


@pytest.mark.parametrize(
    ("node", "edge", "message"),
    [
        ({}, {"length": 2}, "choose among 'length'"),
        ({}, {"weight": 2}, "1 of the 2 edges have no attribute 'weight'"),
        ({"pos": (1, 2)}, {}, "2 of the 3 nodes have no attribute 'pos'"),
        ({"position": (1, 2)}, {}, "'position' of the nodes"),
        ({"diamond": 1}, {}, "'diamond' of the nodes"),
        ({}, {"Diamonds": [1]}, "'Diamonds' of the edges"),
    ],
)
def test_attributes_that_are_missing_or_unused_get_a_warning(node, edge, message):
    graph = nx.path_graph(3)
    Graph.from_networkx(graph)
    graph.nodes[0].update(node)
    graph.edges[0, 1].update(edge)
    with pytest.warns(GfcoreWarning, match=message):
        Graph.from_networkx(graph)


def test_a_field_never_replaces_the_cost_in_networkx():
    graph = Graph(np.zeros(1, node_dtype()), np.array([(0, 0, 1.5, 0, 7)], edge_dtype(weight="u1")))
    with pytest.warns(GfcoreWarning, match="'weight' is left out"):
        assert graph.to_networkx().edges[0, 0, 0]["weight"] == 1.5
