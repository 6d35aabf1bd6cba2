"""Prices each way from one task to the next by its bang-bang time and its risk."""

from libc.math cimport fabs
from libc.stdint cimport uint8_t

import numpy as np

from gfcore_ext.control.navigator cimport NO_MOVE
from gfcore_ext.core.bits cimport bit
from gfcore_ext.core.constants cimport RECTANGLE_SIDE
from gfcore_ext.graphs.adjacency cimport Adjacency, Edge
from gfcore_ext.graphs.rectangle.dynamics cimport (
    ACCELERATION, BRAKING, clamp, morph_seconds, runway, side_of, slide_seconds, speed_after,
)
from gfcore_ext.graphs.rectangle.flight cimport RISK_AVERSION
from gfcore_ext.graphs.rectangle.footing cimport Stretch, end_of
from gfcore_ext.graphs.rectangle.moves cimport DROP, Move

cdef enum:
    OVERSHOOT_SECONDS = 8  # for a way that it cannot brake for before a ledge
    OVERHANG = 20          # px past a ledge from which it can come back
    MOST_PASSED = 3        # pickups on the way to another; a longer way stops at one of them

NODE = np.dtype([("x", "f8"), ("y", "f8"), ("diamonds", "u8")])
EDGE = np.dtype([("source", "i4"), ("target", "i4"), ("cost", "f8"), ("diamonds", "u8")])


cdef Link link_to(RectangleModel model, const Origin* origin, int node, uint64_t taken, int32_t* blamed) noexcept nogil:
    cdef const Stretch* stretch = model.footing.stretches + origin.stretch
    cdef const Pickup* pickup = pickup_at(model, node)
    cdef const Move* move = model.moves + node if pickup == NULL else NULL
    cdef Link link = pickup_link(origin, pickup, node) if move == NULL else move_link(origin, move, node)
    cdef int index, count = 1, side = side_of(origin.speed)
    if stretch.is_open[side > 0] and (move == NULL or move.kind == DROP or side * move.speed < 0):
        if runway(origin.speed, BRAKING) > side * (end_of(stretch, side) - origin.x) + OVERHANG:
            link.cost += OVERSHOOT_SECONDS
    for index in range(BLAMED_MOVES):
        blamed[index] = NO_MOVE if index else node
    for index in range(model.first_pickup[origin.stretch], model.first_pickup[origin.stretch + 1]):
        pickup = model.pickups + index
        if is_passed(pickup, origin.x, task_x(model, node)) and not (taken | link.diamonds) & bit(pickup.diamond):
            link.cost += 0.5 * growing_seconds(pickup)  # it coasts meanwhile
            link.diamonds |= bit(pickup.diamond)
            if count < BLAMED_MOVES:
                blamed[count] = model.n_moves + index
                count += 1
    return link


cdef inline Link pickup_link(const Origin* origin, const Pickup* pickup, int node) noexcept nogil:
    cdef double seconds = slide_seconds(origin.x, origin.speed, pickup.x, 0) + growing_seconds(pickup)
    return Link(node=node, cost=seconds + RISK_AVERSION * pickup.risk, diamonds=bit(pickup.diamond))


cdef inline Link move_link(const Origin* origin, const Move* move, int node) noexcept nogil:
    cdef int side = side_of(move.speed)
    cdef double speed = speed_after(max(side * origin.speed, 0.0), ACCELERATION, side * (move.x - origin.x))
    cdef double seconds = slide_seconds(
        origin.x, origin.speed, move.x, side * clamp(speed, fabs(move.speed), move.fastest)
    )
    return Link(node=node, cost=seconds + move.seconds + RISK_AVERSION * move.risk, diamonds=move.diamonds)


cdef inline double growing_seconds(const Pickup* pickup) noexcept nogil:
    return morph_seconds(RECTANGLE_SIDE, max(pickup.least_height, <double>RECTANGLE_SIDE))


cdef Router router_for(RectangleModel model):
    cdef Py_ssize_t most = 1, count
    cdef int node
    for node in range(model.first_move[0], landing_node(model)):
        most += task_count(model, origin_at(model, node).stretch)
    edges, blamed = np.empty(most, EDGE), np.empty((most, BLAMED_MOVES), np.int32)
    cdef uint8_t[::1] edge_bytes = edges.view(np.uint8)
    cdef int32_t[:, ::1] blamed_rows = blamed
    with nogil:
        count = list_edges(model, <Edge*>&edge_bytes[0], &blamed_rows[0, 0])
    nodes = np.zeros(landing_node(model) + 1, NODE)
    return Router(Adjacency(nodes, edges[:count], 0), blamed[:count] if count else None)


cdef Py_ssize_t list_edges(RectangleModel model, Edge* edges, int32_t* blamed) noexcept nogil:
    cdef Py_ssize_t count = 0
    cdef int node, index, target
    cdef Origin origin
    cdef Link link
    for node in range(model.first_move[0], landing_node(model)):
        origin = origin_at(model, node)
        for index in range(task_count(model, origin.stretch)):
            target = task_node(model, origin.stretch, index)
            if target >= model.n_moves and (target == node or passes_too_many(model, &origin, target)):
                continue
            link = link_to(model, &origin, target, 0, blamed + BLAMED_MOVES * count)
            edges[count] = Edge(source=node, target=target, cost=link.cost, diamonds=link.diamonds)
            count += 1
    return count


cdef inline bint passes_too_many(RectangleModel model, const Origin* origin, int node) noexcept nogil:
    """Leaving such edges out keeps their number linear in the diamonds. Those within reach of an end do not count."""
    cdef double x = task_x(model, node), left = min(origin.x, x) + 3 * PITCH, right = max(origin.x, x) - 3 * PITCH
    cdef int index, passed = 0
    for index in range(model.first_pickup[origin.stretch], model.first_pickup[origin.stretch + 1]):
        passed += left < right and is_passed(model.pickups + index, left, right)
    return passed > MOST_PASSED
