"""Checks a caller's choice of method and budgets, and hands it to the kernels."""

import functools
import math
from typing import Any, Literal, get_args

from gfcore.core.checks import one_of, real_number, whole_number
from gfcore.core.errors import ArgumentError
from gfcore.core.jit import cfunc_address
from gfcore.graphs.graph import Graph
from gfcore_ext.search.binding import DEFAULTS, METHOD_CODES, Settings

Method = Literal["auto", "subgoal", "permutation", "greedy", "y-order", "mcts", "mcts-astar"]
METHODS: tuple[Method, ...] = get_args(Method)

DEFAULT_SECONDS = float(DEFAULTS["seconds"])
DEFAULT_MCTS_ITERATIONS = 20_000
DEFAULT_MEMORY = DEFAULTS["memory"]
UNLIMITED = 2**63 - 1

ROLLOUT_POLICY = "int64(int64, uint64, int64, CPointer(int32), CPointer(float64), CPointer(uint64), float64)"
"""The signature of `policy(node, taken, count, targets, costs, gains, random)`, for `@numba.cfunc`."""


def settings_for(
    graph: Graph, method: str, budget: float | None, iterations: int | None, memory: int, seed: int, policy: Any
) -> Settings:
    # A whole search takes microseconds, so the usual values skip the general checks, which take one each.
    require_graph(graph)
    method = one_of("method", method, METHODS)
    all_defaults = budget is None and iterations is None and policy is None and memory is DEFAULT_MEMORY
    if all_defaults and type(seed) is int and seed == 0 and method != "y-order":
        return _default_settings(method)
    heights = [y for _, y in graph.level.diamonds] if method == "y-order" and graph.level else None
    return _settings(method, budget, iterations, memory, seed, policy, heights)


@functools.cache
def _default_settings(method: Method) -> Settings:
    return _settings(method, None, None, DEFAULT_MEMORY, 0, None, None)


def _settings(
    method: Method,
    budget: float | None,
    iterations: int | None,
    memory: int,
    seed: int,
    policy: Any,
    heights: list[float] | None,
) -> Settings:
    if budget is None:
        budget = DEFAULT_SECONDS if iterations is None else math.inf
        if iterations is None and method.startswith("mcts"):
            iterations = DEFAULT_MCTS_ITERATIONS
    elif not (isinstance(budget, float) and budget >= 0):
        budget = real_number("budget", budget, 0)
    if iterations is not None:
        iterations = whole_number("iterations", iterations)
    elif budget == math.inf and method.startswith("mcts"):
        raise ArgumentError("MCTS never finishes by itself: give it a finite budget or a number of iterations")
    if memory is not DEFAULT_MEMORY:
        memory = whole_number("memory", memory)
    if policy is not None:
        if not method.startswith("mcts"):
            raise ArgumentError(f'only "mcts" and "mcts-astar" take a policy, not {method!r}')
        cfunc_address("policy", policy, ROLLOUT_POLICY)
    return Settings(
        METHOD_CODES[method],
        budget,
        UNLIMITED if iterations is None else iterations,
        memory,
        as_word("seed", seed),
        policy,
        heights,
    )


def as_word(name: str, value: int) -> int:
    """Return `value` if it fits 64 bits."""
    return value if type(value) is int and 0 <= value < 2**64 else whole_number(name, value, 0, 2**64 - 1)


def require_graph(graph: Graph) -> Graph:
    if not isinstance(graph, Graph):
        raise ArgumentError(f"expected a Graph, not {type(graph).__name__}; build_graph makes one from a level")
    return graph
