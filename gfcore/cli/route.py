"""`gfcore route`: find the order and the way in which to take a level's diamonds."""

from typing import Annotated

import typer

from gfcore.cli.common import (
    CharacterOption,
    ExtendedOption,
    JsonOption,
    LevelOption,
    PictureOption,
    SeedOption,
    WorldArgument,
    check_writable,
    level_title,
    load_level,
    print_json,
    print_table,
)
from gfcore.graphs import build_graph
from gfcore.levels import Level
from gfcore.search import METHODS, Route, find_route


def command(
    world: WorldArgument,
    level: LevelOption = 1,
    method: Annotated[str, typer.Option("--method", "-m", help=f"One of {', '.join(METHODS)}.")] = "auto",
    budget: Annotated[float | None, typer.Option(help="Seconds that the search may take.")] = None,
    iterations: Annotated[int | None, typer.Option(help="Limit the search by steps, which repeats exactly.")] = None,
    seed: SeedOption = 0,
    character: CharacterOption = None,
    extended: ExtendedOption = False,
    out: PictureOption = None,
    as_json: JsonOption = False,
) -> None:
    """Find the route that takes the most diamonds at the least cost."""
    puzzle = load_level(world, level)
    check_writable(out)
    graph = build_graph(puzzle, character, extended=extended)
    route = find_route(graph, method, budget=budget, iterations=iterations, seed=seed)
    if out:
        from gfcore.drawing import draw

        draw(puzzle, graph=graph, route=route, title=level_title(world, level)).save(out)
    if as_json:
        print_json(route.to_dict())
        return
    print_route(level_title(world, level), puzzle, route)
    if out:
        print(f"saved {out}")


def print_route(title: str, level: Level, route: Route) -> None:
    proof = "optimal" if route.optimal else "not proved optimal"
    if not route.optimal and route.lower_bound:
        proof += f", lower bound {route.lower_bound:.5g}"
    print(f"{title}: {len(route.diamonds)} of {len(level.diamonds)} diamonds, cost {route.cost:.5g} ({proof})")
    if route.diamonds:
        rows = [
            (step, index, *(f"{axis:g}" for axis in level.diamonds[index]))
            for step, index in enumerate(route.diamonds, start=1)
        ]
        print_table(["order", "diamond", "x", "y"], rows)
    print("nodes:", *route.nodes)
    size = f"{len(route.graph.nodes)} nodes and {len(route.graph.edges)} edges"
    print(f"{route.method} searched {size} in {route.stats.seconds * 1000:.3f} ms, and stopped: {route.stats.stopped}")
