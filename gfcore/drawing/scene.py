"""The things in a level, as shapes."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gfcore.drawing import palette
from gfcore.drawing.palette import Colour, faded
from gfcore.drawing.shapes import Box, Disc, Label, Line, Polygon, Shape
from gfcore.levels import Character, Level, Point
from gfcore.levels.document import SPECIAL_PLATFORM
from gfcore_ext.core.constants import ARENA_HEIGHT, ARENA_WIDTH, CIRCLE_RADIUS, DIAMOND_SIDE, RECTANGLE_SIDE, WALL

DIAMOND_REACH = DIAMOND_SIDE / math.sqrt(2)  # from its centre to a corner
OUTLINE = 3
TEXT_SIZE, TAG_SIZE = 19, 15
CAPTION_LETTERS = 120  # about as many as fit along the ceiling


class Pose(NamedTuple):
    """Where a character is, or an elevator that stops that character. The circle's sides are its diameter."""

    character: Character
    x: float
    y: float
    angle: float
    width: float
    height: float

    def place(self, x: float, y: float) -> Point:
        """A point of the character's own frame, on the screen."""
        cos, sin = math.cos(self.angle), math.sin(self.angle)
        return self.x + x * cos - y * sin, self.y + x * sin + y * cos

    def corners(self, inset: float = 0) -> list[Point]:
        x, y = max(self.width / 2 - inset, 0), max(self.height / 2 - inset, 0)
        return [self.place(*corner) for corner in ((-x, -y), (x, -y), (x, y), (-x, y))]


def starting_poses(level: Level) -> list[Pose]:
    circle = [Pose("circle", *level.circle, 0, *[2 * CIRCLE_RADIUS] * 2)] if level.has_circle else []
    rectangle = [Pose("rectangle", *level.rectangle, 0, RECTANGLE_SIDE, RECTANGLE_SIDE)] if level.has_rectangle else []
    return circle + rectangle


def sky() -> Shape:
    return Box(0, 0, ARENA_WIDTH, ARENA_HEIGHT, palette.SKY)


def terrain(level: Level) -> Iterator[Shape]:
    """All that stays still. Black is drawn last, since it blocks whatever else lies there."""
    for lift in level.elevators:
        colour, across, down = palette.ELEVATORS[lift.blocks], lift.width / 2, lift.height / 2
        yield Box(lift.end_x, lift.end_y, lift.width, lift.height, faded(colour, 0.22))
        yield Line([(lift.x + across, lift.y + down), (lift.end_x + across, lift.end_y + down)], 3, faded(colour, 0.7))
    for box in reversed(level.obstacles):
        yield Box(box.left, box.top, box.width, box.height, palette.OBSTACLES[box.blocks])
    yield from border()
    if SPECIAL_PLATFORM in level.moving_parts:
        yield Label((WALL, ARENA_HEIGHT - WALL / 2), "has a SpecialPlatform", TEXT_SIZE, palette.ORANGE, "start")


def border() -> Iterator[Shape]:
    for left in (0, ARENA_WIDTH - WALL):
        yield Box(left, 0, WALL, ARENA_HEIGHT, palette.INK)
    for top in (0, ARENA_HEIGHT - WALL):
        yield Box(0, top, ARENA_WIDTH, WALL, palette.INK)


def resting_elevators(level: Level) -> list[Pose]:
    """The elevators at their starts, in the simulator's order."""
    return [
        Pose(lift.blocks, lift.x + lift.width / 2, lift.y + lift.height / 2, 0, lift.width, lift.height)
        for lift in level.elevators
    ]


def elevator(pose: Pose, opacity: float = 1) -> Shape:
    return Polygon(pose.corners(), faded(palette.ELEVATORS[pose.character], opacity))


def numbered_diamond(
    center: Point, index: int, order: Sequence[int] | None, reach: float = DIAMOND_REACH
) -> Iterator[Shape]:
    """A diamond with its index, as in tables. Given the `order` of taking, it is hollow or tagged with its turn."""
    yield from diamond(center, str(index), missed=order is not None and index not in order, reach=reach)
    yield from turn_tag(center, index, order or (), reach)


def turn_tag(center: Point, index: int, order: Sequence[int], reach: float = DIAMOND_REACH) -> Iterator[Shape]:
    if index in order:
        turn = order.index(index) + 1
        suffix = "th" if 11 <= turn <= 13 else {1: "st", 2: "nd", 3: "rd"}.get(turn % 10, "th")
        yield from tag((center[0] + reach / 2 + 16, center[1] - reach / 2 - 8), f"{turn}{suffix}", palette.DARK_PURPLE)


def tag(center: Point, text: str, fill: Colour) -> Iterator[Shape]:
    """A few white words on a rounded strip, moved if need be to stay on the screen."""
    half = max(len(text) * TAG_SIZE * 0.26 - 4, 0)
    x = min(max(center[0], half + TAG_SIZE), ARENA_WIDTH - half - TAG_SIZE)
    y = min(max(center[1], WALL + TAG_SIZE), ARENA_HEIGHT - TAG_SIZE)
    for radius, colour in ((TAG_SIZE * 0.8, palette.WHITE), (TAG_SIZE * 0.7, fill)):
        yield from (Disc((end, y), radius, colour) for end in (x - half, x + half))
        yield Box(x - half, y - radius, 2 * half, 2 * radius, colour)
    yield Label((x, y), text, TAG_SIZE, palette.WHITE)


def diamond(center: Point, label: str = "", *, missed: bool = False, reach: float = DIAMOND_REACH) -> Iterator[Shape]:
    x, y = center

    def rhombus(reach: float, fill: Colour) -> Polygon:
        return Polygon([(x - reach, y), (x, y - reach), (x + reach, y), (x, y + reach)], fill)

    inner = reach - OUTLINE * math.sqrt(2)
    yield rhombus(reach, palette.DARK_PURPLE)
    yield rhombus(inner, palette.SKY if missed else palette.PURPLE)
    yield Polygon([(x - inner, y), (x, y - inner), (x, y)], faded(palette.WHITE, 0.22))
    yield Polygon([(x + inner, y), (x, y + inner), (x, y)], faded(palette.DARK_PURPLE, 0.1 if missed else 0.35))
    if label:
        yield Label(center, label, 0.7 * reach, palette.DARK_PURPLE if missed else palette.WHITE)


def character(pose: Pose) -> Iterator[Shape]:
    """The body, with eyes that show how it has turned."""
    yield silhouette(pose, palette.INK)
    yield silhouette(pose, palette.BODIES[pose.character], inset=OUTLINE)
    apart, up = min(pose.width * 0.19, 20), pose.height * 0.14
    for side in (-apart, apart):
        yield Disc(pose.place(side, -up), 9, palette.WHITE)
        yield Disc(pose.place(side + 1.5, -up + 1), 4.5, palette.INK)


def silhouette(pose: Pose, fill: Colour, inset: float = 0) -> Shape:
    if pose.character == "circle":
        return Disc((pose.x, pose.y), max(pose.width / 2 - inset, 0), fill)
    return Polygon(pose.corners(inset), fill)


def captions(title: str, note: str = "") -> Iterator[Shape]:
    """Text on the ceiling: a title at the left and a note at the right."""
    if title := _shortened(title, CAPTION_LETTERS - len(note)):
        yield Label((WALL, WALL / 2), title, TEXT_SIZE, palette.CAPTION, "start")
    if note:
        yield Label((ARENA_WIDTH - WALL, WALL / 2), note, TEXT_SIZE, palette.CAPTION, "end")


def footnote(text: str) -> Iterator[Shape]:
    """A warning, on the floor."""
    if text := _shortened(text, CAPTION_LETTERS):
        yield Label((WALL, ARENA_HEIGHT - 11), text, TEXT_SIZE, palette.ORANGE, "start")


def _shortened(text: str, letters: int) -> str:
    text = one_line(text)
    return text if len(text) <= letters else f"{text[: letters - 3]}..."


def one_line(text: str) -> str:
    """`text` without control characters or runs of spaces."""
    return " ".join("".join(letter if letter.isprintable() else " " for letter in text).split())
