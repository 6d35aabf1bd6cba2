"""Plans many levels at once, across threads."""

import functools
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from gfcore.core.checks import flag, thread_count
from gfcore.core.errors import ArgumentError, GfcoreError, warn
from gfcore.graphs.build import build_graph, build_graphs
from gfcore.graphs.graph import Graph
from gfcore.levels.model import Character, Level
from gfcore.search.route import Route, route_from
from gfcore.search.settings import DEFAULT_MEMORY, settings_for
from gfcore_ext.search import binding
from gfcore_ext.search.routes import Workspace

# A level takes less time than passing the GIL between threads does, so each thread takes many at a time.
LARGEST_SHARE = 128
SHARES_PER_THREAD = 8


def find_routes(
    problems: Iterable[Level | Graph],
    method: str = "auto",
    *,
    character: Character | None = None,
    extended: bool = False,
    threads: int | None = None,
    budget: float | None = None,
    iterations: int | None = None,
    memory: int = DEFAULT_MEMORY,
    seed: int = 0,
    policy: Any = None,
    exploration: float | None = None,
    heuristic: Any = None,
    weight: float | None = None,
    admissible: bool | None = None,
) -> list[Route]:
    """Find a route for each level or graph, in order, on `threads` threads (by default, one for each core).

    Levels are built as by `build_graph`, and each search has its own budgets, as in `find_route`. The routes do not
    depend on the number of threads, unless time runs out.
    """
    if not isinstance(problems, Iterable) or isinstance(problems, str):
        raise ArgumentError(f"expected levels or graphs, not {type(problems).__name__}")
    listed = list(problems.values() if isinstance(problems, Mapping) else problems)
    if (character is not None or flag("extended", extended)) and listed and all(isinstance(it, Graph) for it in listed):
        warn("`character` and `extended` are for levels, and these are all graphs")
    count = thread_count(threads)
    size = max(1, min(LARGEST_SHARE, len(listed) // (SHARES_PER_THREAD * count)))
    shares = [range(first, min(first + size, len(listed))) for first in range(0, len(listed), size)]
    settings_of = functools.partial(
        settings_for,
        method=method,
        budget=budget,
        iterations=iterations,
        memory=memory,
        seed=seed,
        policy=policy,
        exploration=exploration,
        heuristic=heuristic,
        weight=weight,
        admissible=admissible,
    )

    def plan(share: range, workspace: Workspace) -> list[Route]:
        graphs = _graphs(listed, share, character, extended)
        if method == "y-order":  # the only settings that depend on the graph
            settings = tuple(settings_of(graph) for graph in graphs)
        else:
            settings = (settings_of(graphs[0]),) * len(graphs)
        try:
            outcomes = binding.search_many(tuple(graph.adjacency for graph in graphs), settings, workspace)
        except ValueError as error:
            raise ArgumentError(str(error)) from None
        return [route_from(outcome, method, graph) for outcome, graph in zip(outcomes, graphs, strict=True)]

    return [route for routes in _share_out(plan, shares, count) for route in routes]


def _graphs(problems: list[Any], share: range, character: Character | None, extended: bool) -> list[Graph]:
    try:
        return build_graphs(problems[share.start : share.stop], character, extended=extended)
    except GfcoreError:
        pass  # some are graphs already, or one is at fault and must be named
    graphs = []
    for index in share:
        problem = problems[index]
        try:
            graphs.append(problem if isinstance(problem, Graph) else build_graph(problem, character, extended=extended))
        except GfcoreError as error:
            raise type(error)(f"item {index}: {error}") from None
    return graphs


def _share_out(plan: Callable[[range, Workspace], list[Route]], shares: list[range], threads: int) -> list[list[Route]]:
    """Run `plan` on every share. The first error, or Ctrl-C, also stops the searches under way on other threads."""
    workspaces = [Workspace() for _ in range(min(threads, len(shares)))]
    if len(workspaces) <= 1:
        return [plan(share, workspaces[0]) for share in shares]
    idle = workspaces.copy()

    def plan_with_idle_workspace(share: range) -> list[Route]:
        workspace = idle.pop()
        try:
            return plan(share, workspace)
        finally:
            idle.append(workspace)

    with ThreadPoolExecutor(len(workspaces)) as pool:
        try:
            return list(pool.map(plan_with_idle_workspace, shares))
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
            for workspace in workspaces:
                workspace.cancel()
