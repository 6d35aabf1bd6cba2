"""The game's XML: its vocabulary, and parsing a file into a tree that is spelt as the game spells it."""

import codecs
import re
import xml.etree.ElementTree as ET
from collections import Counter
from xml.parsers.expat import ErrorString

from gfcore.core.errors import LevelError
from gfcore.levels import model
from gfcore.levels.model import MAX_DIAMONDS, MAX_OBSTACLES, Character, Direction

Respellings = dict[ET.Element, list[str]]
"""Remarks on names in the wrong letter case, under the level that holds them or else the root."""

MAX_DEPTH = 32
MAX_ATTRIBUTES = 100
MAX_LEVELS = 60_000  # more than fit in the largest file that `save` writes
MAX_ELEMENTS_IN_LEVEL = 50_000
MAX_UNKNOWN = 20_000  # elements and comments, in a file
_PIECE = 2**20
_LIMITS = {"Collectible": MAX_DIAMONDS, "Obstacle": MAX_OBSTACLES}
_HOPELESS = 10_000  # of either in one level: the exact count is not worth reading on for

STARTS = {"circle": "BallStartingPosition", "rectangle": "SquareStartingPosition"}
# Each list is named after the character that passes through it: the rectangle is green and the circle yellow.
OBSTACLE_LISTS: dict[Character, str] = {
    "both": "BlackObstacles",
    "rectangle": "GreenObstacles",
    "circle": "YellowObstacles",
}
ELEVATOR_LISTS = tuple(model.ELEVATOR_LISTS.values())
DIRECTIONS: dict[str, Direction] = {
    "Vertical-Down": "down",
    "Vertical-Up": "up",
    "Horizontal-Left": "left",
    "Horizontal-Right": "right",
}
STILL = "None"  # the game takes any other direction to mean that an elevator never starts
SPECIAL_PLATFORM = model.SPECIAL_PLATFORM

ATTRIBUTES = {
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
CHILDREN = {
    "Level": (
        *STARTS.values(),
        *OBSTACLE_LISTS.values(),
        *ELEVATOR_LISTS,
        *("Collectibles", "TimeLimit", SPECIAL_PLATFORM, "Description", "Tips", "Medals", "HighScores"),
    ),
    **dict.fromkeys(OBSTACLE_LISTS.values(), ("Obstacle",)),
    **dict.fromkeys(ELEVATOR_LISTS, ("Elevator",)),
    **{f"{tag}s": (tag,) for tag in ("Collectible", "Tip", "Medal", "HighScore")},
    "Description": ("Line",),
}
_TAG_SPELLING = {tag.lower(): tag for tag in ATTRIBUTES}
_ATTRIBUTE_SPELLING = {tag: {name.lower(): name for name in names.split()} for tag, names in ATTRIBUTES.items()}

_LEVEL_TAG = re.compile(r"level([0-9]{1,9})", re.IGNORECASE)
_DECLARATION = re.compile(r"<\?xml\s[^>]*\?>", re.IGNORECASE)
_DECLARED_ENCODING = re.compile(rb"""\s*<\?xml[^>]*encoding\s*=\s*["']([\w.-]+)""", re.IGNORECASE)


class _TreeBuilder(ET.TreeBuilder):
    """Keeps comments, and stops the parser before it can expand an entity, nest without bound or read a flood."""

    def __init__(self, respellings: Respellings) -> None:
        super().__init__(insert_comments=True, insert_pis=True)
        self._respellings = respellings
        self._open: list[ET.Element] = []
        self._counts: Counter[str] = Counter()  # within the present level
        self._levels = self._unknown = self._in_level = 0

    def doctype(self, name: str, public_id: str | None, system: str | None) -> None:
        raise LevelError("a DTD (<!DOCTYPE>) is not allowed in a level file")

    def start(self, written: str, attributes: dict[str, str], /) -> ET.Element:
        is_level = len(self._open) == 1 and _LEVEL_TAG.fullmatch(written) is not None
        tag = written.capitalize() if is_level else _TAG_SPELLING.get(written.lower(), written)
        self._count(tag, is_level)
        if len(attributes) > MAX_ATTRIBUTES:
            raise LevelError(f"<{tag}> has more than the limit of {MAX_ATTRIBUTES} attributes")
        spelling = _ATTRIBUTE_SPELLING.get(tag, {})
        respelt = {spelling.get(name.lower(), name): value for name, value in attributes.items()}
        if len(respelt) < len(attributes):
            raise LevelError(f"<{tag}> has one attribute twice, among {', '.join(attributes)}")
        self._open.append(super().start(tag, respelt))
        if written != tag or respelt != attributes:
            names = [(f"<{written}>", f"<{tag}>"), *zip(attributes, respelt, strict=True)]
            self._respellings.setdefault(self._open[:2][-1], []).extend(
                f"the game does not read {old} as {new}, though gfcore does; saving mends that"
                for old, new in names
                if old != new
            )
        return self._open[-1]

    def end(self, tag: str, /) -> ET.Element:
        return super().end(self._open.pop().tag)

    def comment(self, text: str | None, /) -> ET.Element:
        self._count_unknown()
        return super().comment(text)

    def pi(self, target: str, text: str | None = None, /) -> ET.Element:
        self._count_unknown()
        return super().pi(target, text)

    def _count(self, tag: str, is_level: bool) -> None:
        if len(self._open) >= MAX_DEPTH:
            raise LevelError(f"<{tag}> is nested more than {MAX_DEPTH} deep")
        if len(self._open) == 1:
            self._counts, self._in_level = Counter(), 0
        self._counts[tag] += 1
        self._in_level += 1
        self._levels += is_level
        if not is_level and (tag not in ATTRIBUTES or len(self._open) == 1):
            self._count_unknown()
        if self._levels > MAX_LEVELS:
            raise LevelError(f"the file has more than the limit of {MAX_LEVELS} levels")
        if tag in _LIMITS and self._counts[tag] > _HOPELESS:
            level = self._open[1].tag
            raise LevelError(f"<{level}>: <{tag}> appears over {_HOPELESS} times: the limit is {_LIMITS[tag]}")
        if self._in_level > MAX_ELEMENTS_IN_LEVEL:
            raise LevelError(f"<{self._open[1].tag}> has more than the limit of {MAX_ELEMENTS_IN_LEVEL} elements")

    def _count_unknown(self) -> None:
        self._unknown += 1
        if self._unknown > MAX_UNKNOWN:
            raise LevelError(f"the file has more than the limit of {MAX_UNKNOWN} unknown elements and comments")


def parse(content: bytes | str, respellings: Respellings | None = None) -> ET.Element:
    """Parse a document in any common encoding, with known names put in the game's letter case."""
    text = (content if isinstance(content, str) else _decode(content)).lstrip("\ufeff").rstrip("\x1a")
    if not text.strip():
        raise LevelError("the file is empty")
    # The text is decoded already. Only the declaration's line breaks stay, so that errors name the right line.
    text = _DECLARATION.sub(lambda found: "\n" * found[0].count("\n"), text, count=1)
    parser = ET.XMLParser(target=_TreeBuilder({} if respellings is None else respellings))
    try:
        for start in range(0, len(text), _PIECE):  # a refusal stops the parser only between pieces
            parser.feed(text[start : start + _PIECE])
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
