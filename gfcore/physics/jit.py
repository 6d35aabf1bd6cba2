"""Importing this lets `@njit` functions take a `Simulator` and `State`s, and use them as Python does.

Compiled code has `simulator.start()` and `.step(...)`; and `state.copy()`, `.restore(other)`, `.row(out=None)`,
`.frame`, `.taken`, `.diamonds`, `.status`, `.done`, `.circle`, `.rectangle` and `.elevators`. jit_batches adds batches.
"""

# Numba's extension API is mostly unannotated.
# mypy: allow-untyped-calls, allow-untyped-decorators

import operator
from functools import partial
from typing import Any

import numpy as np
from numba import types
from numba.extending import lower_builtin, overload_attribute, overload_method, register_jitable

from gfcore.core.errors import ArgumentError
from gfcore.core.jit import kernel_function
from gfcore.physics import jit_batches  # noqa: F401
from gfcore.physics.jit_checks import WHOLE_NUMBERS, checked, is_missing, require
from gfcore.physics.jit_types import (
    SimulatorType,
    StateType,
    allocate_state,
    batch_type,
    multi_simulator_type,
    simulator_type,
    state_type,
)
from gfcore.physics.state import ELEVATOR_COLUMNS, ROW_SIZE, CircleState, RectangleState, Status
from gfcore_ext.physics import numba as kernel

__all__ = ["batch_type", "multi_simulator_type", "simulator_type", "state_type"]

_step = kernel_function(kernel, "step")
_restore = kernel_function(kernel, "restore")
_duplicate = kernel_function(kernel, "duplicate")
_size_of = kernel_function(kernel, "size_of")
_frame_of = kernel_function(kernel, "frame_of")
_status_of = kernel_function(kernel, "status_of")
_taken_of = kernel_function(kernel, "taken_of")
_column_of = kernel_function(kernel, "column_of")
_elevator_count_of = kernel_function(kernel, "elevator_count_of")
_elevators_of = kernel_function(kernel, "elevators_of_state")
_row_of = kernel_function(kernel, "row_of")

# Not strict, since Numba would otherwise want the same annotations on each overload and its lambda.
_method: Any = partial(overload_method, strict=False)  # type: ignore[call-arg]
_attribute: Any = partial(overload_attribute, strict=False)  # type: ignore[call-arg]

_ROW = types.Array(types.float32, 1, "C")


@register_jitable
def _copy_of(data: Any, busy: Any) -> Any:
    twin: Any = allocate_state(_size_of(data))  # type: ignore[call-arg]
    checked(_duplicate(twin._data, data, busy))
    return twin


@_method(SimulatorType, "start")
def _start(simulator: Any) -> Any:
    return lambda simulator: _copy_of(simulator._first, np.uintp(0))


@_method(SimulatorType, "step")
def _step_method(simulator: Any, state: Any, circle: Any = 0, rectangle: Any = 0, frames: Any = 1) -> Any:
    require(state == state_type, f"state must be a State, not {state}")
    for number in circle, rectangle, frames:
        require(isinstance(number, WHOLE_NUMBERS), f"moves and frames must be whole numbers, not {number}")

    def step(simulator: Any, state: Any, circle: Any = 0, rectangle: Any = 0, frames: Any = 1) -> Any:
        return checked(_step(simulator._world, state._data, state._busy, circle + 0, rectangle + 0, frames + 0))

    return step


@_method(StateType, "copy")
def _copy(state: Any) -> Any:
    return lambda state: _copy_of(state._data, state._busy)


@_method(StateType, "restore")
def _restore_method(state: Any, saved: Any) -> Any:
    require(saved == state_type, f"saved must be a State, not {saved}")

    def restore(state: Any, saved: Any) -> Any:
        checked(_restore(state._data, state._busy, saved._data, saved._busy))

    return restore


@_method(StateType, "row")
def _row(state: Any, out: Any = None) -> Any:
    if is_missing(out):
        return lambda state, out=None: state.row(np.empty(ROW_SIZE, np.float32))
    require(out == _ROW, f"out must be a writable, contiguous float32 array of one dimension, not {out}")

    def row(state: Any, out: Any = None) -> Any:
        if len(out) != ROW_SIZE:
            raise ArgumentError("out must have room for exactly 16 numbers")
        _row_of(state._data, out.ctypes)
        return out

    return row


@_attribute(StateType, "frame")
def _frame(state: Any) -> Any:
    return lambda state: _frame_of(state._data)


@_attribute(StateType, "taken")
def _taken(state: Any) -> Any:
    return lambda state: _taken_of(state._data)


@_attribute(StateType, "diamonds")
def _diamonds(state: Any) -> Any:
    def diamonds(state: Any) -> Any:
        count, taken = 0, state.taken
        while taken:
            count, taken = count + 1, taken & (taken - np.uint64(1))
        return count

    return diamonds


@_attribute(StateType, "status")
def _status(state: Any) -> Any:
    return lambda state: _status_of(state._data)


@lower_builtin(operator.is_, types.Integer, types.IntEnumMember)
@lower_builtin(operator.is_, types.IntEnumMember, types.Integer)
def _is_status(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """A status is a plain number here, so that it can index an array. `is` should still work as it does in Python."""
    if not any(getattr(kind, "instance_class", None) is Status for kind in signature.args):
        return context.get_constant(types.boolean, False)
    return context.compile_internal(builder, lambda first, second: first == second, signature, arguments)


@_attribute(StateType, "done")
def _done(state: Any) -> Any:
    return lambda state: state.status != Status.RUNNING


@register_jitable
def _seven_columns(state: Any, first: int) -> tuple[float, float, float, float, float, float, float]:
    def column(offset: int) -> Any:
        return np.float64(_column_of(state._data, first + offset))

    return column(0), column(1), column(2), column(3), column(4), column(5), column(6)


@_attribute(StateType, "circle")
def _circle(state: Any) -> Any:
    return lambda state: CircleState(*_seven_columns(state, 1))


@_attribute(StateType, "rectangle")
def _rectangle(state: Any) -> Any:
    return lambda state: RectangleState(*_seven_columns(state, 8), np.float64(_column_of(state._data, 15)))


@_attribute(StateType, "elevators")
def _elevators(state: Any) -> Any:
    def elevators(state: Any) -> Any:
        rows = np.empty((_elevator_count_of(state._data), ELEVATOR_COLUMNS), np.float32)
        _elevators_of(state._data, rows.ctypes)
        return rows

    return elevators
