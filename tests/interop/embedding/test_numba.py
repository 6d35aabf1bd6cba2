"""The simulator inside @njit functions."""

import gc
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numba import cfunc, njit
from numba.core.errors import TypingError

from gfcore.core.errors import ArgumentError
from gfcore.core.jit import cfunc_address
from gfcore.interop.numba import simulator_type, state_type
from gfcore.levels import load
from gfcore.physics import Move, Simulator, State, Status

SIMULATOR = Simulator(load("cooperative")[1])
OTHER = Simulator(load("circle")[2])


@njit(nogil=True)
def step(simulator, state, circle, rectangle, frames):
    return simulator.step(state, circle, rectangle, frames)


@njit(nogil=True)
def branch(simulator, root, moves):
    state = simulator.start()
    state.restore(root)
    twin = state.copy()
    for circle, rectangle in moves:
        simulator.step(twin, circle=circle, rectangle=rectangle)
    simulator.step(twin, circle=Move.JUMP)
    return twin


@njit
def read(state, out):
    state.row(out)
    return state.frame, state.taken, state.diamonds, state.status, state.done, state.circle, state.rectangle


def random_moves(seed):
    return np.random.default_rng(seed).integers(0, 9, (30, 2)).repeat(10, axis=0)


def branch_in_python(root, moves):
    state = root.copy()
    SIMULATOR.run(state, moves[:, 0], moves[:, 1])
    SIMULATOR.step(state, circle=Move.JUMP)
    return state


def test_threads_branching_from_one_state_get_the_bytes_that_python_gets():
    root = SIMULATOR.start()
    SIMULATOR.run(root, "2" * 80, "5" * 80)
    before, plans = root.copy(), [random_moves(seed) for seed in range(16)]
    with ThreadPoolExecutor(2) as pool:
        ends = list(pool.map(lambda moves: branch(SIMULATOR, root, moves), plans))
    assert ends == [branch_in_python(root, moves) for moves in plans]
    assert root == before


def test_stepping_changes_the_callers_state_and_stops_at_the_end():
    state = SIMULATOR.start()
    assert step(SIMULATOR, state, 2, 6, 50) == state.frame == 50
    assert step(SIMULATOR, state, 2, 6, 2**40) == state.frame - 50
    assert state.status != Status.RUNNING


def test_every_attribute_reads_as_in_python():
    state, row = SIMULATOR.start(), np.empty(16, np.float32)
    SIMULATOR.place(state, taken=1)
    SIMULATOR.run(state, "24" * 40, "57" * 40)
    expected = state.frame, state.taken, state.diamonds, state.status, state.done, state.circle, state.rectangle
    assert read(state, row) == expected
    assert (row == state.row()).all()


def test_an_explicit_signature_and_a_pool_of_states_compile():
    @njit(state_type(simulator_type))
    def last_of_pool(simulator):
        pool = [simulator.start() for _ in range(3)]
        for index, state in enumerate(pool):
            simulator.step(state, frames=index)
        return pool[-1]

    assert last_of_pool(SIMULATOR).frame == 2


def test_calls_neither_leak_nor_drop_references():
    state, moves = SIMULATOR.start(), random_moves(0)[:1]
    branch(SIMULATOR, state, moves)
    gc.collect()
    before = sys.getrefcount(state), sys.getrefcount(SIMULATOR.world)
    for _ in range(100):
        branch(SIMULATOR, state, moves)
    assert (sys.getrefcount(state), sys.getrefcount(SIMULATOR.world)) == before


@pytest.mark.parametrize(
    ("arguments", "message"),
    [((9, 0, 1), "moves"), ((0, -1, 1), "moves"), ((2**32, 0, 1), "moves"), ((0, 0, -1), "frames")],
)
def test_bad_numbers_are_refused_and_change_nothing(arguments, message):
    state = SIMULATOR.start()
    with pytest.raises(ArgumentError, match=message):
        step(SIMULATOR, state, *arguments)
    assert state == SIMULATOR.start()


def test_a_state_of_another_level_is_refused():
    with pytest.raises(ArgumentError, match="another level"):
        step(SIMULATOR, OTHER.start(), 0, 0, 1)
    with pytest.raises(ArgumentError, match="another level"):
        branch(SIMULATOR, OTHER.start(), random_moves(0))


def test_unfilled_objects_are_refused():
    with pytest.raises(ValueError, match="empty"):
        step(SIMULATOR, State(), 0, 0, 1)
    with pytest.raises(AttributeError):
        step(Simulator.__new__(Simulator), SIMULATOR.start(), 0, 0, 1)


def test_arrays_cannot_pose_as_states_or_rows():
    state = SIMULATOR.start()
    with pytest.raises(TypingError, match="must be a State"):
        step(SIMULATOR, np.frombuffer(state.to_bytes(), np.uint8), 0, 0, 1)
    with pytest.raises(TypingError, match="whole numbers"):
        step(SIMULATOR, state, 1.5, 0, 1)
    with pytest.raises(TypingError, match="contiguous float32"):
        read(state, np.empty(32, np.float32)[::2])
    with pytest.raises(ArgumentError, match="16"):
        read(state, np.empty(15, np.float32))


def test_two_threads_cannot_step_one_state_at_once():
    simulator = Simulator(load("circle")[2], max_seconds=1000)
    state = simulator.start()

    def play(_):
        try:
            return step(simulator, state, 0, 0, 100)
        except ValueError:
            return 0

    with ThreadPoolExecutor(2) as pool:
        played = sum(pool.map(play, range(40)))
    alone = simulator.start()
    simulator.step(alone, frames=played)
    assert played and state == alone


def test_only_a_cfunc_of_the_exact_signature_has_an_address():
    callback = cfunc("float64(CPointer(float32), int64)")(lambda row, count: 1.0)
    assert cfunc_address("policy", callback, "float64(CPointer(float32), int64)") == callback.address
    for signature in "float32(CPointer(float32), int64)", "float64(CPointer(float64), int64)", "float64(int64)":
        with pytest.raises(ArgumentError, match="but its signature is"):
            cfunc_address("policy", callback, signature)
    for impostor in None, callback.address, callback.ctypes, step:
        with pytest.raises(ArgumentError, match="policy must be a function compiled with"):
            cfunc_address("policy", impostor, "float64(int64)")
