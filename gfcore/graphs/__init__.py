"""One graph type, and the builders that make it from a level."""

from gfcore.graphs.build import build_graph
from gfcore.graphs.graph import Graph
from gfcore.graphs.grid import Grid
from gfcore.graphs.paths import GridPath
from gfcore.graphs.records import edge_dtype, node_dtype

__all__ = ["Graph", "Grid", "GridPath", "build_graph", "edge_dtype", "node_dtype"]
