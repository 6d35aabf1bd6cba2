"""What never changes may be shared from its first use, when its lazy parts and caches are still empty."""

import functools

import numpy as np
import pytest

import gfcore
from gfcore import Graph, Grid, Run, Simulator, StateBatch
from gfcore.control.navigators import make_navigator
from gfcore_ext.control.problem import CompiledProblem
from gfcore_ext.solver.rehearsal import rehearse
from tests.threads.racing import race

TRACKS = ("circle", "rectangle", "both")
THREADS, SEEDS = 3, range(6)


def level_of(seed):
    return gfcore.generate(TRACKS[seed % len(TRACKS)], seed=seed)


def solid_of(seed):
    solid = np.random.default_rng(seed).random((60, 60)) < 0.2
    solid[0] = solid[:, -1] = False  # a way from corner to corner
    return solid


def moves_of(seed):
    return np.random.default_rng(seed).integers(0, 9, (2, 30)).repeat(10, axis=1)


def step(simulator):
    batch = StateBatch(simulator.start(), 2)
    return simulator.trace(*moves_of(0)).tobytes(), simulator.run_batch(batch, moves_of(1), moves_of(2)).tobytes()


def search(graph):
    return [gfcore.find_route(graph, method, iterations=300) for method in ("auto", "subgoal", "greedy", "mcts")]


def cross_grid(grid):
    return gfcore.find_path(grid, (0, 0), (59, 59)).cost, grid.box_is_free((3, 3), 2, 2), grid.landing((0, 0))


def cross_costs(graph):
    return gfcore.find_path(graph, 0, 60 * 60 - 1).edges, graph.edges.tobytes()


def navigation_of(seed):
    level = level_of(seed)
    simulator = Simulator(level)
    return CompiledProblem(simulator.world, 2**64 - 1), make_navigator(level, level.track), simulator.start()


# How to make one from a seed, and a use of it.
CASES = {
    "level": (level_of, lambda level: (gfcore.dumps(level), gfcore.solve(level, frames=3000, threads=1))),
    "simulator": (lambda seed: Simulator(level_of(seed)), step),
    "graph": (lambda seed: gfcore.build_graph(level_of(seed)), search),
    "grid": (lambda seed: Grid.from_array(solid_of(seed)), cross_grid),
    "costs": (lambda seed: Graph.from_grid(np.where(solid_of(seed), np.inf, 1.0)), cross_costs),
    "run": (lambda seed: Run.simulate(level_of(seed), *moves_of(seed)), lambda run: (run.replay(), run.score())),
    "navigator": (navigation_of, lambda parts: rehearse(*parts, 2000, 3)),
}


@pytest.mark.parametrize(("make", "use"), CASES.values(), ids=CASES)
def test_threads_that_share_one_get_what_one_thread_would(make, use):
    for seed in SEEDS:
        assert race(*[functools.partial(use, make(seed))] * THREADS) == [use(make(seed))] * THREADS
