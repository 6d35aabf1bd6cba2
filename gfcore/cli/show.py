"""`gfcore show`: draw a level."""

from pathlib import Path
from typing import Annotated

import typer

from gfcore.cli.common import (
    CharacterOption,
    ExtendedOption,
    JsonOption,
    LevelOption,
    PictureOption,
    WorldArgument,
    check_writable,
    level_title,
    load_level,
    print_json,
)
from gfcore.drawing import check_picture_path, draw
from gfcore.graphs import build_graph
from gfcore.levels import level_to_dict
from gfcore.search import find_route


def command(
    world: WorldArgument,
    level: LevelOption = 1,
    out: PictureOption = None,
    with_graph: Annotated[bool, typer.Option("--graph", help="Add the level's graph.")] = False,
    with_route: Annotated[bool, typer.Option("--route", help="Add the best route, numbering the diamonds.")] = False,
    character: CharacterOption = None,
    extended: ExtendedOption = False,
    scale: Annotated[float, typer.Option(help="Pixels of the picture to one of the game.")] = 1,
    as_json: JsonOption = False,
) -> None:
    """Draw a level as PNG or SVG, by default to WORLD-LEVEL.png."""
    puzzle = load_level(world, level)
    out = out or Path(f"{Path(world).stem}-{level}.png")
    check_picture_path(out)
    check_writable(out)
    graph = build_graph(puzzle, character, extended=extended) if with_graph or with_route else None
    route = find_route(graph) if graph and with_route else None
    draw(puzzle, graph=graph if with_graph else None, route=route, title=level_title(world, level)).save(out, scale)
    if as_json:
        print_json({"picture": out, **level_to_dict(puzzle)})
    else:
        print(f"saved {out}")
