"""The attributes of a level file's elements. Each is respelt in place as it is read, so that the game can read it."""

import re
import xml.etree.ElementTree as ET
from collections.abc import Iterator
from contextlib import contextmanager

from gfcore.core.errors import LevelError
from gfcore.levels import document
from gfcore.levels.model import coordinate

NUMBER = re.compile(r"[+-]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][+-]?[0-9]+)?")
_THOUSANDS_OR_FRACTION = re.compile(r"[+-]?[1-9],[0-9]{3}")


@contextmanager
def at(place: str) -> Iterator[None]:
    """Put `place` before the message of any LevelError."""
    try:
        yield
    except LevelError as error:
        raise LevelError(f"{place}: {error}") from None


def read_truth(element: ET.Element, name: str) -> bool:
    """False if the attribute is missing."""
    text = element.get(name, "false").strip().lower()
    if text not in ("true", "false"):
        raise LevelError(f"{name} must be true or false, not {text[:40]!r}")
    element.set(name, text)
    return text == "true"


def read_coordinate(element: ET.Element, name: str) -> float:
    return coordinate(name, read_number(element, name))


def read_whole(element: ET.Element, name: str) -> int:
    value = read_number(element, name)
    if not value.is_integer():
        raise LevelError(f"{name} must be a whole number, not {value}")
    return int(value)


def read_number(element: ET.Element, name: str) -> float:
    if name not in element.attrib:
        raise LevelError(f"{name} is missing")
    text = element.attrib[name].strip().replace("\N{MINUS SIGN}", "-")
    if len(text) > 40 or not NUMBER.fullmatch(text):
        raise LevelError(f"{name} must be a number, not {text[:40]!r}")
    if _THOUSANDS_OR_FRACTION.fullmatch(text):
        raise LevelError(f"{name}={text!r} is ambiguous: write {text.replace(',', '')} or {text.replace(',', '.')}")
    value = float(text.replace(",", "."))
    if abs(value) > 1e15:
        raise LevelError(f"{name}={text!r} is too large")
    element.set(name, document.number_text(value))
    return value
