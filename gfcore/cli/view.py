"""`gfcore view`: write a web page that plays runs and steps through a search."""

from pathlib import Path
from typing import Annotated

import typer

from gfcore.cli import common
from gfcore.core.errors import ArgumentError
from gfcore.drawing.viewer import check_page_path, view
from gfcore.graphs import build_graph
from gfcore.levels import Level, bundled_worlds
from gfcore.physics import Run
from gfcore.profiling import effort_points
from gfcore.profiling.searches import Search


def command(
    sources: Annotated[list[str], typer.Argument(metavar="RUN...", help="Saved runs of one level, or else one world.")],
    out: Annotated[Path | None, typer.Option("--out", "-o", help="The page; by default, the source's name.")] = None,
    level: common.LevelOption = 1,
    method: Annotated[str, typer.Option("--method", "-m", help="The search to show, as for `bench`.")] = "subgoal",
    effort: Annotated[str | None, typer.Option(help="Map the effort of another search, or of `solver`.")] = None,
    character: common.CharacterOption = None,
    extended: common.ExtendedOption = False,
    as_json: common.JsonOption = False,
) -> None:
    """Write one HTML file that plays runs, with the level's graph, route and search as layers."""
    first, search = sources[0], Search(method)
    subject: Level | dict[str, Run]
    if first in bundled_worlds() or first.lower().endswith(".xml"):
        if len(sources) > 1:
            raise ArgumentError(f"{first}: give saved runs, or else one world")
        subject = puzzle = common.load_level(first, level)
        title, name = common.level_title(first, level), f"{Path(first).stem}-{level}"
    else:
        subject = {source: Run.load(source) for source in sources}
        puzzle, title, name = subject[first].level, Path(first).name, Path(first).stem
    out = out or Path(f"{name}.html")
    check_page_path(out)
    common.check_writable(out)

    has_graph = not puzzle.moving_parts and (puzzle.has_circle or puzzle.has_rectangle)
    route = search.route(build_graph(puzzle, character, extended=extended), trace=True) if has_graph else None
    points = None if effort is None else effort_points(puzzle, effort, character=character, extended=extended)
    view(subject, route=route, effort=points, title=title).save(out)
    if as_json:
        common.print_json({"page": out, "bytes": out.stat().st_size})
    else:
        print(f"saved {out}")
