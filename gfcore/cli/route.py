"""`gfcore route`: find the order and the way in which to take a level's diamonds."""

import functools
from typing import Annotated

import typer

from gfcore.cli.common import (
    CharacterOption,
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
from gfcore.graphs import Graph, build_graph
from gfcore.graphs.rectangle import RECTANGLE_EDGE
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
    extended: Annotated[
        bool | None,
        typer.Option(
            "--extended/--thesis",
            help="Which graph of the rectangle. By default the thesis's, unless the extended one takes more diamonds.",
        ),
    ] = None,
    out: PictureOption = None,
    as_json: JsonOption = False,
) -> None:
    """Find the route that takes the most diamonds at the least cost."""
    puzzle = load_level(world, level)
    check_writable(out)
    search = functools.partial(find_route, method=method, budget=budget, iterations=iterations, seed=seed)
    route = first = search(build_graph(puzzle, character, extended=bool(extended)))
    if extended is None and graph_name(route.graph) == "thesis" and missed_diamonds(puzzle, route):
        route = max(route, search(build_graph(puzzle, "rectangle", extended=True)), key=lambda it: len(it.diamonds))
    if out:
        from gfcore.drawing import draw

        draw(puzzle, graph=route.graph, route=route, title=level_title(world, level)).save(out)
    if as_json:
        print_json(route.to_dict() | describe(puzzle, route))
        return
    print_route(level_title(world, level), puzzle, route)
    if route is not first:
        print(f"this is the extended graph's route, as the thesis's graph takes {len(first.diamonds)} (see --thesis)")
    if out:
        print(f"saved {out}")


def graph_name(graph: Graph) -> str:
    if graph.character == "rectangle":
        return "thesis" if graph.edges.dtype == RECTANGLE_EDGE else "extended"
    return "circle" if graph.character == "circle" else "cooperative"


def cost_unit(graph: Graph) -> str:
    return "px" if graph_name(graph) == "thesis" else "s"


def missed_diamonds(level: Level, route: Route) -> list[int]:
    return [index for index in range(len(level.diamonds)) if index not in route.diamonds]


def describe(level: Level, route: Route) -> dict[str, object]:
    """What a program needs besides the route's own fields, as it has no graph to look in."""
    return {
        "positions": route.positions.tolist(),
        "missed": missed_diamonds(level, route),
        "graph": graph_name(route.graph),
        "cost_unit": cost_unit(route.graph),
    }


def print_route(title: str, level: Level, route: Route) -> None:
    proof = "optimal" if route.optimal else "not proved optimal"
    if not route.optimal and route.lower_bound:
        proof += f", lower bound {route.lower_bound:.5g}"
    cost = f"cost {route.cost:.5g} {cost_unit(route.graph)}"
    print(f"{title}: {len(route.diamonds)} of {len(level.diamonds)} diamonds, {cost} ({proof})")
    if route.diamonds:
        rows = [
            (step, index, *(f"{axis:g}" for axis in level.diamonds[index]))
            for step, index in enumerate(route.diamonds, start=1)
        ]
        print_table(["order", "diamond", "x", "y"], rows)
    for index in missed_diamonds(level, route):
        x, y = level.diamonds[index]
        print(f"missed diamond {index} at ({x:g}, {y:g})")
    print("nodes:", *route.nodes)
    size = f"the {graph_name(route.graph)} graph's {len(route.graph.nodes)} nodes and {len(route.graph.edges)} edges"
    print(f"{route.method} searched {size} in {route.stats.seconds * 1000:.3f} ms, and stopped: {route.stats.stopped}")
