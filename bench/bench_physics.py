"""The simulator beside pymunk, in batches and on threads; the cost of a copy, and of many obstacles.

The runs are the official levels' traces, or without them the ones recorded on the bundled levels. Batches are measured
on what a search plays: from the start of each of those levels, every state holds one random move after another.
"""

import warnings
from dataclasses import replace
from functools import cache, partial

import numpy as np
import pytest
from numba import njit

import gfcore.interop.numba  # noqa: F401
from gfcore.levels import Level, Obstacle, generate
from gfcore.physics import MultiSimulator, Simulator, StateBatch, make_engine
from gfcore.physics.moves import paired_codes
from gfcore.physics.pymunk_space import DT, SUBSTEPS, to_space
from gfcore.solver import solve
from gfcore_ext.physics.batch import vector_width
from tests.physics.referee import recordings
from tests.shared import SHARED

WORLDS = {"circle": "circle-2014", "rectangle": "rectangle-2014", "both": "cooperative-2013"}
SEARCH_STATES, SEARCH_FRAMES, HELD_FRAMES = 256, 300, 12
SOLVER_FRAMES = 150_000
PYMUNK_FRAMES = 300
COPIES = 100_000
each_track = pytest.mark.parametrize("track", WORLDS)


@cache
def runs(track):
    """(simulator, circle moves, rectangle moves) of each run."""
    world = WORLDS[track]
    official = SHARED / "traces" / f"{world}.npz", SHARED / "levels" / f"{world}.xml"
    found = recordings.read(*official) if SHARED.is_dir() else recordings.read(recordings.RECORDED)
    return [
        (Simulator(level), *(codes[: len(rows)] for codes in paired_codes(circle, rectangle)))
        for _, level, circle, rectangle, rows in found
        if level.track == track
    ]


def frames_in(some_runs):
    return sum(len(circle) for _, circle, _ in some_runs)


def play_alone(some_runs):
    for simulator, circle, rectangle in some_runs:
        simulator.run(simulator.start(), circle, rectangle)


def search_moves(count, seed=0):
    rng = np.random.default_rng(seed)
    return [
        rng.choice(np.array(codes, np.uint8), (count, SEARCH_FRAMES // HELD_FRAMES)).repeat(HELD_FRAMES, axis=1)
        for codes in ((0, 1, 2, 3, 4), (0, 5, 6, 7, 8))
    ]


def simulators(track):
    return list({run[0].level: run[0] for run in runs(track)}.values())


def time_search(benchmark, some_simulators, play, count=SEARCH_STATES):
    """Time `play(simulator, batch, circle, rectangle)` on each, and return the frames played."""
    moves, batches = search_moves(count), []

    def start():
        batches[:] = [
            each.start() if isinstance(each, MultiSimulator) else StateBatch(each.start(), count)
            for each in some_simulators
        ]

    def play_all():
        for simulator, batch in zip(some_simulators, batches, strict=True):
            play(simulator, batch, *moves)

    benchmark.pedantic(play_all, setup=start, rounds=3)
    return sum(int(batch.progress()[1].sum()) for batch in batches)


def one_by_one(simulator, batch, circle, rectangle):
    for index, state in enumerate(batch):
        own = simulator[index] if isinstance(simulator, MultiSimulator) else simulator
        own.run(state, circle[index], rectangle[index])
        batch[index] = state


def in_lanes(simulator, batch, circle, rectangle, threads=1):
    simulator.run_batch(batch, circle, rectangle, threads=threads)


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


@each_track
def test_search_one_state(benchmark, record, track):
    frames = time_search(benchmark, simulators(track), one_by_one)
    record(f"a frame of a search: {track}", "one state at a time", per=frames, peer=True)


@each_track
def test_search_batch(benchmark, record, track):
    name = f"{SEARCH_STATES} states, vectors of {vector_width()}"
    frames = time_search(benchmark, simulators(track), in_lanes)
    record(f"a frame of a search: {track}", name, per=frames, target="1.8x" if track == "circle" else "2.5x")


@each_track
def test_search_solve(benchmark, record, track):
    """The solver chooses its own moves, and its time includes its heuristic and its tables."""
    solved = []

    def solve_all():
        solved[:] = [solve(each.level, frames=SOLVER_FRAMES, threads=1) for each in simulators(track)]

    benchmark.pedantic(solve_all, rounds=3)
    record(f"a frame of a search: {track}", "solve, on one thread", per=sum(run.stats["frames"] for run in solved))


@njit
def in_lanes_from_numba(simulator, batch, circle, rectangle):
    simulator.run_batch(batch, circle, rectangle)


@pytest.mark.parametrize("way", ["each level alone", "MultiSimulator", "MultiSimulator, from Numba"])
def test_mixed_levels(benchmark, record, way):
    levels = MultiSimulator(Simulator(generate("both", seed=seed)) for seed in range(SEARCH_STATES))
    play = one_by_one if way == "each level alone" else in_lanes_from_numba if "Numba" in way else in_lanes
    play(levels, levels.start(), *search_moves(SEARCH_STATES, seed=1))
    frames = time_search(benchmark, [levels], play)
    record(f"a frame in {SEARCH_STATES} generated levels", way, per=frames, peer=play is one_by_one)


def test_elevators(benchmark, record):
    folder = SHARED / "elevators"
    files = (folder / "traces.npz", folder / "levels.xml") if folder.is_dir() else (recordings.ELEVATORS,)
    with warnings.catch_warnings(action="ignore"):  # one elevator never starts, on purpose
        work = [(Simulator(level), circle, rectangle) for _, level, circle, rectangle, _ in recordings.read(*files)]
    benchmark.pedantic(play_alone, (work,), rounds=3)
    record("a frame among elevators", "Simulator.run", per=frames_in(work), target="under 50 µs")


@pytest.mark.parametrize("name", ["the levels of the runs", "300 shelves 1 px thick"])
def test_building(benchmark, record, name):
    shelves = Level(circle=(100, 720), obstacles=[Obstacle(40, 50 + 2 * n, 1200 - n, 1) for n in range(300)])
    levels = [shelves] if "shelves" in name else [each.level for track in WORLDS for each in simulators(track)]
    benchmark.pedantic(lambda: [Simulator(level) for level in levels], rounds=7)
    record("building a simulator", name, per=len(levels))


@pytest.mark.parametrize("threads", [1, 2])
def test_threads(benchmark, record, threads):
    frames = time_search(benchmark, simulators("both")[:2], partial(in_lanes, threads=threads), 4 * SEARCH_STATES)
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
