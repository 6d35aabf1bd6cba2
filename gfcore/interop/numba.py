"""gfcore inside `@njit` functions. Import this module before compiling one, or loading one from the cache.

Compiled code can then take a `Simulator` and its states, and call `plan_route` on a `route_planner`. `ROLLOUT_POLICY`
and `SOLVER_HEURISTIC` are the signatures of the `@cfunc`s that `find_route` and `solve` accept.
"""

from gfcore.physics.jit import batch_type, multi_simulator_type, simulator_type, state_type
from gfcore.search.jit import ROLLOUT_POLICY, PlannedRoute, plan_route, route_planner
from gfcore.solver import SOLVER_HEURISTIC

__all__ = [
    "ROLLOUT_POLICY",
    "SOLVER_HEURISTIC",
    "PlannedRoute",
    "batch_type",
    "multi_simulator_type",
    "plan_route",
    "route_planner",
    "simulator_type",
    "state_type",
]
