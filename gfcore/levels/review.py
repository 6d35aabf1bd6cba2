"""Finds what a level file holds that gfcore cannot use, or that the game reads otherwise, and mends it for saving."""

import re
import xml.etree.ElementTree as ET
from collections.abc import Iterator

from gfcore.core.errors import LevelError
from gfcore.core.text import likely_meant
from gfcore.levels import document
from gfcore.levels.values import NUMBER, at, read_number

_WHOLE = ("width", "height", "value", "collNeeded")
_FRACTIONAL = ("X", "Y", "startX", "startY", "endX", "endY")
_PLAYED = ("Obstacle", "Collectible", "Elevator", "TimeLimit", *document.STARTS.values())

# What the game's loader needs of the elements that do not affect play: text, and then whole numbers.
_DECORATIONS = {
    "Description/Line": (("value",), ()),
    "Tips/Tip": (("message", "tip"), ("X", "Y", "radius")),
    "Medals/Medal": (("star", "desc"), ("minvalue", "maxvalue")),
    "HighScores/HighScore": (("name",), ("value",)),
}
_OPTIONAL = ("maxvalue",)


def review_level(level: ET.Element) -> Iterator[str]:
    """Remarks on a `<LevelN>` whose numbers are still as the file spells them."""
    if level.tag != (usual := f"Level{document.level_number(level)}"):
        yield f"the game looks for <{usual}>, not <{level.tag}>; saving mends that"
    yield from _review_children(level, "Level")
    for tag in document.STARTS.values():
        if len({tuple(sorted(element.items())) for element in level.iterfind(tag)}) > 1:
            yield f"<{tag}> is given twice, and the first counts"


def review_stranger(element: ET.Element) -> str:
    """The remark on an element of `<Levels>` that is not a level."""
    letters, number = re.fullmatch(r"(.*?)[-_.]?([0-9]*)", element.tag, re.DOTALL).groups()  # type: ignore[union-attr]
    is_level = likely_meant(letters, ["Level"]) or any(child.tag in document.CHILDREN["Level"] for child in element)
    return f"<{element.tag}> is ignored" + (f"; should it be <Level{number or 'N'}>?" if is_level else "")


def mend_decorations(level: ET.Element) -> Iterator[str]:
    """Give descriptions, tips, medals and scores the form that the game's loader needs, and say what has changed."""
    for path, (texts, numbers) in _DECORATIONS.items():
        for ordinal, element in enumerate(level.iterfind(path), start=1):
            place = f"<{element.tag}> {ordinal}"
            for name in texts:
                if name not in element.attrib:
                    element.set(name, "")
                    yield f"{place}: the game needs {name}, so it is saved empty"
            for name in numbers:
                written = element.get(name)
                if written is None and name in _OPTIONAL:
                    continue
                with at(f"{place} would stop the game from loading the file"):
                    value = read_number(element, name)
                    if abs(value) >= 2**31:
                        raise LevelError(f"{name}={written!r} is too large")
                if name not in _FRACTIONAL:
                    element.set(name, str(round(value)))
                if element.get(name) != str(written).strip():
                    yield f"{place}: the game cannot read {name}={written!r}, so it is saved as {element.get(name)}"


def _review_children(parent: ET.Element, kind: str) -> Iterator[str]:
    expected = document.CHILDREN.get(kind, ())
    for child in parent:
        if not isinstance(child.tag, str):
            continue  # a comment
        if child.tag in expected:
            yield from _review_attributes(child) if child.tag in _PLAYED else ()
            yield from _review_children(child, child.tag) if len(child) else ()
        elif homes := [home for home, tags in document.CHILDREN.items() if child.tag in tags]:
            yield f"<{child.tag}> is ignored in <{parent.tag}>: it belongs in <{'> or <'.join(homes)}>"
        else:
            meant = likely_meant(child.tag, expected)
            yield f"<{child.tag}> is ignored" + (f"; should it be <{meant}>?" if meant else "")


def _review_attributes(element: ET.Element) -> Iterator[str]:
    known = document.ATTRIBUTES[element.tag].split()
    for name, text in element.items():
        if name not in known:
            meant = likely_meant(name, known)
            yield f"{name} is ignored in <{element.tag}>" + (f"; should it be {meant}?" if meant else "")
        elif _misleads_the_game(name, text.strip()):
            yield f"the game does not read {name}={text!r} in <{element.tag}> as gfcore does; saving mends that"


def _misleads_the_game(name: str, text: str) -> bool:
    if name not in (*_WHOLE, *_FRACTIONAL) or not NUMBER.fullmatch(text.replace("\N{MINUS SIGN}", "-")):
        return False  # if it should be a number, reading refuses it
    return any(mark in text for mark in (",.eE\N{MINUS SIGN}" if name in _WHOLE else ",\N{MINUS SIGN}"))
