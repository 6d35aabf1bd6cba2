"""Checks a caller's choice of method, budgets and options, and hands it to the kernels."""

import functools
import math
from typing import Any, Literal, get_args

import numpy as np

from gfcore.core.checks import flag, one_of, real_number, whole_number
from gfcore.core.errors import ArgumentError
from gfcore.core.jit import cfunc_address
from gfcore.graphs.graph import Graph
from gfcore.graphs.grid import Grid
from gfcore_ext.search.binding import DEFAULTS, HEURISTIC_CODES, MAX_WEIGHT, METHOD_CODES, Callback, Settings

Method = Literal["auto", "subgoal", "permutation", "greedy", "y-order", "mcts", "mcts-astar"]
METHODS: tuple[Method, ...] = get_args(Method)
HEURISTICS = tuple(HEURISTIC_CODES)

DEFAULT_SECONDS = float(DEFAULTS["seconds"])
DEFAULT_MCTS_ITERATIONS = 20_000
DEFAULT_MEMORY = DEFAULTS["memory"]
UNLIMITED = 2**63 - 1

ROLLOUT_POLICY = "int64(int64, uint64, int64, CPointer(int32), CPointer(float64), CPointer(uint64), float64)"
"""The signature of `policy(node, taken, count, targets, costs, gains, random)`, for `@numba.cfunc`."""

HEURISTIC = "float64(int64, uint64, int64, CPointer(int32), CPointer(float64), voidptr)"
"""The signature of `heuristic(node, needed, count, diamonds, distances, tables)`, for `@numba.cfunc`."""

_MCTS = ("mcts", "mcts-astar")


def settings_for(
    graph: Graph,
    method: str,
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
    trace: bool = False,
    nearest: bool = False,
) -> Settings:
    """Check the options of `find_route` or `find_path`. One that the method would ignore is refused."""
    require_graph(graph)
    method = one_of("method", method, METHODS)
    options: dict[str, Any] = {}
    if policy is not None or exploration is not None:
        _require_method(method, _MCTS, "a policy or an exploration constant")
        options |= _mcts_options(policy, exploration)
    if heuristic is not None or weight is not None or admissible is not None:
        _require_method(method, ("subgoal",), "a heuristic or a weight")
        options |= _subgoal_options(heuristic, weight, admissible)
    if end is not None:
        options["end"] = as_place("end", end, graph)
    if trace is not False or nearest is not False:
        options |= {"traced": flag("trace", trace), "nearest": flag("nearest", nearest)}
    if memory is not DEFAULT_MEMORY:
        memory = whole_number("memory", memory)
    if method == "y-order" and graph.level:
        options["heights"] = [y for _, y in graph.level.diamonds]
    seconds, count = _budgets(method, budget, iterations)
    return Settings(METHOD_CODES[method], seconds, count, memory, as_word("seed", seed), **options)


def _require_method(method: str, takers: tuple[str, ...], options: str) -> None:
    if method not in takers:
        raise ArgumentError(f"{options} needs the method {' or '.join(map(repr, takers))}, not {method!r}")


def _budgets(method: str, budget: float | None, iterations: int | None) -> tuple[float, int]:
    if budget is None:
        budget = DEFAULT_SECONDS if iterations is None else math.inf
        if iterations is None and method in _MCTS:
            iterations = DEFAULT_MCTS_ITERATIONS
    elif not (isinstance(budget, float) and budget >= 0):
        budget = real_number("budget", budget, 0)
    if iterations is not None:
        return budget, whole_number("iterations", iterations)
    if budget == math.inf and method in _MCTS:
        raise ArgumentError("MCTS never finishes by itself: give it a finite budget or a number of iterations")
    return budget, UNLIMITED


def _mcts_options(policy: Any, exploration: float | None) -> dict[str, Any]:
    if policy is not None:
        policy = _callback("policy", policy, ROLLOUT_POLICY)
    if exploration is None:
        return {"policy": policy}
    return {"policy": policy, "exploration": real_number("exploration", exploration, 0, MAX_WEIGHT)}


def _subgoal_options(heuristic: Any, weight: float | None, admissible: bool | None) -> dict[str, Any]:
    options: dict[str, Any] = {} if weight is None else {"weight": real_number("weight", weight, 0, MAX_WEIGHT)}
    if heuristic is None or isinstance(heuristic, str):
        if admissible is not None and not flag("admissible", admissible):
            raise ArgumentError("the built-in heuristics are all admissible: `admissible` is for your own")
        name = "tree" if heuristic is None else one_of("heuristic", heuristic, HEURISTICS)
        return options | {"heuristic": HEURISTIC_CODES[name]}
    callback = _callback("heuristic", heuristic, HEURISTIC)
    return options | {"user_heuristic": callback, "admissible": flag("admissible", admissible)}


def _callback(name: str, cfunc: object, signature: str) -> Callback:
    if type(cfunc).__hash__ is not object.__hash__:  # so it is no cfunc, and the cache could not take it
        cfunc_address(name, cfunc, signature)
    return _checked_callback(name, cfunc, signature)


@functools.lru_cache(maxsize=32)
def _checked_callback(name: str, cfunc: object, signature: str) -> Callback:
    cfunc_address(name, cfunc, signature)
    return Callback(cfunc)


def as_node(name: str, node: Any, graph: Graph) -> int:
    """Return `node` if the graph has it."""
    count = len(graph.nodes)
    return node if type(node) is int and 0 <= node < count else whole_number(name, node, 0, count - 1)


def as_place(name: str, place: Any, graph: Graph) -> int:
    """The node that is given by its number or by its position."""
    if isinstance(place, tuple | list) or (isinstance(place, np.ndarray) and place.ndim):
        return graph.node_at(place)
    return as_node(name, place, graph)


def as_word(name: str, value: int) -> int:
    """Return `value` if it fits 64 bits."""
    return value if type(value) is int and 0 <= value < 2**64 else whole_number(name, value, 0, 2**64 - 1)


def require_graph(graph: Graph) -> Graph:
    if not isinstance(graph, Graph):
        maker = (
            "grid.to_graph(start, diamonds) makes one"
            if isinstance(graph, Grid)
            else "build_graph makes one from a level"
        )
        raise ArgumentError(f"expected a Graph, not {type(graph).__name__}; {maker}")
    return graph
