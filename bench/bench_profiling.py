"""What it costs a search to count its effort at every node."""

import statistics

import pytest

from gfcore.graphs import build_graph
from gfcore.levels import load
from gfcore.search import Workspace, find_route

GROUP = "profiling: the cost of counting effort, circle level 7"


@pytest.mark.parametrize(("method", "iterations"), [("subgoal", None), ("permutation", None), ("mcts", 100)])
def test_counting(note, method, iterations):
    graph, workspace = build_graph(load("circle")[7]), Workspace()

    def seconds(effort):
        return find_route(graph, method, iterations=iterations, workspace=workspace, effort=effort).stats.seconds

    # The difference is smaller than the machine's drift, so each ratio is of neighbouring calls, in both orders.
    ratios = []
    for _ in range(400):
        on, off, off_again, on_again = map(seconds, (True, False, False, True))
        ratios.append((on + on_again) / (off + off_again))
    note(GROUP, method, f"{statistics.median(ratios) - 1:+.1%}", target="under 2%")
