"""Our bot."""

import math
import threading
import time
from typing import NamedTuple, Protocol

from gfcore.core.checks import real_number, whole_number
from gfcore.core.errors import ArgumentError
from gfcore.territory.game import MOVES, Game
from gfcore_ext.territory.alphabeta import DEEPEST, Searcher

# The search stops early by this share of its time, to leave room for returning and for a busy machine.
RESERVE, LONGEST_RESERVE = 0.1, 0.02


class Decision(NamedTuple):
    """A move. A bot that searches adds the depth that it finished, in plies, and the move's value to the mover."""

    move: str
    depth: int = 0
    value: int = 0
    nodes: int = 0


class Bot(Protocol):
    """One player of one game."""

    def decide(self, game: Game) -> Decision: ...


def require_unfinished(game: Game) -> None:
    if not isinstance(game, Game) or game.ending:
        raise ArgumentError(f"a bot needs a Game that has not ended, not {game!r}")


class AlphaBetaBot:
    """Iterative-deepening alpha-beta, which stops at the first of its limits or when it has proved who wins.

    With `seconds=None`, a limit on `depth` or `nodes` gives the same moves on every machine.
    The transposition table has 2 ** `table_bits` entries of 16 bytes.
    """

    def __init__(
        self, seconds: float | None = 1.0, *, depth: int | None = None, nodes: int | None = None, table_bits: int = 18
    ) -> None:
        if seconds is None and depth is None and nodes is None:
            raise ArgumentError("give at least one of seconds, depth and nodes")
        self._seconds = math.inf if seconds is None else real_number("seconds", seconds, 0)
        self._depth = DEEPEST if depth is None else whole_number("depth", depth, 1, DEEPEST)
        self._nodes = 2**62 if nodes is None else whole_number("nodes", nodes, 1)
        self._searcher = Searcher(whole_number("table_bits", table_bits, 0, 26))
        self._lock = threading.Lock()

    def decide(self, game: Game) -> Decision:
        stop_at = time.monotonic() + self._seconds - min(RESERVE * self._seconds, LONGEST_RESERVE)
        require_unfinished(game)
        with self._lock:
            move, value, depth, nodes = self._searcher.run(
                game.core, stop_at - time.monotonic(), self._depth, self._nodes
            )
        return Decision(MOVES[move], depth, value, nodes)

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name != "_lock"}

    def __setstate__(self, saved: dict[str, object]) -> None:
        vars(self).update(saved, _lock=threading.Lock())
