"""Measures the time and the memory of a call."""

import ctypes
import gc
import mmap
import sys
import time
import tracemalloc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Self, TypeVar

import numpy as np

Result = TypeVar("Result")

PATIENCE = 1.0  # seconds, after which a slow call gets no more warm-ups, or no more repeats
LEAST_REPEATS = 3


@dataclass(frozen=True)
class Timing:
    """The seconds that a call took, over `repeats` calls."""

    repeats: int
    least: float
    p10: float
    p50: float
    p90: float
    p99: float
    most: float

    @classmethod
    def of(cls, seconds: list[float]) -> Self:
        return cls(len(seconds), *np.percentile(seconds, [0, 10, 50, 90, 99, 100]).tolist())


def format_seconds(seconds: float) -> str:
    if seconds < 1e-3:
        return f"{seconds * 1e6:.1f} µs"
    return f"{seconds * 1e3:.2f} ms" if seconds < 1 else f"{seconds:.2f} s"


@contextmanager
def collector_paused() -> Iterator[None]:
    """As timeit does, so that no call pays for another's garbage."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if collecting:
            gc.enable()


def time_calls(call: Callable[[], Result], warmup: int, repeats: int) -> tuple[Timing, list[Result]]:
    """Time `call` in a tight loop. Returns its results too."""
    with collector_paused():
        _repeat(call, warmup, 0)
        seconds, results = _repeat(call, repeats, LEAST_REPEATS)
    return Timing.of(seconds), results


def _repeat(call: Callable[[], Result], most: int, least: int) -> tuple[list[float], list[Result]]:
    seconds: list[float] = []
    results = []
    give_up = time.perf_counter() + PATIENCE
    while len(seconds) < most and (len(seconds) < least or time.perf_counter() < give_up):
        started = time.perf_counter()
        result = call()
        seconds.append(time.perf_counter() - started)
        results.append(result)
    return seconds, results


class _MallocInfo(ctypes.Structure):
    _fields_ = tuple((name, ctypes.c_size_t) for name in ("a", "b", "c", "d", "mapped", "e", "f", "used", "g", "h"))


def _malloc_bytes() -> int:
    """What C code holds, which tracemalloc cannot see. Only glibc tells; elsewhere this is 0."""
    mallinfo = getattr(ctypes.CDLL(None), "mallinfo2", None) if sys.platform == "linux" else None
    if mallinfo is None:
        return 0
    mallinfo.restype = _MallocInfo
    info = mallinfo()
    return int(info.mapped + info.used)


def resident_bytes() -> int:
    """The memory that this process really occupies. Only Linux tells; elsewhere this is 0."""
    pages = Path("/proc/self/statm")
    return int(pages.read_text().split()[1]) * mmap.PAGESIZE if pages.exists() else 0


def peak_memory(call: Callable[[], object]) -> int:
    """The most bytes that Python and NumPy held for one call, or all that its result holds if that is more."""
    before = _malloc_bytes()
    result = call()
    held = _malloc_bytes() - before
    del result

    tracing = tracemalloc.is_tracing()
    tracemalloc.start()
    try:
        tracemalloc.reset_peak()
        before = tracemalloc.get_traced_memory()[0]
        call()
        return max(tracemalloc.get_traced_memory()[1] - before, held)
    finally:
        if not tracing:
            tracemalloc.stop()
