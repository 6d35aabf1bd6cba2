"""Reading the game's level files."""

import re
import xml.etree.ElementTree as ET
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from gfcore.core.errors import ArgumentError, FileError, LevelError
from gfcore.core.files import StrPath, as_path
from gfcore.levels import document
from gfcore.levels.model import MAX_DIAMONDS, MAX_OBSTACLES, PARKED, Character, Level, Obstacle, Point, coordinate
from gfcore.levels.world import World

MAX_FILE_BYTES = 16 * 2**20

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries the worlds inside the package; a checkout has them beside it.
_BUNDLED = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent / "levels"

_NUMBER = re.compile(r"[+-]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][+-]?[0-9]+)?")
_THOUSANDS_OR_FRACTION = re.compile(r"[+-]?[1-9],[0-9]{3}")


def bundled_worlds() -> list[str]:
    """The names of the worlds that ship with gfcore."""
    return sorted(path.stem for path in _BUNDLED.glob("*.xml"))


def world_path(source: StrPath) -> Path:
    """The file that `source` names: itself if there is one, else the bundled world of that name."""
    path = as_path(source)
    name = str(source).lower().removesuffix(".xml")
    return _BUNDLED / f"{name}.xml" if name in bundled_worlds() and not path.is_file() else path


def load(source: StrPath) -> World:
    """Read a world from a file, or a bundled one by name.

    Args:
        source: A path, or "rectangle", "circle" or "cooperative". A file of that name comes first.

    Returns:
        The levels, by their numbers.

    Raises:
        FileError: If the file cannot be read.
        LevelError: If it is malformed or passes a limit. The message names the level and the element.

    Example:
        >>> level = load("rectangle")[4]
    """
    try:
        with world_path(source).open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except FileNotFoundError:
        raise FileError(f"{source}: no such file, nor a bundled world ({', '.join(bundled_worlds())})") from None
    except OSError as error:
        raise FileError(f"{source}: cannot read: {error.strerror}") from error
    return loads(data, name=str(source))


def loads(content: bytes | str, *, name: str = "world") -> World:
    """Read a world from the content of a level file. `name` stands for the file in messages."""
    if not isinstance(content, bytes | str):
        raise ArgumentError(f"expected XML as text or bytes, not {type(content).__name__}")
    with _at(name):
        if len(content) > MAX_FILE_BYTES:
            raise LevelError(f"the file is larger than the limit of {MAX_FILE_BYTES >> 20} MB")
        root = document.parse(content)
        if root.tag != "Levels":
            raise LevelError(f"not a level file: it holds <{root.tag}>, not <Levels>")
        levels: dict[int, Level] = {}
        for element in root:
            number = document.level_number(element)
            if number is None:
                if str(element.tag).lower() == "level":
                    raise LevelError(f"<{element.tag}> has no level number: call it <Level{len(levels) + 1}>")
                continue
            with _at(f"level {number}"):
                if number in levels:
                    raise LevelError(f"<{element.tag}> appears twice")
                levels[number] = read_level(element, origin=f"{name}: level {number}")
            element.clear()  # stays as a marker of the level's place among the comments
    return World(levels, name, ET.tostring(root, encoding="unicode"))


def read_level(element: ET.Element, origin: str = "") -> Level:
    """Interpret a `<LevelN>`. Its numbers are respelt in place, so that the game can read the XML that is kept."""
    diamonds = element.findall("Collectibles/Collectible")
    boxes = {blocks: element.findall(f"{tag}/Obstacle") for blocks, tag in document.OBSTACLE_LISTS.items()}
    if len(diamonds) > MAX_DIAMONDS:
        raise LevelError(f"<Collectibles>: {len(diamonds)} diamonds are too many: the limit is {MAX_DIAMONDS}")
    if (count := sum(map(len, boxes.values()))) > MAX_OBSTACLES:
        raise LevelError(f"<Obstacle>: {count} obstacles are too many: the limit is {MAX_OBSTACLES}")
    element.tail = None
    read_elevators(element)
    return Level(
        circle=_start(element, document.STARTS["circle"]),
        rectangle=_start(element, document.STARTS["rectangle"]),
        diamonds=tuple(_point(diamond, f"<Collectible> {n}") for n, diamond in enumerate(diamonds, start=1)),
        obstacles=tuple(_obstacle(box, blocks, n) for blocks in boxes for n, box in enumerate(boxes[blocks], start=1)),
        time_limit=_time_limit(element),
        moving_parts=_moving_parts(element),
        description="\n".join(line.get("value", "") for line in element.iterfind("Description/Line")),
        origin=origin,
        xml=ET.tostring(element, encoding="unicode"),
    )


def read_elevators(element: ET.Element) -> list[tuple[str, Obstacle, Point]]:
    """Each elevator's list, its box at the start, and where its top-left corner ends."""
    elevators = []
    for tag in document.ELEVATOR_LISTS:
        for n, elevator in enumerate(element.iterfind(f"{tag}/Elevator"), start=1):
            with _at(f"<{tag}> <Elevator> {n}"):
                x, y = (_coordinate(elevator, name) for name in ("startX", "startY"))
                box = Obstacle(x, y, _whole(elevator, "width"), _whole(elevator, "height"))
                end = (_coordinate(elevator, "endX", x), _coordinate(elevator, "endY", y))
            elevators.append((tag, box, end))
    return elevators


@contextmanager
def _at(place: str) -> Iterator[None]:
    try:
        yield
    except LevelError as error:
        raise LevelError(f"{place}: {error}") from None


def _start(level: ET.Element, tag: str) -> Point:
    element = level.find(tag)
    return PARKED if element is None else _point(element, f"<{tag}>")


def _point(element: ET.Element, place: str) -> Point:
    with _at(place):
        return _coordinate(element, "X"), _coordinate(element, "Y")


def _obstacle(element: ET.Element, blocks: Character, ordinal: int) -> Obstacle:
    with _at(f"<{document.OBSTACLE_LISTS[blocks]}> <Obstacle> {ordinal}"):
        centered = element.get("centered", "false").strip().lower()
        if centered not in ("true", "false"):
            raise LevelError(f"centered must be true or false, not {centered[:40]!r}")
        element.set("centered", centered)
        x, y = _coordinate(element, "X"), _coordinate(element, "Y")
        return Obstacle(x, y, _whole(element, "width"), _whole(element, "height"), blocks, centered == "true")


def _time_limit(level: ET.Element) -> int | None:
    element = level.find("TimeLimit")
    with _at("<TimeLimit>"):
        return None if element is None else Level(time_limit=_whole(element, "value")).time_limit


def _moving_parts(level: ET.Element) -> tuple[str, ...]:
    elevators = [tag for tag in document.ELEVATOR_LISTS if level.find(f"{tag}/Elevator") is not None]
    return (*elevators, *([document.SPECIAL_PLATFORM] if level.find(document.SPECIAL_PLATFORM) is not None else []))


def _coordinate(element: ET.Element, name: str, default: float | None = None) -> float:
    return default if default is not None and name not in element.attrib else coordinate(name, _number(element, name))


def _whole(element: ET.Element, name: str) -> int:
    value = _number(element, name)
    if not value.is_integer():
        raise LevelError(f"{name} must be a whole number, not {value}")
    return int(value)


def _number(element: ET.Element, name: str) -> float:
    if name not in element.attrib:
        raise LevelError(f"{name} is missing")
    text = element.attrib[name].strip().replace("\N{MINUS SIGN}", "-")
    if len(text) > 40 or not _NUMBER.fullmatch(text):
        raise LevelError(f"{name} must be a number, not {text[:40]!r}")
    if _THOUSANDS_OR_FRACTION.fullmatch(text):
        raise LevelError(f"{name}={text!r} is ambiguous: write {text.replace(',', '')} or {text.replace(',', '.')}")
    value = float(text.replace(",", "."))
    if abs(value) > 1e15:
        raise LevelError(f"{name}={text!r} is too large")
    element.set(name, document.number_text(value))
    return value
