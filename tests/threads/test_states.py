"""States and batches that threads share are always whole, and no change to one is lost."""

import functools

import numba
import pytest

import gfcore
import gfcore.interop.numba
from gfcore import Level, Move, Obstacle, PymunkEngine, Simulator, State, StateBatch
from gfcore.control.tracker import Tracker
from tests.physics.referee.scenes import OUT_OF_REACH
from tests.threads.racing import race, refused, successes, while_changing

ROUNDS = 10_000
SHELVES = [Obstacle(60 + 11 * index, 100, 8, 8) for index in range(100)]  # a large state takes long to copy
LEVEL = Level(circle=(200, 720), rectangle=(900, 710), diamonds=[OUT_OF_REACH], obstacles=SHELVES)
SIMULATOR = Simulator(LEVEL, max_seconds=1_000_000)
READINGS = {
    "bytes": lambda state: state.to_bytes(),
    "copy": lambda state: state.copy().to_bytes(),
    "row": lambda state: state.row().tobytes(),
    "circle": lambda state: state.circle,
    "batch": lambda state: StateBatch(state, 1)[0].to_bytes(),
    "restore": lambda state: restored(SIMULATOR.start(), state).to_bytes(),
}


def restored(state, saved):
    state.restore(saved)
    return state


def after(frames, circle=Move.ROLL_RIGHT, rectangle=Move.TALLER, simulator=SIMULATOR):
    state = simulator.start()
    simulator.step(state, circle, rectangle, frames)
    return state


# Two have the same clock, so that the clock cannot tell a reader that one has replaced the other.
MOMENTS = [after(30), after(30, Move.JUMP, Move.SLIDE_LEFT), after(31)]


@pytest.mark.parametrize("read", READINGS.values(), ids=READINGS)
def test_a_reading_is_of_one_moment(read):
    state = MOMENTS[0].copy()

    def change():
        state.restore(MOMENTS[1])
        state.restore(MOMENTS[0])
        SIMULATOR.step(state, Move.ROLL_RIGHT, Move.TALLER)

    assert set(while_changing(change, lambda: read(state), ROUNDS)) <= set(map(read, MOMENTS))


def test_a_reading_is_of_one_moment_while_numba_changes_the_state():
    @numba.njit(nogil=True)
    def alternate(state, first, second):
        for _ in range(100):
            state.restore(first)
            state.restore(second)

    state = MOMENTS[0].copy()
    alternate(state, *MOMENTS[:2])
    seen = while_changing(lambda: alternate(state, *MOMENTS[:2]), state.to_bytes, ROUNDS)
    assert set(seen) <= {moment.to_bytes() for moment in MOMENTS}


def test_writers_do_not_mix_their_states():
    state, tracker = MOMENTS[0].copy(), Tracker(SIMULATOR)
    writes = [functools.partial(state.restore, MOMENTS[1]), functools.partial(tracker._estimator.copy_to, state)]

    def write_and_read(write):
        return set(successes(lambda: (write(), state.to_bytes())[1], ROUNDS))

    seen = race(*(functools.partial(write_and_read, write) for write in writes))
    assert set.union(*seen) <= {MOMENTS[1].to_bytes(), tracker.state.to_bytes()}


def test_no_step_is_lost():
    state = SIMULATOR.start()
    steps = [lambda: SIMULATOR.step(state, Move.ROLL_RIGHT, Move.TALLER), lambda: SIMULATOR.run(state, "2", "7")]
    race(*(functools.partial(successes, step, ROUNDS // 4) for step in steps))
    assert state == after(ROUNDS // 2)


@pytest.mark.parametrize(
    "edit",
    [SIMULATOR.nudge, SIMULATOR.place, lambda state: SIMULATOR.correct(state, SIMULATOR.sense(MOMENTS[0]))],
    ids=["nudge", "place", "correct"],
)
def test_an_edit_undoes_no_step(edit):
    state = SIMULATOR.start()
    race(lambda: successes(lambda: SIMULATOR.step(state), ROUNDS // 2), lambda: successes(lambda: edit(state), 300))
    assert state.frame == ROUNDS // 2


def test_any_number_of_threads_read_one_state_unrefused():
    def read_every_way():
        return {tuple(read(MOMENTS[0]) for read in READINGS.values()) for _ in range(ROUNDS // 20)}

    assert race(*[read_every_way] * 3) == [read_every_way()] * 3


@pytest.mark.parametrize("kind", [State, StateBatch])
def test_only_one_thread_fills_an_empty_one(kind):
    empties = [kind.__new__(kind) for _ in range(ROUNDS // 5)]

    def fill_all(state):
        filled = 0
        for empty in empties:
            with refused("filled"):
                empty.load(state.to_bytes()) if kind is State else empty.fill(state, 2)
                filled += 1
        return filled

    assert sum(race(*(functools.partial(fill_all, state) for state in MOMENTS))) == len(empties)


@pytest.mark.parametrize(
    "read",
    [
        lambda batch: batch[1].to_bytes(),
        lambda batch: batch.copy()[1].to_bytes(),
        lambda batch: batch.rows()[1].tobytes(),
        lambda batch: tuple(column[1] for column in batch.progress()),
    ],
    ids=["index", "copy", "rows", "progress"],
)
def test_a_batch_is_read_whole_while_states_of_other_sizes_are_put_in_it(read):
    states = [MOMENTS[0], after(200, simulator=Simulator(gfcore.load("cooperative")[1]))]
    batch = StateBatch(MOMENTS[0], 2)

    def change():
        for state in states:
            batch[1] = state

    expected = {read(StateBatch([MOMENTS[0], state])) for state in states}
    assert set(while_changing(change, lambda: read(batch), ROUNDS // 2)) <= expected


def test_a_batch_that_is_restored_while_it_is_stepped_holds_whole_states():
    batch, saved = StateBatch(MOMENTS[0], 4), StateBatch(MOMENTS[0], 4)

    def step():
        SIMULATOR.run_batch(batch, Move.ROLL_RIGHT, Move.TALLER)

    seen = while_changing(step, lambda: (batch.restore(saved), batch[3])[1], ROUNDS // 10)
    expected = functools.cache(after)
    assert all(state == expected(state.frame) for state in seen)


def test_a_pymunk_state_is_read_between_steps():
    engine = PymunkEngine(Level(circle=(200, 720), diamonds=[OUT_OF_REACH]), 1_000_000)
    state, twin = engine.start(), engine.start()
    seen = while_changing(lambda: engine.step(state, Move.ROLL_RIGHT), lambda: state.circle, ROUNDS // 5)
    expected = {twin.circle} | {twin.circle for _ in range(state.frame) if engine.step(twin, Move.ROLL_RIGHT)}
    assert set(seen) <= expected
