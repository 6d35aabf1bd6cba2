"""What the commands share: options, JSON, tables and progress bars."""

import dataclasses
import enum
import json
import math
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from gfcore.core.errors import FileError
from gfcore.levels import Character, Level, load

WorldArgument = Annotated[
    str, typer.Argument(metavar="WORLD", help="A level file, or a bundled world: rectangle, circle or cooperative.")
]
LevelOption = Annotated[int, typer.Option("--level", "-l", help="The level's number in its world.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print only JSON, for programs.")]
SeedOption = Annotated[int, typer.Option("--seed", help="Seeds every random choice.")]
ThreadsOption = Annotated[int | None, typer.Option("--threads", help="Threads to use; by default, one for each core.")]
MaxSecondsOption = Annotated[float, typer.Option("--max-seconds", help="Game time for a level with no time limit.")]
PictureOption = Annotated[Path | None, typer.Option("--out", "-o", help="Save a picture here, as .png or .svg.")]
CharacterOption = Annotated[
    Character | None, typer.Option("--character", help="Whose graph to build; by default, the level's track.")
]
ExtendedOption = Annotated[bool, typer.Option("--extended", help="Use the rectangle's graph with more moves.")]


def load_level(world: str, number: int) -> Level:
    return load(world)[number]


def level_title(world: str, number: int) -> str:
    return f"{Path(world).name}, level {number}"


def check_writable(*paths: Path | None) -> None:
    """Refuse an output path before the work that would be lost with it."""
    for path in filter(None, paths):
        if os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises on a name that is too long)
            raise FileError(f"{path}: cannot write: it is a folder")
        if not os.path.isdir(path.parent):  # noqa: PTH112
            raise FileError(f"{path}: cannot write: there is no folder {path.parent}")
        if not os.access(path.parent, os.W_OK) and not os.access(path, os.W_OK):
            raise FileError(f"{path}: cannot write: permission denied")


def print_json(value: object) -> None:
    """Print strict JSON. Dataclasses, named tuples, arrays, enums and paths convert; infinity and NaN become null."""
    print(json.dumps(_plain(value)))


def print_table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print aligned columns, numbers to the right. Lines are never wrapped, so that they can be piped."""
    cells = [["-" if cell is None else str(cell) for cell in row] for row in rows]
    columns = list(zip(headers, *cells, strict=True))
    widths = [max(map(len, column)) for column in columns]
    aligners = [
        str.rjust if all(cell[:1] in "+-0123456789" for cell in column[1:]) else str.ljust for column in columns
    ]
    for row in (headers, *cells):
        print("  ".join(align(cell, width) for cell, align, width in zip(row, aligners, widths, strict=True)).rstrip())


@contextmanager
def progress(description: str, total: float | None = None) -> Iterator[Callable[..., None]]:
    """Show a bar on standard error, if that is a terminal. Yields `advance(amount=1, note="")`.

    With no total it pulses. A note is shown after the description.
    """
    if not sys.stderr.isatty():
        yield lambda amount=1, note="": None
        return
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(escape(description), total=total)
        yield lambda amount=1, note="": bar.update(task, advance=amount, description=escape(description + note))


def _plain(value: object) -> object:
    if isinstance(value, enum.Enum):
        return value.value if isinstance(value.value, str) else value.name.lower()
    if isinstance(value, np.ndarray | np.generic):
        return _plain(value.tolist())
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if dataclasses.is_dataclass(value):
        return {field.name: _plain(getattr(value, field.name)) for field in dataclasses.fields(value) if field.repr}
    if hasattr(value, "_asdict"):
        return _plain(value._asdict())
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return os.fspath(value) if isinstance(value, os.PathLike) else value
