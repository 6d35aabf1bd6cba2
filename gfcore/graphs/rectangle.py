"""The rectangle's graph from Fischer's thesis (2015): ledges, landings and diamonds, joined by straight moves."""

from collections.abc import Sequence

import numpy as np

from gfcore.graphs.graph import Graph, as_point
from gfcore.graphs.grid import compress
from gfcore.graphs.records import Records, edge_dtype, node_dtype
from gfcore.levels.model import Level, Point
from gfcore_ext.graphs import thesis as kernel
from gfcore_ext.graphs.thesis import Direction as Direction
from gfcore_ext.graphs.thesis import Shape as Shape

RECTANGLE_NODE = node_dtype(leads_to_fall="?", cut_off="?")
RECTANGLE_EDGE = edge_dtype(shape="u1", direction="u1")


def build_rectangle_graph(level: Level) -> Graph:
    return build_rectangle_graphs((level,))[0]


def build_rectangle_graphs(levels: Sequence[Level]) -> list[Graph]:
    """Build many in one call to the kernel, which leaves other threads a long stretch with the GIL."""
    jobs = [(compress(level, "rectangle"), level.rectangle, level.diamonds) for level in levels]
    return [
        Graph(*_as_records(*records), level=level, character="rectangle", join=join_rectangle, info=job[0])
        for level, job, records in zip(levels, jobs, kernel.build(jobs), strict=True)
    ]


def join_rectangle(graph: Graph, position: Point) -> tuple[Records, Records]:
    """Start on the ground below the rectangle's centre, with the edges that a start there would have been given."""
    return _as_records(*kernel.join(graph.info, graph.nodes, *as_point(position)))


def _as_records(nodes: bytes, edges: bytes) -> tuple[Records, Records]:
    return np.frombuffer(nodes, RECTANGLE_NODE), np.frombuffer(edges, RECTANGLE_EDGE)
