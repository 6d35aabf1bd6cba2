"""Bonuses and time limits, set for everything, for a world or for one level."""

import csv
import dataclasses
import io
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from gfcore.core.checks import real_number, whole_number
from gfcore.core.errors import ArgumentError, FileError
from gfcore.core.files import StrPath, as_path

Scope = str | tuple[str, int]
"""A world's name, or its name and a level's number."""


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
    def parse(cls, completion_bonus: str = "", diamond_bonus: str = "", time_limit: str = "") -> Self:
        """Read the fields from text, where an empty one is not set."""
        try:
            completion, diamond, limit = (
                float(text) if text.strip() else None for text in (completion_bonus, diamond_bonus, time_limit)
            )
        except ValueError as error:
            raise ArgumentError(f"bonuses and time limits must be numbers: {error}") from error
        if limit is not None and not limit.is_integer():
            raise ArgumentError(f"time_limit must be whole seconds, not {time_limit!r}")
        return cls(completion, diamond, None if limit is None else int(limit))

    def overridden(self, narrower: "Terms") -> Self:
        """These terms, but with the fields that `narrower` sets."""
        given = {name: value for name, value in dataclasses.asdict(narrower).items() if value is not None}
        return dataclasses.replace(self, **given)


def terms_of_level(defaults: Terms, terms: Mapping[Scope, Terms], world: str, number: int) -> Terms:
    return defaults.overridden(terms.get(world, Terms())).overridden(terms.get((world, number), Terms()))


def parse_scope(world: str, level: str) -> Scope:
    if not level.strip():
        return world.strip()
    if not level.strip().isdecimal():
        raise ArgumentError(f"level must be a whole number, not {level!r}")
    return world.strip(), int(level)


def read_terms(path: StrPath) -> dict[Scope, Terms]:
    """Read a CSV with the column `world` and any of `level`, `completion_bonus`, `diamond_bonus` and `time_limit`.

    A row with no level is for its whole world. Other columns are ignored, and of two rows for one scope the later wins.
    """
    try:
        rows = csv.DictReader(io.StringIO(as_path(path).read_text("utf-8-sig")), restval="")
        rows.fieldnames = [name.strip().lower() for name in rows.fieldnames or ()]
    except OSError as error:
        raise FileError(f"{path}: cannot read: {error.strerror}") from error
    except (UnicodeError, csv.Error) as error:
        raise FileError(f"{path}: not a UTF-8 CSV file: {error}") from error
    columns = [field.name for field in dataclasses.fields(Terms)]
    if "world" not in rows.fieldnames or not set(columns) & set(rows.fieldnames):
        raise FileError(f"{path}: line 1: needs the column world, and one of {', '.join(columns)}")
    try:
        return {
            parse_scope(row["world"], row.get("level", "")): Terms.parse(*(row.get(name, "") for name in columns))
            for row in rows
        }
    except (ArgumentError, csv.Error) as error:
        raise FileError(f"{path}: line {rows.line_num}: {error}") from error
