"""The circle's navigator, with which the solver and the planner follow its graph."""

from gfcore.graphs.circle import SPACING, SPEEDS, FlightModel
from gfcore.levels import Level, require_level
from gfcore_ext.control.circle.navigator import CircleNavigator
from gfcore_ext.control.navigator import Navigator
from gfcore_ext.graphs.circle.graph import CircleGraph

SEARCH_BUDGET = 2500  # keeps the build short on a level with hundreds of obstacles, and limits no other


def navigator(level: Level) -> Navigator:
    """Build the navigator of a level's circle. It plans for the circle alone, as if there were no rectangle."""
    require_level(level)
    level.require_static()
    level.require_characters("circle")
    terrain = FlightModel(level).terrain
    if not terrain.platforms():
        return Navigator()
    return CircleNavigator(CircleGraph(terrain, level.circle, SPACING, SPEEDS, recoveries=True, budget=SEARCH_BUDGET))
