import copy
import pickle
import subprocess
import sys
import tracemalloc
from pathlib import Path

import numpy as np
import pytest

from gfcore.core.errors import ArgumentError
from gfcore.physics import Simulator, State, StateBatch
from gfcore_ext.physics import stepping
from tests.physics.helpers import OPEN_FLOOR, bundled, forgeries, mid_contact, wandering

CONTINUE = """
import pickle, sys
simulator, state, moves = pickle.load(sys.stdin.buffer)
simulator.run(state, *moves)
sys.stdout.buffer.write(state.to_bytes())
"""
FUTURE = [moves[0] for moves in wandering(3, 1, 1000)]


@pytest.mark.parametrize("clone", [State.copy, copy.copy, copy.deepcopy, lambda it: State.from_bytes(it.to_bytes())])
def test_a_copy_taken_mid_contact_has_the_same_future_and_is_independent(clone):
    simulator, state = mid_contact()
    twin = clone(state)
    simulator.run(state, *FUTURE)
    assert twin.frame == 300
    simulator.run(twin, *FUTURE)
    assert twin == state


def test_a_pickle_taken_mid_contact_has_the_same_future_in_another_process():
    simulator, state = mid_contact()
    message = pickle.dumps((simulator, state, FUTURE))
    reply = subprocess.run([sys.executable, "-c", CONTINUE], input=message, capture_output=True, check=True).stdout
    assert simulator.run(state, *FUTURE) == 1000
    assert reply == state.to_bytes()


def test_bytes_of_layout_1_still_load_and_have_the_same_future():
    """Saved runs hold such bytes. Never rewrite the file: give a new layout a new number, and convert this one."""
    simulator, state = mid_contact()
    data = Path(__file__).with_name("layout-1.state").read_bytes()
    assert data[:4] == (1).to_bytes(4, "little")
    loaded = simulator.state_from_bytes(data)
    assert np.array_equal(simulator.trace(*FUTURE, state=loaded), simulator.trace(*FUTURE, state=state))


def test_restoring_allocates_nothing():
    simulator, saved = mid_contact()
    state = simulator.start()
    tracemalloc.start()
    state.restore(saved)
    kept, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert (kept, state) == (0, saved)


def test_a_state_is_about_a_kilobyte():
    assert bundled("cooperative", 7).start().nbytes < 1300


def test_a_batch_copies_restores_and_pickles():
    simulator, state = mid_contact()
    batch = StateBatch([state, simulator.start()])
    saved = batch.copy()
    batch[-1] = state
    assert list(pickle.loads(pickle.dumps(batch))) == [state, state]
    batch.restore(saved)
    assert np.array_equal(batch.rows(), [state.row(), simulator.start().row()])
    with pytest.raises(IndexError):
        batch[2]


def test_bytes_that_are_no_state_are_refused():
    data = mid_contact()[1].to_bytes()
    for bad in (b"", data[:-1], data + bytes(16), bytes(len(data)), b"\2" + data[1:], None, "text"):
        with pytest.raises(ArgumentError, match="cannot read a state"):
            State.from_bytes(bad)


def test_a_state_of_another_level_or_an_empty_one_is_refused():
    simulator = Simulator(OPEN_FLOOR)
    for bad in (bundled("circle", 2).start(), State(), None):
        for use in (simulator.step, simulator.run, simulator.sense, simulator.start().restore):
            with pytest.raises(ArgumentError):
                use(bad)
    with pytest.raises(TypeError):
        stepping.hold(None, simulator.start(), 0, 0, 1)


def test_forged_states_are_refused_or_harmless():
    simulator, honest = mid_contact()
    expected = Simulator(OPEN_FLOOR).trace(*FUTURE, state=honest.copy())
    states = list(forgeries(simulator, honest.to_bytes(), 0, 3000))
    assert 500 < len(states) < 2900
    circle, rectangle = wandering(0, len(states), 6)
    simulator.run_batch(StateBatch(states), circle, rectangle)
    for state, *moves in zip(states, circle, rectangle, strict=True):
        simulator.run(state, *moves)
    assert np.array_equal(simulator.trace(*FUTURE, state=honest), expected), "they spoil nothing that is shared"
