"""Platforms and flights, against brute force and against the simulator."""

import math

import numpy as np
import pytest

from gfcore.graphs.circle import FlightModel, Platform
from gfcore.levels import Level, Obstacle, generate
from gfcore.physics import CircleState, Simulator
from gfcore_ext.graphs.circle.graph import CircleGraph
from gfcore_ext.graphs.circle.terrain import Terrain

RADIUS = 40


def model_of(*boxes, diamonds=()):
    return FlightModel(Level(circle=(100, 100), obstacles=[Obstacle(*box) for box in boxes], diamonds=diamonds))


def clearance(level, x, y):
    """The gap between circles at (x, y) and the nearest thing that blocks them."""
    distance = np.minimum(np.minimum(x - 40, 1240 - x), np.minimum(y - 40, 760 - y))
    for box in level.obstacles:
        if box.blocks != "rectangle":
            dx, dy = x - np.clip(x, box.left, box.right), y - np.clip(y, box.top, box.bottom)
            distance = np.minimum(distance, np.hypot(dx, dy))
    return distance - RADIUS


def free_motions(level, seed, count):
    random = np.random.default_rng(seed)
    motions = random.uniform((80, 80, -200, -437, -200), (1200, 720, 200, 300, 200), (count, 5))
    return motions[clearance(level, motions[:, 0], motions[:, 1]) > 2]


def test_a_box_on_the_floor_splits_it_and_adds_its_top():
    assert set(model_of((400, 600, 200, 160)).platforms) == {
        Platform(80, 360, 720, False, False),
        Platform(640, 1200, 720, False, False),
        Platform(400, 600, 560, True, True),
    }


def test_seams_and_cracks_are_rolled_over_but_gaps_are_not():
    boxes = (200, 400, 100, 20), (420, 400, 80, 20), (300, 402, 100, 20), (560, 400, 100, 20)
    assert sorted(p[:2] for p in model_of(*boxes).platforms if p.y < 700) == [(200, 500), (560, 660)]


def test_only_obstacles_that_block_the_circle_count():
    assert len(model_of((400, 400, 200, 20, "rectangle")).platforms) == 1
    assert len(model_of((400, 400, 200, 20, "circle")).platforms) == 2


@pytest.mark.parametrize("seed", range(8))
def test_platforms_are_where_a_resting_circle_fits(seed):
    level = generate("circle", seed=seed, obstacles=12)
    model = FlightModel(level)
    for platform in model.platforms:
        assert clearance(level, np.linspace(platform.left, platform.right, 50), platform.y).min() > -3.01
    for box in level.obstacles:
        places = np.linspace(box.left + 1, box.right - 1, 20)
        for x in places[clearance(level, places, box.top - RADIUS - 0.5) > 0.4]:
            assert box.blocks == "rectangle" or model.terrain.platform_at(x, box.top - RADIUS, 3) >= 0


@pytest.mark.parametrize("seed", range(8))
def test_the_next_contact_is_the_one_that_small_steps_find(seed):
    level = generate("circle", seed=seed, obstacles=8)
    terrain = FlightModel(level).terrain
    times = np.arange(0, 4.5, 0.001)
    for x, y, vx, vy, rim in free_motions(level, seed, 60):
        gaps = clearance(level, x + vx * times, y + vy * times + 150 * times**2)
        seconds, _ = terrain.bounce(x, y, vx, vy, rim)
        assert gaps[times < seconds].min() > -0.2
        assert abs(gaps[round(seconds * 1000)]) < 0.6


def test_flights_land_and_take_diamonds_as_in_the_simulator():
    checked = 0
    for seed in range(6):
        level = generate("circle", seed=seed, diamonds=9, obstacles=4)
        model, simulator = FlightModel(level), Simulator(level)
        for x, y, vx, vy, rim in free_motions(level, seed, 80):
            landing = model.landing(x, y, vx, vy, rim)
            if landing is None or landing.bounces:
                continue
            state = simulator.start()
            simulator.place(state, circle=CircleState(x, y, vx, vy, 0, rim / RADIUS, RADIUS))
            simulator.step(state, frames=math.ceil(landing.seconds / 0.0105))
            assert state.circle[:2] == pytest.approx((landing.x, model.platforms[landing.platform].y), abs=8)
            assert not landing.diamonds & ~state.taken
            checked += landing.diamonds != 0
    assert checked > 30


@pytest.mark.parametrize("rim", [-200, 0, 150])
def test_spin_changes_a_ceiling_bounce_as_in_the_simulator(rim):
    level = Level(circle=(300, 300), diamonds=[(1200, 700)])
    simulator = Simulator(level)
    state = simulator.start()
    simulator.place(state, circle=CircleState(300, 200, 150, -437, 0, rim / RADIUS, RADIUS))
    simulator.step(state, frames=40)
    _, (_, _, vx, _, new_rim) = FlightModel(level).terrain.bounce(300, 200, 150, -437, rim)
    assert (vx, new_rim) == pytest.approx((state.circle.vx, state.circle.spin * RADIUS), abs=20)


@pytest.mark.parametrize(("gap", "passes"), [(60, False), (78, False), (80, True), (120, True)])
def test_the_circle_falls_only_through_gaps_that_fit_it(gap, passes):
    model = model_of((40, 400, 500, 40), (540 + gap, 200, 40, 240))
    ledge = model.terrain.platform_at(300, 360, 1)
    falls = model.platforms[ledge].open_right and model.landing(*model.terrain.fall(ledge, 20))
    assert bool(falls and model.platforms[falls.platform].y == 720) == passes


def test_the_kernels_refuse_what_they_cannot_use():
    terrain = Terrain([], [])
    for call in (
        lambda: Terrain.__new__(Terrain),
        lambda: Terrain(None, []),
        lambda: Terrain([(0, 0, math.nan, 1)], []),
        lambda: Terrain([], [(0, 0)] * 65),
        lambda: Terrain([], [], 0),
        lambda: terrain.fall(1, 20),
        lambda: terrain.jump(-1, 0, 0),
        lambda: CircleGraph(None, (0, 0), 16, 5),
        lambda: CircleGraph(terrain, (0, 0), math.nan, 5),
        lambda: CircleGraph(terrain, (0, 0), 16, 0),
    ):
        with pytest.raises((TypeError, ValueError, IndexError)):
            call()
    assert terrain.platform_at(500, 100, 5) == -1
    assert terrain.trace(*[math.nan] * 5) is None
