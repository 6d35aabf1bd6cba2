import itertools
import math

import numpy as np
import pytest

from gfcore.agents import play
from gfcore.agents.ucm import UcmAgent
from gfcore.agents.ucm.orders import Goal, Order, Teamwork
from gfcore.agents.ucm.planner import FAILURES_TO_BAN, Planner
from gfcore.agents.ucm.rehearsal import Lookahead
from gfcore.core.errors import ArgumentError
from gfcore.graphs.cooperative import NOWHERE, WAITS, CooperativeModel, Kind
from gfcore.levels import Obstacle, load
from gfcore.physics import Move, Simulator
from gfcore_ext.control.cooperative.manoeuvre import Manoeuvre, locate
from tests.graphs import scenes

PLATFORM, SEAT, LEDGE = range(3)  # the places of a level with no obstacles


def settled(level, frames=200):
    simulator = Simulator(level)
    state = simulator.start()
    simulator.step(state, frames=frames)
    return simulator, state


def frames_of(manoeuvre, simulator, state):
    """Play a manoeuvre, yielding each frame's moves before they are made."""
    while not manoeuvre.is_over(state):
        moves = manoeuvre.steer(state)
        yield moves
        simulator.step(state, *moves)


@pytest.mark.parametrize("name", ["LIFT", "TILT", "BOOSTED_TILT", "FERRY", "DROP", "SWAP", "SHAFT"])
def test_each_kind_of_teamwork_is_played_through_noise_and_lag(name):
    run = play(getattr(scenes, name), "ucm", noise=1, lag=(1, 5))
    assert run.complete, run.error


@pytest.mark.parametrize("conditions", [{"engine": "pymunk"}, {"nudges": 0.5}])
def test_a_game_that_strays_from_the_simulator_is_finished(conditions):
    assert play(scenes.LIFT, "ucm", noise=1, lag="game", **conditions).complete


def test_runs_repeat_and_an_agent_can_be_used_again():
    agent, level = UcmAgent(), load("cooperative")[2]
    first, second = (play(level, agent, seed=5, noise=1, lag="game", nudges=0.3) for _ in range(2))
    assert (first.circle, first.rectangle) == (second.circle, second.rectangle)


def test_the_circle_waits_for_the_ready_signal_and_is_caught():
    simulator, state = settled(scenes.scene((400, 720), (1100, 710), [(640, 60)]))
    jump = Order(Kind.JUMP, x=400, speed=96, landing=665, end_height=52)
    goal = Goal(PLATFORM, LEDGE, SEAT, LEDGE, most_frames=1500)
    manoeuvre = Manoeuvre(
        CooperativeModel(simulator.level).table, jump, Order(x=665, height=52), Teamwork(slack=16), goal
    )
    circle_xs = [state.circle.x for _ in frames_of(manoeuvre, simulator, state) if state.rectangle.x > 665 + 16]
    assert max(circle_xs) < 401
    assert manoeuvre.succeeded


def test_a_pause_balances_a_rolling_circle():
    simulator, state = settled(scenes.scene((600, 600), (600, 710), [(640, 60)]))
    simulator.nudge(state, circle=(60, 0))
    table, unhelped = CooperativeModel(simulator.level).table, state.copy()
    pause = Manoeuvre(table, Order(), Order(), Teamwork(), Goal(least_frames=400, most_frames=400))
    pause.rehearse(simulator.world, state, 400)
    simulator.step(unhelped, frames=400)
    assert (locate(table, state), locate(table, unhelped)) == ((SEAT, LEDGE), (PLATFORM, LEDGE))


def test_the_circle_hops_to_let_the_rectangle_pass():
    simulator, state = settled(scenes.scene((600, 720), (300, 710), [(1100, 720)]))
    slide, goal = Order(Kind.SLIDE, x=1100, height=52), Goal(diamonds=1, most_frames=900)
    manoeuvre = Manoeuvre(CooperativeModel(simulator.level).table, Order(), slide, Teamwork(), goal)
    assert Move.JUMP in [circle for circle, _ in frames_of(manoeuvre, simulator, state)]
    assert manoeuvre.succeeded
    assert state.circle.x == pytest.approx(600, abs=20)


def test_a_rehearsal_ends_where_playing_does():
    simulator, state = settled(scenes.LIFT)
    table, rehearsed = CooperativeModel(scenes.LIFT).table, state.copy()
    manoeuvre = Manoeuvre(table, Order(), Order(), Teamwork(seed=7), Goal(least_frames=300, most_frames=600))
    trial = manoeuvre.copy()
    while trial.rehearse(simulator.world, rehearsed, 37):
        pass
    assert len(set(frames_of(manoeuvre, simulator, state))) > 5
    assert state == rehearsed


def test_a_decision_simulates_no_more_than_its_share():
    simulator, state = settled(scenes.LIFT)
    lookahead = Lookahead(simulator, 70)
    pause = Manoeuvre(
        CooperativeModel(scenes.LIFT).table, Order(), Order(), Teamwork(), Goal(least_frames=300, most_frames=300)
    )
    frames = []
    for _ in lookahead.rehearse(pause, state):
        frames.append(state.frame)
        lookahead.renew()
    assert list(np.diff(frames)) == [70] * 4


def test_the_plan_goes_around_a_move_that_fails():
    _, state = settled(scenes.TILT)
    model = CooperativeModel(scenes.TILT)
    planner, places, kinds = Planner(model), locate(model.table, state), []
    while step := planner.next_step(state, places):
        kinds.append(model.moves["kind"][step.rectangle_move])
        planner.after_failure(step, state)
        assert len(kinds) <= 4 * FAILURES_TO_BAN
    assert kinds[0] == Kind.TILT
    assert Kind.BOOSTED_TILT in kinds
    planner.forgive()
    assert planner.next_step(state, places)


def test_two_moves_that_fail_together_are_tried_in_turn():
    _, state = settled(scenes.SWAP)
    model = CooperativeModel(scenes.SWAP)
    planner = Planner(model)
    step = planner.next_step(state, locate(model.table, state))
    half = planner.after_failure(step, state)
    assert (half.circle_move, half.rectangle_move, half.goal.diamonds) == (step.circle_move, WAITS, 0b01)


def test_random_moves_free_a_rectangle_that_is_in_no_place():
    # It starts astride a gap, with its centre over neither ledge.
    boxes = Obstacle(300, 660, 310, 16), Obstacle(670, 660, 570, 16), Obstacle(1000, 40, 32, 720, "circle")
    level = scenes.scene((100, 720), (640, 600), [(1150, 620)], *boxes)
    _, state = settled(level)
    assert locate(CooperativeModel(level).table, state)[1] == NOWHERE
    assert play(level, "ucm").complete


def test_a_level_with_nothing_in_reach_is_played_to_its_end():
    level = scenes.scene((200, 720), (900, 710), [(640, 2000)])
    run = play(level, "ucm")
    assert (run.error, run.frames) == (None, 4500)


def test_bad_arguments_are_explained():
    simulator, state = settled(scenes.LIFT)
    with pytest.raises(ArgumentError):
        UcmAgent(lookahead=0)
    with pytest.raises(ArgumentError):
        UcmAgent().act(simulator.sense(state))
    with pytest.raises(ArgumentError):
        play(load("circle")[1], "ucm")


def test_kernels_refuse_or_survive_bad_arguments():
    simulator, state = settled(scenes.LIFT)
    table = CooperativeModel(scenes.LIFT).table
    for call in (
        lambda: Manoeuvre(None),
        lambda: Manoeuvre(table, Order(kind=99), Order(), Teamwork(), Goal()),
        lambda: Manoeuvre(table, Order(), Order(), Teamwork(), Goal(circle_to=3)),
        lambda: Manoeuvre(table).steer(None),
        lambda: Manoeuvre(table).rehearse(Simulator(scenes.TILT).world, state, 1),
        lambda: locate(table, type(state)()),
    ):
        with pytest.raises((TypeError, ValueError, IndexError)):
            call()
    for kind, number, place in itertools.product(Kind, (math.nan, math.inf, -1e300), range(-1, 3)):
        order, goal = Order(kind, *[number] * 5), Goal(*[place] * 4, diamonds=1, most_frames=5)
        manoeuvre = Manoeuvre(table, order, order, Teamwork(number, number, number), goal)
        assert manoeuvre.rehearse(simulator.world, state.copy(), 9) == 5
