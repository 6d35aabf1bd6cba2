"""How much work may still be done, by the clock or in simulated frames."""

import math
from time import perf_counter

from gfcore.solver.heuristics import Result, Sliced

UNSIMULATED_SLICE = 500  # the frames that a slice of other work counts as
CAUTION = 1.6  # a slice may take this much longer than the longest so far


class Budget:
    """Starts when it is made. Limiting only `frames` makes the work repeatable."""

    def __init__(self, seconds: float = math.inf, frames: float = math.inf) -> None:
        self._end, self._frames = perf_counter() + seconds, frames

    @property
    def seconds(self) -> float:
        return self._end - perf_counter()

    def spend(self, frames: int) -> bool:
        """Count some work. True if any allowance is left."""
        self._frames -= frames or UNSIMULATED_SLICE
        return self._frames > 0 and self.seconds > 0

    def work_on(self, work: Sliced[None]) -> None:
        """Do a slice of endless work, and more for as long as they are likely to fit."""
        longest, left = 0.0, self.seconds
        while self.spend(next(work)):
            before, left = left, self.seconds
            longest = max(longest, before - left) if left < math.inf else 0
            if left < CAUTION * longest:
                return


def finish(work: Sliced[Result]) -> Result:
    """Do sliced work without a pause."""
    try:
        while True:
            next(work)
    except StopIteration as stop:
        result: Result = stop.value
        return result
