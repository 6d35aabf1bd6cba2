"""Writing level files that the game loads."""

import re
import xml.etree.ElementTree as ET
from collections.abc import Iterable, Mapping, Sequence

from gfcore.core.errors import LevelError, warn
from gfcore.core.files import StrPath, write_atomically
from gfcore.levels import document
from gfcore.levels.model import ELEVATOR_LISTS, Elevator, Level, Obstacle, Point
from gfcore.levels.reading import MAX_FILE_BYTES, read_level
from gfcore.levels.review import mend_decorations
from gfcore.levels.values import at
from gfcore.levels.world import World

Levels = Level | Mapping[int, Level] | Iterable[Level]

_BLANK_LEVEL = (
    "<Level><Description/><Tips/><BallStartingPosition X='0' Y='0'/><SquareStartingPosition X='0' Y='0'/>"
    "<Collectibles/><GreenObstacles/><BlackObstacles/><YellowObstacles/><GreenElevators/><OrangeElevators/></Level>"
)
_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def save(levels: Levels, path: StrPath) -> None:
    """Write a level, a sequence of levels (numbered from 1) or a mapping of them, as a file that the game loads.

    Args:
        levels: What to write. Whatever was read with them and not changed since is kept.
        path: The file, which is replaced in one step.

    Raises:
        FileError: If the file cannot be written.
        LevelError: If a level holds something that the game's format cannot.

    Example:
        >>> save(Level(circle=(120, 700), diamonds=[(900, 700)]), "mine.xml")
    """
    write_atomically(path, dumps(levels))


def dumps(levels: Levels) -> str:
    """Return what `save` would write. Whatever was read with the levels and not changed since is kept."""
    world = levels if isinstance(levels, World) else World([levels] if isinstance(levels, Level) else levels)
    root = document.parse(world.xml or "<Levels/>")
    unplaced = {number: _level_element(number, level) for number, level in world.items()}
    children = [
        child
        if (number := document.level_number(child)) is None or number in world.faults
        else unplaced.pop(number, None)
        for child in root
    ]
    root[:] = [*(child for child in children if child is not None), *unplaced.values()]
    ET.indent(root)
    text = f'<?xml version="1.0" encoding="utf-8"?>\n{ET.tostring(root, encoding="unicode")}\n'
    if len(text.encode()) > MAX_FILE_BYTES:
        raise LevelError(f"{len(world)} levels pass the limit of {MAX_FILE_BYTES >> 20} MB a file: save fewer at once")
    return text


def _level_element(number: int, level: Level) -> ET.Element:
    """The element that `level` was read from, with only the parts that differ rewritten."""
    element = document.parse(level.xml or _BLANK_LEVEL)
    element.tag = f"Level{number}"
    before = read_level(element)
    if level.description != before.description:
        if _NOT_IN_XML.search(level.description):
            raise LevelError(f"level {number}: the description holds a character that XML cannot")
        _rewrite(element, "Description", "Line", [{"value": line} for line in level.description.splitlines()])
    for character, tag in document.STARTS.items():
        _child(element, tag).attrib.update(_position(getattr(level, character)))
    if level.diamonds != before.diamonds:
        _rewrite(element, "Collectibles", "Collectible", [_position(diamond) for diamond in level.diamonds])
    for blocks, tag in document.OBSTACLE_LISTS.items():
        old, new = ([_box(box) for box in each.obstacles if box.blocks == blocks] for each in (before, level))
        if old != new:
            _rewrite(element, tag, "Obstacle", new)
    if level.time_limit is None:
        _remove(element, "TimeLimit")
    else:
        _child(element, "TimeLimit").set("value", str(level.time_limit))
    _write_moving_parts(element, number, before, level)
    with at(f"level {number}"):
        for remark in mend_decorations(element):
            warn(f"level {number}: {remark}")
    return element


def _write_moving_parts(element: ET.Element, number: int, before: Level, level: Level) -> None:
    written = {ELEVATOR_LISTS[elevator.blocks] for elevator in level.elevators}
    written |= {document.SPECIAL_PLATFORM} & set(before.moving_parts)
    if unknown := [part for part in level.moving_parts if part not in written]:
        raise LevelError(
            f"level {number}: cannot write {', '.join(unknown)}: moving parts must be `elevators`, or come from a file"
        )
    for blocks, tag in ELEVATOR_LISTS.items():
        old, new = ([_elevator(one) for one in each.elevators if one.blocks == blocks] for each in (before, level))
        if old != new:
            _rewrite(element, tag, "Elevator", new)
    if document.SPECIAL_PLATFORM not in level.moving_parts:
        _remove(element, document.SPECIAL_PLATFORM)


def _rewrite(level: ET.Element, container: str, tag: str, items: Sequence[dict[str, str]]) -> None:
    """Make `items` the `tag` elements of `container`. One that was there already keeps its unknown attributes."""
    spare = level.findall(f"{container}/{tag}")
    for parent in level.iterfind(container):
        _remove(parent, tag)
    for attributes in items:
        kept = next((old for old in spare if attributes.items() <= old.attrib.items()), None)
        if kept is not None:
            spare.remove(kept)
        _child(level, container).append(ET.Element(tag, attributes) if kept is None else kept)


def _child(parent: ET.Element, tag: str) -> ET.Element:
    child = parent.find(tag)
    return ET.SubElement(parent, tag) if child is None else child


def _remove(parent: ET.Element, tag: str) -> None:
    parent[:] = [child for child in parent if child.tag != tag]


def _position(point: Point) -> dict[str, str]:
    return {"X": document.number_text(point[0]), "Y": document.number_text(point[1])}


def _box(box: Obstacle) -> dict[str, str]:
    size = {"width": str(box.width), "height": str(box.height)}
    return {**size, **_position((box.x, box.y)), "centered": str(box.centered).lower()}


def _elevator(elevator: Elevator) -> dict[str, str]:
    numbers = {
        "width": elevator.width,
        "height": elevator.height,
        "startX": elevator.x,
        "startY": elevator.y,
        "endX": elevator.end_x,
        "endY": elevator.end_y,
        "collNeeded": elevator.diamonds_needed,
    }
    spellings = (text for text, direction in document.DIRECTIONS.items() if direction == elevator.direction)
    words = {"repeatMov": str(elevator.repeats).lower(), "direction": next(spellings, document.STILL)}
    return {name: document.number_text(value) for name, value in numbers.items()} | words
