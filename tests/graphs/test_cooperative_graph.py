import dataclasses
import itertools
import math
import pickle

import numpy as np
import pytest

from gfcore.core.errors import ArgumentError
from gfcore.graphs import build_graph
from gfcore.graphs.cooperative import (
    NOWHERE,
    WAITS,
    CooperativeModel,
    Kind,
    PlaceKind,
    build_cooperative_graph,
    edge_paths,
    find_node,
)
from gfcore.graphs.extended import build_extended_graph
from gfcore.levels import Level, Obstacle, generate, load
from gfcore.search import METHODS, find_route
from gfcore_ext.graphs.cooperative.joint import joint_records
from gfcore_ext.graphs.cooperative.move_table import MoveTable
from tests.graphs import scenes
from tests.shared import SHARED, needs_shared

GENERATED = [generate("both", seed=seed, obstacles=3 + seed) for seed in range(8)]


@pytest.mark.parametrize(
    ("level", "kind"),
    [
        (scenes.TILT, Kind.TILT),
        (scenes.BOOSTED_TILT, Kind.BOOSTED_TILT),
        (scenes.BOOSTED_CROSS, Kind.BOOSTED_CROSS),
        (scenes.FERRY, Kind.RIDE_ACROSS),
        (scenes.DROP, Kind.DROP),
    ],
)
def test_routes_use_the_move_that_a_level_needs(level, kind):
    graph = build_graph(level)
    route = find_route(graph)
    assert len(route.diamonds) == len(level.diamonds)
    assert kind in scenes.kinds_along(graph, route)


@pytest.mark.parametrize("method", METHODS)
def test_every_search_lifts_the_circle_to_a_high_diamond(method):
    graph = build_graph(scenes.LIFT)
    route = find_route(graph, method, iterations=500)
    assert route.diamonds == (0,)
    assert graph.nodes["riding"][list(route.nodes)].any()


def test_a_diamond_far_from_any_lift_is_out_of_reach():
    walled_in = scenes.scene((200, 720), (1100, 710), [(200, 90)], Obstacle(900, 40, 32, 720, "rectangle"))
    assert not build_graph(walled_in).edges["diamonds"].any()


def test_a_step_too_high_for_a_boost_is_not_offered():
    assert find_route(build_graph(scenes.step_up(240))).diamonds == ()


def test_characters_move_at_the_same_time_when_they_need_no_help():
    graph = build_graph(scenes.SWAP)
    (edge,) = graph.edges[list(find_route(graph).edges)]
    assert WAITS not in (edge["circle_move"], edge["rectangle_move"])


@pytest.mark.parametrize("level", GENERATED)
def test_the_ledges_are_the_stretches_of_the_rectangles_own_graph(level):
    ledges = [place[1:4] for place in CooperativeModel(level).places if place.kind == PlaceKind.LEDGE]
    assert ledges == build_extended_graph(level).info


@pytest.mark.parametrize("seed", range(40))
def test_adding_a_circle_never_shrinks_what_the_rectangle_can_do(seed):
    alone = load("rectangle")[seed + 1] if seed < 10 else generate("rectangle", seed=seed)
    # The circle is shut in a corner by walls that the rectangle passes through.
    cell = Obstacle(40, 130, 110, 16, "circle"), Obstacle(134, 40, 16, 90, "circle")
    together = dataclasses.replace(alone, circle=(86, 86), obstacles=(*alone.obstacles, *cell))
    assert len(find_route(build_graph(together)).diamonds) >= len(find_route(build_extended_graph(alone)).diamonds)


def test_the_rectangle_tips_over_a_wide_gap_in_company():
    gap = Obstacle(40, 400, 460, 32), Obstacle(724, 400, 516, 32), Obstacle(1000, 40, 32, 720, "circle")
    graph = build_graph(scenes.scene((100, 720), (200, 350), [(1150, 360)], *gap))
    assert find_route(graph).diamonds == (0,)


def plain_successors(model, circle, ledge):
    """Where one character's move leads while the other waits or helps, by the paper's rules of compatibility."""
    riding = model.places[circle].kind == PlaceKind.SEAT
    for source, target, helper in set(model.moves[["source", "target", "helper"]].tolist()):
        place = model.places[target]
        if source == circle and place.kind == PlaceKind.PLATFORM:
            yield target, ledge
        elif source == circle and (riding or place.ledge == ledge):
            yield target, place.ledge
        elif source == ledge and not riding and helper in (NOWHERE, circle):
            yield circle, target


@pytest.mark.parametrize("level", [*GENERATED, scenes.FERRY, scenes.BOOSTED_TILT])
def test_the_joint_search_reaches_what_a_plain_one_does(level):
    graph = build_graph(level)
    pairs = graph.nodes[["circle_place", "rectangle_place"]].tolist()
    reached, frontier = set(), {pairs[0]}
    while frontier:
        reached |= frontier
        frontier = {pair for node in frontier for pair in plain_successors(graph.info, *node)} - reached
    assert sorted(pairs[1:]) == sorted(reached)


@pytest.mark.parametrize("level", [*GENERATED, scenes.FERRY, scenes.BOOSTED_CROSS])
def test_reachability_is_the_union_of_the_diamonds_on_the_joint_graph(level):
    model = CooperativeModel(level)
    for places in set(build_graph(level).nodes[["circle_place", "rectangle_place"]].tolist()):
        graph = model.graph_from((0, 0), (0, 0), places=places)
        assert model.reachability.diamonds_from(*places) == np.bitwise_or.reduce(graph.edges["diamonds"], initial=0)


@pytest.mark.parametrize("level", GENERATED[:4])
def test_a_jump_does_the_same_from_anywhere_within_its_leeway(level):
    model = CooperativeModel(level)
    kinds = np.array([place.kind for place in model.places])
    jumps = model.moves[model.moves["kind"] == Kind.JUMP]
    jumps = jumps[(kinds[jumps["source"]] == PlaceKind.PLATFORM) & (kinds[jumps["target"]] == PlaceKind.PLATFORM)]
    alike = []
    for jump, share in itertools.product(jumps, (-1, 0, 1)):
        start = model.terrain.jump(jump["source"], jump["x"] + share * jump["leeway"], jump["speed"])
        platform, *_, diamonds, _, _, _ = model.terrain.trace(*start) or (NOWHERE, 0, 0, 0, 0)
        alike.append(platform == jump["target"] and not int(jump["diamonds"]) & ~diamonds)
    assert np.mean(alike) > 0.98  # something may lie between two of the take-offs that were tried


def test_a_second_look_finds_a_diamond_that_can_only_be_grazed():
    level = scenes.scene((200, 720), (1100, 710), [(300, 255)], Obstacle(900, 40, 32, 720))
    assert find_route(build_graph(level)).diamonds == (0,)


@pytest.mark.parametrize("number", range(13, 17))
def test_the_last_bundled_levels_need_both_characters(number):
    level = load("cooperative")[number]
    assert len(find_route(build_graph(level)).diamonds) == len(level.diamonds)
    for alone in (build_graph(level, "circle"), build_graph(level, "rectangle", extended=True)):
        assert len(find_route(alone).diamonds) < len(level.diamonds)


@pytest.mark.parametrize("level", [*GENERATED, scenes.BOOSTED_TILT])
def test_only_moves_that_need_no_help_are_paired(level):
    graph = build_graph(level)
    paired = graph.edges[(graph.edges["circle_move"] != WAITS) & (graph.edges["rectangle_move"] != WAITS)]
    assert not graph.nodes["riding"][paired["source"]].any()
    assert not graph.nodes["riding"][paired["target"]].any()
    assert Kind.BOOSTED_TILT not in graph.info.moves["kind"][paired["rectangle_move"]]


@pytest.mark.parametrize("level", GENERATED[:4])
def test_no_lone_move_is_dominated(level):
    graph = build_graph(level)
    lone = graph.edges[graph.edges["rectangle_move"] == WAITS].tolist()
    for _, group in itertools.groupby(sorted(lone), key=lambda edge: edge[:2]):
        for cheaper, dearer in itertools.combinations(group, 2):
            assert dearer[3] & ~cheaper[3]


def test_find_node_tells_riding_from_standing():
    graph = build_graph(scenes.LIFT)
    assert not graph.nodes["riding"][find_node(graph, (200, 720), (900, 710))]
    assert graph.nodes["riding"][find_node(graph, (910, 600), (900, 710))]
    assert find_node(graph, (200, 720), (900, 2000)) is None


def test_a_route_can_start_from_any_position():
    graph = build_graph(scenes.LIFT)
    aboard = find_route(graph, start=(640, 620, 640, 710))
    assert (len(aboard.edges), aboard.diamonds) == (1, (0,))
    assert aboard.cost < find_route(graph).cost


def test_penalties_steer_routes_and_infinite_ones_remove_moves():
    model, level = CooperativeModel(scenes.TILT), scenes.TILT
    penalties = np.where(model.moves["kind"] == Kind.TILT, 50.0, 0.0)
    graph = model.graph_from(level.circle, level.rectangle, penalties=penalties)
    assert Kind.BOOSTED_TILT in scenes.kinds_along(graph, find_route(graph))
    penalties[model.moves["kind"] >= Kind.TILT] = math.inf
    assert find_route(model.graph_from(level.circle, level.rectangle, penalties=penalties)).diamonds == ()


def test_diamonds_under_the_start_are_taken_by_falling():
    graph = build_graph(scenes.scene((200, 100), (900, 100), [(900, 400), (200, 400), (600, 700)]))
    assert graph.nodes["diamonds"][0] == 0b011


def test_paths_join_an_edges_nodes_and_stay_on_screen():
    graph = build_graph(load("cooperative")[7])
    for index, edge in enumerate(graph.edges):
        circle, rectangle = edge_paths(graph, index)
        assert np.array_equal(circle[[0, -1]], graph.positions[[edge["source"], edge["target"]]])
        assert (np.abs(np.vstack([circle, rectangle]) - (640, 400)) <= (600, 360)).all()


def test_a_pickled_graph_can_still_replan():
    graph = pickle.loads(pickle.dumps(build_graph(scenes.LIFT)))
    assert find_route(graph, start=((300, 720), (500, 710))).diamonds == (0,)


def test_crowded_and_hopeless_levels_still_give_graphs():
    assert len(build_graph(generate("both", seed=1, diamonds=64, obstacles=512)).edges) > 0
    buried = scenes.scene((200, 720), (900, 710), [(600, 100)], Obstacle(0, 0, 1280, 800))
    assert find_route(build_graph(buried)).diamonds == ()


def test_bad_arguments_are_explained():
    graph = build_graph(scenes.LIFT)
    point = (300, 700)
    for call in (
        lambda: build_cooperative_graph(None),
        lambda: build_cooperative_graph(Level(circle=point)),
        lambda: graph.starting_at(point),
        lambda: graph.starting_at((1, 2, 3, math.nan)),
        lambda: find_node(graph, point, None),
        lambda: find_node("graph", point, point),
        lambda: edge_paths(graph, len(graph.edges)),
        lambda: graph.info.graph_from(point, point, places=(2, 0)),
        lambda: graph.info.graph_from(point, point, penalties=np.zeros(3)),
        lambda: graph.info.graph_from(point, point, penalties=np.full(len(graph.info.moves), math.nan)),
    ):
        with pytest.raises(ArgumentError):
            call()


def test_kernels_refuse_bad_arguments():
    model = CooperativeModel(scenes.LIFT)
    for call in (
        lambda: MoveTable(None, None),
        lambda: MoveTable.__new__(MoveTable),
        lambda: MoveTable(model.terrain, None),
        lambda: joint_records(None, (0, 0, 0, 0), (0, 2), 0, np.zeros(1)),
        lambda: joint_records(model.table, (0, 0, 0, 0), (0, 99), 0, np.zeros(len(model.moves))),
    ):
        with pytest.raises((TypeError, ValueError, IndexError)):
            call()
    assert model.table.settle(*[math.nan] * 4) == (NOWHERE, NOWHERE)


@needs_shared
@pytest.mark.parametrize("world", ["cooperative-2013", "cooperative-2017"])
def test_every_official_diamond_is_on_the_route(world):
    for level in load(SHARED / "levels" / f"{world}.xml").values():
        assert len(find_route(build_graph(level)).diamonds) == len(level.diamonds)
