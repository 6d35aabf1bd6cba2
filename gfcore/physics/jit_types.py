"""How Numba holds simulators, states and batches: opaque pointers, and a reference that keeps their memory alive.

They are not arrays, so compiled code can neither forge one nor write into one.
"""

# Numba's extension API is mostly unannotated.
# mypy: allow-untyped-calls, allow-untyped-decorators

from typing import Any

from llvmlite import ir  # type: ignore[import-untyped]
from numba import types
from numba.core import cgutils
from numba.extending import (
    NativeValue,
    box,
    intrinsic,
    make_attribute_wrapper,
    models,
    register_model,
    typeof_impl,
    unbox,
)

from gfcore.core.jit import kernel_function
from gfcore.physics.multi import MultiSimulator
from gfcore.physics.simulator import Simulator
from gfcore.physics.state import State, StateBatch
from gfcore_ext.physics import numba as kernel

_FLAG_BYTES = 16  # a state made by compiled code follows its busy flag and count of changes, and stays aligned


class SimulatorType(types.Type):
    pointers = ("world", "first")

    def __init__(self) -> None:
        super().__init__("gfcore.Simulator")


class StateType(types.Type):
    pointers = ("data", "busy")

    def __init__(self) -> None:
        super().__init__("gfcore.State")


class MultiSimulatorType(types.Type):
    pointers = ("worlds",)

    def __init__(self) -> None:
        super().__init__("gfcore.MultiSimulator")


class BatchType(types.Type):
    pointers = ("batch",)

    def __init__(self) -> None:
        super().__init__("gfcore.StateBatch")


Opaque = SimulatorType | StateType | MultiSimulatorType | BatchType
simulator_type, state_type = SimulatorType(), StateType()
multi_simulator_type, batch_type = MultiSimulatorType(), BatchType()


class _Model(models.StructModel):
    def __init__(self, manager: Any, numba_type: Opaque) -> None:
        pointers = [(name, types.voidptr) for name in numba_type.pointers]
        super().__init__(manager, numba_type, [("owner", types.MemInfoPointer(types.voidptr)), *pointers])


def _register(python_class: type, numba_type: Opaque) -> None:
    register_model(type(numba_type))(_Model)
    typeof_impl.register(python_class)(lambda value, context: numba_type)
    for name in numba_type.pointers:
        make_attribute_wrapper(type(numba_type), name, f"_{name}")


_register(Simulator, simulator_type)
_register(State, state_type)
_register(MultiSimulator, multi_simulator_type)
_register(StateBatch, batch_type)

_open_world, _open_worlds, _open_state, _open_batch, _fill_state = (
    kernel_function(kernel, name) for name in ("open_world", "open_worlds", "open_state", "open_batch", "fill_state")
)


def _fails(builder: Any, function: Any, *pointers: Any) -> Any:
    """Call a kernel function that takes pointers, and returns nonzero with a Python exception set."""
    signature = ir.FunctionType(cgutils.int32_t, [cgutils.voidptr_t] * len(pointers))
    callee = cgutils.get_or_insert_function(builder.module, signature, function.symbol)
    status = builder.call(callee, [builder.bitcast(pointer, cgutils.voidptr_t) for pointer in pointers])
    return cgutils.is_not_null(builder, status)


def _open(numba_type: Any, function: Any, owner: Any, c: Any) -> NativeValue:
    value = cgutils.create_struct_proxy(numba_type)(c.context, c.builder)
    with c.builder.if_then(cgutils.is_not_null(c.builder, owner)):
        failed = _fails(c.builder, function, owner, cgutils.gep_inbounds(c.builder, value._getpointer(), 0, 1))
        with c.builder.if_then(c.builder.not_(failed)):
            reference = c.pyapi.nrt_meminfo_new_from_pyobject(cgutils.voidptr_t(None), owner)
            value.owner = c.builder.bitcast(reference, value.owner.type)
    return NativeValue(value._getvalue(), is_error=cgutils.is_null(c.builder, value.owner))


def _open_attribute(numba_type: Any, function: Any, owner: Any, name: str, c: Any) -> NativeValue:
    compiled = c.pyapi.object_getattr_string(owner, name)
    native = _open(numba_type, function, compiled, c)
    c.pyapi.decref(compiled)
    return native


@unbox(SimulatorType)
def _unbox_simulator(numba_type: Any, simulator: Any, c: Any) -> NativeValue:
    return _open_attribute(numba_type, _open_world, simulator, "world", c)


@unbox(MultiSimulatorType)
def _unbox_multi_simulator(numba_type: Any, simulator: Any, c: Any) -> NativeValue:
    return _open_attribute(numba_type, _open_worlds, simulator, "worlds", c)


@unbox(StateType)
def _unbox_state(numba_type: Any, state: Any, c: Any) -> NativeValue:
    return _open(numba_type, _open_state, state, c)


@unbox(BatchType)
def _unbox_batch(numba_type: Any, batch: Any, c: Any) -> NativeValue:
    return _open(numba_type, _open_batch, batch, c)


@box(StateType)
def _box_state(numba_type: Any, native: Any, c: Any) -> Any:
    value = cgutils.create_struct_proxy(numba_type)(c.context, c.builder, value=native)
    state_class = c.pyapi.unserialize(c.pyapi.serialize_object(State))
    state = c.pyapi.call_function_objargs(state_class, ())
    c.pyapi.decref(state_class)
    result = cgutils.alloca_once_value(c.builder, state)
    with (
        c.builder.if_then(cgutils.is_not_null(c.builder, state)),
        c.builder.if_then(_fails(c.builder, _fill_state, state, value.data, value.busy)),
    ):
        c.pyapi.decref(state)
        c.builder.store(c.pyapi.get_null_object(), result)
    c.context.nrt.decref(c.builder, numba_type, native)
    return c.builder.load(result)


@intrinsic
def allocate_state(typing_context: Any, size: Any) -> Any:
    """Room for a state of `size` bytes, which the caller must fill before anything reads it."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        value = cgutils.create_struct_proxy(state_type)(context, builder)
        total = builder.add(arguments[0], cgutils.intp_t(_FLAG_BYTES))
        value.owner = context.nrt.meminfo_alloc_aligned(builder, total, _FLAG_BYTES)
        value.busy = flag = context.nrt.meminfo_data(builder, value.owner)
        value.data = builder.gep(flag, [cgutils.intp_t(_FLAG_BYTES)])
        cgutils.memset(builder, flag, cgutils.intp_t(_FLAG_BYTES), 0)
        return value._getvalue()

    return state_type(types.intp), generate
