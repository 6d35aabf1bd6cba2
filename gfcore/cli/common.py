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

from gfcore.core.errors import ArgumentError, FileError, warn
from gfcore.core.files import is_special
from gfcore.core.text import one_line
from gfcore.levels import Character
from gfcore.levels import load_level as load_level

FORMAT_SUFFIXES = (".csv", ".gif", ".html", ".jpeg", ".jpg", ".json", ".npz", ".pdf", ".png", ".svg", ".xlsx", ".xml")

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


def level_title(world: str, number: int) -> str:
    return f"{Path(world).name}, level {number}"


def check_writable(*paths: Path | None) -> None:
    """Refuse an output path before the work that would be lost with it."""
    for path in filter(None, paths):
        try:
            is_special(path)
        except OSError as error:
            raise FileError(f"{path}: cannot write: {error.strerror}") from error
        if path.is_dir():
            raise FileError(f"{path}: cannot write: it is a folder")
        if not path.parent.is_dir():
            raise FileError(f"{path}: cannot write: there is no folder {path.parent}")
        if not os.access(path.parent, os.W_OK) and not os.access(path, os.W_OK):
            raise FileError(f"{path}: cannot write: permission denied")


def check_format(path: Path | None, *suffixes: str) -> None:
    """As `check_writable`, and refuse a name that promises another format than those with these `suffixes`."""
    if path and path.suffix.lower() in FORMAT_SUFFIXES and path.suffix.lower() not in suffixes:
        raise ArgumentError(f"{path}: this can be saved only as {' or '.join(suffixes)}")
    check_writable(path)


def warn_unused(context: typer.Context, reason: str, *names: str) -> None:
    """Warn of those of a command's parameters, by their Python `names`, that were given though they have no effect."""
    for parameter in context.command.params:
        source = context.get_parameter_source(parameter.name or "")
        if parameter.name in names and source and source.name == "COMMANDLINE":
            spelling = parameter.opts[0]
            warn(f"{spelling if spelling.startswith('-') else spelling.upper()} is not used {reason}")


def print_json(value: object) -> None:
    """Print strict JSON. Dataclasses, named tuples, arrays, enums and paths convert; infinity and NaN become null."""
    print(json.dumps(_plain(value)))


def print_table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print aligned columns, numbers to the right. Lines are never wrapped, so that they can be piped."""
    cells = [["-" if cell is None else one_line(str(cell)) for cell in row] for row in rows]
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
    if not (sys.stderr and sys.stderr.isatty()):
        yield lambda amount=1, note="": None
        return
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(escape(one_line(description)), total=total)
        yield lambda amount=1, note="": bar.update(
            task, advance=amount, description=escape(one_line(description + note))
        )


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
