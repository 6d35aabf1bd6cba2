"""`gfcore solve`: search the exact physics for the best run."""

from pathlib import Path
from typing import Annotated

import typer

from gfcore.cli import common, conditions
from gfcore.cli.outputs import OutputsOption, check_outputs, describe, save_outputs
from gfcore.evaluation.terms import Terms
from gfcore.physics.run import COMPLETION_BONUS, DIAMOND_BONUS, Run
from gfcore.solver import Progress, solve
from gfcore.solver.solve import DEFAULT_BUDGET, DEFAULT_MEMORY

MEGABYTE = 10**6


def command(
    world: common.WorldArgument,
    level: common.LevelOption = 1,
    budget: Annotated[float | None, typer.Option(help="Seconds to search; 5 unless --frames is given.")] = None,
    frames: Annotated[
        int | None, typer.Option(help="Frames to simulate. Alone, it makes the search repeatable.")
    ] = None,
    seed: common.SeedOption = 0,
    threads: common.ThreadsOption = None,
    memory: Annotated[int, typer.Option(min=1, help="The most megabytes to use.")] = DEFAULT_MEMORY // MEGABYTE,
    earlier: Annotated[Path | None, typer.Option("--from", help="A saved run to improve on.")] = None,
    first: Annotated[bool, typer.Option("--first", help="Stop at the first complete run.")] = False,
    max_seconds: common.MaxSecondsOption = 120,
    completion_bonus: conditions.CompletionBonusOption = COMPLETION_BONUS,
    diamond_bonus: conditions.DiamondBonusOption = DIAMOND_BONUS,
    out: OutputsOption = None,
    as_json: common.JsonOption = False,
) -> None:
    """Search the exact physics for the best run. Ctrl-C ends the search early, and keeps its best."""
    chosen = common.load_level(world, level)
    check_outputs(out)
    Terms(completion_bonus, diamond_bonus)  # refuse bad bonuses before the search, not after it
    by_frames, shown = budget is None and frames is not None, 0.0

    def show(progress: Progress) -> None:
        nonlocal shown
        spent = progress.frames if by_frames else progress.seconds
        advance(spent - shown, f": {describe(progress.run)}")
        shown = spent

    with common.progress("Solving", frames if by_frames else budget or DEFAULT_BUDGET) as advance:
        run = solve(
            chosen,
            budget,
            frames=frames,
            seed=seed,
            threads=threads,
            memory=memory * MEGABYTE,
            earlier=Run.load(earlier) if earlier else None,
            polish=not first,
            on_progress=show,
            max_seconds=max_seconds,
        )
    summary = run.summary(completion_bonus, diamond_bonus)
    if as_json:
        common.print_json(summary | {"circle": run.circle, "rectangle": run.rectangle, "stats": run.stats})
    else:
        print(f"{describe(run)}, {'complete' if run.complete else 'not complete'}, score {summary['score']:.0f}")
        effort = f"{run.stats['frames']:,} frames simulated in {run.stats['seconds']:.2f} s"
        print(f"{effort}, threads: {run.stats['threads']}, stopped: {run.stats['stopped']}")
    save_outputs(run, out)
