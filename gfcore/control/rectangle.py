"""The rectangle's navigator: routes through its model, and the feedback controllers that follow them."""

from gfcore.graphs.extended import rectangle_model
from gfcore.levels.model import Level
from gfcore_ext.control.navigator import Navigator
from gfcore_ext.control.rectangle.navigator import RectangleNavigator


def navigator(level: Level) -> Navigator:
    """A navigator for the rectangle alone. It takes no account of a circle."""
    return RectangleNavigator(rectangle_model(level))
