"""`gfcore bench`: searches x levels x seeds, with statistics, and a gate against a baseline."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated

import typer

from gfcore.cli import common, jobs
from gfcore.cli.streams import remark
from gfcore.core.checks import real_number
from gfcore.core.errors import ArgumentError
from gfcore.core.intervals import Interval
from gfcore.drawing.charts import check_chart_path, save_charts
from gfcore.profiling import Benchmark, Comparison, Totals, benchmark_charts, compare_benchmarks
from gfcore.profiling.comparison import TOLERANCE
from gfcore.profiling.meters import format_seconds
from gfcore.profiling.suite import Settings, Suite
from gfcore.search import METHODS

WORLDS_HELP = "Level files, bundled worlds, or generated ones such as generate:circle,count=20,diamonds=9."
METHOD_HELP = "A route search, solver, or module:function, with options as in subgoal,weight=2. May be repeated."
SHOWN_COUNTERS = ("expanded", "generated", "first_finish_frames")


def command(
    worlds: Annotated[list[str] | None, typer.Argument(metavar="WORLD...", help=WORLDS_HELP)] = None,
    method: Annotated[list[str] | None, typer.Option("--method", "-m", help=METHOD_HELP)] = None,
    level: Annotated[list[int] | None, typer.Option("--level", "-l", help="Only this level. May be repeated.")] = None,
    seeds: Annotated[int, typer.Option(help="Cases on each level, with seeds from 0.")] = 3,
    repeats: Annotated[int, typer.Option(help="Timings of a case, as far as they fit in a second.")] = Settings.repeats,
    budget: Annotated[float, typer.Option(help="Seconds that a route search may take.")] = Settings.budget,
    solver_frames: Annotated[int, typer.Option(help="Frames that the solver may simulate.")] = Settings.solver_frames,
    character: common.CharacterOption = None,
    extended: common.ExtendedOption = False,
    out: Annotated[
        list[Path] | None, typer.Option("--out", "-o", help="Save as .csv or .json. May be repeated.")
    ] = None,
    plot: Annotated[Path | None, typer.Option(help="Chart solved cases and quality, as .png or .svg.")] = None,
    baseline: Annotated[Path | None, typer.Option(help="A saved .json. Exit with status 1 if worse than it.")] = None,
    tolerance: Annotated[float, typer.Option(help="The share by which CPU time may pass the baseline's.")] = TOLERANCE,
    compare: Annotated[
        tuple[Path, Path] | None, typer.Option(metavar="BEFORE AFTER", help="Compare two saved benchmarks instead.")
    ] = None,
    workers: jobs.WorkersOption = None,
    scheduler: jobs.SchedulerOption = None,
    timeout: jobs.TimeoutOption = None,
    journal: jobs.JournalOption = None,
    as_json: common.JsonOption = False,
) -> None:
    """Measure searches over levels and seeds. If interrupted, the same command resumes."""
    if bool(worlds) == bool(compare) or (compare and baseline):
        raise ArgumentError("give a WORLD to measure, or else only --compare BEFORE AFTER")
    outputs, tolerance = out or [], real_number("tolerance", tolerance, 0)
    jobs.check_outputs(outputs, journal)
    if plot:
        check_chart_path(plot)
        common.check_writable(plot)
    baseline = compare[0] if compare else baseline
    before = baseline and Benchmark.load(baseline)

    if compare:
        _save(result := Benchmark.load(compare[1]), outputs)
    else:
        methods = method or (list(before.by_search) if before else METHODS)
        settings = Settings(repeats, budget, solver_frames, character, extended)
        suite = Suite(methods, worlds or [], level or None, seeds, settings)
        with jobs.resumable(journal, outputs, suite.jobs, "benchmark") as kept:
            with common.progress("measuring", len(suite.jobs)) as advance:
                result = suite.run(
                    workers=workers, scheduler=scheduler, timeout=timeout, journal=kept, progress=advance
                )
            _save(result, outputs)
    if plot:
        save_charts(benchmark_charts(result), plot)
    gate = compare_benchmarks(before, result, tolerance=tolerance) if before else None
    for each in (each for each in gate or () if each.threshold > round(tolerance, 3)):
        remark(f"{each.name}'s times are too few or too noisy to show a change of under {each.threshold:.0%}")
    _report(result, gate, as_json)
    if any(each.worse for each in gate or ()) or (gate is None and any(case.error for case in result.cases)):
        raise typer.Exit(1)


def _save(result: Benchmark, outputs: Sequence[Path]) -> None:
    for path in outputs:
        (result.save_csv if path.suffix.lower() == ".csv" else result.save_json)(path)


def _report(result: Benchmark, gate: list[Comparison] | None, as_json: bool) -> None:
    if result.resumed:
        remark(f"resumed: {result.resumed} of {len(result.cases)} cases were already measured")
    for reason in result.skipped:
        remark(f"skipped {reason}")
    failed = [case for case in result.cases if case.error]
    counts = Counter((case.search, case.error) for case in failed)
    for case in failed:
        if count := counts.pop((case.search, case.error), 0):
            others = f" and in {count - 1} more cases" if count > 1 else ""
            remark(f"{case.search} failed on {case.world}, level {case.level}{others}: {case.error}")
    if as_json:
        common.print_json(result.to_dict() | ({} if gate is None else {"baseline": gate}))
        return
    print(f"{result.machine}. Means for a case, with 95% intervals over the levels.\n")
    _print_totals(result.totals)
    if comparisons := result.comparisons:
        _print_comparisons(f"against {comparisons[0].against}", comparisons)
    if gate is not None:
        _print_comparisons("against the baseline", gate)


def _print_totals(rows: list[Totals]) -> None:
    counters = [name for name in SHOWN_COUNTERS if any(name in row.counters for row in rows)]
    common.print_table(
        ["search", "solved", "CPU time", *(name.replace("_", " ") for name in counters), "diamonds", "gap"],
        [
            [
                row.search,
                f"{row.solved}/{row.cases}",
                _cell(row.seconds, format_seconds),
                *(_cell(row.counters.get(name), lambda count: f"{max(count, 0):,.0f}") for name in counters),
                _cell(row.diamonds, "{:.2f}".format),
                _cell(row.gap, lambda gap: f"{max(gap, 0):.1%}"),
            ]
            for row in rows
        ],
    )


def _print_comparisons(heading: str, rows: list[Comparison]) -> None:
    counters = [name for name in SHOWN_COUNTERS if any(name in row.counters for row in rows)]
    print()
    common.print_table(
        [heading, "cases", "CPU time", *(name.replace("_", " ") for name in counters), "diamonds", "gap", "verdict"],
        [
            [
                row.name,
                row.cases,
                *(_cell(ratio, "{:.2f}x".format) for ratio in (row.time, *map(row.counters.get, counters))),
                _cell(row.diamonds, "{:+.2f}".format),
                _cell(row.gap, "{:+.1%}".format),
                _verdict(row),
            ]
            for row in rows
        ],
    )


def _verdict(row: Comparison) -> str:
    parts = [f"{word} {', '.join(names)}" for word, names in (("worse", row.worse), ("better", row.better)) if names]
    return "; ".join(parts) or "same"


def _cell(interval: Interval | None, show: Callable[[float], str]) -> str | None:
    if interval is None:
        return None
    estimate, low, high = map(show, interval)
    return f"{estimate} [{low}, {high}]" if math.isfinite(interval.high) and low != high else estimate
