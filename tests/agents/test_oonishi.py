"""The oonishi agent at play."""

import numpy as np
import pytest

from gfcore.agents import play
from gfcore.agents.oonishi import OonishiAgent
from gfcore.agents.oonishi.planning import Planner
from gfcore.agents.oonishi.tracking import FRAME_SECONDS, Tracker
from gfcore.core.errors import GfcoreError
from gfcore.graphs.circle import FlightModel, Kind, build_circle_graph
from gfcore.levels import Level, Obstacle, generate, load
from gfcore.physics import Move, Simulator
from tests.shared import SHARED, needs_shared

LEVELS = load("circle")
GAME = {"noise": 1, "lag": "game"}


@pytest.mark.parametrize("number", LEVELS)
def test_it_finishes_every_bundled_level(number):
    assert play(LEVELS[number], "oonishi", **GAME).complete


@needs_shared
def test_it_beats_the_papers_score():
    levels = load(SHARED / "levels" / "circle-2014.xml").values()
    assert sum(play(level, "oonishi", **GAME).score(1000, 100) for level in levels) > 7855


def test_it_finishes_most_generated_levels():
    runs = [play(generate("circle", seed=seed, time_limit=60), "oonishi", **GAME) for seed in range(1000, 1020)]
    assert not any(run.error for run in runs)
    assert sum(run.complete for run in runs) >= 17


@pytest.mark.parametrize("conditions", [{"engine": "pymunk"}, {"lag": 5}, {"nudges": 0.5}])
def test_it_copes_with_other_physics_late_sensors_and_shoves(conditions):
    assert play(LEVELS[3], "oonishi", **GAME | conditions).complete


def test_it_stops_on_a_small_platform_to_jump_again():
    level = Level(circle=(100, 720), obstacles=[Obstacle(600, 560, 70, 30)], diamonds=[(635, 170)], time_limit=30)
    assert play(level, "oonishi", **GAME).complete


def test_it_hops_out_of_a_gap_that_it_is_lodged_in():
    boxes = [Obstacle(40, 400, 500, 40), Obstacle(610, 400, 630, 40)]
    assert play(Level(circle=(575, 370), obstacles=boxes, diamonds=[(900, 340)], time_limit=30), "oonishi").complete


def test_it_takes_what_it_can_when_a_diamond_is_out_of_reach():
    run = play(Level(circle=(100, 720), diamonds=[(600, 70), (900, 720)], time_limit=15), "oonishi", **GAME)
    assert (run.taken, run.error) == (0b10, None)


def test_it_plays_a_level_with_too_many_diamonds_for_an_optimal_route():
    level = Level(circle=(100, 720), diamonds=[(200 + 100 * (k % 10), 700 - 110 * (k // 10)) for k in range(40)])
    assert play(level, "oonishi", **GAME).complete


def test_it_survives_a_level_with_nowhere_to_stand():
    level = Level(circle=(100, 100), obstacles=[Obstacle(40, 40, 1200, 720)], diamonds=[(500, 500)], time_limit=3)
    assert play(level, "oonishi").error is None


def test_an_agent_used_twice_plays_the_same_run():
    agent = OonishiAgent()
    first, _, again = (play(LEVELS[number], agent, seed=4, **GAME) for number in (2, 3, 2))
    assert first.circle == again.circle


def test_it_refuses_other_tracks():
    with pytest.raises(GfcoreError):
        play(load("rectangle")[1], "oonishi")


def test_a_leap_that_keeps_failing_gives_way_to_another():
    level = Level(circle=(100, 720), obstacles=[Obstacle(500, 560, 200, 30)], diamonds=[(600, 400)])
    planner, resting, takeoffs = Planner(build_circle_graph(level)), (100, 720), set()
    for _ in range(4):
        step = planner.step(0, 0, resting)
        assert step.kind == Kind.JUMP
        takeoffs.add((step.x, step.speed))
        planner.discourage(step)
    assert len(takeoffs) > 1


def test_the_tracker_learns_the_lag_and_infers_the_spin():
    level = Level(circle=(300, 720), diamonds=[(80, 80)])
    simulator, tracker, lag = Simulator(level), Tracker(FlightModel(level)), 4
    state = simulator.start()
    readings, last = [simulator.sense(state).circle] * lag, Move.NOTHING
    for move in [Move.ROLL_RIGHT] * 60 + [Move.JUMP] + [Move.ROLL_LEFT] * 40:
        tracker.update(readings[-lag], last)
        simulator.step(state, circle=move)
        readings.append(simulator.sense(state).circle)
        last = move
    assert tracker.lead == pytest.approx(np.mean([1, lag]) * FRAME_SECONDS)
    assert tracker.motion.rim == pytest.approx(state.circle.spin * 40, abs=25)
