"""A game of territory: a board, and the moves made on it."""

import json
import random
from enum import StrEnum
from typing import NamedTuple, Self

from gfcore.core.checks import whole_number
from gfcore.core.errors import ArgumentError
from gfcore.core.files import StrPath, write_atomically
from gfcore.core.formats import FileFormat, Record
from gfcore.territory.boards import parse_board, read_board
from gfcore_ext.territory.rules import ENDING_CODES, Board

Cell = tuple[int, int]  # row, column

MOVES = ("U", "D", "L", "R")
GAME_FILE = FileFormat("gfcore territory game", "saved territory game")


class Ending(StrEnum):
    """Why a game ended."""

    WALL = "the loser stepped into a wall"
    OWN_TRAIL = "the loser stepped on their own trail"
    ONTO_WALKER = "the loser stepped onto a walker"
    WALKER = "a walker hit the loser"
    HIT = "the winner stepped onto the loser"
    CUT = "the winner cut the loser's trail"
    ENCLOSED = "the winner enclosed the loser"
    MAJORITY = "the winner holds half of the board"
    ROUND_LIMIT = "500 rounds were played"
    BOTH_KILLED = "walkers hit both players"


_ENDINGS = {code: Ending[name] for name, code in ENDING_CODES.items()}


class Player(NamedTuple):
    """Where a player is, and how many cells they hold. The cell underfoot counts as territory or as trail."""

    cell: Cell
    territory: int
    trail: int


class Game:
    """A game in progress, or over. Players are 0 and 1, which a board shows as `1` and `2`.

    `board` is "empty", "small" or "large", a board's text, or a path. `seed` tosses the coin that decides a tie.
    """

    def __init__(self, board: StrPath = "empty", *, first: int = 0, seed: int = 0) -> None:
        rows = read_board(board)
        self.board = "\n".join(rows)
        self.first = whole_number("first", first, 0, 1)
        self.seed = whole_number("seed", seed)
        self.moves = ""
        self.core = Board("".join(rows).encode(), len(rows[0]), self.first)

    @property
    def mover(self) -> int:
        return self.core.mover

    @property
    def players(self) -> list[Player]:
        return [Player((row, column), territory, trail) for row, column, territory, trail in self.core.players]

    @property
    def walkers(self) -> list[Cell]:
        return self.core.walkers

    @property
    def ending(self) -> Ending | None:
        return _ENDINGS.get(self.core.ending)

    @property
    def winner(self) -> int | None:
        """The player who won, or None while the game goes on."""
        if self.ending is None:
            return None
        return self.core.winner if self.core.winner >= 0 else random.Random(self.seed).getrandbits(1)

    @property
    def rows(self) -> list[str]:
        cells, width = self.core.cells().decode(), self.board.index("\n")
        return [cells[start : start + width] for start in range(0, len(cells), width)]

    def safe_moves(self) -> list[str]:
        """The moves that avoid walls, the mover's own trail and the opponent."""
        return [MOVES[direction] for direction in self.core.safe_moves()]

    def play(self, moves: str) -> None:
        """Make one move or several, the players taking turns. If any is refused, none is made."""
        if not isinstance(moves, str) or not set(moves) <= set(MOVES):
            raise ArgumentError(f"moves are the letters U, D, L and R, not {moves!r}")
        core = self.core.copy()
        for count, move in enumerate(moves, len(self.moves)):
            if core.ending:
                raise ArgumentError(f"the game ends after {count} moves, so there can be no more")
            core.play(MOVES.index(move))
        self.core, self.moves = core, self.moves + moves

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), core=self.core.copy())
        return twin

    def save(self, path: StrPath) -> None:
        record = {"board": self.board.split("\n"), "first": self.first, "seed": self.seed, "moves": self.moves}
        write_atomically(path, json.dumps({**GAME_FILE.header, **record}, indent=1) + "\n")

    @staticmethod
    def load(path: StrPath) -> "Game":
        """Read a saved game, and replay it."""
        return GAME_FILE.load(path, _from_record)

    def __reduce__(self) -> tuple[object, ...]:
        return _replayed, (self.board, self.first, self.seed, self.moves)

    def __str__(self) -> str:
        return "\n".join(self.rows)

    def __repr__(self) -> str:
        status = f"player {self.mover} to move" if self.winner is None else f"won by player {self.winner}"
        return f"<Game after {len(self.moves)} moves, {status}>"


def _from_record(record: Record) -> Game:
    board = "\n".join(parse_board("\n".join(record["board"])))
    return _replayed(board, record["first"], record["seed"], record["moves"])


def _replayed(board: str, first: int, seed: int, moves: str) -> Game:
    game = Game(board, first=first, seed=seed)
    game.play(moves)
    return game
