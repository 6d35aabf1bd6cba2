"""What every search reports about its own work."""

from enum import StrEnum
from typing import NamedTuple


class Stop(StrEnum):
    """Why a search stopped: it had nothing more to do, or one of its budgets ran out."""

    FINISHED = "finished"
    TIME = "time"
    ITERATIONS = "iterations"
    MEMORY = "memory"


class SearchStats(NamedTuple):
    """The counters that all searches share. One that does not apply is 0."""

    stopped: Stop
    expanded: int  # states whose successors were looked at
    generated: int  # those successors
    reopened: int  # states that were expanded, and then reached more cheaply
    iterations: int  # of MCTS, or of annealing
    memory: int  # the most bytes in use
    seconds: float

    def to_dict(self) -> dict[str, str | float]:
        return {**self._asdict(), "stopped": self.stopped.value}
