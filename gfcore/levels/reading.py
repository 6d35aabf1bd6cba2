"""Reading the game's level files."""

import os
import xml.etree.ElementTree as ET
from collections.abc import Iterator
from pathlib import Path

from gfcore.core.checks import flag
from gfcore.core.errors import ArgumentError, FileError, LevelError, warn
from gfcore.core.files import StrPath, as_path
from gfcore.core.text import likely_meant
from gfcore.levels import document
from gfcore.levels.model import (
    ELEVATOR_LISTS,
    MAX_DIAMONDS,
    MAX_OBSTACLES,
    PARKED,
    Character,
    Elevator,
    Level,
    Obstacle,
    Point,
)
from gfcore.levels.review import review_level, review_stranger
from gfcore.levels.values import at, read_coordinate, read_truth, read_whole
from gfcore.levels.world import World

MAX_FILE_BYTES = 16 * 2**20
MAX_WARNINGS = 10  # for one file

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries the worlds inside the package; a checkout has them beside it.
_BUNDLED = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent / "levels"


def bundled_worlds() -> list[str]:
    """The names of the worlds that ship with gfcore."""
    return sorted(path.stem for path in _BUNDLED.glob("*.xml"))


def world_path(source: StrPath) -> Path:
    """The file that `source` names: itself if there is one, else the bundled world of that name."""
    path = as_path(source)
    name = str(source).lower().removesuffix(".xml")
    return _BUNDLED / f"{name}.xml" if name in bundled_worlds() and not os.path.isfile(path) else path  # noqa: PTH113


def load(source: StrPath, *, strict: bool = True) -> World:
    """Read a world from a file, or a bundled one by name.

    Args:
        source: A path, or "rectangle", "circle" or "cooperative". A file of that name comes first.
        strict: Whether one bad level refuses the file. If not, it is left out with a warning, and is in `faults`.

    Returns:
        The levels, by their numbers. Whatever is ignored, or read otherwise by the game, gets a `GfcoreWarning`.

    Raises:
        FileError: If the file cannot be read.
        LevelError: If it is malformed or passes a limit. The message names the level and the element.

    Example:
        >>> level = load("rectangle")[4]
    """
    return loads(_content(source), name=str(source), strict=strict)


def load_level(source: StrPath, number: int) -> Level:
    """Read one level, with no regard to the faults of the others in its file."""
    world, remarks = _read_world(_content(source), str(source), strict=False)
    level = world[number]
    _warn(world.name, [remark for about, remark in remarks if about in (None, number)])
    return level


def loads(content: bytes | str, *, name: str = "world", strict: bool = True) -> World:
    """As `load`, from the content of a level file. `name` stands for the file in messages."""
    if not isinstance(content, bytes | str):
        raise ArgumentError(f"expected XML as text or bytes, not {type(content).__name__}")
    world, remarks = _read_world(content, name, flag("strict", strict))
    _warn(name, [remark for _, remark in remarks])
    return world


def _content(source: StrPath) -> bytes:
    try:
        with world_path(source).open("rb") as file:
            return file.read(MAX_FILE_BYTES + 1)
    except FileNotFoundError:
        raise FileError(f"{source}: no such file, nor a bundled world ({', '.join(bundled_worlds())})") from None
    except OSError as error:
        raise FileError(f"{source}: cannot read: {error.strerror}") from error


def _warn(name: str, remarks: list[str]) -> None:
    for remark in remarks[:MAX_WARNINGS]:
        warn(f"{name}: {remark}")
    if len(remarks) > MAX_WARNINGS:
        warn(f"{name}: {len(remarks) - MAX_WARNINGS} more warnings are not shown")


def _read_world(content: bytes | str, name: str, strict: bool) -> tuple[World, list[tuple[int | None, str]]]:
    """The world, and remarks on it, each with the number of the level that it is about."""
    levels: dict[int, Level] = {}
    faults: dict[int, str] = {}
    remarks: list[tuple[int | None, str]] = []
    respellings: document.Respellings = {}
    with at(name):
        root = _parse_world(content, respellings)
        remarks += [(None, remark) for remark in respellings.get(root, ())]
        last = {document.level_number(element): element for element in root}
        for element in root:
            number = document.level_number(element)
            if number is None:
                if strict and str(element.tag).lower() == "level":
                    raise LevelError(f"<{element.tag}> has no level number: call it <Level{len(levels) + 1}>")
                remarks += [(None, review_stranger(element))] if isinstance(element.tag, str) else []
                continue
            found = [*respellings.get(element, ()), *review_level(element)]
            try:
                with at(f"level {number}"):
                    if last[number] is not element or number in faults:
                        raise LevelError(f"<{last[number].tag}> appears twice")
                    levels[number] = read_level(element, f"{name}: level {number}", found)
            except LevelError as error:
                if strict:
                    raise
                faults[number] = f"{name}: {error}"
                remarks.append((number, f"{error}; it is left out"))
            else:
                remarks += [(number, f"level {number}: {remark}") for remark in dict.fromkeys(found)]
                element.clear()  # stays as a marker of the level's place among the comments
    return World(levels, name, ET.tostring(root, encoding="unicode"), faults), remarks


def _parse_world(content: bytes | str, respellings: document.Respellings) -> ET.Element:
    if len(content) > MAX_FILE_BYTES:
        raise LevelError(f"the file is larger than the limit of {MAX_FILE_BYTES >> 20} MB")
    root = document.parse(content, respellings)
    if root.tag != "Levels":
        raise LevelError(f"not a level file: it holds <{root.tag}>, not <Levels>")
    return root


def read_level(element: ET.Element, origin: str = "", remarks: list[str] | None = None) -> Level:
    """Interpret a `<LevelN>`, and mend it in place so that the game can read it. Guesses are added to `remarks`."""
    diamonds = element.findall("Collectibles/Collectible")
    boxes = {blocks: element.findall(f"{tag}/Obstacle") for blocks, tag in document.OBSTACLE_LISTS.items()}
    if len(diamonds) > MAX_DIAMONDS:
        raise LevelError(f"<Collectibles>: {len(diamonds)} diamonds are too many: the limit is {MAX_DIAMONDS}")
    if (count := sum(map(len, boxes.values()))) > MAX_OBSTACLES:
        raise LevelError(f"<Obstacle>: {count} obstacles are too many: the limit is {MAX_OBSTACLES}")
    element.tail = None
    elevators = _elevators(element, [] if remarks is None else remarks)
    return Level(
        circle=_start(element, document.STARTS["circle"]),
        rectangle=_start(element, document.STARTS["rectangle"]),
        diamonds=tuple(_point(diamond, f"<Collectible> {n}") for n, diamond in enumerate(diamonds, start=1)),
        obstacles=tuple(_obstacle(box, blocks, n) for blocks in boxes for n, box in enumerate(boxes[blocks], start=1)),
        time_limit=_time_limit(element),
        moving_parts=_moving_parts(element),
        elevators=elevators,
        description="\n".join(line.get("value", "") for line in element.iterfind("Description/Line")),
        origin=origin,
        xml=ET.tostring(element, encoding="unicode"),
    )


def _elevators(level: ET.Element, remarks: list[str]) -> tuple[Elevator, ...]:
    elevators = []
    for blocks, tag in ELEVATOR_LISTS.items():
        for ordinal, element in enumerate(level.iterfind(f"{tag}/Elevator"), start=1):
            place = f"<{tag}> <Elevator> {ordinal}"
            with at(place):
                remarks += [f"{place}: {remark}" for remark in _complete_elevator(element)]
                x, y, end_x, end_y = (read_coordinate(element, name) for name in ("startX", "startY", "endX", "endY"))
                size = read_whole(element, "width"), read_whole(element, "height")
                direction = document.DIRECTIONS.get(element.attrib["direction"])
                needed, repeats = max(read_whole(element, "collNeeded"), 0), read_truth(element, "repeatMov")
                elevators.append(Elevator(x, y, *size, end_x, end_y, direction, blocks, needed, repeats))
    return tuple(elevators)


def _complete_elevator(element: ET.Element) -> Iterator[str]:
    """Fill in the attributes without which the game cannot load the file."""
    defaults = {"endX": element.get("startX", "0"), "endY": element.get("startY", "0")}
    for name, text in (defaults | {"collNeeded": "0", "repeatMov": "false", "direction": document.STILL}).items():
        if name not in element.attrib:
            element.set(name, text)
            yield f"the game needs {name}, which is taken to be {text}"
    if (direction := element.attrib["direction"]) not in (*document.DIRECTIONS, document.STILL):
        meant = likely_meant(direction, document.DIRECTIONS)
        yield f"with direction={direction[:40]!r} it never moves" + (f"; should it be {meant}?" if meant else "")


def _start(level: ET.Element, tag: str) -> Point:
    element = level.find(tag)
    return PARKED if element is None else _point(element, f"<{tag}>")


def _point(element: ET.Element, place: str) -> Point:
    with at(place):
        return read_coordinate(element, "X"), read_coordinate(element, "Y")


def _obstacle(element: ET.Element, blocks: Character, ordinal: int) -> Obstacle:
    with at(f"<{document.OBSTACLE_LISTS[blocks]}> <Obstacle> {ordinal}"):
        centered = read_truth(element, "centered")
        x, y = read_coordinate(element, "X"), read_coordinate(element, "Y")
        return Obstacle(x, y, read_whole(element, "width"), read_whole(element, "height"), blocks, centered)


def _time_limit(level: ET.Element) -> int | None:
    element = level.find("TimeLimit")
    with at("<TimeLimit>"):
        return None if element is None else Level(time_limit=read_whole(element, "value")).time_limit


def _moving_parts(level: ET.Element) -> tuple[str, ...]:
    elevators = [tag for tag in ELEVATOR_LISTS.values() if level.find(f"{tag}/Elevator") is not None]
    return (*elevators, *([document.SPECIAL_PLATFORM] if level.find(document.SPECIAL_PLATFORM) is not None else []))
