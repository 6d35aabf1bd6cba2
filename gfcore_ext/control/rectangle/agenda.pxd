"""The first few tasks of a route, with the pickups that its edges pass, and the speed that each can be begun with."""

from libc.stdint cimport uint64_t

from gfcore_ext.control.rectangle.support cimport stopping_speed
from gfcore_ext.control.rectangle.task cimport Onward, onward_speed
from gfcore_ext.control.rectangle.task_graph cimport is_passed, pickup_at, task_x
from gfcore_ext.core.bits cimport bit
from gfcore_ext.graphs.rectangle.dynamics cimport side_of
from gfcore_ext.graphs.rectangle.footing cimport Stretch
from gfcore_ext.graphs.rectangle.model cimport Pickup, RectangleModel

cdef enum:
    AGENDA_LENGTH = 8
    LAST_SPEED = 400  # px/s at the last diamond


cdef struct Agenda:
    int count
    int nodes[AGENDA_LENGTH]
    uint64_t taken  # after them


cdef inline void add_edge(RectangleModel model, Agenda* agenda, int stretch, double x, int node) noexcept nogil:
    """Add the pickups between x and a node's task, from the nearest on, and then the task."""
    cdef double end_x = task_x(model, node)
    cdef int index, first = -1, side = side_of(end_x - x)
    cdef const Pickup* pickup
    if node < model.n_moves:
        agenda.taken |= model.moves[node].diamonds
    while agenda.count < AGENDA_LENGTH and first != node:
        first = node
        for index in range(model.first_pickup[stretch], model.first_pickup[stretch + 1]):
            pickup = model.pickups + index
            if is_passed(pickup, x, end_x) and not agenda.taken & bit(pickup.diamond) and model.n_moves + index != node:
                if first == node or side * (pickup.x - task_x(model, first)) < 0:
                    first = model.n_moves + index
        pickup = pickup_at(model, first)
        if pickup == NULL or not agenda.taken & bit(pickup.diamond) or not agenda.count:
            agenda.nodes[agenda.count] = first
            agenda.count += 1
        if pickup != NULL:
            agenda.taken |= bit(pickup.diamond)


cdef inline Onward onward_from(RectangleModel model, const Agenda* agenda, int index, double x) noexcept nogil:
    """One of the tasks as seen from x, with the speed that those after it allow."""
    if index >= agenda.count:
        return Onward(known=False, x=0, speed=0)
    cdef int node = agenda.nodes[index]
    if node < model.n_moves:
        return Onward(True, model.moves[node].x, side_of(model.moves[node].speed) * model.moves[node].fastest)
    cdef const Pickup* pickup = pickup_at(model, node)
    cdef const Stretch* stretch = model.footing.stretches + pickup.stretch
    cdef Onward after = onward_from(model, agenda, index + 1, pickup.x)
    cdef int side = side_of(pickup.x - x)
    cdef double speed = onward_speed(&after, pickup.x, side) if after.known else LAST_SPEED
    if not after.known and stretch.is_open[side > 0]:
        speed = min(speed, stopping_speed(stretch, pickup.x, side))
    return Onward(known=True, x=pickup.x, speed=side * speed)
