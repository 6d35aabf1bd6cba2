"""Chooses the navigator for whoever is controlled."""

from gfcore.control import circle, cooperative, rectangle
from gfcore.core.errors import UnsupportedLevelError
from gfcore.levels import Level
from gfcore_ext.control.navigator import Navigator

BUILDERS = {"circle": circle.navigator, "rectangle": rectangle.navigator, "both": cooperative.navigator}
# About the most seconds that building one takes for each obstacle and diamond, squared.
SECONDS_PER_SQUARED_SHAPE = {"circle": 1e-6, "rectangle": 1e-6, "both": 4e-6}


def make_navigator(level: Level, control: str) -> Navigator:
    """For "circle", "rectangle" or "both". A level that has no graph gets a navigator that knows no way."""
    try:
        return BUILDERS[control](level)
    except UnsupportedLevelError:
        return Navigator()


def building_seconds(level: Level, control: str) -> float:
    """A rough upper bound on the time that `make_navigator` takes, which cannot be interrupted."""
    return SECONDS_PER_SQUARED_SHAPE[control] * (len(level.obstacles) + len(level.diamonds)) ** 2
