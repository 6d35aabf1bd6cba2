"""The graph that the navigator routes on. It has a node for the end of each move and pickup, so costs know the speed.

Nodes are numbered like the navigator's moves: the model's moves, then its pickups. One more stands for any landing.
An edge slides to its target's task, takes the diamonds that it passes, and does the task.
"""

from libc.stdint cimport int32_t, uint64_t

from gfcore_ext.control.router cimport Link, Router
from gfcore_ext.graphs.rectangle.footing cimport PITCH
from gfcore_ext.graphs.rectangle.model cimport Pickup, RectangleModel

cdef enum:
    BLAMED_MOVES = 4  # of an edge: its own, and the first pickups that it passes


cdef struct Origin:  # where a slide begins
    int stretch
    double x, speed


cdef Router router_for(RectangleModel model)

# The edge from any origin to a node of its stretch. `blamed` gets BLAMED_MOVES numbers.
cdef Link link_to(RectangleModel model, const Origin* origin, int node, uint64_t taken, int32_t* blamed) noexcept nogil


cdef inline int landing_node(RectangleModel model) noexcept nogil:
    return model.n_moves + model.n_pickups


cdef inline const Pickup* pickup_at(RectangleModel model, int node) noexcept nogil:
    """NULL if the node is a move's."""
    return model.pickups + (node - model.n_moves) if node >= model.n_moves else NULL


cdef inline double task_x(RectangleModel model, int node) noexcept nogil:
    return model.moves[node].x if node < model.n_moves else pickup_at(model, node).x


cdef inline Origin origin_at(RectangleModel model, int node) noexcept nogil:
    if node >= model.n_moves:
        return Origin(stretch=pickup_at(model, node).stretch, x=pickup_at(model, node).x, speed=0)
    return Origin(model.moves[node].target, model.moves[node].landing_x, model.moves[node].landing_speed)


cdef inline int task_count(RectangleModel model, int stretch) noexcept nogil:
    cdef int moves = model.first_move[stretch + 1] - model.first_move[stretch]
    return moves + model.first_pickup[stretch + 1] - model.first_pickup[stretch]


cdef inline int task_node(RectangleModel model, int stretch, int index) noexcept nogil:
    cdef int node = model.first_move[stretch] + index, beyond = node - model.first_move[stretch + 1]
    return node if beyond < 0 else model.n_moves + model.first_pickup[stretch] + beyond


cdef inline bint is_passed(const Pickup* pickup, double x, double other_x) noexcept nogil:
    return not pickup.risk and min(x, other_x) - 2 * PITCH <= pickup.x <= max(x, other_x) + 2 * PITCH
