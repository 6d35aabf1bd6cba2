"""`gfcore solve`: search the exact physics for the best run."""

from pathlib import Path
from typing import Annotated

import typer

from gfcore.cli import common, conditions
from gfcore.cli.outputs import OutputsOption, check_outputs, describe, save_outputs
from gfcore.core.errors import ArgumentError
from gfcore.evaluation.terms import Terms
from gfcore.physics.run import COMPLETION_BONUS, DIAMOND_BONUS, Run
from gfcore.solver import Collect, Progress, Reach, solve
from gfcore.solver.solve import DEFAULT_BUDGET, DEFAULT_MEMORY
from gfcore_ext.core.constants import DEFAULT_MAX_SECONDS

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
    collect: Annotated[
        list[int] | None, typer.Option(help="A diamond to take, from 0, in place of all. Repeatable.")
    ] = None,
    reach: Annotated[tuple[float, float] | None, typer.Option(metavar="X Y", help="A place to stop at.")] = None,
    control: Annotated[str | None, typer.Option(help="circle or rectangle, to leave the other idle.")] = None,
    frame_skip: Annotated[int, typer.Option(help="Change moves only every so many frames.")] = 1,
    robust: Annotated[bool, typer.Option("--robust", help="Leave a margin, and use no quirk of the contacts.")] = False,
    window: Annotated[bool, typer.Option("--window", help="Also hold in the game with its window open.")] = False,
    max_seconds: common.MaxSecondsOption = DEFAULT_MAX_SECONDS,
    completion_bonus: conditions.CompletionBonusOption = COMPLETION_BONUS,
    diamond_bonus: conditions.DiamondBonusOption = DIAMOND_BONUS,
    out: OutputsOption = None,
    as_json: common.JsonOption = False,
) -> None:
    """Search the exact physics for the best run. Ctrl-C ends the search early, and keeps its best."""
    chosen = common.load_level(world, level)
    check_outputs(out)
    Terms(completion_bonus, diamond_bonus)  # refuse bad bonuses before the search, not after it
    if collect and reach:
        raise ArgumentError("give --collect or --reach, not both")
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
            goal=Collect(collect) if collect else Reach(reach) if reach else None,
            control=control,
            frame_skip=frame_skip,
            robust=robust,
            window=window,
            earlier=Run.load(earlier) if earlier else None,
            polish=not first,
            on_progress=show,
            max_seconds=max_seconds,
        )
    save_outputs(run, out)
    summary = run.summary(completion_bonus, diamond_bonus) | {"reached": run.reached}
    if as_json:
        common.print_json(summary | {"circle": run.circle, "rectangle": run.rectangle, "stats": run.stats})
    else:
        outcome = (
            "goal reached"
            if run.goal and run.reached
            else "goal not reached"
            if run.goal
            else "complete"
            if run.complete
            else "not complete"
        )
        print(f"{describe(run)}, {outcome}, score {summary['score']:.0f}")
        effort = f"{run.stats['frames']:,} frames simulated in {run.stats['seconds']:.2f} s"
        print(f"{effort}, threads: {run.stats['threads']}, stopped: {run.stats['stopped']}")
