import itertools
import json
import math
import pickle
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from gfcore.core.errors import ArgumentError, GfcoreError
from gfcore.graphs import Graph, build_graph
from gfcore.levels import Level, load
from gfcore.search import METHODS, Workspace, cost_to_go, distances, find_path, find_route, find_routes
from gfcore_ext.search import binding, fields
from tests.search.reference import complete_graph, lattice, optimum, outcome, random_graph

LONG_METHODS = ("auto", "subgoal", "permutation", "mcts", "mcts-astar")


@pytest.fixture(scope="module")
def hard():
    return random_graph(1, 400, 2400, 64, scattered=True, whole=False)


@pytest.fixture(scope="module")
def levels():
    return list(load("rectangle").values())


def test_greedy_falls_into_the_pit_that_the_exact_searches_save_for_last():
    graph = Graph.from_arrays([0, 0, 2], [1, 2, 1], [1, 5, 5], positions=[(0, 0), (0, 9), (5, 0)], diamond_nodes=[1, 2])
    assert find_route(graph, "greedy").diamonds == (0,)
    assert all(find_route(graph, method).diamonds == (1, 0) for method in METHODS if method != "greedy")


@pytest.mark.parametrize("method", ["auto", "subgoal", "permutation", "mcts", "mcts-astar"])
@pytest.mark.parametrize(("limit", "reason"), [({"budget": 0.02}, "time"), ({"iterations": 500}, "iterations")])
def test_a_budget_ends_the_search_and_is_named(hard, method, limit, reason):
    route = find_route(hard, method, **limit)
    outcome(route)
    assert (route.optimal, route.stats.stopped) == (False, reason)


@pytest.mark.parametrize("memory", [0, 2_000_000])
def test_auto_gives_a_full_route_when_memory_runs_out(hard, memory):
    route = find_route(hard, memory=memory, iterations=10**9)
    assert (outcome(route)[0], route.optimal, route.stats.stopped) == (64, False, "memory")
    assert route.stats.memory <= memory + 100_000


def test_auto_cut_short_is_no_worse_than_greedy():
    for seed in range(30):
        graph = random_graph(seed, 60, 400, 9, scattered=True, whole=False)
        hasty, greedy = outcome(find_route(graph, iterations=1)), outcome(find_route(graph, "greedy"))
        assert (-hasty[0], hasty[1]) <= (-greedy[0], greedy[1] + 1e-9)


def test_subgoal_settles_for_fewer_diamonds(hard):
    assert 0 < len(find_route(hard, "subgoal", iterations=60_000).diamonds) < 64


def test_auto_comes_close_to_its_bound_on_64_diamonds():
    route = find_route(complete_graph(0, 64), iterations=2000)
    assert outcome(route)[0] == 64
    assert route.cost < 1.05 * route.lower_bound


def test_mcts_follows_its_seed_trims_its_loops_and_gains_from_astar():
    graph = lattice(7, diamond_nodes=[6, 20, 42, 48])
    routes = [find_route(graph, "mcts", iterations=200, seed=seed) for seed in range(8)]
    assert len({route.nodes for route in routes}) > 4
    for seed, route in enumerate(routes):
        assert route == find_route(graph, "mcts", iterations=200, seed=seed)
        assert route.stats.iterations == 200
        stops = [0, *(route.nodes.index([6, 20, 42, 48][diamond]) for diamond in route.diamonds)]
        assert all(len(set(route.nodes[a : b + 1])) == b - a + 1 for a, b in itertools.pairwise(stops))
        assert find_route(graph, "mcts-astar", iterations=200, seed=seed).cost < route.cost


def test_mcts_goes_on_when_its_tree_is_full():
    route = find_route(lattice(5, diamond_nodes=[4, 24]), "mcts", iterations=3000, memory=60_000)
    assert (outcome(route)[0], route.stats.iterations) == (2, 3000)
    assert route.stats.memory <= 60_000


@pytest.mark.parametrize(
    "search",
    [
        *(lambda g, m=m: find_route(g, m, iterations=10**15, memory=10**9) for m in LONG_METHODS),
        lambda graph: find_routes([graph] * 4, "mcts", iterations=10**15, threads=2),
        lambda graph: find_routes([graph] * 40, "mcts", iterations=10**15, threads=1),
        lambda graph: find_routes([graph] * 8000, "mcts", budget=0.02, threads=1),  # each too short to look itself
    ],
)
@pytest.mark.skipif(not hasattr(signal, "SIGALRM"), reason="needs a timer that sends a signal")
def test_ctrl_c_ends_a_search(hard, search):
    previous = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            # It repeats, since Python drops an interrupt that lands in a weak reference's callback.
            signal.setitimer(signal.ITIMER_REAL, 0.03, 2)
            search(hard)
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)


def test_repeated_and_concurrent_searches_equal_fresh_ones():
    def search(graph, method):
        return find_route(graph, method, iterations=3000 if "mcts" not in method else 100)

    shared = random_graph(3, 40, 160, 8, scattered=True)
    fresh = [search(random_graph(3, 40, 160, 8, scattered=True), method) for method in METHODS]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(search, [shared] * 70, METHODS * 10)) == fresh * 10


def test_a_busy_workspace_is_refused(hard):
    workspace, started = Workspace(), threading.Event()

    def occupy():
        with pytest.raises(ArgumentError, match="cancelled"):
            started.set()
            find_route(hard, "mcts", iterations=10**15, workspace=workspace)

    with ThreadPoolExecutor(1) as pool:
        occupied = pool.submit(occupy)
        while not workspace.allocations and not occupied.done():
            started.wait()
        with pytest.raises(ArgumentError, match="in use"):
            find_route(hard, "greedy", workspace=workspace)
        workspace.cancel()
        occupied.result()


@pytest.mark.parametrize("method", METHODS)
def test_steady_replanning_allocates_nothing(levels, method):
    graph, workspace = build_graph(max(levels, key=lambda level: len(level.diamonds))), Workspace()

    def replan():
        options = {"iterations": 100} if "mcts" in method else {}
        return [
            find_route(graph, method, start=(x, 60), taken=x % 8, workspace=workspace, **options)
            for x in range(50, 1200, 45)
        ]

    first, allocations = replan(), workspace.allocations
    assert replan() == first
    assert workspace.allocations == allocations > 0


def test_replanning_from_a_position_is_exact_on_the_joined_graph(levels):
    for level in levels:
        graph = build_graph(level)
        route = find_route(graph, start=(300.5, 100), taken=1, effort=True)
        assert route.nodes[0] == len(graph.nodes) == len(route.effort) - 1
        assert outcome(route, 1) == optimum(graph.starting_at((300.5, 100)), taken=1)


def test_a_short_path_touches_little_of_a_large_graph():
    path = find_path(lattice(200), 0, 3, workspace=Workspace(), effort=True)
    assert path.nodes == (0, 1, 2, 3)
    assert path.effort.sum() == path.stats.expanded == 3


@pytest.mark.parametrize("threads", [1, 2, 5])
def test_a_batch_equals_one_call_at_a_time(levels, threads):
    problems = [*levels * 9, random_graph(0), *load("circle").values()]
    expected = [find_route(item if isinstance(item, Graph) else build_graph(item)) for item in problems]
    assert find_routes(problems, threads=threads) == expected
    assert find_routes([], threads=threads) == []
    with pytest.raises(GfcoreError, match="item 2: this level has no rectangle"):
        find_routes([*levels[:2], Level()], threads=threads)


def test_a_route_survives_json_and_pickle(levels):
    route = find_route(build_graph(levels[0]), start=(200, 200))
    assert json.loads(json.dumps(route.to_dict()))["stats"]["stopped"] == "finished"
    assert np.array_equal(pickle.loads(pickle.dumps(route)).positions, route.positions)


@pytest.mark.parametrize(
    "options",
    [
        *({"method": method} for method in ("dijkstra", None, ["auto"])),
        *({"budget": budget} for budget in (-1, -1.0, math.nan, "1")),
        *({"start": start} for start in (-1, 12, 1.0, True, (1,), (math.nan, 0), "ab")),
        *({name: value} for name in ("taken", "seed", "iterations", "memory") for value in (-1, 2**64, 0.5)),
        {"method": "mcts", "budget": math.inf},
        {"method": "mcts", "policy": len},
        {"policy": len},
        {"workspace": []},
    ],
    ids=str,
)
def test_bad_options_are_refused(options):
    with pytest.raises(ArgumentError):
        find_route(random_graph(0), **options)


def test_other_bad_calls_are_refused(hard):
    for call in (
        lambda: find_route(Level()),
        lambda: find_path(hard, 0, 400),
        lambda: distances(hard, [-1]),
        lambda: cost_to_go(hard),
        lambda: find_routes(hard),
    ):
        with pytest.raises(ArgumentError):
            call()


def test_the_kernels_guard_themselves():
    graph = random_graph(0)
    good, stray = binding.Settings(0, 1, 1, 1, 0, None, None), graph.edges.copy()
    stray["target"] = 99
    for call in (
        lambda: binding.Settings(5, 1, 1, 1, 0, graph.adjacency, None),
        lambda: binding.search(None, good, 0, 0, -1, None, None, False),
        lambda: binding.search(
            graph.adjacency, binding.Settings(9, 1, 1, 1, 0, None, None), 0, 0, -1, None, None, False
        ),
        lambda: binding.search(graph.adjacency, good, 12, 0, -1, None, None, False),
        lambda: binding.search(graph.adjacency, good, 0, 0, 12, None, None, False),
        lambda: binding.search(graph.adjacency, good, -1, 0, -1, (graph.nodes, stray), None, False),
        lambda: binding.search(graph.adjacency, good, -1, 0, -1, (np.zeros(3), graph.edges), None, False),
        lambda: binding.search_many((None,), (good,), Workspace()),
        lambda: fields.spread(graph.adjacency, np.zeros(3), False),
        lambda: fields.to_go(graph.adjacency, np.zeros((2, 12)), np.zeros((2, 12), np.int8)),
    ):
        with pytest.raises((TypeError, ValueError)):
            call()
