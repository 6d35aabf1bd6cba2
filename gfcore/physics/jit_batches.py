"""Importing this lets `@njit` functions take a `StateBatch` and a `MultiSimulator`.

Compiled code has `.run_batch(...)` on either kind of simulator; and `len(batch)`, `batch[i]`, `batch[i] = state`,
`batch.restore(other)`, `.rows(out=None)` and `.progress()`.
"""

# Numba's extension API is mostly unannotated.
# mypy: allow-untyped-calls, allow-untyped-decorators

import operator
from functools import partial
from typing import Any

import numpy as np
from numba import types
from numba.extending import overload, overload_method, register_jitable

from gfcore.core.errors import ArgumentError
from gfcore.core.jit import kernel_function
from gfcore.physics.jit_checks import WHOLE_NUMBERS, checked, is_missing, require
from gfcore.physics.jit_types import (
    BatchType,
    MultiSimulatorType,
    SimulatorType,
    allocate_state,
    batch_type,
    state_type,
)
from gfcore.physics.moves import Move
from gfcore.physics.state import ROW_SIZE
from gfcore_ext.physics import numba as kernel

_count_of = kernel_function(kernel, "count_of")
_room_of = kernel_function(kernel, "room_of")
_read_state = kernel_function(kernel, "read_state")
_write_state = kernel_function(kernel, "write_state")
_restore_batch = kernel_function(kernel, "restore_batch")
_rows_of = kernel_function(kernel, "rows_of")
_progress_of = kernel_function(kernel, "progress_of")
_step_batch = kernel_function(kernel, "step_batch")

# Not strict, since Numba would otherwise want the same annotations on each overload and its lambda.
_function: Any = partial(overload, strict=False)
_method: Any = partial(overload_method, strict=False)  # type: ignore[call-arg]

_ROWS = types.Array(types.float32, 2, "C")
_LAST_MOVE = int(max(Move))


@_function(len)
def _len(batch: Any) -> Any:
    return (lambda batch: _count_of(batch._batch)) if batch == batch_type else None


@register_jitable
def _place(batch: Any, index: int) -> int:
    place = np.intp(index)
    if not -len(batch) <= place < len(batch) or (place < 0 < index):
        raise IndexError("there is no such state in the batch")
    return place + len(batch) if place < 0 else place  # type: ignore[return-value]


@_function(operator.getitem)
def _getitem(batch: Any, index: Any) -> Any:
    def getitem(batch: Any, index: Any) -> Any:
        state: Any = allocate_state(_room_of(batch._batch))  # type: ignore[call-arg]
        checked(_read_state(batch._batch, _place(batch, index), state._data))
        return state

    return getitem if batch == batch_type and isinstance(index, types.Integer) else None


@_function(operator.setitem)
def _setitem(batch: Any, index: Any, state: Any) -> Any:
    def setitem(batch: Any, index: Any, state: Any) -> Any:
        checked(_write_state(batch._batch, _place(batch, index), state._data, state._busy))

    return setitem if batch == batch_type and isinstance(index, types.Integer) and state == state_type else None


@_method(BatchType, "restore")
def _restore(batch: Any, saved: Any) -> Any:
    require(saved == batch_type, f"saved must be a StateBatch, not {saved}")

    def restore(batch: Any, saved: Any) -> Any:
        checked(_restore_batch(batch._batch, saved._batch))

    return restore


def _output(batch: Any, out: Any) -> Any:
    """`out` if it fits the batch's rows, or a new array for None."""


@_function(_output)
def _output_by_type(batch: Any, out: Any) -> Any:
    if is_missing(out):
        return lambda batch, out: np.empty((len(batch), ROW_SIZE), np.float32)
    require(out == _ROWS, f"out must be a writable, contiguous float32 array of two dimensions, not {out}")

    def output(batch: Any, out: Any) -> Any:
        if out.shape != (len(batch), ROW_SIZE):
            raise ArgumentError("out must have a row of 16 numbers for each state")
        return out

    return output


@_method(BatchType, "rows")
def _rows(batch: Any, out: Any = None) -> Any:
    def rows(batch: Any, out: Any = None) -> Any:
        result = _output(batch, out)
        checked(_rows_of(batch._batch, result.ctypes))
        return result

    return rows


@_method(BatchType, "progress")
def _progress(batch: Any) -> Any:
    def progress(batch: Any) -> Any:
        count = len(batch)
        taken, frames, statuses = np.empty(count, np.uint64), np.empty(count, np.int32), np.empty(count, np.uint8)
        checked(_progress_of(batch._batch, taken.ctypes, frames.ctypes, statuses.ctypes))
        return taken, frames, statuses

    return progress


def _length(moves: Any) -> Any:
    """The frames that a sequence for each state lasts, or -1 for moves that are held."""


@_function(_length)
def _length_by_type(moves: Any) -> Any:
    return (lambda moves: moves.shape[1]) if getattr(moves, "ndim", 0) == 2 else lambda moves: -1


def _move_at(moves: Any, count: int, state: int, frame: int) -> Any:
    """One state's move in one frame, however the moves are given."""


@_function(_move_at)
def _move_at_by_type(moves: Any, count: Any, state: Any, frame: Any) -> Any:
    if isinstance(moves, WHOLE_NUMBERS):
        return lambda moves, count, state, frame: moves + 0
    is_array = isinstance(moves, types.Array) and isinstance(moves.dtype, types.Integer) and moves.ndim in (1, 2)
    require(is_array, f"moves must be a whole number, or an array of them in one or two dimensions, not {moves}")
    held = moves.ndim == 1

    def move_at(moves: Any, count: Any, state: Any, frame: Any) -> Any:
        if len(moves) != count:
            raise ArgumentError("there must be one move or one sequence for each state")
        if held:
            return moves[state]
        return moves[state, frame] if frame < moves.shape[1] else 0

    return move_at


@register_jitable
def _codes(moves: Any, count: int, columns: int) -> Any:
    codes = np.empty((count, columns), np.uint8)
    for state in range(count):
        for frame in range(columns):
            move = _move_at(moves, count, state, frame)
            if not 0 <= move <= _LAST_MOVE:
                raise ArgumentError("moves are from 0 to 8")
            codes[state, frame] = move
    return codes


@register_jitable
def _run(world: Any, worlds: Any, batch: Any, circle: Any, rectangle: Any, frames: Any, out: Any) -> Any:
    length = max(_length(circle), _length(rectangle))
    played = (length if length >= 0 else 1) if frames is None else frames
    if 0 <= length != played:
        raise ArgumentError("frames is not the length of the moves")
    rows, columns = _output(batch, out), length if length >= 0 else 1
    first, second = _codes(circle, len(batch), columns), _codes(rectangle, len(batch), columns)
    checked(_step_batch(world, worlds, batch._batch, first.ctypes, second.ctypes, columns, played))
    return batch.rows(rows)


@_method(SimulatorType, "run_batch")
@_method(MultiSimulatorType, "run_batch")
def _run_batch(
    simulator: Any, batch: Any, circle: Any = 0, rectangle: Any = 0, frames: Any = None, out: Any = None
) -> Any:
    require(batch == batch_type, f"batch must be a StateBatch, not {batch}")
    require(is_missing(frames) or isinstance(frames, types.Integer), f"frames must be a whole number, not {frames}")
    alone = isinstance(simulator, SimulatorType)

    def run_batch(
        simulator: Any, batch: Any, circle: Any = 0, rectangle: Any = 0, frames: Any = None, out: Any = None
    ) -> Any:
        if alone:
            return _run(simulator._world, np.uintp(0), batch, circle, rectangle, frames, out)
        return _run(np.uintp(0), simulator._worlds, batch, circle, rectangle, frames, out)

    return run_batch
