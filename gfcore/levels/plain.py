"""Levels as plain JSON data, for files that carry their own level."""

from collections.abc import Collection
from dataclasses import MISSING, asdict, fields
from typing import Any, TypeVar

from gfcore.core.errors import LevelError, warn
from gfcore.core.text import likely_meant
from gfcore.levels.model import Elevator, Level, Obstacle, require_level

_KEYS = {"circle", "rectangle", "diamonds", "obstacles", "time_limit", "moving_parts", "elevators", "description"}

Box = TypeVar("Box", Obstacle, Elevator)


def level_to_dict(level: Level) -> dict[str, Any]:
    """Everything that decides how `level` plays, and its description. The keys are its attribute names."""
    require_level(level)
    return {
        "circle": list(level.circle),
        "rectangle": list(level.rectangle),
        "diamonds": [list(diamond) for diamond in level.diamonds],
        "obstacles": [asdict(obstacle) for obstacle in level.obstacles],
        "time_limit": level.time_limit,
        "moving_parts": list(level.moving_parts),
        "description": level.description,
        **({"elevators": [asdict(elevator) for elevator in level.elevators]} if level.elevators else {}),
    }


def level_from_dict(data: object, *, strict: bool = True) -> Level:
    """The inverse of `level_to_dict`. An unknown key is refused or, if not `strict`, ignored with a warning."""
    if not isinstance(data, dict):
        raise LevelError(f"a level must be an object, not {type(data).__name__}")
    known = _known(data, _KEYS, "a level", strict)
    boxes: dict[str, Any] = {
        "obstacles": _boxes(Obstacle, known.get("obstacles", ()), "obstacles", strict),
        "elevators": _boxes(Elevator, known.get("elevators", ()), "elevators", strict),
    }
    return Level(**known | boxes)


def _boxes(kind: type[Box], items: Any, name: str, strict: bool) -> tuple[Box, ...]:
    keys = [field.name for field in fields(kind)]
    try:
        return tuple(kind(**_known(item, keys, f"one of the {name}", strict)) for item in items)
    except (TypeError, AttributeError):
        needed = [field.name for field in fields(kind) if field.default is MISSING]
        raise LevelError(f"{name} must be a list of objects with {', '.join(needed)}") from None


def _known(data: dict[Any, Any], keys: Collection[str], owner: str, strict: bool) -> dict[str, Any]:
    """A misspelt key is always refused, since the level would otherwise lack a part."""
    for key in data.keys() - set(keys):
        if meant := likely_meant(str(key), set(keys) - data.keys()):
            raise LevelError(f"{owner} has no {key!r}; should it be {meant!r}?")
        if strict:
            raise LevelError(f"{owner} has no {key!r}")
        warn(f"the key {key!r} of {owner} is ignored")
    return {key: value for key, value in data.items() if key in keys}
