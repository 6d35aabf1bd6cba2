"""Pictures of grids and graphs that belong to no level, scaled to fit the screen."""

import math
from collections.abc import Iterator
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gfcore.drawing import heat, overlays, palette, scene
from gfcore.drawing.shapes import Bitmap, Box, Disc, Points, Shape, as_points
from gfcore.graphs import Graph, Grid
from gfcore.search import Route
from gfcore_ext.core.constants import ARENA_HEIGHT, ARENA_WIDTH, WALL

SCREEN = np.array([ARENA_WIDTH, ARENA_HEIGHT])
GRAPH_MARGIN = 2 * WALL  # px around a graph, so that its outermost diamonds show whole
DIAMOND_REACH = 20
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
    subject: Grid | Graph, graph: Graph | None, route: Route | None, effort: ArrayLike | None
) -> list[Shape]:
    """The map and its layers. A graph is shown whole, and a grid with `graph` only if that is given."""
    shapes: list[Shape] = [scene.sky()]
    if isinstance(subject, Grid):
        solid = subject.to_array()
        edges = np.array([(0, 0), solid.shape[::-1]]) - 0.5  # a cell's coordinates are those of its middle
        viewport = Viewport.around(edges, WALL)
        shapes += _cells(solid, viewport.place(edges))
    else:
        graph = subject if graph is None else graph
        viewport = Viewport.around(_layout(graph), GRAPH_MARGIN)
    shapes += scene.border()
    if effort is not None:
        points = heat.effort_rows(effort)
        shapes += heat.heat_map(np.column_stack([viewport.place(points[:, :2]), points[:, 2]]))
    if graph is not None:
        places, shown = viewport.place(_layout(graph)), graph.edges[overlays.even_sample(len(graph.edges))]
        shapes += overlays.faint_lines(places[np.column_stack([shown["source"], shown["target"]])])
        shapes += overlays.dots(places)
    if route is not None:
        graph = route.graph
        shapes += overlays.route_line(viewport.place(_layout(graph)[list(route.nodes)]), palette.ROUTE)
    if graph is not None:
        shapes += _markers(graph, viewport.place(_layout(graph)), route)
    return shapes


def _layout(graph: Graph) -> Points:
    """The nodes' positions, or a ring if the graph has none."""
    if np.ptp(graph.positions, axis=0).any():
        return graph.positions
    angles = np.linspace(0, math.tau, len(graph.nodes), endpoint=False)
    return np.column_stack([np.sin(angles), -np.cos(angles)])


def _cells(solid: NDArray[np.bool_], corners: Points) -> Iterator[Shape]:
    (left, top), (width, height) = corners[0], corners[1] - corners[0]
    yield Box(0, 0, ARENA_WIDTH, ARENA_HEIGHT, palette.INK)
    pixels = np.array([palette.SKY, palette.INK], np.uint8)[solid.astype(np.uint8)]
    yield Bitmap(left, top, width, height, pixels, smooth=False)


def _markers(graph: Graph, places: Points, route: Route | None) -> Iterator[Shape]:
    """The start, and each diamond on the nodes and the middles of the edges that carry it."""
    [start] = as_points(places[[route.nodes[0] if route else graph.start]])
    yield Disc(start, 12, palette.INK)
    yield Disc(start, 9, palette.YELLOW)
    middles = (places[graph.edges["source"]] + places[graph.edges["target"]]) / 2
    spots, masks = np.concatenate([places, middles]), np.concatenate([graph.nodes["diamonds"], graph.edges["diamonds"]])
    carriers = np.flatnonzero(masks)
    carriers = carriers[overlays.even_sample(len(carriers), MAX_MARKERS)]
    for spot, mask in zip(as_points(spots[carriers]), masks[carriers].tolist(), strict=True):
        index = mask.bit_length() - 1
        yield from scene.numbered_diamond(spot, index, route.diamonds if route else None, DIAMOND_REACH)
