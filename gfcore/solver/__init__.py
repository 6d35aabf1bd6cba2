"""Frame-by-frame plans, found by searching the exact physics."""

from gfcore.solver.solve import SOLVER_HEURISTIC, Progress, solve

__all__ = ["SOLVER_HEURISTIC", "Progress", "solve"]
