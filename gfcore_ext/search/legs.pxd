"""Shortest paths: A* to a node or a diamond, Dijkstra to everywhere, and routes made of one leg a diamond."""

from libc.stdint cimport int32_t, uint64_t

from gfcore_ext.search.context cimport Search


cdef struct Goal:
    int32_t node            # reach this node; or, if it is -1,
    uint64_t diamonds       # take any of these
    const double* distance  # NULL, or the exact cost from node v to the goal at [v * stride]
    Py_ssize_t stride


cdef inline Goal node_goal(int32_t node) noexcept nogil:
    return Goal(node, 0, NULL, 0)


# Adds the cheapest leg to the draft. False if there is none, or if the search had to stop. A leg whose distances are
# given is found whatever the budget, since it needs no searching. One to a node that fails adds the way to the nearest
# node that it expanded, if the budget ran out or the options ask for that.
cdef bint add_leg(Search* search, Goal goal) noexcept nogil

# Lowers each node's cost to the cheapest way from (or, in reverse, to) any node's, by arcs that gain none of `barred`.
# `via` is NULL, or receives the edge by which each cost was last lowered. Like all tables, it counts no expansions.
cdef bint flood(Search* search, double* costs, bint reverse, uint64_t barred, int32_t* via) noexcept nogil

cdef bint flood_to_diamond(Search* search, double* costs, int diamond) noexcept nogil  # from each node, to take it
cdef void greedy(Search* search) noexcept nogil
cdef void y_order(Search* search) noexcept nogil
cdef void straighten(Search* search) noexcept nogil  # rejoins the places where the best walk takes diamonds, by A*
