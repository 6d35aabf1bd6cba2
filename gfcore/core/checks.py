"""Argument checks for the public functions."""

import importlib
import math
import numbers
import os
from collections.abc import Collection
from types import ModuleType
from typing import TypeVar, cast

from gfcore.core.errors import ArgumentError, MissingExtraError

MAX_THREADS = 256

Choice = TypeVar("Choice", bound=str)


def whole_number(name: str, value: object, low: int = 0, high: int = 2**63 - 1) -> int:
    """Return `value` as an int, if it is one from `low` to `high`."""
    if isinstance(value, bool) or not isinstance(value, numbers.Integral) or not low <= int(value) <= high:
        span = f"of at least {low}" if high == 2**63 - 1 else f"from {low} to {high}"
        raise ArgumentError(f"{name} must be a whole number {span}, not {value!r}")
    return int(value)


def real_number(name: str, value: object, low: float = -math.inf, high: float = math.inf) -> float:
    """Return `value` as a float, if it is a finite number from `low` to `high`."""
    if isinstance(value, numbers.Real) and not isinstance(value, bool):
        try:
            number = float(value)
        except OverflowError:
            number = math.inf
        if math.isfinite(number) and low <= number <= high:
            return number
    span = f" from {low:g} to {high:g}" if high < math.inf else f" of at least {low:g}" if low > -math.inf else ""
    raise ArgumentError(f"{name} must be a finite number{span}, not {value!r}")


def one_of(name: str, value: object, choices: Collection[Choice]) -> Choice:
    """Return `value`, if it is one of the names in `choices`."""
    if not isinstance(value, str) or value not in choices:
        raise ArgumentError(f"{name} must be one of {', '.join(choices)}, not {value!r}")
    return cast("Choice", value)


def flag(name: str, value: object) -> bool:
    """Return `value` as a bool, if it is a single truth value. An array is not, and "false" would be true."""
    if isinstance(value, str | bytes) or getattr(value, "ndim", 0) != 0:
        raise ArgumentError(f"{name} must be True or False, not {value!r}")
    return bool(value)


def thread_count(threads: object) -> int:
    """Return `threads`, where None means every core that this process may use."""
    if threads is not None:
        return whole_number("threads", threads, 1, MAX_THREADS)
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(usable or 1, MAX_THREADS)


def import_extra(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or say which extra provides it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise MissingExtraError(f'this needs {module}: in a clone of gfcore, run pip install ".[{extra}]"') from error
