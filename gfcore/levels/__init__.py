"""Levels, and the files that hold them."""

from gfcore.levels.model import Character, Level, Obstacle, Point

__all__ = ["Character", "Level", "Obstacle", "Point"]
