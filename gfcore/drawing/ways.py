"""The way that each character goes along an edge of any track's graph."""

from gfcore.drawing.shapes import Points
from gfcore.drawing.traces import FAR
from gfcore.graphs.graph import Graph
from gfcore.levels import Character


def edge_ways(graph: Graph, edge: int) -> dict[Character, Points]:
    """The points that each character passes. A graph that knows no better has straight edges."""
    record = graph.edges[edge]
    return {"both": graph.positions[[record["source"], record["target"]]].clip(-FAR, FAR)}
