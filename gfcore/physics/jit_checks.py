"""How compiled code refuses an argument: by its type when it is compiled, or by its value when it runs."""

# Numba's extension API is mostly unannotated.
# mypy: allow-untyped-decorators

from typing import Any

from numba import types
from numba.core.errors import TypingError
from numba.extending import register_jitable

from gfcore.core.errors import ArgumentError
from gfcore_ext.physics.validity import BAD_FRAMES, BAD_MOVE, BUSY, NO_MEMORY, OTHER_COUNT, OTHER_LEVEL, TOO_LARGE

WHOLE_NUMBERS = (int, types.Integer, types.IntEnumMember, types.Omitted)


def require(condition: bool, message: str) -> None:
    if not condition:
        raise TypingError(message)


def is_missing(argument: Any) -> bool:
    return argument is None or isinstance(argument, types.NoneType | types.Omitted)


@register_jitable
def checked(result: int) -> int:
    """Return a kernel's result, unless it is a refusal."""
    if result == BUSY:
        raise ArgumentError("the state is being stepped by another thread")
    if result == OTHER_LEVEL:
        raise ArgumentError("the state belongs to another level")
    if result == BAD_MOVE:
        raise ArgumentError("moves are from 0 to 8")
    if result == BAD_FRAMES:
        raise ArgumentError("frames must be at least 0")
    if result == OTHER_COUNT:
        raise ArgumentError("the batch has another length")
    if result == TOO_LARGE:
        raise ArgumentError("the state is larger than the batch has room for")
    if result == NO_MEMORY:
        raise MemoryError
    return result
