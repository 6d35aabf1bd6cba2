"""Pictures of grids and graphs that belong to no level, scaled to fit the screen."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gfcore.drawing import heat, overlays, palette, scene
from gfcore.drawing.shapes import Bitmap, Box, Disc, Points, Shape, as_points
from gfcore.graphs import Graph, Grid, GridPath
from gfcore.graphs.cell_graph import CellGraph
from gfcore.search import Route
from gfcore_ext.core.constants import ARENA_HEIGHT, ARENA_WIDTH, WALL

SCREEN = np.array([ARENA_WIDTH, ARENA_HEIGHT])
GRAPH_MARGIN = 2 * WALL  # px around a graph, so that its outermost diamonds show whole
DIAMOND_REACH = 20
SHADES = 64
MAX_MARKERS = 400  # a diamond may lie on every node


class Viewport(NamedTuple):
    """Takes a map's coordinates to the screen's, keeping its proportions."""

    scale: float
    offset: Points

    @classmethod
    def around(cls, points: Points, margin: float) -> Self:
        low, high = points.min(axis=0), points.max(axis=0)
        scale = 1 / (float(((high - low) / (SCREEN - 2 * margin)).max()) or 1)
        return cls(scale, SCREEN / 2 - scale * (low + high) / 2)

    def place(self, points: ArrayLike) -> Points:
        return np.asarray(points, np.float64) * self.scale + self.offset


def map_shapes(
    subject: Grid | Graph, graph: Graph | None, route: Route | GridPath | None, effort: ArrayLike | None
) -> list[Shape]:
    """The map and its layers. A map of cells shows nodes and edges only of a `graph` that is given."""
    shapes: list[Shape]
    if isinstance(subject, Grid | CellGraph):
        pixels = _shaded(np.where(subject.to_array(), np.inf, 0) if isinstance(subject, Grid) else subject.costs)
        corners = np.array([(0, 0), pixels.shape[1::-1]]) - 0.5  # a cell's coordinates are those of its middle
        viewport = Viewport.around(corners, WALL)
        (left, top), (right, bottom) = as_points(viewport.place(corners))
        shapes = [Box(0, 0, ARENA_WIDTH, ARENA_HEIGHT, palette.INK)]
        shapes.append(Bitmap(left, top, right - left, bottom - top, pixels, smooth=False))
    else:
        graph = graph or subject
        viewport, shapes = Viewport.around(_layout(graph), GRAPH_MARGIN), [scene.sky(), *scene.border()]
    if effort is not None:
        points = heat.effort_rows(effort)
        shapes += heat.heat_map(np.column_stack([viewport.place(points[:, :2]), points[:, 2]]))
    if graph is not None:
        places, shown = viewport.place(_layout(graph)), graph.edges[overlays.even_sample(len(graph.edges))]
        shapes += overlays.faint_lines(places[np.column_stack([shown["source"], shown["target"]])])
        shapes += overlays.dots(places)
    if route is not None:
        way = viewport.place(route.waypoints if isinstance(route, GridPath) else _layout(route.graph)[[*route.nodes]])
        comes_back = len(np.unique(way, axis=0)) < len(way)  # otherwise a lane would only push it into walls
        shapes += [*overlays.route_line(_turns(way), palette.ROUTE, in_lane=comes_back), *_start(way[0])]
    if marked := route.graph if isinstance(route, Route) else subject if isinstance(subject, Graph) else graph:
        places = viewport.place(_layout(marked))
        shapes += _start(places[marked.start]) if route is None else ()
        shapes += _diamonds(marked, places, route.diamonds if isinstance(route, Route) else None)
    return shapes


def _layout(graph: Graph) -> Points:
    """The nodes' positions, or a ring if the graph has none."""
    if np.ptp(graph.positions, axis=0).any():
        return graph.positions
    angles = np.linspace(0, math.tau, len(graph.nodes), endpoint=False)
    return np.column_stack([np.sin(angles), -np.cos(angles)])


def _shaded(costs: Points) -> NDArray[np.uint8]:
    """Walls are ink, and other cells the darker the more they cost."""
    walls = np.isinf(costs)
    low, high = costs.min(initial=np.inf), costs.max(initial=0, where=~walls)
    shares = np.where(walls, 0, costs - low) / (high - low) if high > low else np.zeros(costs.shape)
    shades = np.vstack([np.linspace(palette.SKY, palette.GRAPH, SHADES), palette.INK]).astype(np.uint8)
    pixels: NDArray[np.uint8] = shades[np.where(walls, SHADES, shares * (SHADES - 1)).astype(np.intp)]
    return pixels


def _turns(way: Points) -> Points:
    """Without the points in the middle of straight lines, of which a way over cells has thousands."""
    kept = np.ones(len(way), np.bool_)
    kept[1:-1] = ~np.isclose(np.diff(way, 2, axis=0), 0).all(axis=1)
    return way[kept]


def _start(place: Points) -> Iterator[Shape]:
    x, y = place.tolist()
    yield Disc((x, y), 12, palette.INK)
    yield Disc((x, y), 9, palette.YELLOW)


def _diamonds(graph: Graph, places: Points, order: Sequence[int] | None) -> Iterator[Shape]:
    """Each diamond on the nodes, and on the middles of the edges, that carry it."""
    spots, masks = places, graph.nodes["diamonds"]
    if not isinstance(graph, CellGraph):  # whose millions of edges carry none
        edges = graph.edges[graph.edges["diamonds"] > 0]
        spots = np.concatenate([spots, (places[edges["source"]] + places[edges["target"]]) / 2])
        masks = np.concatenate([masks, edges["diamonds"]])
    carriers = np.flatnonzero(masks)
    carriers = carriers[overlays.even_sample(len(carriers), MAX_MARKERS)]
    for (x, y), mask in zip(as_points(spots[carriers]), masks[carriers].tolist(), strict=True):
        for place, index in enumerate(index for index in range(mask.bit_length()) if mask >> index & 1):
            yield from scene.numbered_diamond((x, y + place * 1.5 * DIAMOND_REACH), index, order, DIAMOND_REACH)
