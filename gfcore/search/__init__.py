"""Routes through any graph."""

from gfcore.core.stats import SearchStats, Stop
from gfcore.search.batch import find_routes
from gfcore.search.fields import CostToGo, cost_to_go, diamond_distances, distances
from gfcore.search.find import find_path, find_route
from gfcore.search.route import Route
from gfcore.search.settings import HEURISTIC, HEURISTICS, METHODS, ROLLOUT_POLICY
from gfcore.search.trace import TRACE
from gfcore_ext.search.routes import Workspace

__all__ = [
    "HEURISTIC",
    "HEURISTICS",
    "METHODS",
    "ROLLOUT_POLICY",
    "TRACE",
    "CostToGo",
    "Route",
    "SearchStats",
    "Stop",
    "Workspace",
    "cost_to_go",
    "diamond_distances",
    "distances",
    "find_path",
    "find_route",
    "find_routes",
]
