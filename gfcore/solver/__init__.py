"""Frame-by-frame plans: `solve` for a whole level, and `Planner` inside a live loop."""

from gfcore.physics.goals import Collect, Reach
from gfcore.solver.planner import Planner
from gfcore.solver.policy import Policy
from gfcore.solver.solve import SOLVER_HEURISTIC, Progress, solve

__all__ = ["SOLVER_HEURISTIC", "Collect", "Planner", "Policy", "Progress", "Reach", "solve"]
