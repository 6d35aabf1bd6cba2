"""One graph type, and the builders that make it from a level."""

from gfcore.graphs.graph import Graph
from gfcore.graphs.records import edge_dtype, node_dtype

__all__ = ["Graph", "edge_dtype", "node_dtype"]
