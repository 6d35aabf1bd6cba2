"""`gfcore replay`: simulate a run again, and save its trace or a picture of it."""

import io
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import numpy as np
import typer
from numpy.typing import NDArray

from gfcore.cli import common, conditions
from gfcore.core.errors import ArgumentError, FileError
from gfcore.core.files import write_atomically
from gfcore.levels import bundled_worlds
from gfcore.physics import Status
from gfcore.physics.run import COMPLETION_BONUS, DIAMOND_BONUS, Run

MOTION = ("x", "y", "vx", "vy", "angle", "spin")
CSV_COLUMNS = (
    *("frame", "circle_move", "rectangle_move", "taken"),
    *(f"circle_{name}" for name in (*MOTION, "radius")),
    *(f"rectangle_{name}" for name in (*MOTION, "width", "height")),
)
SUFFIXES = (".csv", ".png", ".svg", ".gif", ".json")
FAULTS = {Status.DIVERGED: "the game would go on with NaN", Status.OVERFLOWED: "too many shapes touch the characters"}


def command(
    source: Annotated[
        str, typer.Argument(metavar="RUN", help="A saved run; or a world, to play --circle and --rectangle in.")
    ],
    out: Annotated[
        list[Path] | None,
        typer.Option(
            "--out", "-o", help="Save the trace (.csv), path (.png, .svg), animation (.gif) or run (.json). Repeatable."
        ),
    ] = None,
    engine: Annotated[str | None, typer.Option(help="exact or pymunk; by default, the run's own.")] = None,
    level: common.LevelOption = 1,
    circle: Annotated[str | None, typer.Option(help="The circle's moves, one digit a frame.")] = None,
    rectangle: Annotated[str | None, typer.Option(help="The rectangle's moves, one digit a frame.")] = None,
    max_seconds: common.MaxSecondsOption = 120,
    completion_bonus: conditions.CompletionBonusOption = COMPLETION_BONUS,
    diamond_bonus: conditions.DiamondBonusOption = DIAMOND_BONUS,
    as_json: common.JsonOption = False,
) -> None:
    """Simulate a run again and print its result. Exits with status 1 if that is not the result in its file."""
    outputs = out or []
    _check_outputs(outputs)
    if circle is None and rectangle is None:
        given, claims_result = _load(source), True
    else:
        chosen, claims_result = common.load_level(source, level), False
        given = Run(level=chosen, circle=circle or "", rectangle=rectangle or "", max_seconds=max_seconds)
    run = given.replay(engine)
    summary = run.summary(completion_bonus, diamond_bonus)
    status = run.final_state().status
    _save(run, outputs)

    matches = (run.taken, run.frames) == (given.taken, given.frames) if claims_result else None
    if as_json:
        common.print_json(summary | {"status": status, "matches": matches})
    else:
        print(f"{_result(run)}, {'complete' if run.complete else 'not complete'}, score {summary['score']:.0f}")
        if status in FAULTS:
            print(f"the simulation stopped early: {FAULTS[status]}")
        if run.error:
            print(f"it scores nothing, because its agent failed: {run.error}")
        if matches is False:
            print(f"this differs from the file, which says {_result(given)}")
    if matches is False and run.engine == given.engine:
        raise typer.Exit(1)


def _load(source: str) -> Run:
    try:
        return Run.load(source)
    except FileError:
        if source in bundled_worlds() or source.lower().endswith(".xml"):
            raise ArgumentError(f"{source}: to replay moves in a world, give --circle or --rectangle") from None
        raise


def _result(run: Run) -> str:
    return f"{run.diamonds} of {len(run.level.diamonds)} diamonds in {run.seconds:.2f} s"


def _check_outputs(paths: Sequence[Path]) -> None:
    for path in paths:
        if path.suffix.lower() not in SUFFIXES:
            raise ArgumentError(f"{path}: the name must end in one of {', '.join(SUFFIXES)}")
    common.check_writable(*paths)


def _save(run: Run, paths: Sequence[Path]) -> None:
    if not paths:
        return
    from gfcore.drawing import save_run  # Pillow is loaded only when there is something to save

    rows = run.trace()
    for path in paths:
        if path.suffix.lower() == ".csv":
            write_atomically(path, _csv(run, rows))
        elif path.suffix.lower() == ".json":
            run.save(path)
        else:
            save_run(run.level, rows, path)


def _csv(run: Run, rows: NDArray[np.float32]) -> str:
    """Nine digits, so that each value reads back as the same float32."""
    moves = [[int(move) for move in moves] for moves in (run.circle, run.rectangle)]
    table = np.column_stack([np.arange(run.first_frame, run.frames), *moves, rows])
    text = io.StringIO()
    np.savetxt(text, table, fmt="%.9g", delimiter=",", header=",".join(CSV_COLUMNS), comments="")
    return text.getvalue()
