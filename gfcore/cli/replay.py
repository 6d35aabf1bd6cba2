"""`gfcore replay`: simulate a run again, and save its trace or a picture of it."""

from typing import Annotated

import typer

from gfcore.cli import common, conditions
from gfcore.cli.outputs import OutputsOption, check_outputs, describe, save_outputs
from gfcore.core.errors import ArgumentError, FileError
from gfcore.levels import bundled_worlds
from gfcore.physics import Status
from gfcore.physics.run import COMPLETION_BONUS, DIAMOND_BONUS, Run
from gfcore_ext.core.constants import DEFAULT_MAX_SECONDS

FAULTS = {Status.DIVERGED: "the game would go on with NaN", Status.OVERFLOWED: "too many shapes touch the characters"}


def command(
    context: typer.Context,
    source: Annotated[
        str, typer.Argument(metavar="RUN", help="A saved run; or a world, to play --circle and --rectangle in.")
    ],
    out: OutputsOption = None,
    engine: Annotated[str | None, typer.Option(help="exact or pymunk; by default, the run's own.")] = None,
    level: common.LevelOption = 1,
    circle: Annotated[str | None, typer.Option(help="The circle's moves, one digit a frame.")] = None,
    rectangle: Annotated[str | None, typer.Option(help="The rectangle's moves, one digit a frame.")] = None,
    max_seconds: common.MaxSecondsOption = DEFAULT_MAX_SECONDS,
    completion_bonus: conditions.CompletionBonusOption = COMPLETION_BONUS,
    diamond_bonus: conditions.DiamondBonusOption = DIAMOND_BONUS,
    as_json: common.JsonOption = False,
) -> None:
    """Simulate a run again and print its result. Exits with status 1 if that is not the result in its file."""
    check_outputs(out)
    if circle is None and rectangle is None:
        given, claims_result = _load(source), True
        common.warn_unused(context, "with a saved run, which has its own", "level", "max_seconds")
    else:
        chosen, claims_result = common.load_level(source, level), False
        given = Run(level=chosen, circle=circle or "", rectangle=rectangle or "", max_seconds=max_seconds)
    run = given.replay(engine)
    summary = run.summary(completion_bonus, diamond_bonus)
    status = run.final_state().status
    save_outputs(run, out)

    matches = (run.taken, run.frames) == (given.taken, given.frames) if claims_result else None
    if as_json:
        common.print_json(summary | {"status": status, "matches": matches})
    else:
        print(f"{describe(run)}, {'complete' if run.complete else 'not complete'}, score {summary['score']:.0f}")
        if status in FAULTS:
            print(f"the simulation stopped early: {FAULTS[status]}")
        if run.error:
            print(f"it scores nothing, because its agent failed: {run.error}")
        if matches is False:
            print(f"this differs from the file, which says {describe(given)}")
    if matches is False and run.engine == given.engine:
        raise typer.Exit(1)


def _load(source: str) -> Run:
    try:
        return Run.load(source)
    except FileError:
        if source in bundled_worlds() or source.lower().endswith(".xml"):
            raise ArgumentError(f"{source}: to replay moves in a world, give --circle or --rectangle") from None
        raise
