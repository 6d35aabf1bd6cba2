"""Graphs and route searches: beside their peers, from a cold start, as they grow, and in tight loops."""

import functools
import resource
import statistics
import subprocess
import sys
import time

import numba
import numpy as np
import pytest

from bench.conftest import duration
from bench.route_peers import PEERS, Problem
from gfcore.graphs import build_graph
from gfcore.levels import Level, Obstacle, generate, load, world_path
from gfcore.search import HEURISTIC, Workspace, find_path, find_route, find_routes, heuristics
from tests.search.reference import complete_graph, lattice, random_graph
from tests.shared import SHARED

if SHARED.is_dir():
    WORLD, NUMBERS = SHARED / "levels/thesis.xml", [4, 8]
else:
    WORLD = world_path("rectangle")
    NUMBERS = [number for number, level in load(WORLD).items() if len(level.diamonds) == 9]
LEVELS = load(WORLD)

FIRST_CALL = """
import sys, time
from gfcore.graphs import build_graph
from gfcore.levels import load
from gfcore.search import find_route
level = load(sys.argv[1])[int(sys.argv[2])]
start = time.perf_counter()
find_route(build_graph(level))
print(time.perf_counter() - start)
"""

each_level = pytest.mark.parametrize("number", NUMBERS)


def title(topic, number):
    return f"{topic}, {WORLD.stem} level {number}"


def seconds_of(call, *arguments, **options):
    start = time.perf_counter()
    call(*arguments, **options)
    return time.perf_counter() - start


@each_level
@pytest.mark.parametrize("peer", PEERS)
def test_peer(benchmark, record, number, peer):
    graph = build_graph(LEVELS[number])
    found = benchmark.pedantic(PEERS[peer], (Problem.of(graph),), rounds=100 if peer == "SciPy" else 5, warmup_rounds=1)
    route = find_route(graph)
    assert found == (len(route.diamonds), route.cost)
    record(title("Optimal route", number), peer, peer=True)


@each_level
@pytest.mark.parametrize(("method", "target"), [("auto", "300x"), ("subgoal", "20x"), ("permutation", "1 ms")])
def test_exact_route_on_a_new_graph(benchmark, record, number, method, target):
    def new_graph():
        return (build_graph(LEVELS[number]), method), {}

    assert benchmark.pedantic(find_route, setup=new_graph, rounds=3000).optimal
    record(title("Optimal route", number), f"find_route, {method}", target=target)


@each_level
def test_build_graph(benchmark, record, number):
    benchmark.pedantic(build_graph, (LEVELS[number],), rounds=3000)
    record(title("Graph and MCTS", number), "build_graph", target="50 µs")


@each_level
def test_mcts(benchmark, record, number):
    benchmark.pedantic(find_route, (build_graph(LEVELS[number]), "mcts"), {"iterations": 20_000}, rounds=5)
    record(title("Graph and MCTS", number), "an MCTS iteration", per=20_000, target="2 µs")


@pytest.mark.parametrize("method", ["greedy", "y-order", "permutation", "subgoal", "mcts", "mcts-astar"])
def test_each_method(benchmark, record, method):
    graphs = [build_graph(level) for level in LEVELS.values()]
    options = {"iterations": 1000} if method.startswith("mcts") else {}
    benchmark.pedantic(lambda: [find_route(graph, method, **options) for graph in graphs], rounds=20)
    record(f"The thesis's searches, mean level of {WORLD.stem}", method, per=len(graphs))


def test_first_call(note):
    command = [sys.executable, "-c", FIRST_CALL, str(WORLD), str(NUMBERS[0])]
    times = [float(subprocess.check_output(command)) for _ in range(3)]
    note("A fresh process", "first build_graph and find_route", duration(statistics.median(times)), target="1 ms")


@pytest.mark.parametrize("obstacles", [5, 15, 50, 150, 512])
def test_growth_with_obstacles(note, obstacles):
    random = np.random.default_rng(0)
    boxes = random.integers((5, 14, 3, 1), (150, 94, 4 + 300 // obstacles, 3), (obstacles, 4)) * 8
    diamonds = tuple(map(tuple, random.integers((60, 60), (1220, 740), (9, 2)).tolist()))
    level = Level(rectangle=(640, 60), diamonds=diamonds, obstacles=tuple(Obstacle(*box) for box in boxes.tolist()))
    graph = build_graph(level)
    build = statistics.median(seconds_of(build_graph, level) for _ in range(9))
    search = statistics.median(seconds_of(find_route, graph) for _ in range(9))
    size = graph.nodes.nbytes + graph.edges.nbytes + graph.adjacency.size + find_route(graph).stats.memory
    name = f"{obstacles} obstacles: {len(graph.nodes)} nodes, {len(graph.edges)} edges"
    note(
        "Growth with obstacles (build, route, memory)",
        name,
        f"{duration(build)}, {duration(search)}, {size / 1e6:.2f} MB",
    )


def note_growth(note, group, name, graphs, target=""):
    routes = [find_route(graph, budget=0.5) for graph in graphs]
    times = [route.stats.seconds for route in routes]
    gap = max(route.cost / route.lower_bound - 1 for route in routes)
    text = (
        f"{duration(statistics.median(times))}, {duration(max(times))}, "
        f"{max(route.stats.memory for route in routes) / 1e6:.2f} MB, "
        f"{sum(route.optimal for route in routes)} of {len(routes)} proved, within {gap:.1%}"
    )
    note(f"{group} (median, worst, memory; 0.5 s budget)", name, text, target=target)


@pytest.mark.parametrize("diamonds", [3, 9, 12, 16, 20, 28, 35, 48, 64])
def test_growth_with_diamonds(note, diamonds):
    graphs = [complete_graph(seed, diamonds, skew=seed % 2 * 300) for seed in range(20 if diamonds <= 20 else 4)]
    target = "100 ms, 200 MB" if diamonds == 20 else ""
    note_growth(note, "Mutually reachable diamonds", f"{diamonds} diamonds", graphs, target)


@pytest.mark.parametrize("diamonds", [3, 9, 14, 35])
def test_diamonds_on_edges(note, diamonds):
    graphs = [random_graph(seed, 3000, 30_000, diamonds, scattered=True, whole=False) for seed in range(2)]
    note_growth(note, "Diamonds on edges, 3,000 nodes and 30,000 edges", f"{diamonds} diamonds", graphs)


@pytest.mark.parametrize("side", [16, 512])
def test_short_path_with_a_workspace(benchmark, record, side):
    benchmark.pedantic(find_path, (lattice(side), 0, 9), {"workspace": Workspace()}, rounds=2000, warmup_rounds=1)
    record(
        "A nine-step path, with a workspace",
        f"on a {side} x {side} grid",
        peer=side == 16,
        target="" if side == 16 else "1x",
    )


def test_a_million_replans(note):
    """Half start on a node and half at a position; half have every diamond left, and half a random set."""
    graph, workspace, random = build_graph(LEVELS[NUMBERS[0]]), Workspace(), np.random.default_rng(0)
    points = map(tuple, random.uniform((60, 60), (1220, 740), (500, 2)).tolist())
    starts = [*points, *random.integers(len(graph.nodes), size=500).tolist()]
    cases = list(zip(starts, (random.integers(512, size=1000) * (np.arange(1000) % 2)).tolist(), strict=True))
    times = np.ones((1001, 1000))
    for lap, row in enumerate(times):
        if lap == 1:
            allocations, peak = workspace.allocations, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        for i, (start, taken) in enumerate(cases):
            began = time.perf_counter()
            find_route(graph, start=start, taken=taken, workspace=workspace)
            row[i] = time.perf_counter() - began
    growth = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - peak
    group = title("A million replans", NUMBERS[0])
    for name, percentile in (("p50", 50), ("p99", 99), ("worst", 100)):
        note(group, name, duration(np.percentile(times[1:], percentile)), target="50 µs" if percentile == 99 else "")
    note(group, "kernel allocations after the first thousand", str(workspace.allocations - allocations), target="0")
    note(group, "growth of peak memory", f"{growth} kB", target="flat")


def test_batch_across_threads(note):
    levels = [LEVELS[number] for number in NUMBERS] * 1500
    one, two = np.min([[seconds_of(find_routes, levels, threads=n) for n in (1, 2)] for _ in range(5)], axis=0)
    note("A batch of levels, built and planned", "a level, on one thread", duration(one / len(levels)))
    note("A batch of levels, built and planned", "two threads against one", f"{one / two:.2f}x", target="1.8x")


@pytest.mark.parametrize("method", ["subgoal", "mcts"])
def test_cost_of_counting(note, method):
    """The record of effort counts each expansion a second time, in memory, so it costs more than the plain counters."""
    graph = random_graph(0, 200, 1000, 16, scattered=True)
    pairs = [
        {effort: seconds_of(find_route, graph, method, iterations=500, effort=effort) for effort in (i % 2, 1 - i % 2)}
        for i in range(100)
    ]
    note(
        "Counting expansions at each node",
        method,
        f"{statistics.median(p[1] / p[0] for p in pairs) - 1:+.1%}",
        target="under 2%",
    )


def farthest(node, needed, count, diamonds, distances, tables):
    most = heuristics.to_end(tables, node)
    for i in range(count):
        most = max(most, distances[diamonds[i]])
    return most


def tree(node, needed, count, diamonds, distances, tables):
    return heuristics.tree_bound(tables, node, needed)


def time_ratio(call, other, rounds):
    """How many times as long `call` takes. The two alternate, so that a busy machine slows both."""
    return statistics.median(seconds_of(call) / seconds_of(other) for _ in range(rounds))


@pytest.mark.parametrize("copy", [farthest, tree], ids=lambda copy: copy.__name__)
def test_a_compiled_copy_of_a_heuristic(note, copy):
    compiled = numba.cfunc(HEURISTIC)(copy)
    for name, graph in (
        (f"{WORLD.stem} level {NUMBERS[-1]}", build_graph(LEVELS[NUMBERS[-1]])),
        ("9 diamonds on edges", random_graph(0, 200, 1000, 9, scattered=True)),
    ):
        mine = functools.partial(find_route, graph, "subgoal", heuristic=compiled, admissible=True)
        built_in = functools.partial(find_route, graph, "subgoal", heuristic=copy.__name__)
        assert mine().stats.expanded == built_in().stats.expanded
        ratio = f"{time_ratio(mine, built_in, 100):.2f}x"
        note("A Numba copy of a heuristic, time against the built-in", f"{copy.__name__}, {name}", ratio, target="1.5x")


def test_cost_of_a_trace(note):
    search = functools.partial(find_route, random_graph(0, 200, 1000, 9, scattered=True), "subgoal")
    note(
        "A trace, time against none",
        "subgoal",
        f"{time_ratio(functools.partial(search, trace=True), search, 100):.2f}x",
    )


@pytest.mark.parametrize("diamonds", [3, 8, 16, 64])
@pytest.mark.parametrize("track", ["circle", "rectangle", "cooperative"])
def test_generated_levels_on_a_budget_of_iterations(note, track, diamonds):
    levels = [generate(track, seed=seed, diamonds=diamonds) for seed in range(5)]
    graphs, workspace = [build_graph(level, extended=track == "rectangle") for level in levels], Workspace()
    runs = [[find_route(graph, iterations=2000, workspace=workspace) for _ in range(3)] for graph in graphs]
    times = [min(route.stats.seconds for route in routes) for routes in runs]
    proved = sum(routes[0].optimal for routes in runs)
    note(
        "Generated levels, 2,000 iterations (median, worst)",
        f"{track}, {diamonds} diamonds",
        f"{duration(statistics.median(times))}, {duration(max(times))}, {proved} of {len(runs)} proved",
    )
