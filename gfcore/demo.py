"""`python -m gfcore.demo [FOLDER]`: route one bundled level, solve another, and save a picture of each."""

from pathlib import Path
from typing import Annotated

import typer

from gfcore.cli.common import level_title, progress
from gfcore.cli.route import print_route
from gfcore.drawing import draw, save_animation
from gfcore.graphs import build_graph
from gfcore.levels import load
from gfcore.search import find_route
from gfcore.solver import solve

SOLVER_FRAMES = 300_000  # not a time, so that a slow machine shows the same run


def show_route(world: str, number: int, path: Path) -> None:
    level, title = load(world)[number], level_title(world, number)
    graph = build_graph(level)
    route = find_route(graph)
    print_route(title, level, route)
    draw(level, graph=graph, route=route, title=title).save(path)
    print(f"saved {path}")


def show_run(world: str, number: int, path: Path) -> None:
    level, title = load(world)[number], level_title(world, number)
    with progress("Solving"):
        run = solve(level, frames=SOLVER_FRAMES, threads=1, catch_ctrl_c=False)
    print(f"{title}: {run.diamonds} of {len(level.diamonds)} diamonds in {run.seconds:.2f} s of play")
    print(f"the solver simulated {run.stats['frames']:,} frames in {run.stats['seconds']:.1f} s")
    save_animation(level, run.trace(), path, title=title)
    print(f"saved {path}")


def main(folder: Annotated[Path, typer.Argument(file_okay=False, help="Where to save.")] = Path("out")) -> None:
    """Route one bundled level, solve another, and save a picture of each."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise typer.BadParameter(f"{folder}: {error.strerror}") from None
    show_route("rectangle", 8, folder / "route.png")
    print()
    show_run("cooperative", 7, folder / "solve.gif")


if __name__ == "__main__":
    typer.run(main)
