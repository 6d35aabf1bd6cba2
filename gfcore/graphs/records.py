"""The record arrays that hold a graph's nodes and edges."""

import functools

import numpy as np
from numpy.typing import DTypeLike, NDArray

from gfcore.core.errors import ArgumentError

Records = NDArray[np.void]


def node_dtype(**extras: DTypeLike) -> np.dtype[np.void]:
    """The fields x, y and diamonds, then `extras`, laid out like a C struct with the same members."""
    return np.dtype([("x", "f8"), ("y", "f8"), ("diamonds", "u8"), *extras.items()], align=True)


def edge_dtype(**extras: DTypeLike) -> np.dtype[np.void]:
    """The fields source, target, cost and diamonds, then `extras`, laid out like a C struct with the same members."""
    return np.dtype(
        [("source", "i4"), ("target", "i4"), ("cost", "f8"), ("diamonds", "u8"), *extras.items()], align=True
    )


NODE, EDGE = node_dtype(), edge_dtype()


def frozen_records(name: str, records: object, head: np.dtype[np.void]) -> Records:
    """Return `records` in memory that nobody can change, if each begins with the fields of `head`."""
    if not isinstance(records, np.ndarray) or records.ndim != 1 or not _begins_with(records.dtype, head):
        raise ArgumentError(
            f"{name} must be a flat array with a dtype from {name[:-1]}_dtype(); Graph.from_arrays takes plain arrays"
        )
    owner: object = records.base
    if type(owner) is bytes and records.flags.c_contiguous:
        return records
    dtype: np.dtype[np.void] = records.dtype
    return np.frombuffer(records.tobytes(), dtype)


@functools.lru_cache(maxsize=64)
def _begins_with(dtype: np.dtype[np.void], head: np.dtype[np.void]) -> bool:
    fields = dtype.fields
    return (
        fields is not None and not dtype.hasobject and all(fields.get(k) == v for k, v in (head.fields or {}).items())
    )
