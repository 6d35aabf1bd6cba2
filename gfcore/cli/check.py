"""`gfcore check`: tell a level's designer what is wrong."""

from typing import Annotated

import typer

from gfcore.cli import common
from gfcore.drawing import check_picture_path
from gfcore.evaluation.check import LevelReport, check_level
from gfcore.evaluation.solvable import DEFAULT_FRAMES
from gfcore.levels import load_level

SUMMARIES = {"solved": "can be finished", "impossible": "cannot be finished", "unknown": "was not finished"}


def command(
    world: common.WorldArgument,
    level: common.LevelOption = 1,
    frames: Annotated[int, typer.Option(help="Simulated frames for each search of the whole level.")] = DEFAULT_FRAMES,
    seed: common.SeedOption = 0,
    threads: Annotated[int, typer.Option(help="Threads for the solver. The report depends on their number.")] = 1,
    out: common.PictureOption = None,
    strict: Annotated[bool, typer.Option("--strict", help="Let warnings fail too.")] = False,
    as_json: common.JsonOption = False,
) -> None:
    """Say whether a level can be finished, and if not, why. Exits with status 1 unless it can, and has no fault."""
    puzzle, title = load_level(world, level), common.level_title(world, level)
    if out:
        check_picture_path(out)
        common.check_writable(out)
    with common.progress("looking for ") as advance:
        report = check_level(puzzle, frames=frames, seed=seed, threads=threads, progress=lambda aim: advance(1, aim))
    if out:
        report.draw(title).save(out)
    if as_json:
        common.print_json(report)
    else:
        _print_report(title, report)
        if out:
            print(f"saved {out}")
    if not report or (strict and report.findings):
        raise typer.Exit(1)


def _print_report(title: str, report: LevelReport) -> None:
    time = f" in {report.seconds:.2f} s" if report.verdict == "solved" else ""
    print(f"{title} {SUMMARIES[report.verdict]}{time}")
    if report.diamonds:
        places = (f"({x:g}, {y:g})" for x, y in report.level.diamonds)
        rows = ([each.index, at, each.verdict, each.reason] for each, at in zip(report.diamonds, places, strict=True))
        common.print_table(["diamond", "at", "verdict", ""], rows)
    for finding in report.findings:
        print(f"{'fault' if finding.fault else 'warning'}: {finding.message}")
    if report.needs_both:
        print("both characters seem to be needed")
    if report.difficulty is not None:
        print(f"difficulty {report.difficulty:.1f} ({report.rating})")
