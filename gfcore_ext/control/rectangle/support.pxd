"""Which stretch bears the rectangle."""

from libc.math cimport fabs

from gfcore_ext.control.rectangle.stance cimport Stance, has_room
from gfcore_ext.core.constants cimport GRAVITY
from gfcore_ext.graphs.rectangle.dynamics cimport THRUST, fall_seconds, runway, side_of, speed_after
from gfcore_ext.graphs.rectangle.footing cimport NOWHERE, PITCH, Footing, Stretch, end_of

cdef enum:  # px
    CONTACT = 3           # above the ground, within which it is on it
    SUNK = 10             # below the ground, at which it has left it
    HIGHEST_HOP = 60      # a fall from less counts as a bounce,
    HIGHEST_BOUNCE = 160  # and so does a rise to this
    LYING_REACH = 70      # by which the flat shape meets a wall sooner than the tall one

cdef enum:
    STANDING_TILT = 200   # milliradians


cdef inline int support_of(Footing footing, const Stance* stance) noexcept nogil:
    """The stretch on which it stands, hangs or bounces. NOWHERE if it is in flight or wedged."""
    cdef int index = footing.stretch_below(stance.x, stance.bottom - SUNK, 0.5 * stance.width - PITCH)
    if 1000 * fabs(stance.tilt) > STANDING_TILT or index == NOWHERE:
        return NOWHERE
    if footing.stretches[index].ground - stance.bottom < CONTACT:
        return index
    index = footing.stretch_below(stance.x, stance.bottom - SUNK, PITCH)
    if index == NOWHERE:
        return NOWHERE
    cdef const Stretch* stretch = footing.stretches + index
    cdef int side = side_of(stance.vx)
    cdef double clearance = stretch.ground - stance.bottom, seconds = fall_seconds(clearance, stance.vy)
    cdef double drift = min(fabs(stance.vx) * seconds, runway(stance.vx, THRUST))
    if clearance + runway(stance.vy, GRAVITY) > (HIGHEST_BOUNCE if stance.vy < 0 else HIGHEST_HOP):
        return NOWHERE
    if clearance > 2 * SUNK and not has_room(&footing.field.grid, stance, 1, 1, 0):
        return NOWHERE
    if stretch.is_open[side > 0] and side * (stance.x - end_of(stretch, side)) + drift > PITCH:
        return NOWHERE
    return index


cdef inline double stopping_speed(const Stretch* stretch, double x, int side) noexcept nogil:
    """The most at x from which it can stop on the stretch, though it bounces and lies flat."""
    cdef double room = side * (end_of(stretch, side) - x) - (0 if stretch.is_open[side > 0] else LYING_REACH)
    return speed_after(0, 0.8 * THRUST, room)
