import csv
import json
import sys
from dataclasses import replace

import numpy as np
import pytest

from gfcore.cli import run
from gfcore.core.errors import ArgumentError, FileError, GfcoreWarning
from gfcore.graphs import build_graph
from gfcore.levels import Level, generate, load
from gfcore.profiling import (
    Benchmark,
    Measurement,
    SearchError,
    Timing,
    benchmark,
    benchmark_charts,
    compare_benchmarks,
    profile_level,
)
from gfcore.profiling.comparison import Pair, compare
from gfcore.profiling.sampling import sample_in_turns
from gfcore.search import Route, find_route

QUICK = {"seeds": 1, "repeats": 2, "workers": 0}
LEVELS = [1, 3, 4]  # greedy strands a diamond on 3
MINE = """
import os
import gfcore

def search(graph):
    return gfcore.find_route(graph, os.environ["METHOD"])

def crashes(graph):
    return os._exit(3) if len(graph.level.diamonds) == 9 else gfcore.find_route(graph)
"""


@pytest.fixture(scope="module")
def result():
    return benchmark(["subgoal", "greedy", "subgoal,heuristic=none"], "rectangle", levels=LEVELS, **QUICK)


@pytest.fixture
def in_project(tmp_path, monkeypatch):
    (tmp_path / "my_searches.py").write_text(MINE)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    monkeypatch.delitem(sys.modules, "my_searches", raising=False)


def test_cases_agree_with_the_searches(result):
    for case in result.by_search["greedy"]:
        graph = build_graph(load("rectangle")[case.level])
        route, best, found = find_route(graph, "greedy"), find_route(graph), case.measurement
        assert (found.cost, found.diamonds, found.counters["expanded"]) == (
            route.cost,
            len(route.diamonds),
            route.stats.expanded,
        )
        assert (case.best_cost, found.gap is None) == (best.cost, case.level == 3)
    assert [(each.search, each.solved) for each in result.totals][:2] == [("subgoal", 3), ("greedy", 2)]
    greedy, blind = result.comparisons
    assert greedy.diamonds.low < greedy.diamonds.estimate < 0 and "diamonds" in greedy.worse
    assert blind.counters["expanded"].estimate > 1 and blind.gap.estimate == 0 and "expanded" in blind.worse


def test_files_hold_every_case_and_load_again(result, tmp_path):
    result.save_json(tmp_path / "b.json")
    result.save_csv(tmp_path / "b.csv")
    assert Benchmark.load(tmp_path / "b.json") == result
    rows = list(csv.DictReader((tmp_path / "b.csv").read_text("utf-8").splitlines()))
    assert [(row["search"], float(row["cost"])) for row in rows] == [
        (c.search, c.measurement.cost) for c in result.cases
    ]
    (tmp_path / "b.json").write_text((tmp_path / "b.json").read_text().replace('"seed": 0', '"seed": "0"'))
    with pytest.raises(FileError, match=r"cases\[0\]\.seed"):
        Benchmark.load(tmp_path / "b.json")


def test_charts_rise_to_the_share_solved(result):
    solved, quality = benchmark_charts(result)
    assert [(line[0], line[-1]) for line in solved.lines.values()][:2] == [(0, 100), (0, pytest.approx(200 / 3))]
    assert quality.lines["subgoal"] == sorted(quality.lines["subgoal"]) and quality.lines["subgoal"][-1] == 100


def test_generated_levels_the_solver_and_a_seeded_function():
    def first_edge(graph, seed):
        return Route.from_edges(graph, np.flatnonzero(graph.edges["source"] == graph.start)[seed : seed + 1])

    worlds = ["generate:circle,count=1,seed=4,diamonds=1", {1: Level(diamonds=[(500, 500)])}]
    found = benchmark(["solver", first_edge], worlds, solver_frames=20_000, **QUICK | {"seeds": 2})
    graph = build_graph(generate("circle", seed=4, diamonds=1))
    assert [case.measurement.cost for case in found.cases[2:]] == [first_edge(graph, seed).cost for seed in (0, 1)]
    solver = [case.measurement for case in found.cases[:2]]
    assert all(each.repeatable and each.curve[-1].cost == each.cost for each in solver)
    assert min(each.gap for each in solver if each.gap is not None) == 0
    assert found.skipped and found.comparisons[0].gap is None


@pytest.mark.parametrize(
    ("search", "cause"),
    [
        (lambda graph: 1 / 0, "raised ZeroDivisionError"),
        (lambda graph: [0, 1], "must return a Route"),
        (lambda graph: replace(find_route(graph), cost=1.0), "not those of its edges"),
        (lambda graph: find_route(graph, start=find_route(graph).nodes[1]), "no walk from the graph's start"),
    ],
)
def test_a_search_that_goes_wrong_fails_only_its_own_cases(search, cause):
    good, bad = benchmark({"good": "auto", "bad": search}, "rectangle", levels=[1], **QUICK).cases
    assert good.measurement and cause in bad.error
    with pytest.raises(SearchError, match=cause):
        profile_level(load("rectangle")[1], [search], repeats=1)


def test_a_journal_resumes_only_what_is_unchanged(tmp_path):
    def measure(*methods):
        return benchmark(methods, "rectangle", levels=[1, 2], journal=tmp_path / "journal", **QUICK)

    first, second = measure("greedy"), measure("greedy", "greedy,budget=2")
    assert (first.resumed, second.resumed, second.cases[:2]) == (0, 2, first.cases)


def loaded(rng, slowdown=1.0, busy=0.5, sensitivity=0.6, work=100, stopped="finished", noise=0.03):
    """A measurement on a machine whose neighbour is `busy` for a share of the time, which costs the yardstick 55%."""
    load = np.where(rng.random(20) < busy, 1.55, 1)
    seconds = 1e-4 * slowdown * load**sensitivity * rng.lognormal(0, noise, 20)
    timing, yardsticks = Timing.of(seconds.tolist()), 2e-5 * load * rng.lognormal(0, 0.02, 20)
    samples = {"cpu_multiples": list(seconds / timing.p50), "yardsticks": list(yardsticks)}
    return Measurement("search", timing, 0, {"iterations": work}, stopped, 3, 10.0, **samples)


@pytest.mark.parametrize(("busy_before", "busy_after"), [(0, 1), (0.1, 0.9), (0.9, 0.1), (0, 0.7), (0.5, 0.5)])
@pytest.mark.parametrize("sensitivity", [0.1, 1])
def test_load_is_not_taken_for_a_change_and_does_not_hide_one(busy_before, busy_after, sensitivity):
    rng = np.random.default_rng(0)

    def verdicts(slowdown):
        before, after = (1, busy_before, sensitivity), (slowdown, busy_after, sensitivity)
        found = compare("", "", [Pair(level, loaded(rng, *before), loaded(rng, *after)) for level in range(8)])
        return found.worse, found.better

    assert verdicts(1) == ([], [])
    if (busy_before, busy_after) != (0, 1):  # with no load in common and none varying, it cannot know
        assert verdicts(1.25) == (["time"], [])


def test_a_search_that_a_time_budget_ends_is_judged_by_its_work():
    rng = np.random.default_rng(0)
    pairs = [Pair(level, loaded(rng, stopped="time"), loaded(rng, work=80, stopped="time")) for level in range(4)]
    found = compare("", "", pairs)
    assert (found.worse, found.time.estimate) == (["time"], pytest.approx(1.25, abs=0.03))


def test_a_long_calls_unexplained_scatter_raises_the_threshold():
    rng = np.random.default_rng(0)
    for slowdown, worse in ((125, []), (200, ["time"])):
        found = compare(
            "", "", [Pair(n, loaded(rng, 100, noise=0.15), loaded(rng, slowdown, noise=0.15)) for n in range(8)]
        )
        assert (found.worse, found.threshold) == (worse, pytest.approx(0.53, abs=0.08))


def test_one_worse_route_fails_only_if_it_reproduces():
    same = loaded(np.random.default_rng(0))
    for repeatable, worse in ((True, ["gap"]), (False, [])):
        changed = Pair(9, same, replace(same, cost=10.1, repeatable=repeatable))
        assert compare("", "", [*(Pair(level, same, same) for level in range(9)), changed]).worse == worse


def test_sampling_takes_turns_and_keeps_the_fastest_of_a_burst(monkeypatch):
    clock, order = [0.0], []

    def call(name, seconds):
        order.append(name)
        clock[0] += seconds * (3 if order[-2:-1] != [name] else 1)  # the first is cold

    for name in ("perf_counter", "process_time"):
        monkeypatch.setattr(f"time.{name}", lambda: clock[0])
    monkeypatch.setattr("gfcore.profiling.sampling._cpu_clock_error", lambda: 0)
    short, long = sample_in_turns([lambda _: lambda: call("short", 4e-4), lambda _: lambda: call("long", 0.2)], 1, 5, 0)
    assert (short.cpu, long.cpu) == (pytest.approx([4e-4] * 5), pytest.approx([0.6] * 3))


def test_the_command_saves_plots_and_gates(in_project, capsys, monkeypatch):
    words = ["bench", "rectangle", "-l", "3", "-l", "4", "--seeds", "1", "--repeats", "2", "--workers", "0"]
    monkeypatch.setenv("METHOD", "subgoal")
    assert (
        run([*words, "-m", "auto", "-m", "my_searches:search", "-o", "a.json", "-o", "a.csv", "--plot", "a.svg"]) == 0
    )
    assert "against auto" in capsys.readouterr().out
    words += ["--baseline", "a.json", "--tolerance", "100"]
    assert run(words) == 0
    capsys.readouterr()
    monkeypatch.setenv("METHOD", "greedy")
    assert run([*words, "--json", "-o", "b.json"]) == 1
    auto, mine = json.loads(capsys.readouterr().out)["baseline"]
    assert auto["worse"] == [] and {"diamonds", "expanded"} <= set(mine["worse"])
    assert run(["bench", "--compare", "b.json", "a.json", "--tolerance", "100"]) == 0


def test_a_crash_in_a_worker_fails_one_case_and_the_gate(in_project, result):
    crashed = benchmark("my_searches:crashes", "rectangle", levels=LEVELS, **QUICK | {"workers": 1})
    assert [case.error is None for case in crashed.cases] == [True, True, False]
    [gate] = compare_benchmarks(replace(result, cases=result.by_search["subgoal"]), crashed)
    assert (gate.cases, gate.worse[-1]) == (2, "failures")


def test_a_baseline_must_be_of_the_same_work(result):
    other = benchmark("subgoal", "circle", levels=[1], **QUICK)
    with pytest.raises(ArgumentError, match="none of these"):
        compare_benchmarks(other, result)
    with pytest.warns(GfcoreWarning, match="another machine"):
        compare_benchmarks(replace(result, machine="elsewhere"), result)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "give a WORLD"),
        (["circle", "-m", "dijkstra"], "module:function"),
        (["circle", "-m", "nowhere:search"], "cannot load"),
        (["circle", "-m", "subgoal,wieght=2"], "wieght"),
        (["circle", "-m", "greedy,weight=2", "--workers", "0"], "weight"),
        (["circle", "-m", "mcts,seed=2"], "seed"),
        (["circle", "-o", "raw.txt"], ".csv or .json"),
        (["circle", "--baseline", "none.json"], "cannot read"),
        (["circle", "--repeats", "0"], "repeats"),
        (["circle", "--character", "rectangle"], "nothing to measure"),
        (["generate:circle,size=3"], "count, seed"),
    ],
)
def test_the_command_refuses_bad_input(words, message, in_project, capsys):
    assert run(["bench", *words]) == 2
    assert message in capsys.readouterr().err
