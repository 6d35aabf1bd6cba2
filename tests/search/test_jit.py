import gc
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numba
import numpy as np
import pytest

from gfcore.core.errors import ArgumentError
from gfcore.graphs import Graph
from gfcore.search import ROLLOUT_POLICY, find_route
from gfcore.search.jit import plan_route, route_planner
from tests.search.reference import complete_graph, lattice, outcome, random_graph

USER_MODULE = """
from numba import njit
from gfcore.graphs import Graph
from gfcore.search.jit import plan_route, route_planner

@njit(nogil=True, cache=True)
def cost_from(planner, node):
    return plan_route(planner, node, 0).cost

planner = route_planner(Graph.from_arrays([0, 1], [1, 2], [3, 4], diamond_nodes=[2]))
print(cost_from(planner, 0), sum(cost_from.stats.cache_hits.values()))
"""

PRANGE = """
import numba, numpy as np
from gfcore import ArgumentError, find_route
from gfcore.search.jit import plan_route, route_planner
from tests.search.reference import complete_graph

@numba.njit(parallel=True)
def fill(planner, costs):
    for i in numba.prange(len(costs)):
        costs[i] = plan_route(planner, np.int64(i) % 14, 0).cost

graph, costs = complete_graph(0, 13), np.zeros(140)
fill(route_planner(graph), costs)
print(costs.tolist() == [find_route(graph, start=node).cost for node in range(14)] * 10)
try:
    plan_route(route_planner(graph), 14, 0)
except ArgumentError:
    print("refused")
"""


def test_numba_finds_the_same_routes_and_keeps_the_graph_alive():
    for seed in range(20):
        expected = find_route(random_graph(seed, scattered=True), start=2, taken=1)
        planner = route_planner(random_graph(seed, scattered=True))
        if seed == 0:
            gc.collect()
        route = plan_route(planner, 2, 1)
        assert (tuple(route.nodes), tuple(route.edges)) == (expected.nodes, expected.edges)
        assert (tuple(route.diamonds), route.cost, route.optimal) == (expected.diamonds, expected.cost, True)


def test_a_long_route_is_returned_whole():
    chain = Graph.from_arrays(np.arange(3000), np.arange(1, 3001), diamond_nodes=[3000])
    assert plan_route(route_planner(chain), -1, 0).nodes.tolist() == list(range(3001))


def test_a_copied_planner_or_a_missing_node_is_refused():
    planner = route_planner(random_graph(0))
    copy = np.frombuffer(planner.tobytes(), np.uint8)
    for handle, start in ((copy, 0), (planner[:8], 0), (planner, 12), (planner, -2), (planner, 2**40)):
        with pytest.raises(ArgumentError):
            plan_route(handle, start, 0)


@pytest.mark.skipif(not hasattr(signal, "SIGALRM"), reason="needs a timer that sends a signal")
def test_ctrl_c_reaches_the_caller():
    plan_route(route_planner(random_graph(0)), 0, 0)
    endless = route_planner(lattice(5, diamond_nodes=[24]), "mcts", iterations=10**15)
    previous = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_REAL, 0.02)
            plan_route(endless, 0, 0)
    finally:
        signal.signal(signal.SIGALRM, previous)


def test_a_users_function_is_cached_across_processes(tmp_path):
    (tmp_path / "user.py").write_text(USER_MODULE)
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
    command = [sys.executable, "-W", "error", "user.py"]
    runs = [subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True) for _ in range(2)]
    assert [(run.stdout.split(), run.stderr) for run in runs] == [(["7.0", "0"], ""), (["7.0", "1"], "")]


def test_a_policy_steers_the_play_outs():
    @numba.cfunc(ROLLOUT_POLICY)
    def highest_target(node, taken, count, targets, costs, gains, random):
        best = 0
        for i in range(count):
            best = i if targets[i] > targets[best] else best
        return best

    graph = lattice(20, diamond_nodes=[399])
    assert outcome(find_route(graph, "mcts", iterations=20, policy=highest_target)) == (1, pytest.approx(19 * 2**0.5))


def test_a_wrong_signature_or_choice_is_refused():
    graph = lattice(5, diamond_nodes=[24])
    with pytest.raises(ArgumentError, match="its signature is"):
        find_route(graph, "mcts", policy=numba.cfunc("int64(int64)")(lambda node: 0))
    with pytest.raises(ArgumentError, match="index from 0"):
        find_route(graph, "mcts", policy=numba.cfunc(ROLLOUT_POLICY)(lambda n, t, count, a, b, c, r: count))


def test_threads_may_share_a_planner():
    graph = complete_graph(0, 13)
    planner, expected = route_planner(graph), [find_route(graph, start=node).cost for node in range(14)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda node: plan_route(planner, node % 14, 0).cost, range(56))) == expected * 4


@pytest.mark.parametrize("setting", [{"NUMBA_NUM_THREADS": "4"}, {"NUMBA_DISABLE_JIT": "1"}], ids=str)
def test_a_prange_writes_every_result_with_or_without_the_jit(setting):
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path), **setting}
    run = subprocess.run([sys.executable, "-c", PRANGE], env=environment, capture_output=True, text=True)
    assert (run.stdout.split(), run.stderr) == (["True", "refused"], "")
