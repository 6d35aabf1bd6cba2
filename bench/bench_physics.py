"""The simulator beside pymunk, in batches and on threads; the cost of a copy, and of many obstacles.

The runs are the official levels' traces, or without them the ones recorded on the bundled levels. A batch plays the
same frames as one state does: each run is cut into stretches, which go side by side.
"""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from numba import njit

import gfcore.interop.numba  # noqa: F401
from gfcore.levels import Obstacle
from gfcore.physics import Simulator, StateBatch, make_engine
from gfcore.physics.moves import paired_codes
from gfcore.physics.pymunk_space import DT, SUBSTEPS, to_space
from gfcore_ext.physics.batch import vector_width
from tests.physics.referee import recordings
from tests.shared import SHARED

WORLDS = {"circle": "circle-2014", "rectangle": "rectangle-2014", "both": "cooperative-2013"}
STRETCHES = 64
PYMUNK_FRAMES = 300
COPIES = 100_000
each_track = pytest.mark.parametrize("track", WORLDS)


@cache
def runs(track):
    """(simulator, circle moves, rectangle moves) of each run, cut to a whole number of stretches."""
    world = WORLDS[track]
    official = SHARED / "traces" / f"{world}.npz", SHARED / "levels" / f"{world}.xml"
    found = recordings.read(*official) if SHARED.is_dir() else recordings.read(recordings.RECORDED)
    return [
        (Simulator(level), *(codes[: len(rows) // STRETCHES * STRETCHES] for codes in paired_codes(circle, rectangle)))
        for _, level, circle, rectangle, rows in found
        if level.track == track and len(rows) >= STRETCHES
    ]


def frames_in(some_runs):
    return sum(len(circle) for _, circle, _ in some_runs)


def play_alone(some_runs):
    for simulator, circle, rectangle in some_runs:
        simulator.run(simulator.start(), circle, rectangle)


def side_by_side(simulator, circle, rectangle, copies=1):
    """The state at the start of each stretch of a run, and the stretches' moves."""
    stretches = [moves.reshape(STRETCHES, -1) for moves in (circle, rectangle)]
    state, starts = simulator.start(), []
    for moves in zip(*stretches, strict=True):
        starts.append(state.copy())
        simulator.run(state, *moves)
    return StateBatch(starts * copies), [np.tile(moves, (copies, 1)) for moves in stretches]


def time_batches(benchmark, some_runs, copies=1, threads=1):
    work = [(run[0], *side_by_side(*run, copies)) for run in some_runs]

    def play(*batches):
        for batch, (simulator, _, moves) in zip(batches, work, strict=True):
            simulator.run_batch(batch, *moves, threads=threads)

    benchmark.pedantic(play, setup=lambda: ([starts.copy() for _, starts, _ in work], {}), rounds=7, warmup_rounds=1)
    return copies * frames_in(some_runs)


@each_track
def test_pymunk_engine(benchmark, record, track):
    work = [(make_engine("pymunk", run[0].level), *(moves[:PYMUNK_FRAMES] for moves in run[1:])) for run in runs(track)]
    benchmark.pedantic(play_alone, (work,), rounds=3)
    record(f"a frame of one state: {track}", "pymunk, the same moves", per=frames_in(work), peer=True)


@each_track
def test_bare_pymunk(benchmark, record, track):
    spaces = [to_space(simulator.level) for simulator, _, _ in runs(track)]

    def idle():
        for space in spaces:
            for _ in range(PYMUNK_FRAMES * SUBSTEPS):
                space.step(DT)

    benchmark.pedantic(idle, rounds=3)
    frames = len(spaces) * PYMUNK_FRAMES
    record(f"beside pymunk at its cheapest: {track}", "only Space.step: no moves or rules", per=frames, peer=True)


@each_track
def test_one_state(benchmark, record, track):
    benchmark.pedantic(play_alone, (runs(track),), rounds=7, warmup_rounds=1)
    frames = frames_in(runs(track))
    record(f"a frame of one state: {track}", "Simulator.run", per=frames, target="40x" if track == "circle" else "12x")
    record(f"beside pymunk at its cheapest: {track}", "Simulator.run", per=frames)
    record(f"a frame in a batch: {track}", "one state", per=frames, peer=True)


@each_track
def test_batch(benchmark, record, track):
    name = f"{STRETCHES} states, vectors of {vector_width()}"
    record(f"a frame in a batch: {track}", name, per=time_batches(benchmark, runs(track)), target="2x")


@pytest.mark.parametrize("threads", [1, 2])
def test_threads(benchmark, record, threads):
    frames = time_batches(benchmark, runs("both")[:2], copies=32, threads=threads)
    name = "one thread" if threads == 1 else "two threads"
    record("a frame in a large batch", name, per=frames, peer=threads == 1, target="" if threads == 1 else "1.8x")


@njit
def restore_often(state, first, second):
    for _ in range(COPIES // 2):
        state.restore(first)
        state.restore(second)


def test_restore(benchmark, record, note):
    sizes = [run[0].start().nbytes for track in WORLDS for run in runs(track)]
    simulator = max((run[0] for run in runs("both")), key=lambda each: each.start().nbytes)
    benchmark.pedantic(restore_often, [simulator.start() for _ in range(3)], rounds=7, warmup_rounds=1)
    record("a state", "restore, called from Numba", per=COPIES, target="under 100 ns")
    note("a state", "size", f"{min(sizes)} to {max(sizes)} B", target="about 1 kB")


@pytest.mark.parametrize("times", [1, 10])
def test_obstacles(benchmark, record, times):
    """The added obstacles stop only the circle, so the rectangle's runs stay the same, but pass through them."""
    rng = np.random.default_rng(0)

    def crowd(level):
        boxes = rng.integers((40, 40, 16, 16), (1140, 720, 100, 40), ((times - 1) * max(len(level.obstacles), 5), 4))
        return replace(level, obstacles=[*level.obstacles, *(Obstacle(*box, "circle") for box in boxes.tolist())])

    work = [(Simulator(crowd(simulator.level)), *moves) for simulator, *moves in runs("rectangle")]
    benchmark.pedantic(play_alone, (work,), rounds=5, warmup_rounds=1)
    frames = sum(simulator.run(simulator.start(), *moves) for simulator, *moves in work)
    name = f"{np.mean([len(run[0].level.obstacles) for run in work]):.0f} obstacles a level"
    record("a frame among more obstacles", name, per=frames, peer=times == 1, target="" if times == 1 else "over 0.1x")
