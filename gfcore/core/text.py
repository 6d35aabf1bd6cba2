"""Showing text that comes from files and agents."""

import difflib
from collections.abc import Iterable

_CONTROLS = (*range(0x20), *range(0x7F, 0xA0))
_DIRECTION_OVERRIDES = (*range(0x202A, 0x202F), *range(0x2066, 0x206A))
_ESCAPES = {code: ascii(chr(code))[1:-1] for code in (*_CONTROLS, *_DIRECTION_OVERRIDES) if chr(code) not in "\n\t"}

LIKENESS = 0.8  # the share of two names' letters that must match, for one to be taken for a slip of the other


def printable(text: str) -> str:
    """Spell out the characters that would command a terminal. Line breaks and tabs stay."""
    return text.translate(_ESCAPES)


def one_line(text: str) -> str:
    """As `printable`, with a space for each line break."""
    return printable(" ".join(line.strip() for line in text.splitlines()))


def likely_meant(name: str, known: Iterable[str]) -> str | None:
    """The one of the `known` names of which `name` seems to be a misspelling."""
    spellings = {each.lower(): each for each in known}
    matches = difflib.get_close_matches(name.lower(), spellings, n=1, cutoff=LIKENESS)
    return spellings[matches[0]] if matches else None
