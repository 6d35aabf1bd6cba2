import math
import random

import numpy as np
import pytest

from gfcore.agents.conditions import Conditions, SensorFeed
from gfcore.control.tracker import Tracker
from gfcore.core.errors import ArgumentError
from gfcore.levels import Level
from gfcore.physics import Move, Simulator
from gfcore.physics.engine import make_engine

LEVEL = Level(circle=(300, 700), rectangle=(900, 690), diamonds=[(640, 80)])


def restless_moves(frames, circle=(0, 1, 2, 3), rectangle=(5, 6, 7, 8)):
    dice = random.Random(3)
    held = [(dice.choice(circle), dice.choice(rectangle)) for _ in range(frames // 25)]
    return [moves for moves in held for _ in range(25)]


def follow(level, moves, *, engine="exact", lag="game", meddle=None):
    """Yield the tracker and the true state before each frame."""
    world, tracker = make_engine(engine, level, 120), Tracker(Simulator(level))
    state, feed = world.start(), SensorFeed(level, Conditions(noise=1, lag=lag), 0)
    for pair in moves:
        tracker.observe(feed.deliver(world.sense(state)))
        yield tracker, state
        if meddle:
            meddle(world, state)
        world.step(state, *pair)
        tracker.advance(*pair)


@pytest.mark.parametrize("lag", [1, 5, (1, 5), "game"])
def test_noise_and_lag_alone_leave_the_estimate_exact(lag):
    assert all(
        tracker.exact and tracker.state == state for tracker, state in follow(LEVEL, restless_moves(500), lag=lag)
    )


@pytest.mark.parametrize("lag", [1, 3, 5])
def test_the_lag_is_found(lag):
    lags = [tracker.lag for tracker, _ in follow(LEVEL, restless_moves(100), lag=lag)]
    assert set(lags[5:]) == {lag}


def test_a_level_with_one_character_is_tracked():
    level = Level(circle=(300, 700), diamonds=[(640, 80)])
    assert all(tracker.state == state for tracker, state in follow(level, restless_moves(200, rectangle=(0,))))


@pytest.mark.parametrize("lag", [1, "game", 4])
def test_the_estimate_stays_near_another_engine(lag):
    steps = follow(LEVEL, restless_moves(800), engine="pymunk", lag=lag)
    errors = np.abs([tracker.state.row() - state.row() for tracker, state in steps])
    assert errors[:, [1, 2, 8, 9]].mean() < 1
    assert errors[:, 6].mean() < 0.5  # the circle's spin, which reaches 5


def test_a_push_is_noticed_and_the_spin_recovered():
    def push(world, state):
        if state.frame == 100:
            world.nudge(state, circle=(90, 0))

    *_, (tracker, state) = follow(LEVEL, [(0, 0)] * 200, meddle=push)
    assert not tracker.exact
    assert state.circle.spin > 1
    assert tracker.state.circle.spin == pytest.approx(state.circle.spin, abs=0.1)
    assert tracker.state.circle.x == pytest.approx(state.circle.x, abs=2)


def test_a_rectangle_that_was_knocked_over_unseen_is_found_on_its_side():
    def knock_over(world, state):
        if state.frame == 120:
            world.place(state, rectangle=state.rectangle._replace(y=734, vy=0, angle=math.pi / 2))

    *_, (tracker, state) = follow(LEVEL, [(0, Move.TALLER)] * 40 + [(0, 0)] * 300, meddle=knock_over)
    assert abs(math.sin(tracker.state.rectangle.angle)) == pytest.approx(1, abs=0.01)
    assert tracker.state.rectangle.y == pytest.approx(state.rectangle.y, abs=2)


def test_bad_arguments_are_explained():
    with pytest.raises(ArgumentError):
        Tracker(LEVEL)
    simulator = Simulator(LEVEL)
    sensors = simulator.sense(simulator.start())
    for reading in (None, sensors._replace(circle=sensors.circle._replace(vx=math.nan)), sensors._replace(circle=None)):
        with pytest.raises(ArgumentError):
            Tracker(simulator).observe(reading)
