"""The circle graph's moves, its filter and its join."""

import itertools
import pickle

import numpy as np
import pytest

from gfcore.core.errors import GfcoreError
from gfcore.graphs import build_graph
from gfcore.graphs.circle import IN_THE_AIR, TOP_SPEED, Kind, build_circle_graph, edge_path
from gfcore.levels import Level, Obstacle, generate, load
from gfcore.physics import CircleState, Simulator
from gfcore.search import find_route
from tests.graphs.circle_levels import AIR_JUMP_LEVELS
from tests.shared import SHARED, needs_shared

LEVELS = load("circle")


def leaps(graph):
    return graph.edges[(graph.edges["kind"] != Kind.ROLL) & (graph.edges["source"] != graph.start)]


@pytest.mark.parametrize("number", LEVELS)
def test_every_bundled_diamond_is_on_a_route(number):
    assert len(find_route(build_graph(LEVELS[number])).diamonds) == len(LEVELS[number].diamonds)


@needs_shared
def test_every_diamond_of_the_papers_levels_is_on_a_route():
    for level in load(SHARED / "levels" / "circle-2014.xml").values():
        assert len(find_route(build_graph(level)).diamonds) == len(level.diamonds)


def test_clean_jumps_do_in_the_simulator_what_their_edges_say():
    checked = 0
    for level in LEVELS.values():
        graph, simulator = build_circle_graph(level), Simulator(level)
        for edge in graph.edges[(graph.edges["kind"] == Kind.JUMP) & (graph.edges["bounces"] == 0)]:
            y, state = graph.nodes["y"][edge["source"]], simulator.start()
            simulator.place(state, circle=CircleState(edge["takeoff_x"], y, edge["speed"], -437, 0, 0, 40))
            rows = simulator.trace("0" * 400, state=state)
            assert (
                state.status.name == "COMPLETE"
                or np.hypot(*(rows[:, 1:3] - graph.positions[edge["target"]]).T).min() < 6
            )
            assert not int(edge["diamonds"]) & ~state.taken
            checked += 1
    assert checked > 50


@pytest.mark.parametrize("seed", range(6))
def test_no_leap_is_dominated(seed):
    graph = build_circle_graph(generate("circle", seed=seed))
    x, platform = graph.nodes["x"], graph.nodes["platform"]
    assert len(leaps(graph))
    for one, other in itertools.permutations(leaps(graph), 2):
        ends = [one["source"], one["target"]], [other["source"], other["target"]]
        if (platform[ends[0]] == platform[ends[1]]).all() and not other["diamonds"] & ~one["diamonds"]:
            assert one["cost"] + np.abs(x[ends[0]] - x[ends[1]]).sum() / TOP_SPEED > other["cost"]


def test_a_ledge_above_the_jump_is_within_reach_if_gravity_is_weaker():
    level = AIR_JUMP_LEVELS[Kind.DOUBLE_JUMP]
    assert find_route(build_circle_graph(level, air_jumps=False, gravity=200)).diamonds == (0,)


@pytest.mark.parametrize("seed", range(12))
def test_coarse_sampling_finds_the_diamonds_that_a_fine_and_thorough_search_does(seed):
    level = generate("circle", seed=seed, diamonds=6)
    quick, fine = build_circle_graph(level), build_circle_graph(level, spacing=4, speeds=10, thorough=True)
    assert len(find_route(quick).diamonds) == len(find_route(fine).diamonds)
    assert len(quick.edges) < len(fine.edges)


@pytest.mark.parametrize("kind", AIR_JUMP_LEVELS)
def test_a_jump_in_the_air_is_used_where_nothing_else_serves(kind):
    graph = build_circle_graph(AIR_JUMP_LEVELS[kind])
    route = find_route(graph)
    assert route.diamonds == (0,) and kind in graph.edges["kind"][list(route.edges)]
    assert find_route(build_circle_graph(AIR_JUMP_LEVELS[kind], air_jumps=False)).diamonds == ()


def test_a_level_that_plain_leaps_finish_gets_no_others():
    assert set(build_circle_graph(LEVELS[1]).edges["kind"]) <= {Kind.ROLL, Kind.JUMP, Kind.FALL}


def test_the_circle_falls_through_two_slots_as_wide_as_itself():
    boxes = [Obstacle(x, y, 560, 40) for x in (40, 680) for y in (200, 480)]
    assert find_route(build_circle_graph(Level(circle=(100, 160), obstacles=boxes, diamonds=[(900, 720)]))).diamonds


def test_a_diamond_over_a_pit_is_taken_before_the_one_in_it():
    level = Level(circle=(100, 260), obstacles=[Obstacle(40, 300, 500, 460)], diamonds=[(600, 720), (200, 100)])
    assert find_route(build_circle_graph(level)).diamonds == (1, 0)


def test_a_replan_starts_where_the_circle_will_come_down():
    graph = build_circle_graph(Level(circle=(100, 720), obstacles=[Obstacle(600, 500, 300, 40)], diamonds=[(750, 440)]))
    assert graph.links_from((500, 200))[0]["y"].tolist() == [200, 720]
    assert graph.links_from((500, 200, 150, 0))[0]["y"].tolist() == [200, 460]
    assert find_route(graph, start=(500, 200, 150, 0)).cost < find_route(graph, start=(500, 200)).cost


def test_a_circle_lodged_in_a_gap_still_has_a_route():
    boxes = [Obstacle(40, 400, 500, 40), Obstacle(600, 400, 640, 40)]
    graph = build_circle_graph(Level(circle=(570, 373), obstacles=boxes, diamonds=[(900, 340)]))
    assert find_route(graph).diamonds == (0,)


def test_a_level_with_nowhere_to_stand_has_only_its_start():
    graph = build_circle_graph(Level(circle=(100, 100), obstacles=[Obstacle(0, 0, 1280, 800)], diamonds=[(500, 500)]))
    assert graph.nodes["platform"].tolist() == [IN_THE_AIR]


def test_the_largest_level_builds():
    graph = build_circle_graph(generate("circle", seed=1, diamonds=64, obstacles=512), spacing=64, speeds=2)
    assert np.isfinite(graph.positions).all() and len(graph.edges)


@pytest.mark.parametrize("level", [LEVELS[9], *AIR_JUMP_LEVELS.values()])
def test_each_edges_path_runs_unbroken_from_its_source_to_its_target(level):
    graph = build_circle_graph(level)
    for index, edge in enumerate(graph.edges):
        path = edge_path(graph, index)
        assert (path[[0, -1]] == graph.positions[[edge["source"], edge["target"]]]).all()
        assert edge["kind"] == Kind.ROLL or np.hypot(*(path[-1] - path[-2])) < 6


def test_builds_and_pickles_give_the_same_bytes():
    graph = build_circle_graph(LEVELS[7])
    for twin in build_circle_graph(LEVELS[7]), pickle.loads(pickle.dumps(graph)):
        assert find_route(twin, start=(640, 100)).nodes == find_route(graph, start=(640, 100)).nodes
        assert twin.edges.tolist() == graph.edges.tolist()


@pytest.mark.parametrize(
    "call",
    [
        lambda: build_circle_graph(None),
        lambda: build_circle_graph(load("rectangle")[1]),
        lambda: build_circle_graph(LEVELS[1], spacing=0),
        lambda: build_circle_graph(LEVELS[1], speeds=1.5),
        lambda: build_circle_graph(LEVELS[1], gravity=float("nan")),
        lambda: build_circle_graph(LEVELS[1], thorough="yes"),
        lambda: build_circle_graph(LEVELS[1]).starting_at((1, 2, 3)),
        lambda: build_circle_graph(LEVELS[1]).starting_at((1, 2, 3, (4, 5))),
        lambda: edge_path(build_circle_graph(LEVELS[1]), 10**6),
        lambda: edge_path(build_graph(load("rectangle")[1]), 0),
    ],
)
def test_bad_input_is_refused(call):
    with pytest.raises(GfcoreError):
        call()
