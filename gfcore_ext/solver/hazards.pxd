# Signs that a stride will not go the same way from a slightly different state, or on different physics.

from libc.math cimport M_PI, fabs

from gfcore_ext.control.quirks cimport gained_distance
from gfcore_ext.control.snapshot cimport Pose, Snapshot
from gfcore_ext.core.constants cimport FRAME_SECONDS, JUMP_WINDOW
from gfcore_ext.physics.substep cimport wrap
from gfcore_ext.physics.types cimport CIRCLE, CIRCLE_VERTICES, RECTANGLE, Body, State, World

cdef enum:
    LEVEL_SPEED = 20       # px/s: vertical speeds of a character that goes along a floor
    SKID_SPEED = 50        # px/s between the circle's rim and its centre
    PUSH = 230             # px/s²: a little over the rectangle's own
    UNSTEERED_ERROR = 4    # px/s for each pixel of margin, in a jump just after a bounce; any other has 1

cdef enum:                 # frames charged for each pixel of margin
    PER_GROWTH = 2         # for a pixel of the circle's diameter, since growth can jam
    PER_SPEED = 2          # for a px/s that the rectangle gains beyond its push, as when a morph sinks it in a floor,
    PER_SHIFT = 10         # and for a pixel
    PER_TILT = 3           # for a stride that it ends tilted, which the sensors do not show

cdef extern from *:
    const double SLIGHT_TILT "0.03"   # as `tilt_of` gives it
    const double CLEAR_TILT "0.1"
    const double FREE_SHIFT "3.0"     # px


cdef inline void disturb(const World* world, State* state, double amount) noexcept nogil:
    """Shift the characters sideways, in opposite directions, and lower any that is in the air."""
    cdef Body* circle = &state.characters[CIRCLE].body
    cdef Body* rectangle = &state.characters[RECTANGLE].body
    cdef double drop = fabs(amount) * 2 / 3
    if world.plays[CIRCLE]:
        circle.x += amount
        circle.y += drop * (state.airtime >= JUMP_WINDOW)
        # By thirds of one of its sides: which corner lands is luck.
        circle.angle += (1 if amount > 0 else 2) * 2 * M_PI / (3 * CIRCLE_VERTICES)
        wrap(state, circle)
    if world.plays[RECTANGLE]:
        rectangle.x -= amount
        rectangle.y += drop * (fabs(rectangle.vy) > LEVEL_SPEED)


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
    return end.taken != start.taken or tilt_of(end) > SLIGHT_TILT


cdef inline double hidden_risk(const World* world, const Snapshot* start, const State* end, int frames) noexcept nogil:
    """Frames to charge, for each pixel of margin, for what twins do not show."""
    cdef const Pose* before = &start.poses[RECTANGLE]
    cdef const Body* after = &end.characters[RECTANGLE].body
    cdef double seconds = frames * FRAME_SECONDS
    cdef double charge = PER_GROWTH * (end.characters[CIRCLE].shape.height - start.poses[CIRCLE].height)
    if world.plays[RECTANGLE]:
        charge += PER_SPEED * max(fabs(after.vx) - fabs(before.vx) - PUSH * seconds, 0.0)
        charge += PER_SHIFT * max(gained_distance(before, after, seconds) - FREE_SHIFT, 0.0)
        charge += PER_TILT * (tilt_of(end) > CLEAR_TILT)
    return charge


cdef inline double takeoff_error(const Pose* before) noexcept nogil:
    """For each pixel of margin, how far off a jump's sideways speed may be."""
    cdef double skid = fabs(before.spin * before.height / 2 - before.vx)
    return 1 if fabs(before.vy) < 2 * LEVEL_SPEED and skid < SKID_SPEED else UNSTEERED_ERROR
