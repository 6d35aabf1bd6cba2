"""Assembles the page. Whatever stays still is SVG from the same shapes as our pictures; viewer.js draws what moves."""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from html import escape
from importlib.resources import files
from string import Template
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from gfcore.core.errors import ArgumentError
from gfcore.core.files import StrPath, as_path, write_atomically
from gfcore.drawing import heat, overlays, scene, svg, traces
from gfcore.drawing.picture import check_layers
from gfcore.drawing.shapes import Shape
from gfcore.drawing.viewer import data
from gfcore.graphs import Graph
from gfcore.levels import Level
from gfcore.physics import Run
from gfcore.search import Route

MAX_EDGES, MAX_NODES = 1000, 500  # a flight has dozens of points, and the page should stay small


@dataclass(frozen=True, repr=False)
class Page:
    """What `view` returns: HTML that needs no server or network. A notebook shows it by itself."""

    html: str

    def save(self, path: StrPath) -> None:
        """Write it to a file whose name ends in .html."""
        check_page_path(path)
        write_atomically(path, self.html)

    def _repr_html_(self) -> str:
        # The frame keeps the page's styles, keys and ids apart from the notebook's.
        style = "width:100%;max-width:1100px;height:860px;border:0"
        return f'<iframe sandbox="allow-scripts" style="{style}" srcdoc="{escape(self.html)}"></iframe>'


def view(
    subject: Level | Run | Iterable[Run] | Mapping[str, Run],
    *,
    graph: Graph | None = None,
    route: Route | None = None,
    effort: ArrayLike | None = None,
    title: str = "",
) -> Page:
    """Make an interactive page of a level, or of runs on it.

    Args:
        subject: A level, a run, or several runs of one level, which a mapping names. All but one play as ghosts.
        graph: A layer. By default, the route's graph.
        route: A layer. If it was found with `trace=True`, the page also steps through its search.
        effort: A layer, from rows of x, y and optionally a weight. By default, the route's effort or trace.
        title: The heading.

    Returns:
        A `Page`, to save or to show in a notebook.

    Raises:
        ArgumentError: If the runs are of different levels, or an argument has the wrong type.

    Example:
        >>> level = gfcore.load("rectangle")[1]
        >>> route = gfcore.find_route(gfcore.build_graph(level), "subgoal", trace=True)
        >>> view(gfcore.play(level, "thesis"), route=route).save("page.html")
    """
    check_layers(graph, route, title)
    level, runs = _level_and_runs(subject)
    if route is not None:
        graph = graph or route.graph
        effort = _effort_of(route) if effort is None else effort
    motions = {name: traces.motion(level, run) for name, run in runs.items()}
    layers: dict[str, Iterable[Shape]] = {
        "graph": [] if graph is None else overlays.graph_edges(graph, MAX_EDGES),
        "terrain": scene.terrain(level),
        "effort": [] if effort is None else heat.heat_map(effort),
        "nodes": [] if graph is None else overlays.dots(graph.positions, MAX_NODES),
        "route": [] if route is None else _route(level, route),
        "start": (shape for pose in scene.starting_poses(level) for shape in scene.character(pose)),
    }
    content = {
        **data.level_data(level),
        "runs": [data.run_data(name, run, *motions[name]) for name, run in runs.items()],
        "search": None if route is None or route.trace is None else data.search_data(route),
    }
    diamonds = (scene.diamond(center, str(index)) for index, center in enumerate(level.diamonds))
    return Page(
        Template(_asset("page.html")).substitute(
            {name: svg.elements(shapes) for name, shapes in layers.items()},
            title=escape(scene.one_line(title or level.origin) or "gfcore"),
            description=escape(scene.one_line(level.description)),
            canvas=svg.CANVAS,
            sky=svg.elements([scene.sky()]),
            diamonds="".join(f"<g>{svg.elements(shapes)}</g>" for shapes in diamonds),
            data=json.dumps(content).replace("<", "\\u003c"),  # so that no name can close the script element
            style=_asset("viewer.css"),
            script=_asset("timelines.js") + _asset("viewer.js"),
        )
    )


def check_page_path(path: StrPath) -> None:
    if as_path(path).suffix.lower() not in (".html", ".htm"):
        raise ArgumentError(f"{path}: a page's name must end in .html")


def _level_and_runs(subject: object) -> tuple[Level, dict[str, Run]]:
    if isinstance(subject, Level):
        return subject, {}
    given = subject.values() if isinstance(subject, Mapping) else subject
    runs: list[Any] = list(given) if isinstance(given, Iterable) else [given]
    if not runs or not all(isinstance(run, Run) for run in runs):
        raise ArgumentError("expected a Level, a Run, or a list or mapping of Runs")
    if isinstance(subject, Mapping):
        names = list(map(str, subject))
    else:
        names = [f"{run.agent or 'run'}{f' {n}' if len(runs) > 1 else ''}" for n, run in enumerate(runs, 1)]
    for name, run in zip(names, runs, strict=True):
        if run.level != runs[0].level:
            raise ArgumentError(f"{name} is not a run of the same level as {names[0]}")
    return runs[0].level, dict(zip(names, runs, strict=True))


def _effort_of(route: Route) -> ArrayLike | None:
    if route.effort is not None:
        return np.column_stack([route.graph.positions, route.effort])[route.effort > 0]
    return None if route.trace is None else route.graph.positions[route.trace["node"]]


def _route(level: Level, route: Route) -> Iterator[Shape]:
    yield from overlays.route_lines(route.graph, route.edges)
    for index, center in enumerate(level.diamonds):
        yield from scene.turn_tag(center, index, route.diamonds)


def _asset(name: str) -> str:
    return files("gfcore.drawing.viewer").joinpath(name).read_text("utf-8")
