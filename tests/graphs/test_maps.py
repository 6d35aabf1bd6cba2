import itertools
import json
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from gfcore.core.errors import ArgumentError, GfcoreWarning
from gfcore.core.stats import Stop
from gfcore.graphs import Grid
from gfcore.levels import load
from gfcore.search import METHODS, find_path, find_route
from gfcore_ext.graphs.maps.boxes import AreaTable
from gfcore_ext.graphs.maps.jumps import JumpTable
from gfcore_ext.graphs.maps.paths import cheapest_way, shortest_tree
from gfcore_ext.graphs.maps.regions import Regions
from tests.graphs.map_reference import (
    MOVING_AI,
    distances,
    free_cells,
    nearest_way,
    random_map,
    read_moving_ai,
    unit_costs,
    walked_cost,
)
from tests.shared import needs_shared


def drawn(*rows):
    return Grid.from_array([[cell == "#" for cell in row] for row in rows])


@needs_shared
@pytest.mark.parametrize("name", MOVING_AI)
def test_every_moving_ai_query_is_optimal(name):
    solid, queries = read_moving_ai(name)
    grid = Grid.from_array(solid)
    costs = [find_path(grid, source, target).cost for source, target, _ in queries]
    np.testing.assert_allclose(costs, [cost for *_, cost in queries], atol=1e-4, rtol=0)


@pytest.mark.parametrize("seed", range(40))
def test_paths_equal_dijkstras_or_end_as_near_as_can_be(seed):
    random = np.random.default_rng(seed)
    solid = random_map(random)
    grid, costs, [source] = Grid.from_array(solid), unit_costs(solid), free_cells(solid, random, 1)
    reach = distances(costs, source)
    for x, y in [source, *random.integers(-2, np.add(solid.shape[::-1], 2), (25, 2))]:
        inside = 0 <= x < solid.shape[1] and 0 <= y < solid.shape[0]
        path, (gap, cost) = grid.find_path(source, (x, y), nearest=True), nearest_way(reach, (x, y))
        assert (tuple(path.positions[0]), ((path.positions[-1] - (x, y)) ** 2).sum()) == (source, gap)
        assert [path.cost, walked_cost(costs, path.positions)] == pytest.approx([cost, cost])
        assert (path.optimal, path.stats.stopped) == (gap == 0, Stop.FINISHED)
        assert not inside or (grid.find_path(source, (x, y)) is None) == (gap > 0)


def test_a_map_may_be_longer_than_sixteen_bits_count():
    solid = np.zeros((3, 100_000), bool)
    solid[:2, 70_000] = True
    for array, target in ((solid, (99_999, 0)), (solid.T, (0, 99_999))):
        grid = Grid.from_array(array)
        assert grid.find_path((0, 0), target).cost == pytest.approx(99_995 + 4 * 2**0.5)
        assert not grid.sweep_is_free((0, 0), target)


def test_a_spent_budget_gives_a_legal_start_of_a_path():
    solid = np.random.default_rng(0).random((80, 80)) < 0.2
    solid[:3, :3] = solid[-3:, -3:] = False
    grid = Grid.from_array(solid)
    whole, part = grid.find_path((0, 0), (79, 79)), grid.find_path((0, 0), (79, 79), iterations=30)
    assert (part.optimal, part.stats.stopped, part.stats.expanded) == (False, Stop.ITERATIONS, 30)
    assert 0 < part.cost == pytest.approx(walked_cost(unit_costs(solid), part.positions))
    assert grid.find_path((0, 0), (79, 79), iterations=whole.stats.expanded).optimal
    hurried = grid.find_path((0, 0), (79, 79), budget=0)
    assert (hurried.positions.tolist(), hurried.optimal, hurried.stats.stopped) == ([[0, 0]], False, Stop.TIME)


def test_a_path_lists_its_turns():
    path = drawn("...", "##.", "...").find_path((0, 0), (0.9, 2.5))
    assert path.waypoints.tolist() == [[0, 0], [2, 0], [2, 2], [0, 2]]
    assert json.loads(json.dumps(path.to_dict()))["cost"] == 6
    assert drawn(".").find_path((0, 0), (0, 0)).waypoints.tolist() == [[0, 0]]


def test_threads_share_a_grid():
    random = np.random.default_rng(1)
    solid = random.random((99, 99)) < 0.2
    grid, cells = Grid.from_array(solid), free_cells(solid, random, 60)

    def cost(target):
        return grid.find_path(cells[0], target, nearest=True).cost

    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(cost, cells)) == list(map(cost, cells))


def test_an_array_answers_as_the_level_that_it_came_from():
    level, random = load("rectangle")[4], np.random.default_rng(0)
    bands = Grid(level)
    cells = Grid.from_array(bands.to_array())
    assert (cells.shape, cells.bands) == (bands.shape, bands.bands)
    for x, y, dx, dy, *size in random.uniform((-20, -20, -150, -150, 1, 1), (1300, 820, 150, 150, 40, 40), (1500, 6)):
        answers = [
            (
                grid.is_free((x, y)),
                grid.landing((x, y)),
                grid.box_is_free((x, y), *size),
                grid.sweep_is_free((x, y), (x + dx, y + dy), *size),
            )
            for grid in (bands, cells)
        ]
        assert answers[0] == answers[1]
    paths = [grid.find_path(level.rectangle, level.diamonds[0]) for grid in (bands, cells)]
    assert paths[0].cost == paths[1].cost
    for grid in (bands, cells):
        assert pickle.loads(pickle.dumps(grid)).bands == grid.bands


def test_any_array_of_numbers_is_copied_and_read_alike():
    solid = np.array([[0, 1, 0], [0, 0, 1]], bool)
    for array in (
        solid * 255,
        solid * -1.0,
        solid.tolist(),
        np.asfortranarray(solid),
        np.ma.array(0 * solid, mask=solid),
    ):
        assert np.array_equal(Grid.from_array(array).to_array(), solid)
    grid = Grid.from_array(solid)
    solid[:] = grid.to_array()[:] = True
    assert grid.find_path((0, 0), (1, 1)).cost == 2


@pytest.mark.parametrize("seed", range(20))
def test_routes_on_the_small_graph_cost_what_they_do_over_the_cells(seed):
    random = np.random.default_rng(seed)
    grid, body = Grid.from_array(np.pad(random_map(random), ((0, 3), (0, 3)))), tuple(random.integers(1, 4, 2))
    blocked = grid.for_body(body).to_array()
    for x, y in random.integers(0, blocked.shape[::-1], (30, 2)):
        assert blocked[y, x] != grid.sweep_is_free((x, y), (x, y), *body)
    [start] = free_cells(blocked, random, 1)
    *diamonds, end, elsewhere = free_cells(np.isinf(distances(unit_costs(blocked), start)), random, 6)
    reach = {cell: distances(unit_costs(blocked), cell) for cell in (start, elsewhere, *diamonds)}

    def best(first, *last):
        walks = (itertools.pairwise((first, *order, *last)) for order in itertools.permutations(diamonds))
        return pytest.approx(min(sum(reach[a][b[::-1]] for a, b in walk) for walk in walks))

    graph = pickle.loads(pickle.dumps(grid.to_graph(start, diamonds, body, places=[end])))
    for route, cost in (
        (find_route(graph), best(start)),
        (find_route(graph, end=graph.node_at(end)), best(start, end)),
        (find_route(graph, start=elsewhere), best(elsewhere)),
        (find_route(graph, start=diamonds[0]), best(diamonds[0])),
    ):
        assert (len(route.diamonds), route.cost) == (4, cost)
        assert all(grid.sweep_is_free(a, b, *body) for a, b in itertools.pairwise(route.positions))


@pytest.mark.parametrize("method", METHODS)
def test_every_search_works_on_the_small_graph(method):
    graph = drawn("..#..", "..#..", ".....").to_graph((0, 0), [(4, 0), (0, 2), (3, 1)])
    assert sorted(find_route(graph, method, iterations=2000).diamonds) == [0, 1, 2]


def test_a_body_takes_what_it_can_cover_and_misses_the_rest():
    grid = drawn(".....#...", ".........", ".....#...")
    assert find_route(grid.to_graph((1, 1), [(4, 0), (7, 1)])).diamonds == (0, 1)
    graph = grid.to_graph((1, 1), [(4, 0), (7, 1)], body=(3, 3))
    route = find_route(graph)
    assert (graph.diamond_count, route.diamonds, route.positions.tolist()) == (2, (0,), [[1, 1], [3, 1]])
    with pytest.warns(GfcoreWarning, match="diamond 0 lies on the solid cell"):
        assert find_route(grid.to_graph((1, 1), [(5, 0)])).diamonds == ()
    assert find_route(grid.to_graph((1, 1))).nodes == (0,)
    assert len(find_route(grid.to_graph((0, 1), [(x % 9, 1) for x in range(64)]), "greedy").diamonds) == 64


@pytest.mark.parametrize(
    "solid", [[], [[]], [0, 1], np.zeros((2, 2, 3)), [[0], [0, 1]], ["..", "#."], [[0.5]], [[np.nan]], [[np.inf]], None]
)
def test_a_bad_array_is_refused(solid):
    with pytest.raises(ArgumentError, match="solid"):
        Grid.from_array(solid)


def test_bad_cells_and_options_are_refused():
    grid = drawn(".#.", "...")
    for call in (
        *(lambda cell=cell: grid.find_path(cell, (0, 0)) for cell in [(1, 0), (0, 2), (-1, 0), 3, "ab", (np.nan, 0)]),
        lambda: grid.find_path((0, 0), (1, 2)),
        lambda: grid.find_path((0, 0), (2e9, 0), nearest=True),
        lambda: grid.find_path((0, 0), (1e50, 0), nearest=True),
        lambda: grid.find_path((0, 0), (2, 0), budget=-1),
        lambda: grid.find_path((0, 0), (2, 0), iterations=0.5),
        *(lambda body=body: grid.to_graph((0, 0), body=body) for body in [2, (0, 1), (1.5, 1), (3, 3), (2**62, 1)]),
        *(lambda cells=cells: grid.to_graph((0, 0), cells) for cells in [None, (2, 0), [(3, 0)], [(0, 0)] * 65]),
        lambda: grid.to_graph((0, 0), places=[(1, 0)]),
        lambda: grid.to_graph((0, 0)).node_at((2, 1)),
        lambda: find_route(grid.to_graph((0, 0)), start=(1, 0)),
    ):
        with pytest.raises(ArgumentError):
            call()


def test_the_kernels_guard_themselves():
    solid = np.array([[0, 7]], np.uint8)
    table = JumpTable(solid)
    for call in (
        *(lambda kind=kind: kind(solid[:0]) for kind in (JumpTable, Regions, AreaTable)),
        *(lambda goals=goals: cheapest_way(table, (0, 0), goals, 1, 9) for goals in ([], [(1, 0)], [(0, -5)])),
        lambda: shortest_tree(table, (9, 0), [(0, 0)]),
        lambda: AreaTable(solid).box_is_free(0, 0, np.nan, 1),
    ):
        with pytest.raises(ValueError):
            call()
    assert not AreaTable(solid).sweep_is_free(0, 0, np.inf, np.nan, 1, 1)
