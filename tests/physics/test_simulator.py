import math
import pickle

import numpy as np
import pytest

from gfcore.core.errors import ArgumentError, GfcoreError
from gfcore.levels import Level, Obstacle
from gfcore.physics import Move, Simulator, StateBatch, Status, make_engine
from tests.physics.helpers import OPEN_FLOOR, mid_contact
from tests.physics.referee.scenes import OUT_OF_REACH


def test_holding_playing_and_tracing_agree():
    simulator = Simulator(OPEN_FLOOR)
    held, stepped, played, traced = (simulator.start() for _ in range(4))
    assert simulator.step(held, Move.ROLL_RIGHT, Move.TALLER, frames=90) == 90
    for _ in range(90):
        simulator.step(stepped, Move.ROLL_RIGHT, Move.TALLER)
    simulator.run(played, [2] * 90, "7" * 90)
    rows = simulator.trace("2" * 90, np.full(90, 7), state=traced)
    assert held == stepped == played == traced
    assert rows[-1].tolist() == [held.taken, *held.circle, *held.rectangle]


def test_a_move_meant_for_the_other_character_does_nothing():
    simulator = Simulator(OPEN_FLOOR)
    assert np.array_equal(simulator.trace("5678" * 5, "1234" * 5), simulator.trace("0" * 20))


@pytest.mark.parametrize(
    ("settings", "max_seconds", "status", "frames"),
    [
        ({"diamonds": [OUT_OF_REACH], "time_limit": 2}, 120, Status.TIME_UP, 200),
        ({"diamonds": [OUT_OF_REACH]}, 0.5, Status.TIME_UP, 50),
        ({"diamonds": [(330, 720)]}, 120, Status.COMPLETE, 1),
        ({}, 120, Status.COMPLETE, 1),
    ],
)
def test_a_level_ends_and_then_nothing_changes(settings, max_seconds, status, frames):
    simulator = Simulator(Level(circle=(300, 720), **settings), max_seconds)
    state = simulator.start()
    assert not state.done
    assert (simulator.step(state, frames=1000), state.status, state.done) == (frames, status, True)
    ended = state.copy()
    assert (simulator.step(state, Move.JUMP), state) == (0, ended)


def test_taken_holds_all_64_diamonds():
    simulator = Simulator(Level(rectangle=(600, 710), diamonds=[OUT_OF_REACH] + [(650, 700)] * 63))
    state = simulator.start()
    simulator.step(state)
    assert (state.taken, state.diamonds, state.row()[0]) == (2**64 - 2, 63, 2**24 - 2)


@pytest.mark.parametrize(("shelves", "spin", "status"), [(0, 1e12, Status.DIVERGED), (120, 0, Status.OVERFLOWED)])
def test_what_cannot_be_simulated_is_a_status(shelves, spin, status):
    obstacles = [Obstacle(500 + index, 445, 200, 40) for index in range(shelves)]
    simulator = Simulator(Level(rectangle=(620, 400), diamonds=[OUT_OF_REACH], obstacles=obstacles))
    state = simulator.start()
    simulator.place(state, rectangle=state.rectangle._replace(spin=spin))
    batch = StateBatch(state, 5)
    assert (simulator.step(state, frames=10), state.status) == (0, status)
    simulator.run_batch(batch, frames=10)
    assert list(batch) == [simulator.state_from_bytes(state.to_bytes())] * 5


@pytest.mark.parametrize("character", ["circle", "rectangle"])
def test_the_longest_fall_does_not_cross_a_thin_platform(character):
    shelf = Obstacle(40, 700, 1200, 8)
    simulator = Simulator(Level(**{character: (640, 100)}, diamonds=[OUT_OF_REACH], obstacles=[shelf]))
    state = simulator.start()
    simulator.place(state, rectangle=state.rectangle._replace(width=192, height=52))
    simulator.nudge(state, **{character: (0, 437)})
    rows = simulator.trace("0" * 600, state=state)
    assert 640 < rows[:, 2 if character == "circle" else 9].max() < 680


def test_sensors_give_the_state_and_correcting_with_them_changes_nothing():
    simulator, state = mid_contact()
    sensors, before = simulator.sense(state), state.copy()
    assert sensors.circle == (*state.circle[:4], state.circle.radius)
    assert sensors.rectangle == (*state.rectangle[:4], state.rectangle.height)
    assert sensors.taken == state.taken == 1
    simulator.correct(state, sensors)
    assert state == before


def test_a_state_built_from_sensors_predicts_the_near_future():
    simulator = Simulator(OPEN_FLOOR)
    state = simulator.start()
    simulator.run(state, "44" + "1" * 60 + "3000", "8" * 6 + "6" * 60)
    guess = simulator.from_sensors(simulator.sense(state), frame=state.frame)
    assert (simulator.sense(guess), guess.frame) == (simulator.sense(state), state.frame)
    rows = [simulator.trace("0" * 30, "6" * 30, state=each)[:, [1, 2, 8, 9]] for each in (state, guess)]
    assert np.abs(rows[0] - rows[1]).max() < 1


def test_a_diamond_that_is_put_back_can_be_taken_again():
    simulator, state = mid_contact()
    simulator.place(state, circle=simulator.start().circle, rectangle=simulator.start().rectangle, taken=0)
    assert state.taken == 0
    simulator.step(state, Move.ROLL_RIGHT, frames=250)
    assert state.taken == 1


@pytest.mark.parametrize(
    "misuse",
    [
        lambda simulator, state: simulator.step(state, 9),
        lambda simulator, state: simulator.step(state, "2"),
        lambda simulator, state: simulator.step(state, frames=-1),
        lambda simulator, state: simulator.step(state, frames=2**40),
        lambda simulator, state: simulator.run(state, "22x"),
        lambda simulator, state: simulator.run(state, [1, -1]),
        lambda simulator, state: simulator.run(state, [1.5]),
        lambda simulator, state: simulator.run(state, [[1], [2]]),
        lambda simulator, state: simulator.trace(None, state=state),
        lambda simulator, state: simulator.nudge(state, circle=(1,)),
        lambda simulator, state: simulator.nudge(state, circle=(1, 1), rectangle=(math.nan, 0)),
        lambda simulator, state: simulator.place(state, circle=state.circle._replace(radius=61)),
        lambda simulator, state: simulator.place(state, circle=state.circle._replace(radius=40.5)),
        lambda simulator, state: simulator.place(state, rectangle=state.rectangle._replace(width=0)),
        lambda simulator, state: simulator.place(state, taken=4),
        lambda simulator, state: simulator.correct(state, None),
        lambda simulator, state: simulator.correct(state, simulator.sense(state)._replace(circle=(math.inf,) * 5)),
        lambda simulator, state: state.row(np.empty(15, np.float32)),
    ],
)
def test_bad_input_is_refused_and_leaves_the_state_alone(misuse):
    simulator, state = mid_contact()
    before = state.copy()
    with pytest.raises(ArgumentError):
        misuse(simulator, state)
    assert state == before


def test_bad_levels_and_unknown_settings_are_refused():
    for arguments in ((None,), (OPEN_FLOOR, 0), (OPEN_FLOOR, math.nan)):
        with pytest.raises(GfcoreError):
            Simulator(*arguments)
    with pytest.raises(TypeError):
        Simulator(OPEN_FLOOR, gravity=0)


@pytest.mark.parametrize("name", ["exact", "pymunk"])
@pytest.mark.parametrize("diamonds", [[], [(300, 720)]])
def test_an_endless_level_goes_on_with_every_diamond_taken(name, diamonds):
    level = Level(circle=(300, 720), diamonds=diamonds, time_limit=1)
    engine = pickle.loads(pickle.dumps(make_engine(name, level, endless=True)))
    state = engine.start()
    assert engine.step(state, frames=200) == 100
    assert (state.diamonds, state.status) == (len(diamonds), Status.TIME_UP)
