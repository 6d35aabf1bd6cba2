"""`gfcore levels`: list a world."""

from typing import Annotated

import typer

from gfcore.cli.common import JsonOption, print_json, print_table
from gfcore.levels import Level, bundled_worlds, load


def command(
    world: Annotated[
        str | None, typer.Argument(metavar="[WORLD]", help="A level file or a bundled world. Omit it to list those.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """List the levels of a world, or the bundled worlds."""
    if world is None:
        headers = ["world", "levels"]
        rows: list[list[object]] = [[name, len(load(name))] for name in bundled_worlds()]
    else:
        headers = ["level", "track", "diamonds", "obstacles", "time_limit", "moving_parts", "description"]
        rows = [_row(number, level) for number, level in load(world, strict=False).items()]
    if as_json:
        print_json([dict(zip(headers, row, strict=True)) for row in rows])
    elif rows:
        print_table([header.replace("_", " ") for header in headers], [[*map(_readable, row)] for row in rows])
    else:
        print(f"{world} has no levels")


def _row(number: int, level: Level) -> list[object]:
    track = level.track if level.has_circle or level.has_rectangle else None
    counts = len(level.diamonds), len(level.obstacles)
    return [number, track, *counts, level.time_limit, level.moving_parts, level.description]


def _readable(cell: object) -> object:
    if isinstance(cell, tuple):
        return ", ".join(cell) or "none"
    return " ".join(cell.split()) if isinstance(cell, str) else cell
