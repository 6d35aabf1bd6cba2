# Signs that a stride will not go the same way from a slightly different state, or on different physics.

from libc.math cimport fabs

from gfcore_ext.physics.types cimport CIRCLE, RECTANGLE, Body, State, World
from gfcore_ext.control.distance cimport Snapshot, Pose

cdef enum:
    AIRBORNE = 200       # the airtime from which the circle cannot jump
    LEVEL_SPEED = 20     # vertical speeds of a character that goes along a floor


cdef inline void disturb(const World* world, State* state, double amount) noexcept nogil:
    """Shift the characters sideways, in opposite directions, and lower any that is in the air."""
    cdef Body* circle = &state.characters[CIRCLE].body
    cdef Body* rectangle = &state.characters[RECTANGLE].body
    if world.plays[CIRCLE]:
        circle.x += amount
        circle.y += 0.7 * fabs(amount) * (state.airtime >= AIRBORNE)
        circle.angle += 0.042 if amount > 0 else 0.084  # thirds of one of its 50 sides: which corner lands is luck
    if world.plays[RECTANGLE]:
        rectangle.x -= amount
        rectangle.y += 0.7 * fabs(amount) * (fabs(rectangle.vy) > LEVEL_SPEED)


cdef inline double tilt_of(const State* state) noexcept nogil:
    """0 for a rectangle that lies on any side, and 0.5 for one on a corner."""
    return fabs(state.characters[RECTANGLE].shape.sin * state.characters[RECTANGLE].shape.cos)


cdef inline bint is_eventful(const World* world, const Snapshot* start, const State* end) noexcept nogil:
    """False if each character just went along a floor."""
    cdef Pose before
    cdef Body after
    cdef int who
    for who in range(2):
        before, after = start.poses[who], end.characters[who].body
        if world.plays[who] and max(fabs(before.vy) + fabs(after.vy), fabs(after.vx - before.vx)) > 2 * LEVEL_SPEED:
            return True
    return end.taken != start.taken or tilt_of(end) > 0.03


cdef inline double kick(const Pose* start, const Body* end, int frames) noexcept nogil:
    """The sideways speed and distance that the rectangle gains beyond a push, as when a morph sinks it in a floor."""
    cdef double seconds = frames * 0.0105, moved = end.x - start.x
    cdef double farther = max(moved - max(start.vx, end.vx, 0) * seconds, min(start.vx, end.vx, 0) * seconds - moved)
    return max(fabs(end.vx) - fabs(start.vx) - 220 * seconds - 4, 0.0) + 5 * max(farther - 3, 0.0)


cdef inline double trickery(const World* world, const Snapshot* start, const State* end, int frames) noexcept nogil:
    """Frames to charge, for each pixel of margin, for relying on what the sensors hide or on a quirk of the game."""
    cdef double charge = 2 * (end.characters[CIRCLE].shape.height - start.poses[CIRCLE].height)  # growth can jam
    if world.plays[RECTANGLE]:
        charge += 2 * kick(&start.poses[RECTANGLE], &end.characters[RECTANGLE].body, frames)
        charge += 3 * (tilt_of(end) > 0.1)
    return charge


cdef inline double takeoff_error(const Pose* before) noexcept nogil:
    """For each pixel of margin, how far off a jump's sideways speed may be. Just after a bounce, it is not steered."""
    return 1 if fabs(before.vy) < 2 * LEVEL_SPEED and fabs(before.spin * before.height / 2 - before.vx) < 50 else 4
