"""Times calls so that two processes can be compared on a busy machine.

CPU time leaves out waiting for a core, but a busy neighbour on the same physical core still stretches it by half, for
seconds at a time. So a fixed *yardstick* of work is timed around each call, and comparison.py matches like with like.
"""

import functools
import heapq
import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from gfcore.profiling.meters import LEAST_REPEATS, PATIENCE, collector_paused

YARDSTICK_VALUES = [(index * 0.618) % 1 for index in range(150)]  # changing it would spoil every saved baseline
# A short call feels the caches that a pause has emptied, so it is made in a burst, and the fastest counts.
LONGEST_COLD, BURST_SECONDS, BURST_CALLS = 5e-3, 1e-3, 12
CLOCK_OVERHEAD = 20e-6


@dataclass
class Samples:
    """One call's repeats: the seconds on the clock and of CPU, the yardstick's seconds, and what it returned."""

    wall: list[float] = field(default_factory=list)
    cpu: list[float] = field(default_factory=list)
    yardstick: list[float] = field(default_factory=list)
    results: list[Any] = field(default_factory=list)


def sample_in_turns(
    calls: Sequence[Callable[[int], Callable[[], object]]],
    warmup: int,
    repeats: int,
    pause: float,
    least: int = LEAST_REPEATS,
) -> list[Samples]:
    """Measure each call once a round, pausing between rounds, so that all of them see the machine's changing load.

    Each of `calls` makes the call for a round's number. One that has used a second, and had `least` rounds, drops out.
    """
    measured = [Samples() for _ in calls]
    with collector_paused():
        for make in calls:
            give_up = time.perf_counter() + PATIENCE
            for _ in range(warmup):
                if time.perf_counter() < give_up:
                    make(0)()
        for number in range(repeats):
            due = [each for each in zip(calls, measured, strict=True) if number < least or sum(each[1].wall) < PATIENCE]
            if not due:
                break
            for make, samples in due:
                _measure(make(number), samples, in_bursts=warmup > 0)
            time.sleep(pause)
    return measured


def _measure(call: Callable[[], object], samples: Samples, in_bursts: bool) -> None:
    before, stop = _yardstick_seconds(), time.perf_counter() + BURST_SECONDS
    burst = [_time(call)]
    if in_bursts and burst[0].cpu < LONGEST_COLD:
        while len(burst) < 2 or (len(burst) < BURST_CALLS and time.perf_counter() < stop):
            burst.append(_time(call))
    samples.yardstick.append(math.sqrt(before * _yardstick_seconds()))
    # A call that had to wait for the core may have been cut short by its time budget.
    fastest = min(burst, key=lambda timed: (timed.wall > timed.cpu + BURST_SECONDS, timed.cpu))
    samples.wall.append(burst[-1].wall)  # not the fastest, since a profile shows the tail
    samples.cpu.append(fastest.cpu)
    samples.results.append(fastest.result)


class _Timed(NamedTuple):
    wall: float
    cpu: float
    result: object


def _time(call: Callable[[], object]) -> _Timed:
    cpu_started, started = time.process_time(), time.perf_counter()
    result = call()
    wall, cpu = time.perf_counter() - started, time.process_time() - cpu_started
    return _Timed(wall, wall if abs(cpu - wall) < _cpu_clock_error() else cpu, result)  # the finer, where they agree


def _yardstick_seconds() -> float:
    """The better of two tries, since the first warms the caches and either may be interrupted."""
    tries = []
    for _ in range(2):
        started, heap = time.perf_counter(), list[float]()
        for value in YARDSTICK_VALUES:
            heapq.heappush(heap, value)
        while heap:
            heapq.heappop(heap)
        tries.append(time.perf_counter() - started)
    return min(tries)


@functools.cache
def _cpu_clock_error() -> float:
    """Measured, because Windows claims 100 ns for a clock that ticks every 16 ms."""
    readings = [time.process_time()]
    while len(readings) < 4:
        if (now := time.process_time()) > readings[-1]:
            readings.append(now)
    return CLOCK_OVERHEAD + 2 * min(readings[2] - readings[1], readings[3] - readings[2])
