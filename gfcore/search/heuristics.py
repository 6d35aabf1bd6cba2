"""What a user's heuristic can read of the search that calls it. Importing this imports Numba.

Call these inside a `@numba.cfunc(HEURISTIC)`, with the `tables` that it was given:

    distance(tables, node, diamond)      the least cost of taking a diamond from a node
    between(tables, first, second)       the same, from the best place to have taken the first diamond
    to_end(tables, node)                 the least cost to the route's end; 0 if it may end anywhere
    tree_bound(tables, node, diamonds)   the built-in "tree" heuristic, for any mask of diamonds
    node_x(tables, node), node_y(tables, node)

A cost is infinite where there is no way, and for a diamond that was gone before the search began.
"""

from gfcore.core.jit import kernel_function
from gfcore.search.settings import HEURISTIC
from gfcore_ext.search import heuristics

__all__ = ["HEURISTIC", "between", "distance", "node_x", "node_y", "to_end", "tree_bound"]

distance = kernel_function(heuristics, "distance")
between = kernel_function(heuristics, "between")
to_end = kernel_function(heuristics, "to_end")
tree_bound = kernel_function(heuristics, "tree_bound")
node_x = kernel_function(heuristics, "node_x")
node_y = kernel_function(heuristics, "node_y")
