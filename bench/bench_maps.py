"""Users' own maps: paths beside pyastar2d, preparation, and routes through the graph of a grid."""

import functools

import numpy as np
import pytest
from scipy.ndimage import gaussian_filter

from gfcore.graphs import Graph, Grid
from gfcore.search import find_path, find_route
from tests.graphs.map_reference import distances, free_cells, read_moving_ai, unit_costs
from tests.shared import SHARED

LARGE_MAPS = ["brc000d", "maze512-32-9"] if SHARED.is_dir() else []
SIDE = 512
QUERIES = 40  # spread evenly over a map's own, which go from short to long

each_map = pytest.mark.parametrize("name", [*LARGE_MAPS, "scattered"])
each_terrain = pytest.mark.parametrize("name", [*LARGE_MAPS, "hills"])
each_stepping = pytest.mark.parametrize("ways", [4, 8])


@functools.cache
def problem(name):
    """Costs by cell, and pairs of cells with a way between them."""
    random = np.random.default_rng(0)
    if name in LARGE_MAPS:
        solid, queries = read_moving_ai(name)
        return unit_costs(solid), [queries[index][:2] for index in np.linspace(0, len(queries) - 1, QUERIES, dtype=int)]
    if name == "hills":
        heights = gaussian_filter(random.random((SIDE, SIDE)), 8)
        costs = 1 + 9 * (heights - heights.min()) / np.ptp(heights)
    else:
        costs = unit_costs(random.random((SIDE, SIDE)) < 0.2)
        costs[:4, :4] = 1
    cells = free_cells(np.isinf(distances(costs, (0, 0))), random, QUERIES)
    return costs, list(zip(cells[::2], cells[1::2], strict=True))


@each_map
def test_preparing(benchmark, record, name):
    benchmark.pedantic(Grid.from_array, (np.isinf(problem(name)[0]),), rounds=20)
    record("Grid.from_array", name, target="20 ms")


@each_map
def test_grid_paths(benchmark, record, name):
    costs, pairs = problem(name)
    grid = Grid.from_array(np.isinf(costs))
    paths = benchmark.pedantic(lambda: [find_path(grid, *pair) for pair in pairs], rounds=9)
    assert all(path.optimal for path in paths)
    record(f"A path on {name}, 8 ways", "find_path on a Grid", per=len(pairs), target="10x" * (name in LARGE_MAPS))


@each_terrain
@each_stepping
def test_cost_paths(benchmark, record, name, ways):
    costs, pairs = problem(name)
    graph = Graph.from_grid(costs, diagonal=ways == 8)
    ends = [(graph.node_at(source), graph.node_at(target)) for source, target in pairs]
    paths = benchmark.pedantic(lambda: [find_path(graph, *pair) for pair in ends], rounds=3)
    assert all(path.optimal for path in paths)
    record(f"A path on {name}, {ways} ways", "find_path on Graph.from_grid", per=len(pairs), target="1x")


@pytest.mark.parametrize(
    ("name", "ways"), [("scattered", 8), *((name, ways) for name in [*LARGE_MAPS, "hills"] for ways in (4, 8))]
)
def test_pyastar2d(benchmark, record, name, ways):
    """Its diagonal steps cost no more than straight ones, and cut corners, so only its time is compared."""
    astar_path = pytest.importorskip("pyastar2d").astar_path
    costs, pairs = problem(name)
    weights = costs.astype(np.float32)
    paths = benchmark.pedantic(lambda: [astar_path(weights, a[::-1], b[::-1], ways == 8) for a, b in pairs], rounds=3)
    assert all(path is not None for path in paths)
    record(f"A path on {name}, {ways} ways", "pyastar2d", per=len(pairs), peer=True)


@each_map
@pytest.mark.parametrize("side", [1, 3])
def test_nine_diamonds(benchmark, record, name, side):
    if (name, side) == ("scattered", 3):
        pytest.skip("a larger body cannot get about")
    solid, random = np.isinf(problem(name)[0]), np.random.default_rng(0)
    room = unit_costs(Grid.from_array(solid).for_body((side, side)).to_array())
    widest = max(
        (distances(room, cell) for cell in free_cells(np.isinf(room), random, 3)),
        key=lambda reach: np.isfinite(reach).sum(),
    )
    start, *diamonds = free_cells(np.isinf(widest), random, 10)
    route = benchmark.pedantic(
        lambda: find_route(Grid.from_array(solid).to_graph(start, diamonds, (side, side))), rounds=5
    )
    assert route.optimal and len(route.diamonds) == 9
    title = f"{name}, body {side} x {side}, {len(route.graph.nodes)} nodes"
    record("Nine diamonds from an array: grid, graph and route", title, target="50 ms" * (name in LARGE_MAPS))
