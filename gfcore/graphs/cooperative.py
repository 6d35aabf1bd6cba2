"""The cooperative graph, after Almagro and Llamas (2023): pairs of places, joined by compatible pairs of moves."""

from enum import IntEnum
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gfcore.core.checks import whole_number
from gfcore.core.errors import ArgumentError, UnsupportedLevelError
from gfcore.graphs.extended import rectangle_model
from gfcore.graphs.graph import Graph, as_point
from gfcore.graphs.records import Records, edge_dtype, node_dtype
from gfcore.levels import Level, require_level
from gfcore.levels.model import Point
from gfcore_ext.core.constants import CIRCLE_RADIUS, GRAVITY, JUMP_SPEED
from gfcore_ext.graphs.circle.terrain import Terrain
from gfcore_ext.graphs.cooperative.joint import joint_records
from gfcore_ext.graphs.cooperative.move_table import MoveTable
from gfcore_ext.graphs.cooperative.reachability import Reachability
from gfcore_ext.graphs.rectangle.model import RectangleModel

NOWHERE = WAITS = -1
RADIUS = CIRCLE_RADIUS

NODE = node_dtype(rectangle_x="f8", rectangle_y="f8", circle_place="i4", rectangle_place="i4", riding="?")
EDGE = edge_dtype(circle_move="i4", rectangle_move="i4")
MOVE = np.dtype(
    [(name, "i4") for name in ("kind", "source", "target", "helper", "group", "blocked")]
    + [("diamonds", "u8")]
    + [(name, "f8") for name in ("x", "speed", "height", "landing", "end_height", "seconds", "risk")]
    + [("leeway", "f4"), ("slope", "f4"), ("end_speed", "f4"), ("origin", "i4")]
)

_GRAZE = 7  # pixels that the circle must cut into a diamond: the cheapest move is always one that barely does
_LEAST_GRAZE = 2  # for a second look, when some diamond seems out of reach
_MOST_THOROUGH_OBSTACLES = 40  # on a more crowded level that look would take too long
_SECOND_JUMP = 0.19
_POINTS_PER_ARC = 16


class Kind(IntEnum):
    """What a character does. The circle's moves come first."""

    WAIT = 0
    ROLL = 1
    JUMP = 2
    DOUBLE_JUMP = 3
    ROLL_OFF = 4
    RIDE = 5
    RIDE_ACROSS = 6
    SLIDE = 7
    FALL = 8
    CROSS = 9
    DROP = 10
    TILT = 11
    BOOSTED_TILT = 12
    BOOSTED_CROSS = 13


class PlaceKind(IntEnum):
    """The circle rests on platforms and on seats, which are the rectangle's top. The rectangle rests on ledges."""

    PLATFORM = 0
    SEAT = 1
    LEDGE = 2


class Place(NamedTuple):
    """The range of a character's centre along the fixed surface at `y`. A seat names the `ledge` beneath it."""

    kind: PlaceKind
    left: float
    right: float
    y: float
    ledge: int


class _Moves(NamedTuple):
    terrain: Terrain
    table: MoveTable
    reachability: Reachability
    reached: int  # the mask of the diamonds that can be reached from the start


class CooperativeModel:
    """A level's `places` and each character's `moves` between them. It is the `info` of a cooperative graph."""

    def __init__(self, level: Level) -> None:
        require_level(level)
        level.require_static()
        level.require_characters("both")
        self.level = level
        rectangle = rectangle_model(level)
        found = self._find_moves(rectangle, thorough=False)
        if found.reached.bit_count() < len(level.diamonds) and len(level.obstacles) <= _MOST_THOROUGH_OBSTACLES:
            found = max(found, self._find_moves(rectangle, thorough=True), key=lambda it: it.reached.bit_count())
        self.terrain, self.table, self.reachability, _ = found

    def _find_moves(self, rectangle: RectangleModel, *, thorough: bool) -> _Moves:
        level = self.level
        boxes = [obstacle.bounds for obstacle in level.obstacles_blocking("circle")]
        terrain = Terrain(boxes, level.diamonds, graze=_LEAST_GRAZE if thorough else _GRAZE)
        try:
            table = MoveTable(terrain, rectangle, thorough)
        except OverflowError as error:
            raise UnsupportedLevelError(f"the level is too crowded for a cooperative graph: {error}") from None
        reachability, centres = Reachability(table), (*level.circle, *level.rectangle)
        places, reached = table.settle(*centres), table.dropped_diamonds(*centres)
        if NOWHERE not in places:
            reached |= reachability.diamonds_from_start(*places)
        return _Moves(terrain, table, reachability, reached)

    @cached_property
    def places(self) -> tuple[Place, ...]:
        """The circle's platforms, then the seats, then the rectangle's ledges."""
        return tuple(Place(PlaceKind(fields[0]), *fields[1:]) for fields in self.table.places())

    @cached_property
    def moves(self) -> Records:
        """Records of the type `MOVE`, in the order of their sources."""
        return np.frombuffer(self.table.move_records(), MOVE)

    def graph_from(
        self,
        circle: Point,
        rectangle: Point,
        *,
        places: tuple[int, int] | None = None,
        taken: int = 0,
        penalties: NDArray[np.float64] | None = None,
    ) -> Graph:
        """The graph of all that can be reached from these centres, which are node 0.

        Without `places`, both characters are let fall to the places below them. `taken` is a mask of diamonds to
        ignore, and `penalties` are extra seconds for each of `moves`.
        """
        centres = (*as_point(circle), *as_point(rectangle))
        taken = whole_number("taken", taken, 0, 2**64 - 1)
        dropped = 0 if places else self.table.dropped_diamonds(*centres) & ~taken
        try:
            nodes, edges = joint_records(
                self.table,
                centres,
                places or self.table.settle(*centres),
                taken | dropped,
                np.zeros(self.table.move_count) if penalties is None else penalties,
            )
        except OverflowError as error:
            raise UnsupportedLevelError(f"the level is too crowded for a cooperative graph: {error}") from None
        except (TypeError, ValueError, IndexError) as error:
            raise ArgumentError(f"bad places or penalties: {error}") from None
        records = np.frombuffer(bytearray(nodes), NODE)
        records["diamonds"][0] = dropped
        return Graph(records, np.frombuffer(edges, EDGE), level=self.level, character="both", join=join_pair, info=self)

    @property
    def atlas(self) -> MoveTable:
        """`table`, by its name in the first release."""
        return self.table

    def __reduce__(self) -> tuple[Any, ...]:
        return CooperativeModel, (self.level,)


Survey = CooperativeModel  # its name in the first release


def build_cooperative_graph(level: Level) -> Graph:
    """Build the graph of both characters. Costs are seconds, with penalties for moves that may go wrong.

    A node's x and y are the circle's, and rectangle_x and rectangle_y the rectangle's. An edge's circle_move and
    rectangle_move index `graph.info.moves`, or are -1 for a character that waits or helps. A replan may start from
    (circle x, circle y, rectangle x, rectangle y).

    Args:
        level: A level with both characters and no moving parts.

    Returns:
        A graph whose `info` is the level's `CooperativeModel`.

    Raises:
        MissingCharacterError: The level lacks a character.
        UnsupportedLevelError: It has moving parts, or is too crowded.

    Example:
        >>> graph = build_cooperative_graph(gfcore.load("cooperative")[2])
        >>> bool(graph.nodes["riding"].any())
        True
    """
    return CooperativeModel(level).graph_from(level.circle, level.rectangle)


def find_node(graph: Graph, circle: Point, rectangle: Point) -> int | None:
    """The node for the places below these two centres, or None if the graph has none."""
    circle_place, rectangle_place = _model(graph).table.settle(*as_point(circle), *as_point(rectangle))
    nodes = graph.nodes[1:]  # the start is a copy of one of these, with the exact positions
    found = np.flatnonzero((nodes["circle_place"] == circle_place) & (nodes["rectangle_place"] == rectangle_place))
    return int(found[0]) + 1 if len(found) else None


def join_pair(graph: Graph, position: Any) -> tuple[Records, Records]:
    """Link characters at (circle x, circle y, rectangle x, rectangle y), or at two points, to all they can reach."""
    try:
        circle, rectangle = np.reshape(position, (2, 2)).tolist()
    except (TypeError, ValueError):
        raise ArgumentError(f"expected the circle's x and y and then the rectangle's, not {position!r}") from None
    fresh = _model(graph).graph_from(circle, rectangle)
    edges = fresh.edges.copy()
    edges["source"] += len(graph.nodes)
    edges["target"] += len(graph.nodes)
    return fresh.nodes, edges


def _model(graph: Graph) -> CooperativeModel:
    if not isinstance(graph, Graph) or not isinstance(graph.info, CooperativeModel):
        raise ArgumentError(f"expected a cooperative graph, not {graph!r}")
    return graph.info


def edge_paths(graph: Graph, edge_index: int) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The (k, 2) points that the circle's centre, and then the rectangle's, passes along an edge."""
    model = _model(graph)
    edge = graph.edges[whole_number("edge_index", edge_index, 0, len(graph.edges) - 1)]
    source, target = graph.nodes[edge["source"]], graph.nodes[edge["target"]]
    circle: list[Point] = []
    rectangle: list[Point] = []
    if edge["circle_move"] != WAITS:
        move = model.moves[edge["circle_move"]]
        circle = _circle_points(model, move)
        rectangle = _rectangle_points(model, move)
    if edge["rectangle_move"] != WAITS:
        rectangle = _rectangle_points(model, model.moves[edge["rectangle_move"]])
    return (
        np.array([(source["x"], source["y"]), *circle, (target["x"], target["y"])]),
        np.array(
            [source[["rectangle_x", "rectangle_y"]].item(), *rectangle, target[["rectangle_x", "rectangle_y"]].item()]
        ),
    )


def _rectangle_points(model: CooperativeModel, move: np.void) -> list[Point]:
    ends = ((move["source"], move["x"], move["height"]), (move["target"], move["landing"], move["end_height"]))
    return [
        (x, model.places[place].y - height / 2)
        for place, x, height in ends
        if place != NOWHERE and model.places[place].kind != PlaceKind.PLATFORM
    ]


def _circle_points(model: CooperativeModel, move: np.void) -> list[Point]:
    source, target = model.places[move["source"]], model.places[move["target"]]
    x, y = move["x"], source.y - RADIUS - (source.kind == PlaceKind.SEAT) * move["height"]
    points = [(x, y)]
    if move["kind"] in (Kind.JUMP, Kind.DOUBLE_JUMP):
        head_start = _SECOND_JUMP if move["kind"] == Kind.DOUBLE_JUMP else 0.0
        rise = (JUMP_SPEED - GRAVITY / 2 * head_start) * head_start
        motion = (x + move["speed"] * head_start, y - rise, move["speed"], -float(JUMP_SPEED), move["speed"])
        remaining = move["seconds"] - head_start
        for _ in range(8):  # more bounces than any kept flight has
            x, y, vx, vy, _ = motion
            seconds, motion = model.terrain.bounce(*motion)
            times = np.linspace(0, min(seconds, remaining), _POINTS_PER_ARC)
            points += zip(x + vx * times, y + (vy + GRAVITY / 2 * times) * times, strict=True)
            remaining -= seconds
            if remaining < 1e-6:
                break
    return [*points, (move["landing"], target.y - RADIUS - (target.kind == PlaceKind.SEAT) * move["end_height"])]
