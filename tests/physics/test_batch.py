import pickle
from itertools import pairwise

import numpy as np
import pytest

from gfcore.core.errors import ArgumentError
from gfcore.levels import Level, Obstacle, generate
from gfcore.physics import Move, MultiSimulator, Simulator, StateBatch, Status
from gfcore_ext.physics import stepping
from tests.physics.helpers import OPEN_FLOOR, bundled, mid_contact, wandering
from tests.physics.referee import scenes
from tests.physics.ties import tied_scene

LEVELS = {
    **{f"scene {seed}": scenes.scene(seed).level for seed in range(20)},
    **{world: bundled(world, 7).level for world in ("circle", "rectangle", "cooperative")},
    "crowded": generate("both", seed=1, diamonds=30, obstacles=100),
    "tied": tied_scene(0, 40, 50).level,
}


def one_by_one(simulator, states, circle, rectangle):
    for state, *moves in zip(states, circle, rectangle, strict=True):
        simulator.run(state, *moves)
    return states


@pytest.mark.parametrize("name", LEVELS)
def test_lanes_of_every_width_leave_the_same_bytes_as_one_state(name):
    simulator, count, frames = Simulator(LEVELS[name]), 70, 15 if name in ("crowded", "tied") else 80
    circle, rectangle = wandering(name, count, frames)
    expected = one_by_one(simulator, [simulator.start() for _ in range(count)], circle, rectangle)
    for width in (4, 8, 16):
        batch = StateBatch(simulator.start(), count)
        stepping.run_batch(simulator.world, batch, 0, count, circle, rectangle, frames, None, width)
        assert list(batch) == expected


AWKWARD = {
    "side by side at a wall": Level(
        circle=(331, 560), rectangle=(240, 550), diamonds=[scenes.OUT_OF_REACH],
        obstacles=[Obstacle(100, 500, 90, 100), Obstacle(100, 600, 400, 40)],
    ),
    "on two corners": Level(
        circle=(560, 560), rectangle=(340, 550), diamonds=[scenes.OUT_OF_REACH],
        obstacles=[Obstacle(200, 600, 120, 33), Obstacle(365, 600, 200, 47)],
    ),
    "under a low ceiling": Level(
        circle=(85, 720), rectangle=(400, 710), diamonds=[scenes.OUT_OF_REACH],
        obstacles=[Obstacle(40, 640, 150, 32), Obstacle(300, 600, 200, 48)],
    ),
}  # fmt: skip


@pytest.mark.parametrize("name", AWKWARD)
def test_the_bytes_depend_neither_on_a_states_neighbours_nor_on_where_calls_end(name):
    """A lane keeps what its last state left there, and that must have no effect."""
    simulator, count, frames = Simulator(AWKWARD[name]), 150, 240
    circle, rectangle = wandering(name, count, frames)
    batch, rng = StateBatch(simulator.start(), count), np.random.default_rng(0)
    for first, last in pairwise([0, *sorted(rng.choice(range(1, frames), 12, replace=False)), frames]):
        moves = [np.ascontiguousarray(codes[:, first:last]) for codes in (circle, rectangle)]
        for share in pairwise([0, rng.integers(count), count]):
            stepping.run_batch(simulator.world, batch, *share, *moves, last - first, None, rng.choice([4, 8, 16]))
    assert list(batch) == one_by_one(simulator, [simulator.start() for _ in range(count)], circle, rectangle)


@pytest.mark.parametrize(("count", "threads"), [(1, 1), (2, 5), (3, 1), (200, 1), (200, 2), (200, 7), (200, None)])
def test_any_number_of_states_and_threads_gives_the_same_rows(count, threads):
    simulator = bundled("cooperative", 4)
    circle, rectangle = wandering(0, count, 60)
    batch, trace = StateBatch(simulator.start(), count), np.empty((count, 60, 16), np.float32)
    last = simulator.run_batch(batch, circle, rectangle, trace=trace, threads=threads)
    assert np.array_equal(trace, [simulator.trace(*moves) for moves in zip(circle, rectangle, strict=True)])
    assert np.array_equal(last, trace[:, -1])


def test_states_placed_anywhere_at_any_speed_step_alike():
    simulator, rng, states = bundled("cooperative", 4), np.random.default_rng(0), []
    for _ in range(400):
        state, speed = simulator.start(), 10 ** rng.uniform(0, 9)
        ball, box = ((*rng.uniform(0, (1280, 800)), *rng.normal(0, speed, 4)) for _ in "cr")
        simulator.place(state, circle=(*ball, int(rng.integers(40, 61))), rectangle=(*box, *rng.uniform(1, 300, 2)))
        states.append(state)
    batch, moves = StateBatch(states), wandering(1, len(states), 10)
    simulator.run_batch(batch, *moves)
    assert list(batch) == one_by_one(simulator, states, *moves)
    assert {state.status for state in states} >= {Status.RUNNING, Status.DIVERGED}


def test_a_state_that_ends_repeats_its_last_row():
    simulator = Simulator(Level(circle=(300, 720), diamonds=[(400, 720)]))
    batch, trace = StateBatch(simulator.start(), 4), np.empty((4, 200, 16), np.float32)
    simulator.run_batch(batch, [2, 1, 2, 0], frames=200, trace=trace)
    taken, frames, statuses = batch.progress()
    assert taken.tolist() == [1, 0, 1, 0]
    assert statuses.tolist() == [Status.COMPLETE, Status.RUNNING] * 2
    assert frames[0] < frames[1] == 200
    assert (trace[0, frames[0] - 1 :] == batch[0].row()).all()


@pytest.mark.parametrize("moves", [Move.ROLL_LEFT, [1, 1, 1], "11111", ["11111"] * 3, np.ones((3, 5), np.int64)])
def test_moves_may_be_given_in_any_form(moves):
    simulator, state = mid_contact()
    batch, out = StateBatch(state, 3), np.empty((3, 16), np.float32)
    assert simulator.run_batch(batch, moves, frames=5, out=out) is out
    simulator.step(state, Move.ROLL_LEFT, frames=5)
    assert list(batch) == [state] * 3


@pytest.mark.parametrize(
    "arguments",
    [
        {"circle": [1, 2]},
        {"circle": 9},
        {"circle": [[1], [1, 2], [1]]},
        {"circle": "11", "frames": 3},
        {"rectangle": np.zeros((3, 2))},
        {"frames": -1},
        {"threads": 0},
        {"out": np.empty((3, 16))},
        {"out": np.empty((16, 3), np.float32).T},
        {"trace": np.empty((3, 2, 16), np.float32)},
    ],
)
def test_bad_arguments_leave_the_batch_alone(arguments):
    simulator = Simulator(OPEN_FLOOR)
    batch = StateBatch(simulator.start(), 3)
    with pytest.raises(ArgumentError):
        simulator.run_batch(batch, **arguments)
    assert list(batch) == [simulator.start()] * 3


@pytest.mark.parametrize("threads", [1, 3])
def test_states_of_different_levels_share_the_lanes(threads):
    levels = MultiSimulator([Simulator(level) for name, level in LEVELS.items() if name != "tied"] * 4)
    batch, moves = levels.start(), wandering(2, len(levels), 50)
    expected = list(batch)
    for simulator, state, *own in zip(levels, expected, *moves, strict=True):
        simulator.run(state, *own)
    pickle.loads(pickle.dumps(levels)).run_batch(batch, *moves, threads=threads)
    assert list(batch) == list(batch.copy()) == expected


@pytest.mark.parametrize("threads", [1, 2])
def test_each_state_needs_the_simulator_of_its_own_level(threads):
    simulator, other = Simulator(OPEN_FLOOR), bundled("circle", 2)
    states = [simulator.start(), other.start()]
    batch = StateBatch(states)
    for wrong in (simulator, MultiSimulator([simulator] * 2), MultiSimulator([simulator, other, other])):
        with pytest.raises(ArgumentError, match="level"):
            wrong.run_batch(batch, threads=threads)
    assert list(batch) == states
    for make, bad in ((StateBatch, []), (StateBatch, [states[0], 1]), (MultiSimulator, []), (MultiSimulator, [1])):
        with pytest.raises(ArgumentError):
            make(bad)


def test_a_batch_takes_a_larger_state_only_with_room():
    small, large = Simulator(OPEN_FLOOR).start(), Simulator(LEVELS["crowded"]).start()
    with pytest.raises(ArgumentError, match="room"):
        StateBatch(small, 2)[1] = large
    batch = pickle.loads(pickle.dumps(StateBatch(small, 2, room=large.nbytes)))
    batch[1] = large
    assert list(batch) == [small, large]
