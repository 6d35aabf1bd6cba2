"""Levels as plain JSON data, for files that carry their own level."""

from dataclasses import asdict
from typing import Any

from gfcore.core.errors import LevelError
from gfcore.levels.model import Level, Obstacle, require_level

_KEYS = {"circle", "rectangle", "diamonds", "obstacles", "time_limit", "moving_parts", "description"}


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
    }


def level_from_dict(data: object) -> Level:
    """The inverse of `level_to_dict`."""
    if not isinstance(data, dict):
        raise LevelError(f"a level must be an object, not {type(data).__name__}")
    if unknown := data.keys() - _KEYS:
        raise LevelError(f"a level has no {', '.join(sorted(map(repr, unknown)))}")
    try:
        obstacles = tuple(Obstacle(**fields) for fields in data.get("obstacles", ()))
    except TypeError:
        raise LevelError("obstacles must be a list of objects with x, y, width and height") from None
    return Level(**{**data, "obstacles": obstacles})
