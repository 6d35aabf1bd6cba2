"""The cooperative graph, its navigator in rehearsal and in live play, and the ucm agent's decisions."""

import heapq
import time

import numpy as np
import pytest

from gfcore.agents import play
from gfcore.control.cooperative import navigator
from gfcore.graphs.cooperative import CooperativeModel, build_cooperative_graph
from gfcore.levels import load
from gfcore.physics import Simulator, Status
from gfcore.search import find_route
from gfcore_ext.control.problem import CompiledProblem
from gfcore_ext.solver.rehearsal import rehearse
from tests.shared import SHARED

PAPER = SHARED / "levels" / "cooperative-2013.xml"
WORLD = PAPER.stem if PAPER.exists() else "cooperative"
LEVELS = list(load(PAPER if PAPER.exists() else WORLD).values())
GRAPH, JOINT = f"cooperative graph, mean level of {WORLD}", f"joint search, mean level of {WORLD}"
CONDITIONS = {"pymunk": {"engine": "pymunk"}, "nudges": {"nudges": 0.5}, "slips": {"slip": 0.08, "speed_noise": 2}}
REHEARSAL_FRAMES, TRIES = 20_000, 4


def plain_joint_search(level, start, ledges_of_seats, moves_from):
    """The paper's search in Python, given the filtered moves: compatible pairs, over places and diamonds taken."""
    queue, seen, everything = [(0.0, *start, 0)], set(), 2 ** len(level.diamonds) - 1
    while queue:
        cost, circle, ledge, taken = heapq.heappop(queue)
        if taken == everything:
            break
        if (circle, ledge, taken) in seen:
            continue
        seen.add((circle, ledge, taken))
        for place, _, diamonds, seconds in [(circle, -1, 0, 0.0), *moves_from[circle]]:
            helped = circle in ledges_of_seats or place in ledges_of_seats
            if circle not in ledges_of_seats and ledges_of_seats.get(place, ledge) != ledge:
                continue
            waiting = (ledges_of_seats.get(place, ledge), -1, 0, 0.0)
            for next_ledge, helper, more, more_seconds in [waiting, *([] if helped else moves_from[ledge])]:
                if helper == -1 or (helper == circle and not seconds):
                    entry = (cost + max(seconds, more_seconds), place, next_ledge, taken | diamonds | more)
                    heapq.heappush(queue, entry)
    return cost


def plain_inputs(model):
    moves_from = [[] for _ in model.places]
    for move in model.moves[np.unique(model.moves["group"], return_index=True)[1]]:
        moves_from[move["source"]].append((*move[["target", "helper", "diamonds"]].item(), float(move["seconds"]) + 1))
    seats = {index: place.ledge for index, place in enumerate(model.places) if place.ledge >= 0}
    return model.level, model.table.settle(*model.level.circle, *model.level.rectangle), seats, moves_from


def test_graph_and_route(benchmark, record):
    benchmark(lambda: [find_route(build_cooperative_graph(level)) for level in LEVELS])
    record(GRAPH, "gfcore: places, moves, joint graph and route", per=len(LEVELS), target="1 ms")


def test_joint_search(benchmark, record):
    models = [CooperativeModel(level) for level in LEVELS]
    benchmark(lambda: [find_route(s.graph_from(s.level.circle, s.level.rectangle)) for s in models])
    record(JOINT, "gfcore: filter, joint graph and route", per=len(LEVELS))


def test_plain_joint_search(benchmark, record):
    inputs = [plain_inputs(CooperativeModel(level)) for level in LEVELS]
    benchmark(lambda: [plain_joint_search(*arguments) for arguments in inputs])
    record(JOINT, "heapq with bitmasks", per=len(LEVELS), peer=True)


def test_rehearsal(note):
    seconds, frames, complete = [], [], 0
    for level in LEVELS:
        began = time.thread_time()
        simulator = Simulator(level)
        problem, state = CompiledProblem(simulator.world, 2 ** len(level.diamonds) - 1), simulator.start()
        circle, rectangle, simulated, _, _ = rehearse(problem, navigator(level), state, REHEARSAL_FRAMES, TRIES)
        seconds.append(time.thread_time() - began)
        frames.append(simulated)
        simulator.run(state, list(circle), list(rectangle))
        complete += state.status == Status.COMPLETE
    group = f"following the route with no search, on {WORLD}"
    note(group, "complete", f"{complete}/{len(LEVELS)}", target="85%")
    note(group, "median, graph included", f"{np.median(seconds) * 1e3:.1f} ms", target="under 20 ms")
    note(group, "median frames simulated", f"{np.median(frames):.0f}")


@pytest.mark.parametrize("condition", CONDITIONS)
def test_live_play(condition, note):
    runs = [play(level, "ucm", noise=1, lag="game", **CONDITIONS[condition]) for level in LEVELS]
    result = f"{sum(run.complete for run in runs)}/{len(runs)} complete, {sum(run.score() for run in runs):.0f} points"
    note(f"ucm on {WORLD}", condition, result, target="97% complete")


def test_decisions(benchmark, note):
    runs = benchmark.pedantic(lambda: [play(level, "ucm", noise=1, lag="game") for level in LEVELS], rounds=1)
    latencies = np.concatenate([run.latencies for run in runs]) * 1e3
    note(f"ucm on {WORLD}", "decision, median", f"{np.median(latencies):.3f} ms")
    note(f"ucm on {WORLD}", "decision, p99", f"{np.percentile(latencies, 99):.2f} ms", target="under 5 ms")
    note(f"ucm on {WORLD}", "decision, worst", f"{latencies.max():.2f} ms")
