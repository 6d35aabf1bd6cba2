"""Batches inside @njit functions."""

import numpy as np
import pytest
from numba import njit
from numba.core.errors import TypingError

import gfcore.interop.numba  # noqa: F401
from gfcore.core.errors import ArgumentError
from gfcore.physics import Move, MultiSimulator, Simulator, StateBatch, Status
from tests.physics.helpers import bundled, wandering
from tests.physics.test_elevators import RIDE

SIMULATOR = bundled("cooperative", 4)
MIXED = MultiSimulator([SIMULATOR, bundled("circle", 2), bundled("rectangle", 5), Simulator(RIDE)] * 2)


@njit(nogil=True)
def play(simulator, batch, circle, rectangle, frames):
    return simulator.run_batch(batch, circle, rectangle, frames=frames)


@njit
def shuffle(simulator, batch, saved, first, second, out):
    simulator.run_batch(batch, rectangle=Move.TALLER)
    batch.restore(saved)
    batch[first] = batch[second]
    return len(batch), batch.rows(out), batch.progress(), batch[first].elevators


def test_sequences_in_different_levels_give_the_same_states_as_in_python():
    circle, rectangle = wandering(0, len(MIXED), 40)
    batch, twin = MIXED.start(), MIXED.start()
    rows = play(MIXED, batch, circle, rectangle[:, :30].copy(), None)
    assert np.array_equal(rows, MIXED.run_batch(twin, circle, rectangle[:, :30]))
    assert list(batch) == list(twin)
    with pytest.raises(ArgumentError, match="another length"):
        play(MIXED, StateBatch(SIMULATOR.start(), 3), circle[:3], rectangle[:3], None)


def test_held_moves_are_played_and_bad_ones_change_nothing():
    moves, batch, twin = np.arange(5), StateBatch(SIMULATOR.start(), 5), StateBatch(SIMULATOR.start(), 5)
    assert np.array_equal(play(SIMULATOR, batch, moves, 6, 30), SIMULATOR.run_batch(twin, moves, 6, frames=30))
    for bad in ((moves + 256, 0, 1), (moves[:4], 0, 1), (moves, -1, 1), (moves, 0, -1)):
        with pytest.raises(ArgumentError):
            play(SIMULATOR, batch, *bad)
    with pytest.raises(ArgumentError, match="another level"):
        play(MIXED[1], batch, moves, 0, 1)
    with pytest.raises(TypingError, match="must be a StateBatch"):
        play(SIMULATOR, moves, moves, 0, 1)
    assert list(batch) == list(twin)


def test_a_batch_is_read_written_and_restored():
    saved, out = MIXED.start(), np.empty((len(MIXED), 16), np.float32)
    MIXED.run_batch(saved, Move.ROLL_LEFT, frames=9)
    batch = MIXED.start()
    count, rows, progress, elevators = shuffle(MIXED, batch, saved, 0, -1, out)
    assert list(batch) == [saved[-1], *list(saved)[1:]]
    assert count == len(batch) and rows is out and np.array_equal(out, batch.rows())
    assert np.array_equal(progress, batch.progress())
    assert np.array_equal(elevators, saved[-1].elevators)
    with pytest.raises(IndexError):
        shuffle(MIXED, MIXED.start(), saved, 0, count, out)
    with pytest.raises(ArgumentError, match="a row of 16"):
        shuffle(MIXED, MIXED.start(), saved, 0, 1, out[1:])


def test_is_compares_a_status():
    @njit
    def compare(state):
        return state.status is Status.RUNNING, Status.COMPLETE is state.status, state.status is not Status.RUNNING

    assert compare(SIMULATOR.start()) == (True, False, False)
