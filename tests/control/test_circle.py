"""The circle's navigator, played on the simulator by the rehearsal."""

import dataclasses
import math
from typing import NamedTuple

import numpy as np
import pytest

from gfcore.agents import play
from gfcore.control.circle import navigator
from gfcore.core.errors import GfcoreError
from gfcore.graphs.circle import ACCELERATION, TOP_SPEED, FlightModel
from gfcore.levels import Level, Obstacle, generate, load
from gfcore.physics import CircleState, Simulator, State, Status
from gfcore_ext.control.circle.navigator import CircleNavigator
from gfcore_ext.control.problem import CompiledProblem
from gfcore_ext.core.constants import FRAME_SECONDS
from gfcore_ext.solver.rehearsal import rehearse
from tests.graphs.circle_levels import AIR_JUMP_LEVELS

LEVELS = load("circle")
OUT_OF_REACH = (60, 60)


class Outcome(NamedTuple):
    state: State
    legs: int
    failures: int


def follow(level, *, circle=None, destination=None, wanted=2**64 - 1, tries=4):
    simulator = Simulator(level)
    state = simulator.start()
    if circle is not None:
        simulator.place(state, circle=CircleState(*circle, 40))
    goal = (0, (False, *destination, 10, 5)) if destination else (wanted,)
    moves, _, _, legs, failures = rehearse(
        CompiledProblem(simulator.world, *goal), navigator(level), state, 40_000, tries
    )
    simulator.run(state, list(moves))
    return Outcome(state, legs, failures)


def test_it_finishes_the_bundled_levels_with_hardly_a_second_try():
    outcomes = [follow(level) for level in LEVELS.values()]
    assert all(outcome.state.status == Status.COMPLETE for outcome in outcomes)
    assert sum(outcome.failures for outcome in outcomes) <= 2


def test_it_finishes_nearly_all_generated_levels_and_nearly_every_try_works():
    outcomes = [follow(generate("circle", seed=seed)) for seed in range(7000, 7100)]
    finished = [outcome for outcome in outcomes if outcome.state.status == Status.COMPLETE]
    assert len(finished) >= 97
    assert sum(outcome.failures for outcome in finished) < 0.05 * sum(outcome.legs for outcome in finished)


def test_it_is_quicker_than_oonishi():
    levels = [LEVELS[number] for number in (2, 5, 8, 11)]
    own = sum(follow(level).state.frame for level in levels)
    assert own < 0.95 * sum(play(level, "oonishi").frames for level in levels)


@pytest.mark.parametrize("kind", AIR_JUMP_LEVELS)
def test_it_makes_each_jump_in_the_air(kind):
    assert follow(AIR_JUMP_LEVELS[kind]).state.status == Status.COMPLETE


def test_it_carries_its_speed_across_a_stone_that_is_too_short_for_a_run_up():
    boxes = [Obstacle(40, 200, 260, 32), Obstacle(562, 408, 64, 32), Obstacle(1008, 264, 232, 32)]
    assert follow(Level(circle=(100, 160), obstacles=boxes, diamonds=[(1210, 200)])).state.status == Status.COMPLETE


def test_it_goes_on_from_any_state_in_the_air():
    level = Level(
        circle=(100, 720),
        obstacles=[Obstacle(300, 560, 300, 40), Obstacle(750, 400, 250, 40)],
        diamonds=[(450, 500), (900, 200), (1100, 700)],
    )
    random = np.random.default_rng(0)
    for motion in random.uniform((80, 80, -300, -437, 0, -5), (1200, 350, 300, 400, 6, 5), (40, 6)):
        assert follow(level, circle=motion).state.status == Status.COMPLETE


def test_it_frees_a_circle_that_is_lodged_in_a_gap():
    boxes = [Obstacle(40, 400, 500, 40), Obstacle(600, 400, 640, 40)]
    assert follow(Level(circle=(570, 373), obstacles=boxes, diamonds=[(900, 340)])).state.status == Status.COMPLETE


def test_it_takes_a_diamond_above_a_pit_first():
    level = Level(circle=(400, 160), obstacles=[Obstacle(40, 200, 500, 560)], diamonds=[(620, 720), (100, 140)])
    assert follow(level).state.status == Status.COMPLETE


def test_it_takes_only_what_is_wanted():
    level = Level(circle=(640, 720), diamonds=[(200, 720), (1100, 450)])
    assert follow(level, wanted=2).state.taken == 2


def test_it_takes_64_diamonds():
    assert follow(generate("circle", seed=0, diamonds=64, obstacles=4)).state.status == Status.COMPLETE


@pytest.mark.parametrize("distance", [40, 150, 400, 1000])
def test_it_rolls_to_a_stop_about_as_soon_as_a_double_integrator_can(distance):
    state = follow(Level(circle=(100, 720), diamonds=[OUT_OF_REACH]), destination=(100 + distance, 720)).state
    peak = min(math.sqrt(distance * ACCELERATION), TOP_SPEED)
    assert abs(state.circle.x - 100 - distance) <= 10 and abs(state.circle.vx) <= 5
    assert state.frame * FRAME_SECONDS < 1.05 * (distance / peak + peak / ACCELERATION) + 0.3


@pytest.mark.parametrize("number", [3, 6, 9])
def test_it_parks_on_each_platform_that_holds_a_diamond(number):
    level = dataclasses.replace(LEVELS[number], diamonds=[OUT_OF_REACH], time_limit=60)
    model = FlightModel(level)
    landings = [model.landing(x, y, 0, 0, 0) for x, y in LEVELS[number].diamonds]
    for landing in landings:
        place = landing.x, model.platforms[landing.platform].y
        circle = follow(level, destination=place).state.circle
        assert math.dist(circle[:2], place) <= 10 and math.hypot(circle.vx, circle.vy) <= 5


def test_in_company_it_takes_what_the_circle_can_alone():
    level = Level(circle=(300, 720), rectangle=(100, 710), diamonds=[(800, 500), (900, 100)])
    assert follow(level).state.taken == 1


def test_a_level_with_nowhere_to_stand_has_no_legs():
    level = Level(circle=(100, 100), obstacles=[Obstacle(0, 0, 1280, 800)], diamonds=[(500, 500)])
    assert follow(level).legs == 0


def test_bad_input_is_refused():
    for level in None, load("rectangle")[1]:
        with pytest.raises(GfcoreError):
            navigator(level)
    for source in None, LEVELS[1]:
        with pytest.raises(TypeError):
            CircleNavigator(source)
