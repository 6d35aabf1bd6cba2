"""Bonuses and time limits, set for everything, for a world or for one level."""

import dataclasses
import math
import unicodedata
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from gfcore.core.checks import real_number, whole_number
from gfcore.core.errors import ArgumentError, FileError, warn
from gfcore.core.files import StrPath
from gfcore.core.tables import Table, parse_number, read_table
from gfcore.core.text import likely_meant

Scope = str | tuple[str, int]
"""A world's name, or its name and a level's number."""

FIELDS = ("completion_bonus", "diamond_bonus", "time_limit")
COLUMNS = ("world", "level", *FIELDS)
BLANKS = ("", "na", "n/a", "null", "none")  # as R and databases write an empty cell


@dataclass(frozen=True)
class Terms:
    """How runs are scored. A field left as None is taken from the wider scope; a time limit, lastly, from the level."""

    completion_bonus: float | None = None
    diamond_bonus: float | None = None
    time_limit: int | None = None

    def __post_init__(self) -> None:
        for name in ("completion_bonus", "diamond_bonus"):
            if getattr(self, name) is not None:
                object.__setattr__(self, name, real_number(name, getattr(self, name), 0, 1e12))
        if self.time_limit is not None:
            object.__setattr__(self, "time_limit", whole_number("time_limit", self.time_limit, 1))

    @classmethod
    def parse(
        cls, completion_bonus: str = "", diamond_bonus: str = "", time_limit: str = "", *, separator: str = ","
    ) -> Self:
        """Read the fields from text, where an empty one is not set. `separator` is that of the text's table."""
        return cls(
            _number("completion_bonus", completion_bonus, separator),
            _number("diamond_bonus", diamond_bonus, separator),
            _whole("time_limit", time_limit, separator),
        )

    def overridden(self, narrower: "Terms") -> Self:
        """These terms, but with the fields that `narrower` sets."""
        given = {name: value for name, value in dataclasses.asdict(narrower).items() if value is not None}
        return dataclasses.replace(self, **given)


def terms_of_level(defaults: Terms, terms: Mapping[Scope, Terms], world: str, number: int) -> Terms:
    return defaults.overridden(terms.get(world, Terms())).overridden(terms.get((world, number), Terms()))


def parse_scope(world: str, level: str, separator: str = ",") -> Scope:
    number = _whole("level", level, separator)
    return world.strip() if number is None else (world.strip(), whole_number("level", number))


def world_of(scope: Scope) -> str:
    return scope if isinstance(scope, str) else scope[0]


def find_world(name: str, worlds: Collection[str]) -> str | None:
    """The world that `name` means, whatever its letter case, and with or without its file's folder and suffix."""
    if name in worlds:
        return name
    spellings = (_folded(name), _folded(Path(name).name).removesuffix(".xml"))
    matches = [world for world in worlds if _folded(world) in spellings]
    return matches[0] if len(matches) == 1 else None


def match_scopes(terms: Mapping[Scope, Terms], worlds: Mapping[str, Collection[int]]) -> dict[Scope, Terms]:
    """Spell each scope as `worlds` does, and refuse terms that would apply to nothing."""
    if not isinstance(terms, Mapping) or not all(map(_is_scoped, terms.items())):
        raise ArgumentError("terms must map a world's name, or (name, level), to Terms")
    matched: dict[Scope, Terms] = {}
    for scope, value in terms.items():
        world = find_world(world_of(scope), worlds)
        if world is None or not (isinstance(scope, str) or scope[1] in worlds[world]):
            raise ArgumentError(f"terms are given for {scope!r}, which is not in {', '.join(worlds)}")
        matched[world if isinstance(scope, str) else (world, scope[1])] = value
    return matched


def read_terms(path: StrPath) -> dict[Scope, Terms]:
    """Read a table with the column `world` and any of `level`, `completion_bonus`, `diamond_bonus` and `time_limit`.

    Args:
        path: A CSV file, as any spreadsheet saves it. A row with no level is for its whole world, and of two rows for
            one scope the later wins. Other columns are ignored, with a warning if one looks like a slip.

    Returns:
        The `terms` to pass to `evaluate`.

    Raises:
        FileError: If the file cannot be read, or a value is wrong or ambiguous. The message names the line.
    """
    table = read_table(path, lambda columns: "world" in columns and len(columns) > 1)
    if table is not None:
        _check_columns(path, table.columns)
    if table is None or not set(FIELDS) & set(table.columns):
        raise FileError(f"{path}: line 1: needs a header with the column world, and one of {', '.join(FIELDS)}")
    terms: dict[Scope, Terms] = {}
    for line, cells in table.rows:
        try:
            scope, value = _read_row(table, cells)
        except ArgumentError as error:
            raise FileError(f"{path}: line {line}: {error}") from error
        if value == Terms() and sum(map(bool, cells)) == 1:
            warn(f"{path}: line {line} sets nothing: {max(cells)[:40]!r}")
        elif not world_of(scope):
            raise FileError(f"{path}: line {line}: the world is missing")
        else:
            terms[scope] = value
    return terms


def _check_columns(path: StrPath, columns: Sequence[str]) -> None:
    for column in dict.fromkeys(columns):
        if column in COLUMNS and columns.count(column) > 1:
            raise FileError(f"{path}: the column {column} appears twice")
        unused = [name for name in COLUMNS if name not in columns]
        sharing_a_word = [name for name in unused if set(name.split("_")) & set(column.removesuffix("s").split("_"))]
        if column not in COLUMNS and (meant := likely_meant(column, unused) or next(iter(sharing_a_word), None)):
            warn(f"{path}: the column {column} is ignored; should it be {meant}?")


def _read_row(table: Table, cells: Sequence[str]) -> tuple[Scope, Terms]:
    if any(cells[len(table.columns) :]):
        raise ArgumentError(f"it has {len(cells)} cells, and the header {len(table.columns)}")
    row = dict.fromkeys(COLUMNS, "") | dict(zip(table.columns, cells, strict=False))
    scope = parse_scope(row["world"], row["level"], table.separator)
    return scope, Terms.parse(*(row[name] for name in FIELDS), separator=table.separator)


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()


def _is_scoped(item: tuple[object, object]) -> bool:
    match item:
        case (str() | (str(), _), Terms()):
            return True
    return False


def _number(name: str, text: str, separator: str) -> float | None:
    return None if text.strip().lower() in BLANKS else parse_number(name, text, separator)


def _whole(name: str, text: str, separator: str) -> int | None:
    number = _number(name, text, separator)
    if number is not None and not (math.isfinite(number) and number.is_integer()):
        raise ArgumentError(f"{name} must be a whole number, not {text!r}")
    return None if number is None else int(number)
