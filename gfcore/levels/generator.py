"""Seeded random levels.

Obstacles are scattered with room to pass between them. Each character is then led on a random tour of the surfaces
that it should be able to reach, and the diamonds are put along the tours. So most levels can be finished, but only
the solver can vouch for one: see `gfcore.evaluation.solvable`.
"""

import math
import random
from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from gfcore.core.checks import one_of, real_number, whole_number
from gfcore.levels.model import MAX_DIAMONDS, MAX_OBSTACLES, PARKED, Character, Level, Obstacle, Point
from gfcore_ext.core.constants import ARENA_BOTTOM, ARENA_LEFT, ARENA_RIGHT, ARENA_TOP, ARENA_WIDTH

T = TypeVar("T")

TRACKS: dict[str, Character] = {"rectangle": "rectangle", "circle": "circle", "both": "both", "cooperative": "both"}
LEFT, RIGHT, CEILING, FLOOR = ARENA_LEFT, ARENA_RIGHT, ARENA_TOP, ARENA_BOTTOM
GRID = 8
CLEARANCE = 120  # lets either character pass as it starts
DOOR = 64  # lets only a flattened rectangle pass
SAFE_JUMP = 260
REACH = {"circle": 340, "rectangle": 168}  # how far above its surface a character easily takes a diamond
LIFT_HEIGHTS = (456, 504)  # beyond the circle's own jump, within one from the rectangle's back
DIAMOND_MARGIN = 40  # from a diamond to the ends of its surface, and to whatever is over and under it
START_MARGIN, START_HEIGHT = 56, 52  # from a character's start to the ends of its surface, and down to it
START_CLEARANCE = 110  # a diamond that is nearer to a start is taken without a move
ATTEMPTS = 40
TOURS = 4  # the longest is kept, so that more of the level is in play


class Surface(NamedTuple):
    left: float
    right: float
    y: float


class StableRandom:
    """Every draw comes from `random()`, the one method whose sequence Python promises to keep."""

    def __init__(self, seed: str) -> None:
        self._unit = random.Random(seed).random

    def chance(self, probability: float) -> bool:
        return self._unit() < probability

    def pick(self, options: Sequence[T]) -> T:
        return options[int(self._unit() * len(options))]

    def pixels(self, low: float, high: float) -> int:
        """A multiple of the grid from about `low` to about `high`."""
        return round((low + self._unit() * max(high - low, 0)) / GRID) * GRID


def generate(
    track: str = "rectangle",
    *,
    seed: int = 0,
    diamonds: int | None = None,
    obstacles: int | None = None,
    coloured: float = 0.15,
    time_limit: int | None = None,
) -> Level:
    """Make a level for "rectangle", "circle" or "both" ("cooperative"). The same arguments give the same level.

    Args:
        track: Who plays.
        seed: Fixes every random choice.
        diamonds: The exact count. By default the seed chooses 2 to 5.
        obstacles: The exact count. By default the seed chooses 2 to 7.
        coloured: The chance that an obstacle blocks only one character.
        time_limit: In seconds. By default 40, and 15 more for each diamond.

    Returns:
        A level that can most likely be finished. `solvable_levels` yields only those that the solver has finished.

    Raises:
        ArgumentError: If an argument is out of range.

    Example:
        >>> len(generate("circle", seed=7, diamonds=4).diamonds)
        4
    """
    one_of("track", track, TRACKS)
    seed = whole_number("seed", seed, 0, 2**64 - 1)
    rng = StableRandom(f"{TRACKS[track]} {seed}")
    diamonds = rng.pick(range(2, 6)) if diamonds is None else whole_number("diamonds", diamonds, 0, MAX_DIAMONDS)
    obstacles = rng.pick(range(2, 8)) if obstacles is None else whole_number("obstacles", obstacles, 0, MAX_OBSTACLES)
    players = ["circle", "rectangle"] if TRACKS[track] == "both" else [track]

    boxes = _scatter(rng, obstacles, real_number("coloured", coloured, 0, 1), doors="rectangle" in players)
    starts: dict[str, Point] = {}
    tours: dict[str, list[Surface]] = {}
    for player in players:
        surfaces = _surfaces(boxes, player)
        places = _starting_places(surfaces, player, list(starts.values()))
        picks = [rng.pick(places) for _ in range(TOURS)]
        tries = [(_tour(rng, surfaces, first, jumps=player == "circle"), start) for first, start in picks]
        tours[player], starts[player] = max(tries, key=lambda tried: len(tried[0]))
    return Level(
        circle=starts.get("circle", PARKED),
        rectangle=starts.get("rectangle", PARKED),
        diamonds=_diamonds(rng, diamonds, boxes, tours, list(starts.values())),
        obstacles=(*boxes, *(_stud(rng, boxes) for _ in range(obstacles - len(boxes)))),
        time_limit=40 + 15 * diamonds if time_limit is None else time_limit,
        description=f"Generated from seed {seed}.",
    )


def _scatter(rng: StableRandom, count: int, coloured: float, doors: bool) -> list[Obstacle]:
    """As many of `count` obstacles as fit. The more are wanted, the smaller they are."""
    longest = max(96, 2400 / max(count, 4))
    boxes: list[Obstacle] = []
    for _ in range(min(count, 30) * ATTEMPTS):
        left, top, width, height = _random_box(rng, longest, doors)
        if all(
            max(box.left - left - width, left - box.right, box.top - top - height, top - box.bottom) >= CLEARANCE
            for box in boxes
        ):
            colours: list[Character] = ["circle", "rectangle"]
            boxes.append(Obstacle(left, top, width, height, rng.pick(colours) if rng.chance(coloured) else "both"))
            if len(boxes) == count:
                break
    return boxes


def _random_box(rng: StableRandom, longest: float, doors: bool) -> tuple[int, int, int, int]:
    kind = rng.pick(["shelf", "shelf", "shelf", "slab", "block", "door" if doors else "block"])
    if kind in ("shelf", "slab"):
        width = rng.pixels(max(longest / 3, 64), longest)
        height = rng.pixels(24, 40) if kind == "shelf" else rng.pixels(48, min(longest, 144))
        top = rng.pixels(CEILING + CLEARANCE + 16, FLOOR - CLEARANCE - height)
    else:
        width, height = rng.pixels(48, min(longest, 240)), rng.pixels(56, min(longest, 232))
        top = FLOOR - height - (DOOR if kind == "door" else 0)
    left = rng.pixels(LEFT, RIGHT - width)
    if left < LEFT + CLEARANCE:  # a narrow slot by a wall would only be a trap
        left = LEFT
    elif left + width > RIGHT - CLEARANCE:
        left = RIGHT - width
    return left, top, width, height


def _stud(rng: StableRandom, boxes: Sequence[Obstacle]) -> Obstacle:
    """A small obstacle under the ceiling or a high box, for when no more fit with room between them."""
    undersides = [Surface(box.left, box.right, box.bottom) for box in boxes if box.bottom <= FLOOR - CLEARANCE]
    left, right, y = rng.pick([Surface(LEFT, RIGHT, CEILING)] * 4 + undersides)
    width = rng.pixels(16, 40)
    return Obstacle(rng.pixels(left, right - width), y, width, rng.pixels(8, 16))


def _surfaces(boxes: Sequence[Obstacle], player: str) -> list[Surface]:
    """What `player` can stand on, highest first: the tops of obstacles, and the stretches of floor between them."""
    solid = [box for box in boxes if box.blocks in ("both", player)]
    passable_gap = DOOR if player == "rectangle" else CLEARANCE
    barriers = sorted((box.left, box.right) for box in solid if FLOOR - box.bottom < passable_gap)
    ends = [LEFT, *(end for barrier in barriers for end in barrier), RIGHT]
    floors = [Surface(left, right, FLOOR) for left, right in zip(ends[::2], ends[1::2], strict=True) if left < right]
    return sorted([Surface(box.left, box.right, box.top) for box in solid] + floors, key=lambda surface: surface.y)


def _starting_places(surfaces: Sequence[Surface], player: str, others: Sequence[Point]) -> list[tuple[Surface, Point]]:
    """Places to stand, apart from `others`. The rectangle cannot climb, so it starts high."""
    tops = [surface for surface in surfaces if surface.y < FLOOR]
    if player == "rectangle" and tops:
        surfaces = tops[:3]
    places = [
        (surface, (float(x), surface.y - START_HEIGHT))
        for surface in surfaces
        for x in _standing_places(surface)
        if all(math.dist((x, surface.y - START_HEIGHT), other) >= CLEARANCE for other in others)
    ]
    if not places:  # the other character has the only perch, so share the air beside it
        x, y = others[0]
        return [(surfaces[0], (x + math.copysign(CLEARANCE, ARENA_WIDTH / 2 - x), y))]
    return places


def _standing_places(surface: Surface) -> Sequence[int]:
    middle = min(max(int(surface.left + surface.right) // 2, LEFT + START_MARGIN), RIGHT - START_MARGIN)
    return range(int(surface.left) + START_MARGIN, int(surface.right) - START_MARGIN + 1, GRID) or [middle]


def _tour(rng: StableRandom, surfaces: Sequence[Surface], first: Surface, jumps: bool) -> list[Surface]:
    """A random way from surface to surface, by dropping off an end or by jumping."""
    tour = [first]
    while True:
        here = tour[-1]
        onward = [
            next((below for below in surfaces if below.y > here.y and below.left <= x <= below.right), here)
            for x in (here.left - CLEARANCE / 2, here.right + CLEARANCE / 2)
        ]
        if jumps:
            onward += [surface for surface in surfaces if _can_jump(here, surface)]
        onward = [surface for surface in onward if surface not in tour]
        if not onward:
            return tour
        tour.append(rng.pick(onward))


def _can_jump(start: Surface, end: Surface) -> bool:
    beside = [x for x in (end.left - CLEARANCE / 2, end.right + CLEARANCE / 2) if LEFT < x < RIGHT]
    return 0 < start.y - end.y <= SAFE_JUMP and any(start.left - 80 <= x <= start.right + 80 for x in beside)


def _diamonds(
    rng: StableRandom, count: int, boxes: Sequence[Obstacle], tours: dict[str, list[Surface]], starts: Sequence[Point]
) -> tuple[Point, ...]:
    """Dealt to the characters in turn. Each is the first of some tries to be well apart, or else the farthest."""
    placed: list[Point] = []
    players = list(tours)

    def room(point: Point) -> float:
        from_starts = min(math.dist(point, start) for start in starts)
        if from_starts < START_CLEARANCE:
            return from_starts - 1000  # worse than any crowding
        return min(math.dist(point, other) for other in [*starts, *placed])

    lift = _lift_diamond(rng, boxes, tours) if len(players) == 2 and count and rng.chance(0.5) else None
    if lift and room(lift) > 0:
        placed.append(lift)
    while len(placed) < count:
        tries = []
        for attempt in range(ATTEMPTS):
            player = players[(len(placed) + 2 * attempt // ATTEMPTS) % len(players)]  # the partner's, if it is crowded
            point = _above(rng, rng.pick(tours[player]), REACH[player], boxes)
            tries.append((room(point), point))
            if tries[-1][0] >= 600 / math.sqrt(count + 4):
                break
        placed.append(max(tries)[1])
    return tuple(placed)


def _above(rng: StableRandom, surface: Surface, reach: float, boxes: Sequence[Obstacle]) -> Point:
    x = rng.pixels(surface.left + DIAMOND_MARGIN, surface.right - DIAMOND_MARGIN)
    if not rng.chance(0.5):
        return x, surface.y - DIAMOND_MARGIN
    return x, surface.y - rng.pixels(DIAMOND_MARGIN, min(reach, _headroom(x, surface, boxes) - DIAMOND_MARGIN))


def _lift_diamond(rng: StableRandom, boxes: Sequence[Obstacle], tours: dict[str, list[Surface]]) -> Point | None:
    """A diamond high over open ground where both tours end, if there is any."""
    circle, rectangle = (tour[-1] for tour in tours.values())
    left, right = max(circle.left, rectangle.left) + 200, min(circle.right, rectangle.right) - 200
    places = [
        x
        for x in range(int(left), int(right), 5 * GRID)
        if circle.y == rectangle.y and all(_headroom(x + dx, circle, boxes) > 600 for dx in (-80, 0, 80))
    ]
    return (rng.pick(places), circle.y - rng.pixels(*LIFT_HEIGHTS)) if places else None


def _headroom(x: float, surface: Surface, boxes: Sequence[Obstacle]) -> float:
    overhead = [
        box.bottom
        for box in boxes
        if box.bottom < surface.y and box.left - DIAMOND_MARGIN < x < box.right + DIAMOND_MARGIN
    ]
    return surface.y - max(overhead, default=CEILING)
