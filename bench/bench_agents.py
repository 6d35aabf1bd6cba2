"""The extended rectangle graph, the game loop's own cost, and how long the rectangle's agents take to decide."""

import numpy as np
import pytest

from gfcore.agents import play
from gfcore.graphs import build_graph
from gfcore.levels import Level, generate, load
from gfcore.physics import Move, Simulator
from tests.shared import SHARED

OFFICIAL = SHARED / "levels" / "rectangle-2014.xml"
LEVELS = list(load(OFFICIAL if OFFICIAL.exists() else "rectangle").values())
IDLE_FRAMES = 1000
IDLE_LEVEL = Level(rectangle=(600, 710), diamonds=[(600, 100)], time_limit=IDLE_FRAMES // 100)


class Idle:
    def setup(self, level, time_limit, seed):
        pass

    def act(self, sensors):
        return Move.NOTHING


@pytest.mark.parametrize("extended", [False, True])
def test_build(benchmark, record, extended):
    benchmark(lambda: [build_graph(level, extended=extended) for level in LEVELS])
    name = "extended" if extended else "the thesis's"
    record("rectangle graphs: build, a level", name, per=len(LEVELS), peer=not extended)


def test_build_crowded(benchmark, record):
    levels = [generate("rectangle", seed=seed, obstacles=50) for seed in range(5)]
    benchmark(lambda: [build_graph(level, extended=True) for level in levels])
    record("rectangle graphs: build, a level", "extended, 50 obstacles", per=len(levels))


def test_bare_steps(benchmark, record):
    simulator = Simulator(IDLE_LEVEL)

    def step_through():
        state = simulator.start()
        while not state.done:
            simulator.step(state)

    benchmark(step_through)
    record("game loop: a frame", "Simulator.step alone", per=IDLE_FRAMES, peer=True)


def test_loop(benchmark, record):
    benchmark(play, IDLE_LEVEL, Idle, noise=1, lag="game")
    record("game loop: a frame", "play, with noise and lag", per=IDLE_FRAMES)


@pytest.mark.parametrize("agent", ["thesis", "kim"])
def test_latency(benchmark, note, agent):
    """Nudges make it replan, as it seldom has to otherwise."""
    runs = benchmark.pedantic(lambda: [play(level, agent, noise=1, lag="game", nudges=0.5) for level in LEVELS])
    median, p99, longest = np.percentile(np.concatenate([run.latencies for run in runs]), [50, 99, 100]) * 1e6
    group = f"{agent} agent: a decision"
    note(group, "median", f"{median:.0f} µs")
    note(group, "99th percentile", f"{p99:.0f} µs", target="under 1 ms")
    note(group, "longest", f"{longest:.0f} µs")
