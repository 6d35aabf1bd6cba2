"""The way that each character goes along an edge of any track's graph."""

from gfcore.drawing.shapes import Points
from gfcore.drawing.traces import FAR
from gfcore.graphs import Graph, circle, cooperative
from gfcore.levels import Character


def edge_ways(graph: Graph, edge: int) -> dict[Character, Points]:
    """The points that each character passes. Edges are straight, unless the graph's builder knows better."""
    if graph.edges.dtype == cooperative.EDGE and graph.info is not None:
        circle_way, rectangle_way = cooperative.edge_paths(graph, edge)
        return {"rectangle": rectangle_way, "circle": circle_way}
    if isinstance(graph.info, circle.FlightModel):
        return {"circle": circle.edge_path(graph, edge)}
    record = graph.edges[edge]
    return {graph.character or "both": graph.positions[[record["source"], record["target"]]].clip(-FAR, FAR)}
