import dataclasses
import json
import pickle

import numpy as np
import pytest

from gfcore.core.errors import ArgumentError, LevelError, UnsupportedLevelError
from gfcore.graphs import Grid, build_graph
from gfcore.graphs.rectangle import Shape
from gfcore.levels import Level, Obstacle, generate, load
from gfcore.search import find_route
from gfcore_ext.graphs import thesis
from gfcore_ext.graphs.grid import OccupancyGrid
from tests.graphs.thesis_reference import line, paint, random_level, thesis_graph
from tests.shared import SHARED, needs_shared


@needs_shared
def test_graphs_equal_the_authors():
    known_graphs = json.loads((SHARED / "reference/thesis-graphs.json").read_text())
    assert len(known_graphs) == 22
    for known in known_graphs:
        graph = build_graph(load(SHARED / f"levels/{known['world']}.xml")[known["level"]])
        nodes = [{"x": x, "y": y, "diamond": mask > 0, "leads_to_fall": falls} for x, y, mask, falls, _ in graph.nodes]
        assert nodes == known["nodes"]
        edges = graph.edges[["source", "target", "shape", "direction", "cost"]].tolist()
        assert [list(edge) for edge in edges] == known["edges"]


@pytest.mark.parametrize("seed", range(24))
def test_graphs_equal_the_pixel_by_pixel_reference(seed):
    level = random_level(seed, obstacles=seed % 13)
    graph, (nodes, edges) = build_graph(level), thesis_graph(level)
    assert [(x, y, mask > 0) for x, y, mask, *_ in graph.nodes.tolist()] == nodes
    assert graph.edges[["source", "target", "shape", "cost"]].tolist() == edges


@pytest.mark.parametrize("seed", range(6))
def test_grid_queries_equal_the_pixels(seed):
    level, random = random_level(seed, 10), np.random.default_rng(seed)
    grid, free = Grid(level), paint(level)
    assert np.array_equal(grid.to_array(), ~free[:800, :1280])
    assert len(grid.bands) == 1 + (free[1:800] != free[:799]).any(axis=1).sum()
    for x, y, dx, dy, width, height in random.integers((30, 30, -99, -99, 1, 1), (1280, 800, 99, 99, 30, 30), (150, 6)):
        assert grid.is_free((x, y)) == free[y, x]
        assert grid.landing((x, y)) == y + max(free[y:, x].argmin() - 1, 0)
        assert grid.box_is_free((x, y), width, height) == free[y : y + height, x : x + width].all()
        xs, ys = line(x, y, x + dx, y + dy)
        rows, columns = np.arange(height)[:, None, None] - height // 2, np.arange(width)[:, None] - width // 2
        assert grid.sweep_is_free((x, y), (x + dx, y + dy), width, height) == free[ys + rows, xs + columns].all()


def test_all_beyond_the_field_is_solid():
    grid = Grid(Level())
    for far in ((-1e9, 400), (1e9, 400), (600, -1e9), (600, 1e9)):
        assert not (grid.is_free(far) or grid.box_is_free(far, 1e9, 1) or grid.sweep_is_free((600, 400), far))
        assert (
            find_route(
                build_graph(Level(rectangle=(99, 700), diamonds=((far[0] / 1e6, far[1] / 1e6),))), start=far
            ).cost
            == 0
        )


@pytest.mark.parametrize(("blocks", "diamonds"), [("both", 0), ("rectangle", 0), ("circle", 1)])
def test_a_wall_stops_only_whom_it_blocks(blocks, diamonds):
    level = Level(rectangle=(100, 700), diamonds=((900, 720),), obstacles=(Obstacle(500, 40, 40, 720, blocks),))
    assert len(find_route(build_graph(level)).diamonds) == diamonds


@pytest.mark.parametrize(
    ("headroom", "shapes"), [(100, [Shape.SQUARE]), (99, [Shape.FLAT]), (50, [Shape.FLAT]), (49, [])]
)
def test_edges_respect_the_bodys_size(headroom, shapes):
    level = Level(rectangle=(100, 700), diamonds=((900, 720),), obstacles=(Obstacle(500, 40, 40, 720 - headroom),))
    assert build_graph(level).edges["shape"][:1].tolist() == shapes


def test_a_joined_position_has_the_edges_that_a_start_there_would_have():
    for seed in range(60):
        level, position = random_level(seed), random_level(seed + 1000).rectangle
        graph, rebuilt = build_graph(level), build_graph(dataclasses.replace(level, rectangle=position))
        joined = pickle.loads(pickle.dumps(graph)).starting_at(position)
        assert joined.edges[: len(graph.edges)].tolist() == graph.edges.tolist()
        if np.array_equal(graph.nodes[1:], rebuilt.nodes[1:]):
            leaving = [
                [
                    edge[1:]
                    for edge in g.edges.tolist()
                    if edge[0] == g.start and edge[1] and not g.nodes[edge[1]]["diamonds"]
                ]
                for g in (joined, rebuilt)
            ]
            assert set(leaving[0]) >= set(leaving[1])
            assert joined.positions[-1].tolist() == rebuilt.positions[0].tolist()


def test_the_largest_level_builds():
    assert len(build_graph(random_level(2, 512, 64)).nodes) > 64


def test_bad_requests_are_refused():
    level = Level(rectangle=(100, 700))
    with pytest.raises(LevelError, match="no circle"):
        build_graph(level, "both")
    with pytest.raises(UnsupportedLevelError, match="GreenElevators"):
        build_graph(dataclasses.replace(level, moving_parts=("GreenElevators",)))
    for call in (
        lambda: build_graph(None),
        lambda: build_graph(level, "square"),
        lambda: build_graph(Level(circle=(100, 700)), extended=True),
        lambda: Grid(level).box_is_free((0, 0), 0, 5),
    ):
        with pytest.raises(ArgumentError):
            call()


def test_the_kernels_guard_themselves():
    grid = OccupancyGrid([(np.nan, np.inf, -5, 1e300)])
    for call in (
        lambda: OccupancyGrid.__new__(OccupancyGrid),
        lambda: OccupancyGrid([(1, 2)]),
        lambda: thesis.build([(None, (0, 0), ())]),
        lambda: thesis.build([(grid, (0, 0), [(1, 1)] * 65)]),
        lambda: thesis.join(grid, np.zeros(4), 0, 0),
    ):
        with pytest.raises((TypeError, ValueError)):
            call()


def test_cooperative_is_another_name_for_both():
    level = generate("cooperative", seed=1)
    assert build_graph(level, "cooperative").edges.tobytes() == build_graph(level, "both").edges.tobytes()
