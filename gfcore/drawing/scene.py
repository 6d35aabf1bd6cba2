"""The things in a level, as shapes."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from gfcore.drawing import palette
from gfcore.drawing.palette import Colour, faded
from gfcore.drawing.shapes import Box, Disc, Label, Line, Polygon, Shape
from gfcore.levels import Character, Level, Point
from gfcore.levels.document import SPECIAL_PLATFORM, parse
from gfcore.levels.reading import read_elevators
from gfcore_ext.core.constants import ARENA_HEIGHT, ARENA_WIDTH, CIRCLE_RADIUS, DIAMOND_SIDE, RECTANGLE_SIDE, WALL

DIAMOND_REACH = DIAMOND_SIDE / math.sqrt(2)  # from its centre to a corner
OUTLINE = 3
TEXT_SIZE = 19
CAPTION_LETTERS = 120  # about as many as fit along the ceiling


class Pose(NamedTuple):
    """Where a character is. The circle's width and height are its diameter."""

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


def starting_poses(level: Level) -> list[Pose]:
    circle = [Pose("circle", *level.circle, 0, *[2 * CIRCLE_RADIUS] * 2)] if level.has_circle else []
    rectangle = [Pose("rectangle", *level.rectangle, 0, RECTANGLE_SIDE, RECTANGLE_SIDE)] if level.has_rectangle else []
    return circle + rectangle


def sky() -> Shape:
    return Box(0, 0, ARENA_WIDTH, ARENA_HEIGHT, palette.SKY)


def terrain(level: Level) -> Iterator[Shape]:
    """Obstacles, elevators and the frame. Black is drawn last, since it blocks whatever else lies there."""
    yield from _elevators(level)
    for box in reversed(level.obstacles):
        yield Box(box.left, box.top, box.width, box.height, palette.OBSTACLES[box.blocks])
    for left in (0, ARENA_WIDTH - WALL):
        yield Box(left, 0, WALL, ARENA_HEIGHT, palette.INK)
    for top in (0, ARENA_HEIGHT - WALL):
        yield Box(0, top, ARENA_WIDTH, WALL, palette.INK)
    if SPECIAL_PLATFORM in level.moving_parts:
        yield Label((WALL, ARENA_HEIGHT - WALL / 2), "has a SpecialPlatform", TEXT_SIZE, palette.ORANGE, "start")


def diamond(center: Point, label: str = "", *, missed: bool = False) -> Iterator[Shape]:
    x, y = center

    def rhombus(reach: float, fill: Colour) -> Polygon:
        return Polygon([(x - reach, y), (x, y - reach), (x + reach, y), (x, y + reach)], fill)

    inner = DIAMOND_REACH - OUTLINE * math.sqrt(2)
    yield rhombus(DIAMOND_REACH, palette.DARK_PURPLE)
    yield rhombus(inner, palette.SKY if missed else palette.PURPLE)
    yield Polygon([(x - inner, y), (x, y - inner), (x, y)], faded(palette.WHITE, 0.22))
    yield Polygon([(x + inner, y), (x, y + inner), (x, y)], faded(palette.DARK_PURPLE, 0.1 if missed else 0.35))
    if label:
        yield Label(center, label, 25, palette.WHITE)


def character(pose: Pose) -> Iterator[Shape]:
    """The body, with eyes that show how it has turned."""
    yield silhouette(pose, palette.INK)
    yield silhouette(pose, palette.BODIES[pose.character], inset=OUTLINE)
    apart, up = min(pose.width * 0.19, 20), pose.height * 0.14
    for side in (-apart, apart):
        yield Disc(pose.place(side, -up), 9, palette.WHITE)
        yield Disc(pose.place(side + 1.5, -up + 1), 4.5, palette.INK)


def silhouette(pose: Pose, fill: Colour, inset: float = 0) -> Shape:
    x, y = max(pose.width / 2 - inset, 0), max(pose.height / 2 - inset, 0)
    if pose.character == "circle":
        return Disc((pose.x, pose.y), x, fill)
    return Polygon([pose.place(*corner) for corner in ((-x, -y), (x, -y), (x, y), (-x, y))], fill)


def captions(title: str, note: str = "") -> Iterator[Shape]:
    """Text on the ceiling: a title at the left and a note at the right."""
    printable = " ".join("".join(letter if letter.isprintable() else " " for letter in title).split())
    room = CAPTION_LETTERS - len(note)
    if printable:
        text = printable if len(printable) <= room else f"{printable[: room - 3]}..."
        yield Label((WALL, WALL / 2), text, TEXT_SIZE, palette.CAPTION, "start")
    if note:
        yield Label((ARENA_WIDTH - WALL, WALL / 2), note, TEXT_SIZE, palette.CAPTION, "end")


def _elevators(level: Level) -> Iterator[Shape]:
    for tag, box, (x, y) in read_elevators(parse(level.xml)) if level.xml and level.moving_parts else ():
        colour = palette.GREEN if tag == "GreenElevators" else palette.ORANGE
        yield Box(x, y, box.width, box.height, faded(colour, 0.22))
        yield Line([box.center, (x + box.width // 2, y + box.height // 2)], 3, faded(colour, 0.7))
        yield Box(box.left, box.top, box.width, box.height, colour)
