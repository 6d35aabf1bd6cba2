"""The three standard boards, and checking a board's text."""

from collections import Counter

from gfcore.core.errors import FileError, GfcoreError
from gfcore.core.files import StrPath, read_text
from gfcore_ext.territory.rules import LIMITS

MAX_SIDE, MAX_WALKERS = LIMITS["side"], LIMITS["walkers"]
MARKS = "# 12WXO*."
_LONGEST_FILE = 2**20


class BoardError(GfcoreError, ValueError):
    """The text of a board is malformed, or passes a limit."""


def _open_board(height: int, width: int, walker: tuple[int, int] | None) -> str:
    marks = {(1, 1): "1", (height - 2, width - 2): "2", walker: "W"}
    inside = ["".join(marks.get((row, column), " ") for column in range(1, width - 1)) for row in range(1, height - 1)]
    return "\n".join(["#" * width, *(f"#{row}#" for row in inside), "#" * width])


BOARDS = {
    "empty": _open_board(13, 13, None),
    "small": _open_board(13, 13, (6, 6)),
    "large": _open_board(31, 38, (15, 19)),
}


def read_board(board: StrPath) -> list[str]:
    """The checked rows of a board, given as a standard board's name, as text of several lines, or as a path."""
    if isinstance(board, str) and (board in BOARDS or "\n" in board):
        return parse_board(BOARDS.get(board, board))
    try:
        text = read_text(board, _LONGEST_FILE)
    except FileError as error:
        raise FileError(f"{error}; the standard boards are {', '.join(BOARDS)}") from error
    return parse_board(text, str(board))


def parse_board(text: str, source: str = "board") -> list[str]:
    """The rows of `text`. Blank lines before and after the board, and spaces after a row, are ignored."""
    lines = [line.rstrip() for line in text.rstrip().split("\n")]
    blank = next((index for index, line in enumerate(lines) if line), None)
    if blank is None:
        raise BoardError(f"{source}: line 1: there is no board")
    rows = lines[blank:]
    seen: Counter[str] = Counter()
    for index, row in enumerate(rows):
        seen.update(row)
        if fault := _fault(row, index, rows, seen):
            raise BoardError(f"{source}: line {blank + index + 1}: {fault}")
    for player in "12":
        if not seen[player]:
            raise BoardError(f"{source}: line {len(lines)}: the board ends with no player {player}")
    return rows


def _fault(row: str, index: int, rows: list[str], seen: Counter[str]) -> str | None:
    if index == MAX_SIDE or len(row) > MAX_SIDE:
        return f"a board has at most {MAX_SIDE} rows and {MAX_SIDE} columns"
    for column, mark in enumerate(row):
        if mark not in MARKS:
            return f"unknown character {mark!r} in column {column + 1}; a board holds only {MARKS!r}"
    if len(row) != len(rows[0]):
        return f"this row has {len(row)} cells, but the first has {len(rows[0])}"
    for column in range(len(row)) if index in (0, len(rows) - 1) else (0, len(row) - 1):
        if row[column] != "#":
            return f"the outer wall has a gap in column {column + 1}"
    for player in "12":
        if seen[player] > 1:
            return f"player {player} appears a second time"
    return f"a board has at most {MAX_WALKERS} walkers" if seen["W"] > MAX_WALKERS else None
