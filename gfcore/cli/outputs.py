"""The files and the line of text that a command makes of a run."""

import io
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import numpy as np
import typer
from numpy.typing import NDArray

from gfcore.cli import common
from gfcore.core.errors import ArgumentError
from gfcore.core.files import write_atomically
from gfcore.physics import Run

MOTION = ("x", "y", "vx", "vy", "angle", "spin")
CSV_COLUMNS = (
    *("frame", "circle_move", "rectangle_move", "taken"),
    *(f"circle_{name}" for name in (*MOTION, "radius")),
    *(f"rectangle_{name}" for name in (*MOTION, "width", "height")),
)
SUFFIXES = (".csv", ".png", ".svg", ".gif", ".json")

OutputsOption = Annotated[
    list[Path] | None,
    typer.Option(
        "--out", "-o", help="Save the trace (.csv), path (.png, .svg), animation (.gif) or run (.json). Repeatable."
    ),
]


def describe(run: Run) -> str:
    return f"{run.diamonds} of {len(run.level.diamonds)} diamonds in {run.seconds:.2f} s"


def check_outputs(paths: Sequence[Path] | None) -> None:
    for path in paths or ():
        if path.suffix.lower() not in SUFFIXES:
            raise ArgumentError(f"{path}: the name must end in one of {', '.join(SUFFIXES)}")
        common.check_writable(path)


def save_outputs(run: Run, paths: Sequence[Path] | None) -> None:
    if not paths:
        return
    from gfcore.drawing import save_run  # Pillow is loaded only when there is something to save

    for path in sorted(paths, key=lambda path: path.suffix.lower() != ".json"):  # the run first: pictures take a while
        if path.suffix.lower() == ".json":
            run.save(path)
        elif path.suffix.lower() == ".csv":
            write_atomically(path, _csv(run, run.trace()))
        else:
            save_run(run.level, run, path)


def _csv(run: Run, rows: NDArray[np.float32]) -> str:
    """Nine digits, so that each value reads back as the same float32."""
    moves = [[int(move) for move in moves] for moves in (run.circle, run.rectangle)]
    table = np.column_stack([np.arange(run.first_frame, run.frames), *moves, rows])
    text = io.StringIO()
    np.savetxt(text, table, fmt="%.9g", delimiter=",", header=",".join(CSV_COLUMNS), comments="")
    return text.getvalue()
