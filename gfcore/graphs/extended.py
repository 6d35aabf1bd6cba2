"""The rectangle's graph with what the thesis leaves to future work: rising moves, in-between shapes and tipping."""

import numpy as np

from gfcore.graphs.graph import Graph, as_point
from gfcore.graphs.grid import compress
from gfcore.graphs.records import Records, edge_dtype, node_dtype
from gfcore.levels.model import Level, Point
from gfcore_ext.core.constants import FLAT_HEIGHT
from gfcore_ext.graphs.rectangle.builder import SLIDING_SPEED, build
from gfcore_ext.graphs.rectangle.footing import Footing
from gfcore_ext.graphs.rectangle.model import RectangleModel
from gfcore_ext.graphs.rectangle.moves import Kind as Kind

EXTENDED_NODE = node_dtype(stretch="i4", height="u1")
EXTENDED_EDGE = edge_dtype(speed="f4", kind="u1", height="u1")

OVERHANG = 26  # the narrowest shape's half width


def rectangle_model(level: Level) -> RectangleModel:
    """What the rectangle can do alone in a level, in the form that kernels read."""
    return RectangleModel(Footing(compress(level, "rectangle")), level.rectangle, level.diamonds)


def build_extended_graph(level: Level) -> Graph:
    """Costs are seconds. `info` lists the stretches of ground, from the top down, as (first x, last x, ground y)."""
    model = rectangle_model(level)
    nodes, edges = build(model)
    return Graph(
        np.frombuffer(nodes, EXTENDED_NODE),
        np.frombuffer(edges, EXTENDED_EDGE),
        level=level,
        character="rectangle",
        join=join_extended,
        info=model.footing.spans(),
    )


def join_extended(graph: Graph, position: Point) -> tuple[Records, Records]:
    """Start on the stretch below the rectangle's centre, with a slide to the nearest node on either side."""
    x, y = as_point(position)
    stretch = _stretch_below(graph.info, x, y)
    if stretch is None:
        return np.array([(x, y, 0, -1, 0)], EXTENDED_NODE), np.zeros(0, EXTENDED_EDGE)
    nodes = np.flatnonzero(graph.nodes["stretch"] == stretch)
    offsets = list(zip((graph.nodes["x"][nodes] - x).tolist(), nodes.tolist(), strict=True))
    left = max((offset for offset in offsets if offset[0] < 0), default=None)
    right = min((offset for offset in offsets if offset[0] >= 0), default=None)
    edges = [
        (len(graph.nodes), node, abs(offset) / SLIDING_SPEED, 0, 0, Kind.SLIDE, FLAT_HEIGHT)
        for offset, node in filter(None, (left, right))
    ]
    return np.array([(x, graph.info[stretch][2] - 1, 0, stretch, 0)], EXTENDED_NODE), np.array(edges, EXTENDED_EDGE)


def _stretch_below(stretches: list[tuple[int, int, int]], x: float, y: float) -> int | None:
    below = (
        i
        for i, (first, last, ground) in enumerate(stretches)
        if first - OVERHANG <= x <= last + OVERHANG and ground > y
    )
    return next(below, None)
