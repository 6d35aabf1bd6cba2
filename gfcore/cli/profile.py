"""`gfcore profile`: show where a level's planning time goes."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from gfcore.cli.common import (
    CharacterOption,
    ExtendedOption,
    JsonOption,
    LevelOption,
    SeedOption,
    check_format,
    check_writable,
    level_title,
    load_level,
    print_json,
    print_table,
    progress,
)
from gfcore.core.errors import ArgumentError
from gfcore.drawing import check_picture_path, draw
from gfcore.drawing.charts import check_chart_path, save_charts
from gfcore.profiling import Change, Measurement, Profile, compare_profiles, effort_points, profile_level
from gfcore.profiling.comparison import PROFILE_TOLERANCE
from gfcore.profiling.curves import COUNTS, quality_charts, scaling_chart
from gfcore.profiling.meters import format_seconds
from gfcore.profiling.searches import as_searches
from gfcore.search import METHODS


def command(
    world: Annotated[str | None, typer.Argument(metavar="[WORLD]", help="A level file or a bundled world.")] = None,
    level: LevelOption = 1,
    method: Annotated[
        list[str] | None,
        typer.Option(
            "--method",
            "-m",
            help="A route search, solver or module:function; by default, all our route searches. May be repeated.",
        ),
    ] = None,
    warmup: Annotated[int, typer.Option(help="Calls made before measuring.")] = 3,
    repeats: Annotated[int, typer.Option(help="Calls measured, as far as they fit in a second.")] = 50,
    budget: Annotated[float, typer.Option(help="Seconds that a route search may take.")] = 0.01,
    solver_budget: Annotated[float, typer.Option(help="Seconds that the solver may take.")] = 1.0,
    seed: SeedOption = 0,
    character: CharacterOption = None,
    extended: ExtendedOption = False,
    save: Annotated[Path | None, typer.Option(help="Save the profile here, as JSON.")] = None,
    plot: Annotated[Path | None, typer.Option(help="Save charts of scaling and quality, as .png or .svg.")] = None,
    out: Annotated[
        Path | None, typer.Option("--out", "-o", help="Draw the first method's effort on the level, as .png or .svg.")
    ] = None,
    compare: Annotated[
        tuple[Path, Path] | None, typer.Option(metavar="BEFORE AFTER", help="Compare two saved profiles instead.")
    ] = None,
    tolerance: Annotated[
        float, typer.Option(help="The share by which --compare lets a time grow.")
    ] = PROFILE_TOLERANCE,
    as_json: JsonOption = False,
) -> None:
    """Time each stage of planning a level, and each search. A comparison exits with status 1 if anything is worse."""
    if compare and not (world or save or plot or out):
        _compare(Profile.load(compare[0]), Profile.load(compare[1]), tolerance, as_json)
        return
    if compare or world is None:
        raise ArgumentError("give a WORLD to profile, or else only --compare BEFORE AFTER")
    puzzle, methods = load_level(world, level), method or list(METHODS)
    first = as_searches(methods)[0]
    check_format(save, ".json")
    check_writable(plot, out)
    if plot:
        check_chart_path(plot)
    if out:
        check_picture_path(out)

    with progress("measuring"):
        profile = profile_level(
            puzzle,
            methods,
            character=character,
            extended=extended,
            warmup=warmup,
            repeats=repeats,
            budget=budget,
            solver_budget=solver_budget,
            seed=seed,
        )
        profile = replace(profile, title=level_title(world, level))
        if plot:
            track = character or puzzle.track
            profile.charts.extend(scaling_chart(track, each, methods, extended=extended, seed=seed) for each in COUNTS)
            profile.charts.extend(
                quality_charts(
                    puzzle, methods, character=character, extended=extended, solver_budget=solver_budget, seed=seed
                )
            )
    if save:
        profile.save(save)
    if plot:
        save_charts(profile.charts, plot)
    if out:
        seconds = solver_budget if first.is_solver else budget
        effort = effort_points(puzzle, methods[0], character=character, extended=extended, budget=seconds, seed=seed)
        draw(puzzle, effort=effort, title=f"{profile.title}: effort of {methods[0]}").save(out)
    if as_json:
        print_json(profile.to_dict())
        return
    _print_profile(profile)
    for path in filter(None, (save, plot, out)):
        print(f"saved {path}")


def _print_profile(profile: Profile) -> None:
    best = f"{'optimal' if profile.optimal else 'best known'} route"
    diamonds = f"{profile.best_diamonds} diamond{'s' * (profile.best_diamonds != 1)}"
    print(f"{profile.title}: the {best} has {diamonds} and costs {profile.best_cost:.5g}\n{profile.machine}\n")
    timing = ["repeats", "p50", "p90", "p99", "peak memory"]
    print_table(["stage", *timing, "counters"], [[*_timing(row), _counters(row)] for row in profile.stages])
    print()
    print_table(
        ["search", *timing, "diamonds", "cost", "gap", "stopped", "counters"],
        [
            [*_timing(row), row.diamonds, f"{row.cost:.5g}", _gap(row), row.stopped, _counters(row)]
            for row in profile.searches
        ],
    )
    for row in (row for row in profile.searches if row.split):
        print(f"\n{row.name}'s time: {', '.join(f'{part} {share:.0%}' for part, share in row.split.items())}")


def _compare(before: Profile, after: Profile, tolerance: float, as_json: bool) -> None:
    changes = compare_profiles(before, after, tolerance=tolerance)
    same_work, same_machine = before.digest == after.digest, before.machine == after.machine
    worse = [f"{change.name} ({', '.join(change.worse)})" for change in changes if change.worse]
    if as_json:
        print_json({"same_work": same_work, "same_machine": same_machine, "changes": changes})
    else:
        print(f"before: {before.title}; {before.machine}\nafter:  {after.title}; {after.machine}")
        print("" if same_work else "These profiles are of different levels or graphs.\n")
        headers = ["name", "before", "after", "at equal load", "verdict", "peak memory", "gap", "counters"]
        print_table(headers, map(_change, changes))
        if worse:
            print(f"\nworse: {', '.join(worse)}")
    if worse:
        raise typer.Exit(1)


def _change(change: Change) -> list[object]:
    old, new = change.before, change.after
    times = [row and format_seconds(row.seconds.p50) for row in (old, new)]
    cells: list[object] = [change.name, *times, change.ratio and f"{change.ratio:.2f}x", change.verdict]
    if old is None or new is None:
        return [*cells, None, None, None]
    moved = (
        f"{name.replace('_', ' ')} {count:,.0f} -> {new.counters[name]:,.0f}"
        for name, count in old.counters.items()
        if new.counters.get(name, count) != count
    )
    memory, gap = _arrow(_size(old.peak_memory), _size(new.peak_memory)), _arrow(_gap(old), _gap(new))
    return [*cells, memory, gap, ", ".join(moved) or "unchanged"]


def _arrow(old: str, new: str) -> str:
    return old if old == new else f"{old} -> {new}"


def _timing(row: Measurement) -> list[object]:
    seconds = row.seconds
    return [
        row.name,
        seconds.repeats,
        *map(format_seconds, (seconds.p50, seconds.p90, seconds.p99)),
        _size(row.peak_memory),
    ]


def _counters(row: Measurement) -> str:
    return ", ".join(f"{name.replace('_', ' ')} {count:,.0f}" for name, count in row.counters.items() if count)


def _gap(row: Measurement) -> str:
    return "-" if row.gap is None else f"{row.gap:.1%}"


def _size(size: int) -> str:
    return f"{size / 1e3:.1f} kB" if size < 1e6 else f"{size / 1e6:.1f} MB"
