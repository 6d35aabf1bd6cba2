"""Checks the moves for a batch, and shares its stepping between threads."""

import threading
from concurrent.futures import ThreadPoolExecutor, wait

import numpy as np

from gfcore.core.checks import thread_count, whole_number
from gfcore.core.errors import ArgumentError
from gfcore.physics.moves import BatchMoves, Codes, move_codes, padded
from gfcore.physics.state import REFUSALS, ROW_SIZE, Rows, StateBatch, output_array
from gfcore_ext.physics import stepping
from gfcore_ext.physics.rollouts import CompiledWorlds
from gfcore_ext.physics.world import CompiledWorld

MAX_FRAMES = 2**31 - 1
SHARE_FRAMES = 100_000  # the work that a thread takes at a time: little enough to balance the threads
LEAST_SHARE = 64  # states: fewer would leave SIMD lanes empty
POLL_SECONDS = 0.02  # on Windows, a thread that waits with no timeout does not hear Ctrl-C


def run_batch(
    worlds: CompiledWorld | CompiledWorlds,
    batch: StateBatch,
    circle: BatchMoves,
    rectangle: BatchMoves,
    frames: int | None,
    out: Rows | None,
    trace: Rows | None,
    threads: int | None,
) -> Rows:
    """Do `Simulator.run_batch`, in one world or in a world for each state."""
    if not isinstance(batch, StateBatch):
        raise ArgumentError(f"batch must be a StateBatch, not {type(batch).__name__}")
    count = len(batch)
    first, second, frames = batch_codes(circle, rectangle, count, frames)
    out = output_array("out", out, (count, ROW_SIZE))
    if trace is not None:
        output_array("trace", trace, (count, frames, ROW_SIZE))
    threads = min(thread_count(threads), count)
    try:
        if threads <= 1:
            stepping.run_batch(worlds, batch, 0, count, first, second, frames, trace)
        else:
            _run_on_threads(worlds, batch, first, second, frames, trace, threads)
    except REFUSALS as error:
        raise ArgumentError(f"cannot step the batch: {error}") from None
    return batch.rows(out)


def _run_on_threads(
    worlds: CompiledWorld | CompiledWorlds,
    batch: StateBatch,
    circle: Codes,
    rectangle: Codes,
    frames: int,
    trace: Rows | None,
    threads: int,
) -> None:
    count, stop = len(batch), np.zeros(1, np.uint8)
    shares = threads * -(-count // (threads * max(SHARE_FRAMES // max(frames, 1), LEAST_SHARE)))
    stepping.check_batch(worlds, batch)  # so that a refusal finds no share already stepped
    under_way = [threading.Lock() for _ in range(shares)]

    def step_share(share: int) -> None:
        first, last = share * count // shares, (share + 1) * count // shares
        with under_way[share]:
            if not stop[0]:
                stepping.run_batch(worlds, batch, first, last, circle, rectangle, frames, trace, stop=stop)

    pool = ThreadPoolExecutor(threads)
    try:
        for future in [pool.submit(step_share, share) for share in range(shares)]:
            while not future.done():
                wait([future], POLL_SECONDS)
            future.result()
    finally:
        stop[0] = True
        pool.shutdown(cancel_futures=True)
        for lock in under_way:  # the pool does not wait for a thread that it was starting when Ctrl-C came
            with lock:
                pass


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
