"""Levels, and the files that hold them."""

from gfcore.levels.generator import generate
from gfcore.levels.model import Character, Elevator, Level, Obstacle, Point, require_level
from gfcore.levels.plain import level_from_dict, level_to_dict
from gfcore.levels.reading import bundled_worlds, load, load_level, loads, world_path
from gfcore.levels.world import MissingLevelError, World
from gfcore.levels.writing import dumps, save

__all__ = [
    "Character",
    "Elevator",
    "Level",
    "MissingLevelError",
    "Obstacle",
    "Point",
    "World",
    "bundled_worlds",
    "dumps",
    "generate",
    "level_from_dict",
    "level_to_dict",
    "load",
    "load_level",
    "loads",
    "require_level",
    "save",
    "world_path",
]
