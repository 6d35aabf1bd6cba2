"""The circle's graph, after Oonishi and Iima (2017): places on platforms, joined by rolls, jumps and falls."""

import math
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gfcore.core.checks import flag, real_number, whole_number
from gfcore.core.errors import ArgumentError
from gfcore.graphs.graph import Graph, as_point
from gfcore.graphs.records import Records, edge_dtype, node_dtype
from gfcore.levels import Level, require_level
from gfcore_ext.core import constants
from gfcore_ext.graphs.circle import flight, moves
from gfcore_ext.graphs.circle.graph import IN_THE_AIR as IN_THE_AIR
from gfcore_ext.graphs.circle.graph import CircleGraph, join
from gfcore_ext.graphs.circle.terrain import Terrain

GRAVITY, JUMP_SPEED = constants.GRAVITY, constants.JUMP_SPEED
TOP_SPEED, ACCELERATION, SPIN_UP = flight.TOP_SPEED, flight.ACCELERATION, flight.SPIN_UP
SECOND_JUMP_FRAMES, LATE_JUMP_FRAMES = moves.SECOND_JUMP_FRAMES, moves.LATE_JUMP_FRAMES
SPACING, SPEEDS = 16, 5

CIRCLE_NODE = node_dtype(platform="i4")
CIRCLE_EDGE = edge_dtype(takeoff_x="f8", speed="f8", rim="f8", kind="u1", bounces="u1")

_POINTS_PER_ARC = 16


class Kind(IntEnum):
    """What the circle does along an edge."""

    ROLL = moves.ROLL
    JUMP = moves.JUMP
    FALL = moves.FALL
    DOUBLE_JUMP = moves.DOUBLE_JUMP
    """A jump, and another `SECOND_JUMP_FRAMES` later. The first must be made on a frame that touches the ground."""
    LATE_JUMP = moves.LATE_JUMP
    """A fall, and a jump `LATE_JUMP_FRAMES` after the circle has left the corner."""
    BOUNCE_JUMP = moves.BOUNCE_JUMP
    """A jump on to a corner or a platform, and another `LATE_JUMP_FRAMES` after touching it, which keeps its speed."""


class Platform(NamedTuple):
    """The range and height of the circle's centre along a surface. An open end is a drop, the other kind a wall."""

    left: float
    right: float
    y: float
    open_left: bool
    open_right: bool


class Landing(NamedTuple):
    """How a flight ends. `room` is the platform left ahead once the circle has stopped."""

    platform: int
    x: float
    vx: float
    vy: float
    seconds: float
    diamonds: int
    bounces: int
    corners: int
    room: float


@dataclass(frozen=True)
class FlightModel:
    """Predicts the circle's flights through a level. It is the `info` of a circle graph."""

    level: Level
    gravity: float = GRAVITY
    jump_speed: float = JUMP_SPEED

    @cached_property
    def terrain(self) -> Terrain:
        boxes = [obstacle.bounds for obstacle in self.level.obstacles_blocking("circle")]
        return Terrain(boxes, self.level.diamonds, self.gravity, self.jump_speed)

    @cached_property
    def platforms(self) -> tuple[Platform, ...]:
        return tuple(map(Platform._make, self.terrain.platforms()))

    def landing(self, x: float, y: float, vx: float, vy: float, rim: float) -> Landing | None:
        """Where a circle in the air comes down, or None if it lodges in a gap. `rim` is its spin times its radius."""
        landing = self.terrain.trace(x, y, vx, vy, rim)
        return landing and Landing._make(landing)

    def __reduce__(self) -> tuple[Any, ...]:
        return FlightModel, (self.level, self.gravity, self.jump_speed)


def build_circle_graph(
    level: Level,
    *,
    spacing: float = SPACING,
    speeds: int = SPEEDS,
    gravity: float = GRAVITY,
    jump_speed: float = JUMP_SPEED,
    air_jumps: bool = True,
    thorough: bool = False,
) -> Graph:
    """Build the circle's graph. Costs are seconds, with penalties for moves that may go wrong.

    A replan on it may start from (x, y) or from (x, y, vx, vy).

    Args:
        level: A level with a circle and no moving parts.
        spacing: The pixels to within which the limits of each kind of take-off are found.
        speeds: How many speeds are tried in each direction, besides rest.
        gravity: In px/s², for a model fitted to another engine.
        jump_speed: In px/s, likewise.
        air_jumps: Whether to use the kinds with a jump in the air, on a level that plain ones do not finish safely.
        thorough: Search every platform with the effort that is otherwise kept for such levels. It is ten times slower.

    Returns:
        A graph with `CIRCLE_NODE` and `CIRCLE_EDGE` records, whose `info` is a `FlightModel`.

    Raises:
        GfcoreError: The level has no circle or has moving parts, or a setting is out of range.

    Example:
        >>> import gfcore
        >>> graph = build_circle_graph(gfcore.load("circle")[2], spacing=8)
        >>> len(gfcore.find_route(graph).diamonds) == graph.diamond_count
        True
    """
    require_level(level)
    level.require_static()
    level.require_characters("circle")
    model = FlightModel(level, real_number("gravity", gravity, 1, 1e6), real_number("jump_speed", jump_speed, 0, 1e6))
    spacing, speeds = real_number("spacing", spacing, 1, 1e6), whole_number("speeds", speeds, 1, TOP_SPEED)
    air_jumps, thorough = flag("air_jumps", air_jumps), flag("thorough", thorough)
    built = CircleGraph(model.terrain, level.circle, spacing, speeds, air_jumps=air_jumps, thorough=thorough)
    nodes, edges = built.records()
    places = np.frombuffer(nodes, CIRCLE_NODE)
    start, drop = join(model.terrain, places, *level.circle, 0, 0)
    return Graph(
        np.frombuffer(nodes + start, CIRCLE_NODE),
        np.frombuffer(edges + drop, CIRCLE_EDGE),
        start=len(places),
        level=level,
        character="circle",
        join=join_circle,
        info=model,
    )


def join_circle(graph: Graph, position: Any) -> tuple[Records, Records]:
    """Link a circle at (x, y), or moving as (x, y, vx, vy), to the place where it will come down."""
    moving = len(position) == 4 if isinstance(position, tuple | list) else getattr(position, "shape", ()) == (4,)
    motion = (*as_point(position[:2]), *as_point(position[2:])) if moving else (*as_point(position), 0.0, 0.0)
    nodes, edges = join(graph.info.terrain, graph.nodes, *motion)
    return np.frombuffer(bytearray(nodes), CIRCLE_NODE), np.frombuffer(bytearray(edges), CIRCLE_EDGE)


def edge_path(graph: Graph, edge_index: int) -> NDArray[np.float64]:
    """The (k, 2) points that the circle's centre passes along an edge: the run-up, then each parabola."""
    model = graph.info
    if not isinstance(model, FlightModel):
        raise ArgumentError("edge_path needs a circle graph")
    edge = graph.edges[whole_number("edge_index", edge_index, 0, len(graph.edges) - 1)]
    source, target = graph.positions[[edge["source"], edge["target"]]]
    platform = graph.nodes["platform"][edge["source"]]
    if edge["kind"] == Kind.ROLL or (platform == IN_THE_AIR and edge["speed"]):
        return np.array([source, target])

    points = [source]
    if platform == IN_THE_AIR:
        motion = (source[0], source[1], 0.0, 0.0, 0.0)
    else:
        points.append((edge["takeoff_x"], source[1]))
        motion = (
            model.terrain.fall(platform, edge["speed"])
            if edge["kind"] in (Kind.FALL, Kind.LATE_JUMP)
            else model.terrain.jump(platform, edge["takeoff_x"], edge["speed"])
        )
    motion = (*motion[:4], edge["rim"])
    until_jump, jump = model.terrain.second_jump(edge["kind"], *motion) or (math.inf, motion)
    contacts = 0
    while contacts <= edge["bounces"]:
        x, y, vx, vy, _ = motion
        seconds, motion = model.terrain.bounce(*motion)
        if seconds < until_jump:
            contacts, until_jump = contacts + 1, until_jump - seconds
        else:
            seconds, motion, until_jump = until_jump, jump, math.inf
        times = np.linspace(0, seconds, _POINTS_PER_ARC)
        points.extend(np.column_stack([x + vx * times, y + (vy + model.gravity / 2 * times) * times]))
    return np.array([*points, target])
