"""Route searches inside Numba functions, which may release the GIL and be cached. Importing this imports Numba."""

from typing import Any, NamedTuple

import numpy as np
from numba import config, types
from numba.extending import intrinsic
from numpy.typing import NDArray

from gfcore.core.errors import ArgumentError
from gfcore.core.jit import jitted, kernel_function
from gfcore.graphs.graph import Graph
from gfcore.search.settings import DEFAULT_MEMORY, ROLLOUT_POLICY, settings_for
from gfcore_ext.core.constants import MAX_DIAMONDS
from gfcore_ext.search import binding
from gfcore_ext.search.routes import Workspace

__all__ = ["ROLLOUT_POLICY", "PlannedRoute", "plan_route", "route_planner"]

_plan = kernel_function(binding, "plan")

_INTERRUPTED, _BAD_POLICY, _BAD_HEURISTIC, _NO_WAY = (
    binding.FAILURE_CODES[name] for name in ("interrupted", "bad policy", "bad heuristic", "no way")
)
_POLICY_FAULT, _HEURISTIC_FAULT, _END_FAULT = (
    binding.FAILURES[code] for code in (_BAD_POLICY, _BAD_HEURISTIC, _NO_WAY)
)
_USUAL_EDGES = 1024  # a longer route is searched for again, with more room


class PlannedRoute(NamedTuple):
    """A `Route` in Numba's types. `stopped` is an index into `list(Stop)`."""

    nodes: NDArray[np.int32]
    edges: NDArray[np.int32]
    diamonds: NDArray[np.int32]
    cost: float
    optimal: bool
    lower_bound: float
    stopped: int


def route_planner(
    graph: Graph,
    method: str = "auto",
    *,
    budget: float | None = None,
    iterations: int | None = None,
    memory: int = DEFAULT_MEMORY,
    seed: int = 0,
    policy: Any = None,
    exploration: float | None = None,
    heuristic: Any = None,
    weight: float | None = None,
    admissible: bool | None = None,
    end: Any = None,
) -> NDArray[np.uint8]:
    """Bind a graph, the options of `find_route` and a new workspace, for `plan_route`.

    The result is an opaque array, which Numba can pass around, and which keeps all that it refers to alive. Threads may
    share it, though only one at a time then has the use of its workspace.
    """
    settings = settings_for(
        graph,
        method,
        budget=budget,
        iterations=iterations,
        memory=memory,
        seed=seed,
        policy=policy,
        exploration=exploration,
        heuristic=heuristic,
        weight=weight,
        admissible=admissible,
        end=end,
    )
    return np.asarray(memoryview(binding.Planner(graph.adjacency, settings, Workspace())))


@jitted
def plan_route(planner: NDArray[np.uint8], start: int = -1, taken: int = 0) -> PlannedRoute:
    """Find a route from the node `start` (-1 is the graph's own), with the diamonds in the mask `taken` gone."""
    room = _USUAL_EDGES
    figures = np.empty(5)
    size = planner.nbytes if planner.flags.c_contiguous else 0
    while True:
        steps = np.empty(2 * room + 1 + MAX_DIAMONDS, np.int32)
        stop = _plan(planner.ctypes, size, start, np.uint64(taken), steps.ctypes, room, figures.ctypes)
        if stop >= _INTERRUPTED:
            _raise_for(stop)
        length, count = int(figures[0]), int(figures[1])
        if length <= room:
            nodes, diamonds = steps[room : room + length + 1], steps[2 * room + 1 : 2 * room + 1 + count]
            return PlannedRoute(nodes, steps[:length], diamonds, figures[2], figures[4] != 0, figures[3], stop)
        room = 2 * length


@jitted
def _raise_for(stop: int) -> None:
    if stop == _INTERRUPTED:
        _interrupt()
    if stop == _BAD_POLICY:
        raise ArgumentError(_POLICY_FAULT)
    if stop == _BAD_HEURISTIC:
        raise ArgumentError(_HEURISTIC_FAULT)
    if stop == _NO_WAY:
        raise ArgumentError(_END_FAULT)
    raise ArgumentError("expected a planner from route_planner (not a copy of one), and a node of its graph")


def _type_interrupt(typing_context: Any) -> tuple[Any, Any]:
    """Numba's `raise` takes only subclasses of Exception, so this raises KeyboardInterrupt one level lower."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        context.call_conv.return_user_exc(builder, KeyboardInterrupt)
        builder.position_at_end(builder.append_basic_block("unreachable"))
        return context.get_dummy_value()

    return types.none(), generate


def _interrupt_python() -> None:
    raise KeyboardInterrupt


_interrupt: Any = _interrupt_python if config.DISABLE_JIT else intrinsic(_type_interrupt)  # type: ignore[attr-defined]
