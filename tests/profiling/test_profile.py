import gc
import itertools
import json
import sys
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from gfcore.cli import run
from gfcore.core.errors import ArgumentError, FileError
from gfcore.drawing.charts import Chart, save_charts
from gfcore.graphs import build_graph
from gfcore.levels import Level, load
from gfcore.profiling import (
    Profile,
    compare_profiles,
    effort_points,
    profile_level,
    quality_charts,
    scaling_chart,
)
from gfcore.profiling.meters import Timing, peak_memory, time_calls
from gfcore.search import METHODS, find_route

QUICK = {"warmup": 1, "repeats": 3}
TRAP = load("rectangle")[3]  # greedy strands a diamond here


@pytest.fixture(scope="module")
def profile():
    return profile_level(load("rectangle")[4], ["auto", "greedy", "y-order"], budget=5, **QUICK)


def test_timing_skips_the_warm_up_and_gives_percentiles(monkeypatch):
    clock, calls = [0.0], itertools.count()

    def call():
        clock[0] += 1e-5 * (number := next(calls))
        return number

    monkeypatch.setattr("gfcore.profiling.meters.time.perf_counter", lambda: clock[0])
    timing, results = time_calls(call, 2, 101)
    assert results == list(range(2, 103))
    assert list(vars(timing).values()) == pytest.approx([101, 2e-5, 12e-5, 52e-5, 92e-5, 101e-5, 102e-5])
    calls = itertools.repeat(10**6)  # ten seconds each
    assert time_calls(call, 5, 100)[0].repeats == 3
    assert gc.isenabled()


def test_peak_memory_sees_what_is_freed_again_and_leaves_tracing_as_it_was():
    assert 8_000_000 <= peak_memory(lambda: np.ones(1_000_000).sum()) < 8_200_000
    assert not tracemalloc.is_tracing()


def test_a_profile_agrees_with_the_searches(profile):
    graph = build_graph(load("rectangle")[4])
    best = find_route(graph)
    assert [stage.name for stage in profile.stages] == ["read", "grid", "graph", "simulator"]
    assert profile.stages[2].counters == {"nodes": len(graph.nodes), "edges": len(graph.edges)}
    assert (profile.best_cost, profile.best_diamonds, profile.optimal) == (best.cost, 9, True)
    for row in profile.searches:
        route = find_route(graph, row.name)
        assert (row.cost, row.counters["expanded"], row.stopped) == (route.cost, route.stats.expanded, "finished")
        assert row.gap == pytest.approx(route.cost / best.cost - 1)
        assert row.peak_memory > route.stats.memory
        assert row.seconds.repeats == 3
    assert profile.searches[0].gap == 0 < profile.searches[2].gap


def test_a_route_that_misses_a_diamond_has_no_gap():
    profile = profile_level(TRAP, ["greedy"], **QUICK)
    assert profile.searches[0].diamonds < profile.best_diamonds
    assert profile.searches[0].gap is None


@pytest.mark.parametrize("level", [load("circle")[1], load("cooperative")[1], Level(rectangle=(200, 700))])
def test_every_method_is_profiled_on_every_track(level):
    profile = profile_level(level, budget=0.001, **QUICK)
    assert [row.name for row in profile.searches] == list(METHODS)
    assert all(row.gap is None or row.gap >= 0 for row in profile.searches)


def test_effort_lies_on_the_graph_and_sums_to_the_expansions():
    graph, points = build_graph(TRAP), effort_points(TRAP, "subgoal")
    assert points[:, 2].sum() == find_route(graph, "subgoal").stats.expanded
    assert set(map(tuple, points[:, :2])) <= set(map(tuple, graph.positions))


def test_charts_hold_a_point_for_each_size_and_budget():
    chart = scaling_chart("rectangle", "obstacles", ["subgoal"], counts=[2, 9], levels=2)
    assert (chart.x, list(chart.lines)) == ([2, 9], ["graph", "subgoal"])
    assert all(value > 0 for value in chart.lines["graph"])
    diamonds, gaps = quality_charts(TRAP, ["subgoal", "greedy"], budgets=[1e-9, 5], seeds=1)
    assert list(gaps.lines) == ["subgoal"]
    assert (diamonds.lines["subgoal"][-1], gaps.lines["subgoal"][-1]) == (len(TRAP.diamonds), 0)


def test_a_saved_profile_loads_as_it_was(profile, tmp_path):
    charted = replace(profile, charts=[Chart("title", "x", "y", [1, 2], {"line": [None, 0.5]})])
    charted.save(tmp_path / "profile.json")
    assert Profile.load(tmp_path / "profile.json") == charted


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("{", "[", "not valid JSON"),
        ('"version": 1', '"version": 2', "version 2"),
        ('"p50"', '"p51"', r"profile\.stages\[0\]\.seconds\.p50 is missing"),
        ('"gap": 0.0', '"gap": NaN', r"searches\[0\]\.gap"),
        ('"optimal": true', '"optimal": "yes"', "optimal"),
    ],
)
def test_a_damaged_profile_names_the_place(profile, tmp_path, old, new, message):
    path = tmp_path / "profile.json"
    profile.save(path)
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(FileError, match=message):
        Profile.load(path)


def test_a_change_must_stand_out_from_the_noise(profile):
    def with_times(**samples):
        rows = [replace(profile.searches[0], name=name, seconds=Timing.of(times)) for name, times in samples.items()]
        return replace(profile, stages=[], searches=rows)

    before = with_times(a=[10, 11], b=[10, 11], c=[10, 20], d=[100, 100], e=[1])
    after = with_times(a=[20, 22], b=[5, 6], c=[15, 25], d=[102, 102], f=[1])
    changes = compare_profiles(before, after)
    assert [change.verdict for change in changes] == ["slower", "faster", "same", "same", "removed", "added"]
    assert changes[0].ratio == 2


@pytest.mark.parametrize(
    "call",
    [
        lambda: profile_level(None),
        lambda: profile_level(TRAP, ["dijkstra"]),
        lambda: profile_level(TRAP, 3),
        lambda: profile_level(TRAP, repeats=0),
        lambda: profile_level(TRAP, budget=float("inf")),
        lambda: scaling_chart("circle", "walls"),
        lambda: quality_charts(TRAP, budgets=[0]),
        lambda: compare_profiles("before.json", "after.json"),
        lambda: Chart("title", "x", "y", [1, 2], {"line": [1]}),
        lambda: save_charts([], "charts.png"),
    ],
)
def test_bad_arguments_are_refused(call):
    with pytest.raises(ArgumentError):
        call()


def test_the_command_prints_saves_plots_draws_and_compares(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    words = ["profile", "rectangle", "--level", "4", "--repeats", "3", "-m", "subgoal", "-m", "y-order"]
    assert run([*words, "--save", "a.json", "--plot", "charts.svg", "--out", "effort.png"]) == 0
    assert "the optimal route has 9 diamonds" in capsys.readouterr().out
    assert [chart.x_label for chart in Profile.load("a.json").charts] == ["diamonds", "obstacles", *["budget (s)"] * 2]
    assert "y-order" in (tmp_path / "charts.svg").read_text()
    with Image.open("effort.png") as picture:
        assert picture.size == (1280, 800)

    assert run([*words[:-2], "--save", "b.json", "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == json.loads((tmp_path / "b.json").read_text())
    assert run(["profile", "--compare", "a.json", "b.json", "--tolerance", "1000"]) == 0
    assert "removed" in capsys.readouterr().out.splitlines()[-1]


@pytest.mark.parametrize("worse", [[], ["time"], ["expanded"], ["gap"]])
def test_comparing_exits_with_1_if_anything_is_worse(worse, profile, tmp_path, capsys):
    row = profile.searches[0]
    changes = {
        "time": {"seconds": replace(row.seconds, p50=10 * row.seconds.p50)},
        "expanded": {"counters": row.counters | {"expanded": row.counters["expanded"] + 1}},
        "gap": {"cost": row.cost + 1},
    }
    profile.save(tmp_path / "a.json")
    replace(profile, searches=[replace(row, **changes[worse[0]]) if worse else row]).save(tmp_path / "b.json")
    assert run(["profile", "--compare", str(tmp_path / "a.json"), str(tmp_path / "b.json"), "--json"]) == len(worse)
    printed = json.loads(capsys.readouterr().out)
    assert printed["same_work"] and [name for change in printed["changes"] for name in change["worse"]] == worse


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "give a WORLD"),
        (["circle", "--compare", "a", "b"], "only --compare"),
        (["--compare", "a", "b"], "a: cannot read"),
        (["circle", "--out", "effort.gif"], "effort.gif"),
        (["circle", "--save", "nowhere/a.json"], "cannot write"),
        (["circle", "--save", "a.csv"], "only as .json"),
        (["circle", "-l", "4", "-l", "8"], "--level"),
        (["circle", "--plot", "charts.png"], 'pip install ".[plot]"'),
    ],
)
def test_the_command_refuses_before_it_measures(words, message, tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    monkeypatch.setattr("gfcore.cli.profile.profile_level", None)
    assert run(["profile", *words]) == 2
    assert message in capsys.readouterr().err


def test_the_solver_is_measured_charted_and_drawn():
    level = load("rectangle")[1]
    row = profile_level(level, ["solver"], repeats=1, solver_budget=0.5).searches[0]
    assert (row.name, row.seconds.repeats, row.stopped, row.gap) == ("solver", 1, "time", None)
    assert row.counters["frames"] > 0
    assert list(row.split) == ["physics", "heuristic", "bookkeeping"] and sum(row.split.values()) == pytest.approx(1)
    assert ("first_finish_ms" in row.counters) == (row.diamonds == len(level.diamonds))
    points = effort_points(level, "solver", budget=0.5)
    assert len(points)
    assert ((points > 0) & (points < (1280, 800, np.inf))).all()
    charts = quality_charts(level, ["solver"], solver_budget=0.08)
    assert [(list(chart.lines), chart.x[-1]) for chart in charts] == [(["solver"], 0.08)] * 2
