"""The circle graph, the navigator that follows it, and the oonishi agent's decisions and training."""

import numpy as np

from gfcore.agents import play
from gfcore.agents.oonishi.planning import Planner
from gfcore.agents.oonishi.training import train
from gfcore.control.circle import navigator
from gfcore.graphs.circle import GRAVITY, JUMP_SPEED, TOP_SPEED, FlightModel, build_circle_graph
from gfcore.levels import load
from gfcore.physics import Simulator
from gfcore_ext.control.problem import CompiledProblem
from gfcore_ext.solver.rehearsal import rehearse
from tests.shared import SHARED

PAPER = SHARED / "levels" / "circle-2014.xml"
WORLD = PAPER.stem if PAPER.exists() else "circle"
LEVELS = list(load(PAPER if PAPER.exists() else WORLD).values())
GRAPH, AGENT = f"circle graph, mean level of {WORLD}", f"oonishi on {WORLD}"
NAVIGATOR = f"circle navigator, mean level of {WORLD}"


def sampled_jumps(level):
    """The paper's way, in NumPy: sample each parabola of the same lattice, up to its first collision."""
    times = np.arange(1, 120, dtype=np.float32) * 0.03
    speeds = np.linspace(-TOP_SPEED, TOP_SPEED, 11, dtype=np.float32)
    results = []
    for platform in FlightModel(level).platforms:
        x = np.arange(platform.left, platform.right, 16, dtype=np.float32)[:, None, None] + speeds[:, None] * times
        y = platform.y + (GRAVITY / 2 * times - JUMP_SPEED) * times
        hit = (x < 80) | (x > 1200) | (y < 80) | (y > 720)
        for box in level.obstacles:
            if box.blocks != "rectangle":
                hit |= (x - x.clip(box.left, box.right)) ** 2 + (y - y.clip(box.top, box.bottom)) ** 2 < 40**2
        flying = ~np.logical_or.accumulate(hit, axis=2)
        taken = [(flying & ((x - dx) ** 2 + (y - dy) ** 2 < 65**2)).any(axis=2) for dx, dy in level.diamonds]
        results.append((hit.argmax(axis=2), taken))
    return results


def test_graph(benchmark, record):
    benchmark(lambda: [build_circle_graph(level) for level in LEVELS])
    record(GRAPH, "gfcore: bounces, filter and graph", per=len(LEVELS), target="0.3 ms")


def test_sampled_jumps(benchmark, record):
    benchmark(lambda: [sampled_jumps(level) for level in LEVELS])
    record(GRAPH, "NumPy: sampled jumps only", per=len(LEVELS), peer=True)


def test_navigator(benchmark, record):
    benchmark(lambda: [navigator(level) for level in LEVELS])
    record(NAVIGATOR, "build", per=len(LEVELS))


def test_rehearsal(benchmark, record):
    def follow(level, simulator):
        problem = CompiledProblem(simulator.world, 2 ** len(level.diamonds) - 1)
        return rehearse(problem, navigator(level), simulator.start(), 40_000, 4)

    simulators = [Simulator(level) for level in LEVELS]
    benchmark(lambda: list(map(follow, LEVELS, simulators)))
    record(NAVIGATOR, "build, and play the route on the simulator", per=len(LEVELS), target="3 ms")


def test_decisions(benchmark, note):
    runs = benchmark.pedantic(lambda: [play(level, "oonishi", noise=1, lag="game") for level in LEVELS], rounds=1)
    latencies = np.concatenate([run.latencies for run in runs]) * 1e6
    note(AGENT, "decision, median", f"{np.median(latencies):.0f} µs")
    note(AGENT, "decision, p99", f"{np.percentile(latencies, 99):.0f} µs", target="under 1 ms")
    note(AGENT, "decision, worst", f"{latencies.max():.0f} µs")


def test_replan(benchmark, record):
    settings = {"spacing": 8, "speeds": 10, "thorough": True, "air_jumps": False}
    starts = [(build_circle_graph(level, **settings), level.circle) for level in LEVELS]
    benchmark(lambda: [Planner(graph).step(0, 0, start) for graph, start in starts])
    record(AGENT, "replan a whole level", per=len(LEVELS), target="under 1 ms")


def test_training(benchmark, record):
    train(steps=1)  # compiles
    benchmark.pedantic(train, rounds=1)
    record(AGENT, "training", target="seconds")
