"""Still pictures of a level, with whatever was planned or played on it."""

import io
from collections.abc import Iterable

from numpy.typing import ArrayLike
from PIL import Image

from gfcore.core.checks import real_number
from gfcore.core.errors import ArgumentError
from gfcore.core.files import StrPath, as_path, write_atomically
from gfcore.drawing import heat, maps, overlays, scene, traces
from gfcore.drawing.raster import paint
from gfcore.drawing.shapes import Shape
from gfcore.drawing.svg import to_svg
from gfcore.graphs import Graph, Grid, GridPath
from gfcore.levels import Level, require_level
from gfcore.physics import Run
from gfcore.search import Route
from gfcore_ext.core.constants import ARENA_HEIGHT, ARENA_WIDTH, FRAMES_PER_SECOND

STILL_FORMATS = (".png", ".svg")


class Picture:
    """What `draw` returns. A notebook shows it by itself. `scale` is pixels of the picture to one of the game."""

    def __init__(self, shapes: Iterable[Shape]) -> None:
        self.shapes = tuple(shapes)

    def image(self, scale: float = 1) -> Image.Image:
        """The picture as a Pillow image."""
        return paint(Image.new("RGB", screen_size(scale)), self.shapes, scale)

    def png(self, scale: float = 1) -> bytes:
        """The content of a PNG file."""
        file = io.BytesIO()
        self.image(scale).save(file, "PNG")
        return file.getvalue()

    def svg(self, scale: float = 1) -> str:
        """The content of an SVG file."""
        return to_svg(self.shapes, screen_size(scale))

    def save(self, path: StrPath, scale: float = 1) -> None:
        """Write a PNG or an SVG, as the path's suffix says."""
        write_atomically(path, self.svg(scale) if check_picture_path(path) == ".svg" else self.png(scale))

    def _repr_png_(self) -> bytes:
        return self.png()


def draw(
    level: Level | Grid | Graph,
    *,
    graph: Graph | None = None,
    route: Route | GridPath | None = None,
    rows: ArrayLike | Run | None = None,
    effort: ArrayLike | None = None,
    title: str = "",
) -> Picture:
    """Draw a level, and on it any of a graph, a route, a run and a heat map of `effort`.

    With a run or a route, each diamond shows its index and its turn. Those that are missed are hollow.

    Args:
        level: A level, or a grid or graph of your own, which is scaled to fit.
        graph: Its nodes and edges are laid over the level.
        route: Drawn as a line with arrows. On a grid, it may be a path from `find_path`.
        rows: A `Run`, or trace rows, with which elevators stay at their starts.
        effort: Rows of x, y and optionally a weight.
        title: Written on the ceiling.

    Returns:
        A `Picture`, to save as PNG or SVG or to show in a notebook.

    Raises:
        ArgumentError: If a layer has the wrong type or shape.

    Example:
        >>> level = gfcore.load("rectangle")[8]
        >>> gfcore.draw(level, route=gfcore.find_route(gfcore.build_graph(level))).save("route.svg")
    """
    check_layers(graph, None if isinstance(route, GridPath) else route, title)
    if isinstance(level, Graph) and level.level is not None:
        graph = graph or level
        level = level.level
    if not isinstance(level, Grid | Graph):
        if isinstance(route, GridPath):
            raise ArgumentError("a path over cells can only be drawn on its grid")
        return _draw_level(require_level(level), graph, route, rows, effort, title or "")
    if rows is not None:
        raise ArgumentError("a run can only be drawn on its level")
    note = "" if route is None else _cost(route)
    return Picture([*maps.map_shapes(level, graph, route, effort), *scene.captions(title or "", note)])


def check_layers(graph: Graph | None, route: Route | None, title: str) -> None:
    for name, value, kind in (("graph", graph, Graph), ("route", route, Route), ("title", title, str)):
        if value is not None and not isinstance(value, kind):
            raise ArgumentError(f"{name} must be a {kind.__name__}, not {type(value).__name__}")


def _draw_level(
    level: Level,
    graph: Graph | None,
    route: Route | None,
    rows: ArrayLike | Run | None,
    effort: ArrayLike | None,
    title: str,
) -> Picture:
    below: list[Shape] = []
    above: list[Shape] = [] if effort is None else [*heat.heat_map(effort)]
    elevators = scene.resting_elevators(level)
    order, note = None, ""
    if graph is not None:
        below += overlays.graph_edges(graph)
        above += overlays.dots(graph.positions)
    if route is not None:
        above += overlays.route_lines(route.graph, route.edges)
        order, note = list(route.diamonds), _cost(route)
    trace, elevator_rows = (None, None) if rows is None else traces.motion(level, rows)
    if trace is not None and len(trace):
        below += overlays.run_ghosts(level, trace)
        above += [*overlays.final_poses(level, trace), *overlays.run_lines(level, trace)]
        if elevator_rows is not None:
            below += (scene.elevator(pose, opacity=0.3) for pose in elevators)
            elevators = traces.moved_elevators(elevators, elevator_rows[-1])
        order, note = list(traces.taking_frames(level, trace, rows)), f"{len(trace) / FRAMES_PER_SECOND:.2f} s"

    shapes = [scene.sky(), *below, *scene.terrain(level), *map(scene.elevator, elevators), *above]
    for pose in scene.starting_poses(level):
        shapes += scene.character(pose)
    for index, center in enumerate(level.diamonds):
        shapes += scene.diamond(center) if order is None else scene.numbered_diamond(center, index, order)
    if order is not None:
        note = f"{len(order)} of {len(level.diamonds)} diamonds, {note}"
    return Picture([*shapes, *scene.captions(title, note)])


def _cost(route: Route | GridPath) -> str:
    return f"cost {round(route.cost, 2):g}"


def check_picture_path(path: StrPath, animated: bool = False) -> str:
    """Return the path's suffix, if it is .png or .svg, or .gif where the picture may be `animated`."""
    formats = (*STILL_FORMATS, ".gif") if animated else STILL_FORMATS
    suffix = as_path(path).suffix.lower()
    if suffix not in formats:
        raise ArgumentError(f"{path}: a picture's name must end in {', '.join(formats[:-1])} or {formats[-1]}")
    return suffix


def screen_size(scale: float) -> tuple[int, int]:
    scale = real_number("scale", scale, 0.01, 4)
    return round(ARENA_WIDTH * scale), round(ARENA_HEIGHT * scale)
