"""The game's XML: its vocabulary, and parsing a file into a tree that is spelt as the game spells it."""

import codecs
import re
import xml.etree.ElementTree as ET
from collections import Counter
from xml.parsers.expat import ErrorString

from gfcore.core.errors import LevelError
from gfcore.levels.model import MAX_DIAMONDS, MAX_OBSTACLES, Character

MAX_DEPTH = 32
_LIMITS = {"Collectible": MAX_DIAMONDS, "Obstacle": MAX_OBSTACLES}
_HOPELESS = 10_000  # of either in one level: the exact count is not worth reading on for

STARTS = {"circle": "BallStartingPosition", "rectangle": "SquareStartingPosition"}
# Each list is named after the character that passes through it: the rectangle is green and the circle yellow.
OBSTACLE_LISTS: dict[Character, str] = {
    "both": "BlackObstacles",
    "rectangle": "GreenObstacles",
    "circle": "YellowObstacles",
}
ELEVATOR_LISTS = ("GreenElevators", "OrangeElevators")
SPECIAL_PLATFORM = "SpecialPlatform"

_ATTRIBUTES = {
    "Levels": "worldName",
    **dict.fromkeys([*STARTS.values(), "Collectible"], "X Y"),
    **dict.fromkeys([*OBSTACLE_LISTS.values(), *ELEVATOR_LISTS, SPECIAL_PLATFORM], ""),
    **dict.fromkeys(["Collectibles", "Description", "Tips", "Medals", "HighScores"], ""),
    "Obstacle": "X Y width height centered",
    "Elevator": "width height startX startY endX endY collNeeded repeatMov direction",
    "TimeLimit": "value",
    "Line": "value",
    "Tip": "X Y radius tip message",
    "Medal": "star desc minvalue maxvalue",
    "HighScore": "name value",
}
_TAG_SPELLING = {tag.lower(): tag for tag in _ATTRIBUTES}
_ATTRIBUTE_SPELLING = {tag: {name.lower(): name for name in names.split()} for tag, names in _ATTRIBUTES.items()}

_LEVEL_TAG = re.compile(r"level([0-9]{1,9})", re.IGNORECASE)
_DECLARATION = re.compile(r"<\?xml\s[^>]*\?>", re.IGNORECASE)
_DECLARED_ENCODING = re.compile(rb"""\s*<\?xml[^>]*encoding\s*=\s*["']([\w.-]+)""", re.IGNORECASE)


class _TreeBuilder(ET.TreeBuilder):
    """Keeps comments, and stops the parser before it can expand an entity, nest without bound or read a flood."""

    def __init__(self) -> None:
        super().__init__(insert_comments=True, insert_pis=True)
        self._depth = 0
        self._level = ""
        self._counts: Counter[str] = Counter()

    def doctype(self, name: str, public_id: str | None, system: str | None) -> None:
        raise LevelError("a DTD (<!DOCTYPE>) is not allowed in a level file")

    def start(self, tag: str, attributes: dict[str, str], /) -> ET.Element:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise LevelError(f"<{tag}> is nested more than {MAX_DEPTH} deep")
        tag = _TAG_SPELLING.get(tag.lower(), tag)
        if self._depth == 2:
            self._level, self._counts = tag, Counter()
        self._counts[tag] += 1
        if tag in _LIMITS and self._counts[tag] > _HOPELESS:
            raise LevelError(f"<{self._level}>: <{tag}> appears over {_HOPELESS} times: the limit is {_LIMITS[tag]}")
        spelling = _ATTRIBUTE_SPELLING.get(tag, {})
        respelt = {spelling.get(name.lower(), name): value for name, value in attributes.items()}
        if len(respelt) < len(attributes):
            raise LevelError(f"<{tag}> has one attribute twice, among {', '.join(attributes)}")
        return super().start(tag, respelt)

    def end(self, tag: str, /) -> ET.Element:
        self._depth -= 1
        return super().end(_TAG_SPELLING.get(tag.lower(), tag))


def parse(content: bytes | str) -> ET.Element:
    """Parse a document in any common encoding, with known names put in the game's letter case."""
    text = (content if isinstance(content, str) else _decode(content)).lstrip("\ufeff").rstrip("\x1a")
    if not text.strip():
        raise LevelError("the file is empty")
    # The text is decoded already. Only the declaration's line breaks stay, so that errors name the right line.
    text = _DECLARATION.sub(lambda found: "\n" * found[0].count("\n"), text, count=1)
    parser = ET.XMLParser(target=_TreeBuilder())
    try:
        for start in range(0, len(text), 1 << 20):  # a refusal stops the parser only between pieces
            parser.feed(text[start : start + (1 << 20)])
        root: ET.Element = parser.close()
    except ET.ParseError as error:
        line, column = error.position
        raise LevelError(f"line {line}, column {column + 1}: malformed XML: {ErrorString(error.code)}") from None
    except UnicodeError:
        raise LevelError("the text is not valid Unicode") from None
    return root


def level_number(element: ET.Element) -> int | None:
    """The N of a `<LevelN>`, or None for any other element or a comment."""
    found = _LEVEL_TAG.fullmatch(element.tag) if isinstance(element.tag, str) else None
    return int(found[1]) if found else None


def number_text(value: float) -> str:
    """The shortest spelling that reads back as `value`, with no fraction if it is whole."""
    return str(int(value)) if value == int(value) else repr(value)


def _decode(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        candidates = ["utf-32"]
    elif data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        candidates = ["utf-16"]
    elif b"\0" in data[:2]:
        candidates = ["utf-16-be" if data[0] == 0 else "utf-16-le"]
    else:
        # Editors change a file's encoding and leave its declaration alone, so valid UTF-8 is believed first.
        declared = _DECLARED_ENCODING.match(data)
        named = [declared[1].decode()] if declared and not declared[1].lower().startswith(b"utf") else []
        candidates = ["utf-8", *named, "cp1252"]
    for encoding in candidates:
        try:
            return data.decode(encoding)
        except (UnicodeError, LookupError):
            continue
    raise LevelError(f"not a text file: it is not valid {candidates[0].upper()}")
