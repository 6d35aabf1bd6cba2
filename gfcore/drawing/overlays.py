"""Graphs, routes and runs, as shapes to lay over a level."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from gfcore.drawing import palette, scene, traces
from gfcore.drawing.palette import Colour, faded
from gfcore.drawing.shapes import Disc, Line, Points, Polygon, Shape, as_points
from gfcore.drawing.ways import edge_ways
from gfcore.graphs.graph import Graph
from gfcore.levels import Character, Level

MAX_SHOWN = 3000  # edges or nodes; more would only be a wash of colour
MAX_ARROWS = 400
ARROW_SPACING = 170
GHOST_SPACING = 130
LANE = 5


def even_sample(count: int, most: int = MAX_SHOWN) -> list[int]:
    return [int(index) for index in np.linspace(0, count - 1, min(count, most))]


def graph_edges(graph: Graph, most: int = MAX_SHOWN) -> Iterator[Shape]:
    return faint_lines(way for edge in even_sample(len(graph.edges), most) for way in edge_ways(graph, edge).values())


def faint_lines(lines: Iterable[Points]) -> Iterator[Shape]:
    """Each distinct line once, the fainter the more there are."""
    ways = {tuple(as_points(line)): None for line in lines}
    distinct = [way for way in ways if way <= way[::-1] or way[::-1] not in ways]
    colour = faded(palette.GRAPH, min(0.45, max(0.06, 3 / (1 + len(distinct)) ** 0.5)))
    return (Line(way, 1.4, colour) for way in distinct)


def dots(positions: Points, most: int = MAX_SHOWN) -> Iterator[Shape]:
    distinct = np.unique(positions.clip(-traces.FAR, traces.FAR), axis=0)
    centers = as_points(distinct[even_sample(len(distinct), most)])
    radius = 4.5 if len(centers) < 100 else 2.5
    for center in centers:
        yield Disc(center, radius + 1.5, palette.WHITE)
        yield Disc(center, radius, palette.GRAPH)


def route_lines(graph: Graph, edges: Sequence[int]) -> Iterator[Shape]:
    legs: dict[Character, list[Points]] = defaultdict(list)
    for edge in edges:
        for character, way in edge_ways(graph, edge).items():
            legs[character].append(way)
    for character, ways in legs.items():
        colour = palette.TRAILS[character] if len(legs) > 1 else palette.ROUTE
        yield from route_line(np.concatenate(ways), colour)


def route_line(points: Points, colour: Colour, in_lane: bool = True) -> Iterator[Shape]:
    return _arrowed_line(_in_lane(points) if in_lane else points, colour, 5)


def run_ghosts(level: Level, rows: Points) -> Iterator[Shape]:
    """Faint bodies along the way, which show how the characters changed shape."""
    for index, path in enumerate(traces.paths(level, rows).values()):
        stretches = _travelled(path) // GHOST_SPACING
        for row in rows[np.flatnonzero(np.diff(stretches))]:
            pose = traces.poses(level, row.tolist())[index]
            yield scene.silhouette(pose, faded(palette.BODIES[pose.character], 0.2))


def final_poses(level: Level, rows: Points) -> Iterator[Shape]:
    for pose in traces.poses(level, rows[-1].tolist()):
        yield scene.silhouette(pose, faded(palette.INK, 0.7))
        yield scene.silhouette(pose, palette.FINAL_BODIES[pose.character], inset=scene.OUTLINE)


def run_lines(level: Level, rows: Points) -> Iterator[Shape]:
    for character, path in traces.paths(level, rows).items():
        _, spaced = np.unique(_travelled(path) // 6, return_index=True)
        yield from _arrowed_line(np.concatenate([path[spaced], path[-1:]]), palette.TRAILS[character], 4)


def _arrowed_line(points: Points, colour: Colour, width: float) -> Iterator[Shape]:
    along = _travelled(points)
    if along[-1] == 0:
        return
    yield Line(as_points(points), width + 3.5, palette.WHITE)
    yield Line(as_points(points), width, colour)
    spacing = max(ARROW_SPACING, along[-1] / MAX_ARROWS)
    for distance in np.arange(spacing / 2, along[-1], spacing):
        end = np.searchsorted(along, distance)
        forward = (points[end] - points[end - 1]) / (along[end] - along[end - 1])
        center = points[end] - forward * (along[end] - distance)
        axes = np.array([forward, (-forward[1], forward[0])]) * width
        for size, fill in ((1.35, palette.WHITE), (1, colour)):
            yield Polygon(as_points(center + size * np.array([(2.4, 0), (-1.4, 1.8), (-1.4, -1.8)]) @ axes), fill)


def _in_lane(points: Points) -> Points:
    """Keep to one side of the way, as traffic does, so that going and coming back are two lines."""
    points = points[np.unique(_travelled(points), return_index=True)[1]]
    if len(points) < 2:
        return points
    steps = np.diff(points, axis=0)
    aside = LANE * steps[:, ::-1] * (1, -1) / np.hypot(*steps.T)[:, None]
    return np.stack([points[:-1] + aside, points[1:] + aside], axis=1).reshape(-1, 2)


def _travelled(points: Points) -> Points:
    return np.concatenate([[0], np.hypot(*np.diff(points, axis=0).T).cumsum()])
