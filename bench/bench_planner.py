"""The solver's time to a first run, beside a search with no route; and the live planner's decisions."""

import math
import statistics
import time

import numpy as np
import pytest

import gfcore
from bench.scores import OFFICIAL
from gfcore.physics import make_engine
from gfcore.solver import Policy
from tests.shared import SHARED

TRACKS = {"circle": "circle", "rectangle": "rectangle", "both": "cooperative"}
TARGET_MILLISECONDS = {"circle": 6, "rectangle": 20, "both": 40}
DEADLINE = 0.002
SEARCH_ALONE = Policy(rehearsal_patience=0, rehearsal_share=0)


def levels_of(track):
    files = [*(SHARED / "levels" / f"{world}.xml" for world in OFFICIAL), SHARED / "benchmarks" / "community.xml"]
    worlds = map(gfcore.load, files if SHARED.is_dir() else [TRACKS[track]])
    return [level for world in worlds for level in world.values() if level.track == track]


def seconds_to_finish(level, **options):
    began = time.perf_counter()
    run = gfcore.solve(level, 0.3, threads=1, polish=False, **options)
    return time.perf_counter() - began if run.complete else math.inf


@pytest.mark.parametrize("track", TRACKS)
def test_first_run(note, track):
    levels = levels_of(track)
    seconds_to_finish(levels[0])
    ours = statistics.median(map(seconds_to_finish, levels))
    peer = statistics.median(seconds_to_finish(level, policy=SEARCH_ALONE) for level in levels)
    group = "solve: median time to a first complete run, on one thread"
    note(group, f"{track}, {len(levels)} levels", f"{ours * 1e3:.2f} ms", target=f"{TARGET_MILLISECONDS[track]} ms")
    note(group, f"{track}, by search alone", f"{peer * 1e3:.1f} ms, {peer / ours:.1f}x")


@pytest.mark.parametrize("budget", [0.005, 0.02, 0.1])
def test_budgets_are_kept(note, budget):
    def overrun(level):
        began = time.perf_counter()
        gfcore.solve(level, budget)
        return time.perf_counter() - began - budget

    worst = max(overrun(level) for world in TRACKS.values() for level in gfcore.load(world).values())
    target = f"{max(1, 50 * budget):g} ms"
    note("solve: the worst overrun of a budget", f"{budget * 1e3:g} ms", f"{worst * 1e3:.2f} ms", target=target)


@pytest.mark.parametrize("engine", ["exact", "pymunk"])
@pytest.mark.parametrize("world", TRACKS.values())
def test_decisions(note, world, engine):
    latencies = []
    for level in list(gfcore.load(world).values())[:6]:
        game = make_engine(engine, level, 30)
        state = game.start()
        with gfcore.Planner(level, deadline=DEADLINE) as planner:
            while not state.done:
                sensors, began = game.sense(state), time.perf_counter()
                moves = planner.act(sensors)
                latencies.append(time.perf_counter() - began)
                game.step(state, *moves)
    median, slow, worst = np.percentile(latencies, [50, 99.9, 100]) * 1e3
    group, name = "Planner.act, by the wall clock, in a loop that never pauses", f"{world}, {engine}"
    note(group, f"{name}: median", f"{median:.3f} ms")
    note(group, f"{name}: 99.9th percentile", f"{slow:.2f} ms", target="2 ms")
    note(group, f"{name}: worst", f"{worst:.2f} ms", target="10 ms")
