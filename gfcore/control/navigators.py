"""Chooses the navigator for whoever is controlled."""

from gfcore.control import circle, cooperative, rectangle
from gfcore.core.errors import UnsupportedLevelError
from gfcore.levels import Level
from gfcore_ext.control.navigator import Navigator

BUILDERS = {"circle": circle.navigator, "rectangle": rectangle.navigator, "both": cooperative.navigator}
SECONDS_PER_OBSTACLE, SECONDS_PER_DIAMOND, SECONDS_FOR_A_PAIR = 1e-4, 2.5e-4, 1e-3  # to build one, on the slow side


def make_navigator(level: Level, control: str) -> Navigator:
    """For "circle", "rectangle" or "both". A level that has no graph gets a navigator that knows no way."""
    try:
        return BUILDERS[control](level)
    except UnsupportedLevelError:
        return Navigator()


def building_seconds(level: Level, control: str) -> float:
    """About the most time that `make_navigator` takes, which cannot be interrupted."""
    seconds = SECONDS_PER_OBSTACLE * len(level.obstacles) + SECONDS_PER_DIAMOND * len(level.diamonds)
    return seconds + SECONDS_FOR_A_PAIR * (control == "both")
