import copy
import pickle

import numpy as np
import pymunk
import pytest

from gfcore.core.errors import ArgumentError, GfcoreWarning, LevelError
from gfcore.levels import Level, Obstacle, load
from gfcore.physics import Simulator, Status, make_engine
from gfcore.physics.pymunk_engine import PymunkEngine
from gfcore.physics.pymunk_space import Part, find_shapes, level_from_space, to_space
from tests.physics.referee import drift, recordings

FAR = [(640, 60)]
BOTH = Level(circle=(200, 720), rectangle=(900, 710), diamonds=FAR)
POSITIONS, SIZES = [1, 2, 8, 9], [7, 14, 15]


@pytest.mark.parametrize(
    ("circle", "rectangle"),
    [("2" * 80, "5" * 80), ("0" * 10 + "3" + "0" * 69, "7" * 30), ("4" * 25 + "3" * 55, "0" * 5 + "8" * 30)],
    ids=["roll and slide", "jump and rise", "grow and flatten"],
)
def test_each_move_does_what_it_does_in_the_game(circle, rectangle):
    ours, exact = (engine(BOTH).trace(circle, rectangle)[-1] for engine in (PymunkEngine, Simulator))
    assert ours[POSITIONS] == pytest.approx(exact[POSITIONS], abs=8)
    assert ours[SIZES] == pytest.approx(exact[SIZES], abs=0.01)


def test_it_stays_near_the_recorded_runs_without_being_exact():
    runs = recordings.read(recordings.RECORDED)
    errors = [drift.distances(level, circle[:50], box[:50], rows)[-1] for _, level, circle, box, rows in runs]
    assert 0.01 < np.median(errors) < 3


@pytest.mark.parametrize("blocks", ["both", "circle", "rectangle"])
def test_a_coloured_platform_holds_only_its_character(blocks):
    level = Level(
        circle=(200, 355), rectangle=(400, 345), diamonds=FAR, obstacles=[Obstacle(100, 400, 500, 30, blocks)]
    )
    row = PymunkEngine(level).trace("0" * 80)[-1]
    assert (row[2] < 400, row[9] < 400) == (blocks != "rectangle", blocks != "circle")


def test_a_roof_stops_the_rectangle_rising_and_a_wall_that_it_rests_against_does_not():
    roofed = Level(rectangle=(400, 710), diamonds=FAR, obstacles=[Obstacle(200, 590, 400, 30)])
    assert 135 < PymunkEngine(roofed).trace(rectangle="7" * 20)[:, 15].max() < 160
    assert PymunkEngine(Level(rectangle=(110, 710), diamonds=FAR)).trace(rectangle="5" * 150 + "7" * 30)[-1, 15] > 190


@pytest.mark.parametrize("name", ["exact", "pymunk"])
def test_both_engines_end_sense_and_nudge_alike(name):
    engine = make_engine(name, Level(circle=(200, 720), diamonds=[(290, 720), *FAR]), max_seconds=1.5)
    state = engine.start()
    engine.nudge(state, circle=(30, 0))
    assert engine.sense(state).circle == pytest.approx((200, 720, 30, 0, 40))
    assert engine.step(state, circle=2, frames=100) == 100
    assert engine.run(state, "2" * 100) == 50
    assert (state.frame, state.status, engine.sense(state).taken) == (engine.frame_limit, Status.TIME_UP, 1)
    assert engine.trace("2", state=state).shape == (0, 16)

    engine = make_engine(name, Level(circle=(200, 720), diamonds=[(200, 700)]))
    assert engine.trace("000")[:, 0].tolist() == [1]


def test_copies_are_independent_and_share_a_future():
    engine = PymunkEngine(BOTH)
    state = engine.start()
    engine.run(state, "4" * 5 + "2" * 25, "7" * 5 + "5" * 25)
    before = state.row()
    twins = [state.copy(), copy.deepcopy(state), pickle.loads(pickle.dumps(state))]
    futures = [engine.trace("2" * 30, "5" * 30, state=twin) for twin in twins]
    assert np.array_equal(state.row(), before)
    assert all(np.array_equal(future, futures[0]) for future in futures)
    assert futures[0][-1, POSITIONS] == pytest.approx(
        engine.trace("2" * 30, "5" * 30, state=state)[-1, POSITIONS], abs=1
    )


def test_bad_arguments_are_refused():
    engine = PymunkEngine(BOTH)
    for state, move in [
        (engine.start(), 9),
        (Simulator(BOTH).start(), 0),
        (PymunkEngine(load("circle")[1]).start(), 0),
    ]:
        with pytest.raises(ArgumentError):
            engine.step(state, move)
    with pytest.raises(ArgumentError):
        engine.nudge(engine.start(), circle=(float("nan"), 0))


def test_pairs_of_shapes_have_the_games_friction_and_bounce():
    space = to_space(BOTH)
    [circle], [rectangle] = find_shapes(space, Part.CIRCLE), find_shapes(space, Part.RECTANGLE)
    circle_wall, rectangle_wall, *_, floor = find_shapes(space, Part.FRAME)
    pairs = [
        (circle, floor),
        (circle, circle_wall),
        (rectangle, floor),
        (rectangle, rectangle_wall),
        (circle, rectangle),
    ]
    assert [a.friction * b.friction for a, b in pairs] == pytest.approx([0.5, 0.65, 0.2, 0.35, 0.5])
    assert [a.elasticity * b.elasticity for a, b in pairs] == pytest.approx([0.35] * 4 + [0.5])


def test_a_level_survives_the_trip_through_a_space():
    for level in load("cooperative").values():
        back = level_from_space(to_space(level), time_limit=level.time_limit)
        assert (back.circle, back.rectangle, back.diamonds) == (level.circle, level.rectangle, level.diamonds)
        assert np.array_equal(Simulator(back).trace("2" * 200, "6" * 200), Simulator(level).trace("2" * 200, "6" * 200))


def test_boxes_and_segments_of_any_space_become_obstacles():
    space = pymunk.Space()
    upended = pymunk.Body(body_type=pymunk.Body.STATIC)
    upended.position, upended.angle = (300, 200), np.pi / 2
    loose = pymunk.Body(1, 1)
    space.add(upended, pymunk.Poly.create_box(upended, (20, 100)), loose, pymunk.Poly.create_box(loose))
    space.add(pymunk.Segment(space.static_body, (500, 100), (700, 100), 5))
    level = level_from_space(space, circle=(100, 100), diamonds=[(600, 200)], y_up=True)
    assert level.obstacles == (Obstacle(250, 590, 100, 20), Obstacle(495, 695, 210, 10))
    assert (level.circle, level.diamonds, level.track) == ((100, 700), ((600, 600),), "circle")

    space.add(pymunk.Segment(space.static_body, (0, 0), (50, 50), 1))
    with pytest.raises(LevelError, match="not an upright box"):
        level_from_space(space, circle=(100, 100))
    assert len(level_from_space(space, circle=(100, 100), skip_other_shapes=True).obstacles) == 2
    with pytest.raises(ArgumentError, match="no character"):
        level_from_space(space)


def shelf_space(unit=1, **filters):
    space = pymunk.Space()
    shelf = pymunk.Segment(space.static_body, (300 / unit, 500 / unit), (700 / unit, 500 / unit), 10 / unit)
    shelf.filter = pymunk.ShapeFilter(**filters)
    space.add(shelf)
    return space


@pytest.mark.parametrize("unit", [100, 0.25])
def test_a_space_in_other_units_is_scaled_or_warned_of(unit):
    start = (100 / unit, 700 / unit)
    assert level_from_space(shelf_space(unit), circle=start, scale=unit) == level_from_space(
        shelf_space(), circle=(100, 700)
    )
    with pytest.warns(GfcoreWarning, match="scale="):
        level_from_space(shelf_space(unit), circle=start)


def test_a_shape_blocks_only_what_its_filter_lets_it_meet():
    assert level_from_space(shelf_space(mask=0), circle=(100, 700)).obstacles == ()
    space = to_space(Level(circle=(100, 700), rectangle=(900, 700)))
    shelf = pymunk.Segment(space.static_body, (300, 500), (700, 500), 10)
    shelf.filter = pymunk.ShapeFilter(mask=find_shapes(space, Part.CIRCLE)[0].filter.categories)
    space.add(shelf)
    assert [obstacle.blocks for obstacle in level_from_space(space).obstacles] == ["circle"]


@pytest.mark.parametrize("bad", [{"y_up": np.ones(2)}, {"skip_other_shapes": "no"}, {"scale": 0}])
def test_bad_settings_for_a_space_are_refused(bad):
    with pytest.raises(ArgumentError):
        level_from_space(shelf_space(), circle=(100, 700), **bad)
