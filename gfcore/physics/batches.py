"""Shares the stepping of a batch between threads."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np

from gfcore.core.checks import whole_number
from gfcore.core.errors import ArgumentError
from gfcore.physics.moves import BatchMoves, Codes, move_codes, padded
from gfcore.physics.state import Rows, StateBatch
from gfcore_ext.physics import stepping
from gfcore_ext.physics.world import CompiledWorld

MAX_FRAMES = 2**31 - 1
SHARE_FRAMES = 100_000  # the work in one kernel call: little enough to notice Ctrl-C and to balance the threads
LEAST_SHARE = 64  # states: fewer would leave vector lanes empty


def batch_codes(circle: BatchMoves, rectangle: BatchMoves, count: int, frames: int | None) -> tuple[Codes, Codes, int]:
    """Return a row of codes a state for each character, with one column a frame or one to hold, and the frames."""
    given = [_per_state("circle", circle, count), _per_state("rectangle", rectangle, count)]
    lengths = [codes.shape[1] for codes in given if codes.ndim == 2]
    frames = max(lengths, default=1) if frames is None else whole_number("frames", frames, 0, MAX_FRAMES)
    if lengths and max(lengths) != frames:
        raise ArgumentError(f"frames is {frames}, but the moves last {max(lengths)}")
    first, second = (
        padded(codes, frames) if codes.ndim == 2 else codes[:, None].repeat(frames if lengths else 1, axis=1)
        for codes in given
    )
    return first, second, frames


def _per_state(name: str, moves: BatchMoves, count: int) -> Codes:
    codes = move_codes(name, moves)
    if codes.ndim == 0:
        return np.full(count, codes, np.uint8)
    if isinstance(moves, str):
        return np.tile(codes, (count, 1))
    if codes.ndim > 2 or len(codes) != count:
        raise ArgumentError(f"{name} must have one move or one sequence for each of {count} states, not {codes.shape}")
    return codes


def step_batch(
    world: CompiledWorld,
    batch: StateBatch,
    circle: Codes,
    rectangle: Codes,
    frames: int,
    trace: Rows | None,
    threads: int,
) -> None:
    count = len(batch)
    shares = threads * -(-count // (threads * max(SHARE_FRAMES // max(frames, 1), LEAST_SHARE)))

    def step_share(share: int) -> None:
        first, last = share * count // shares, (share + 1) * count // shares
        stepping.run_batch(world, batch, first, last, circle, rectangle, frames, trace)

    if threads == 1:
        for share in range(shares):
            step_share(share)
    else:
        with ThreadPoolExecutor(threads) as pool:
            list(pool.map(step_share, range(shares)))
