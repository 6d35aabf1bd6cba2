"""The game's moves, and the forms in which sequences of them may be given."""

import re
from collections.abc import Sequence
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from gfcore.core.errors import ArgumentError

Codes = NDArray[np.uint8]
Moves = str | Sequence[int] | NDArray[np.integer]
BatchMoves = int | Moves | Sequence[Moves]


class Move(IntEnum):
    """The game's own move codes. A move meant for the other character does nothing."""

    NOTHING = 0
    ROLL_LEFT = 1
    ROLL_RIGHT = 2
    JUMP = 3
    GROW = 4
    SLIDE_LEFT = 5
    SLIDE_RIGHT = 6
    TALLER = 7
    FLATTER = 8


def move_codes(name: str, moves: object) -> Codes:
    """Return digits, whole numbers or equally long sequences of either as an array of move codes."""
    if isinstance(moves, str):
        if bad := re.search("[^0-8]", moves):
            raise ArgumentError(f"{name} has {bad.group()!r} at frame {bad.start()}: moves are the digits 0 to 8")
        return np.frombuffer(moves.encode(), np.uint8) - np.uint8(ord("0"))
    if isinstance(moves, list | tuple) and moves and all(isinstance(row, str) for row in moves):
        length = max(map(len, moves))
        return np.stack([padded(move_codes(f"{name}[{index}]", row), length) for index, row in enumerate(moves)])
    try:
        codes = np.asarray(moves)
    except ValueError as error:
        raise ArgumentError(f"{name} must hold sequences of equal length") from error
    if codes.size and codes.dtype.kind not in "iu":
        raise ArgumentError(f"{name} must be digits or whole numbers from 0 to 8, not {codes.dtype.name} values")
    if codes.size and (codes.max() > Move.FLATTER or codes.min() < 0):
        place = np.argwhere(np.atleast_1d((codes < 0) | (codes > Move.FLATTER)))[0]
        raise ArgumentError(f"{name} has {np.atleast_1d(codes)[*place]} at {place.tolist()}: moves are from 0 to 8")
    return codes.astype(np.uint8, order="C", copy=False)


def padded(codes: Codes, frames: int) -> Codes:
    """Lengthen the last axis to `frames` with moves that do nothing."""
    if codes.shape[-1] == frames:
        return codes
    longer = np.zeros((*codes.shape[:-1], frames), np.uint8)
    longer[..., : codes.shape[-1]] = codes
    return longer


def paired_codes(circle: Moves, rectangle: Moves) -> tuple[Codes, Codes]:
    """Return one sequence of codes for each character, the shorter padded to the length of the longer."""
    first, second = move_codes("circle", circle), move_codes("rectangle", rectangle)
    if first.ndim != 1 or second.ndim != 1:
        raise ArgumentError("circle and rectangle must each be one sequence of moves, one a frame")
    frames = max(len(first), len(second))
    return padded(first, frames), padded(second, frames)


def digits(codes: Codes) -> str:
    """Undo `move_codes`."""
    return (codes + np.uint8(ord("0"))).tobytes().decode()
