"""The navigator of the cooperative track."""

from gfcore.graphs.cooperative import CooperativeModel
from gfcore.levels import Level
from gfcore_ext.control.cooperative.navigator import CooperativeNavigator
from gfcore_ext.control.navigator import Navigator


def navigator(level: Level) -> Navigator:
    """Build the navigator of a level with both characters. The work is done without the GIL."""
    return CooperativeNavigator(CooperativeModel(level).reachability)
