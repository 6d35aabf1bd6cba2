"""The two ways across the border with Numba: its code calling a kernel, and a kernel calling its code.

Numba takes half a second to import, so each function here imports it only when called.
"""

import ctypes
import re
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any, TypeVar, cast

from gfcore.core.errors import ArgumentError

Function = TypeVar("Function", bound=Callable[..., Any])

_NUMBA_TYPES = {
    "void": "void",
    "int": "intc",
    "float": "float32",
    "double": "float64",
    "size_t": "uintp",
    "Py_ssize_t": "intp",
    **{f"{kind}{bits}_t": f"{kind}{bits}" for kind in ("int", "uint") for bits in (8, 16, 32, 64)},
}

_capsule_name = ctypes.PYFUNCTYPE(ctypes.c_char_p, ctypes.py_object)(("PyCapsule_GetName", ctypes.pythonapi))


def kernel_function(module: ModuleType, name: str) -> Any:
    """Make a `noexcept nogil` function that a kernel's .pxd declares callable from Numba.

    The call is linked by name, not by address, so callers can be cached. The signature is read from the compiled
    module, so it cannot be wrong. Every pointer is a `voidptr`: pass `array.ctypes`. With NUMBA_DISABLE_JIT
    it is a ctypes function, which plain Python can call.
    """
    from llvmlite.binding import add_symbol  # type: ignore[import-untyped]
    from numba import types
    from numba.core import config
    from numba.core.typing.ctypes_utils import to_ctypes
    from numba.extending import get_cython_function_address

    declaration = _capsule_name(module.__pyx_capi__[name]).decode()
    result, *parameters = (part.strip() for part in re.split(r"[(,]", declaration.removesuffix(")")))

    def numba_type(c_type: str) -> Any:
        return types.voidptr if c_type.endswith("*") else getattr(types, _NUMBA_TYPES[c_type])

    address = get_cython_function_address(module.__name__, name)
    signature = numba_type(result)(*(numba_type(c_type) for c_type in parameters if c_type != "void"))
    if config.DISABLE_JIT:  # type: ignore[attr-defined]
        return ctypes.CFUNCTYPE(*map(to_ctypes, (signature.return_type, *signature.args)))(address)
    symbol = f"{module.__name__}.{name}".replace(".", "_")
    add_symbol(symbol, address)
    return types.ExternalFunction(symbol, signature)


def jitted(function: Function) -> Function:
    """`njit(nogil=True)`, cached on disk if there is anywhere to write."""
    from numba import njit

    try:
        return cast("Function", njit(nogil=True, cache=True)(function))
    except RuntimeError:
        return cast("Function", njit(nogil=True)(function))


def cfunc_address(name: str, callback: object, signature: str) -> int:
    """The address of the argument `name`, if it is a `@cfunc` of exactly `signature`, given in Numba's notation.

    The address is good only while the caller keeps `callback` alive.
    """
    wanted = f'{name} must be a function compiled with @numba.cfunc("{signature}")'
    callbacks = sys.modules.get("numba.core.ccallback")  # whoever made a cfunc has imported it
    if callbacks is None or not isinstance(callback, callbacks.CFunc):
        raise ArgumentError(f"{wanted}, not a {type(callback).__name__}")

    from numba.core.sigutils import normalize_signature

    parameters, result = normalize_signature(signature)  # type: ignore[no-untyped-call]
    found = callback._sig
    if (found.return_type, tuple(found.args)) != (result, tuple(parameters)):
        raise ArgumentError(f"{wanted}, but its signature is {found.return_type}({', '.join(map(str, found.args))})")
    return int(callback.address)
