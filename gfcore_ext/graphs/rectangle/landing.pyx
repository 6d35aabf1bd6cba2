"""Judges where a flight comes down: whether a stretch bears it, and what may go wrong before it stops."""

from libc.math cimport INFINITY

from gfcore_ext.core.constants cimport FLAT_HEIGHT, MORPH_STEP, RECTANGLE_SIDE, TALL_HEIGHT
from gfcore_ext.graphs.grid cimport Grid, Span, band_at, pixel, run_from, span_is_free
from gfcore_ext.graphs.rectangle.arcs cimport TRACKING_ERROR, risk_of_impact, risk_of_passing
from gfcore_ext.graphs.rectangle.dynamics cimport BRAKING, THRUST, clamp, runway, speed_after, width_at
from gfcore_ext.graphs.rectangle.flight cimport ANY_STRETCH, Pose
from gfcore_ext.graphs.rectangle.footing cimport NOWHERE, Stretch, end_of, nearest_place

cdef enum:
    LANDING_ERROR = 25  # px/s

cdef double OVERHANG = 0.25      # the share of its half width by which it can pass a ledge and come back
cdef double KICK = 0.25          # the share of its fall that a landing may turn sideways, as one corner strikes first
cdef double GAP_RISK = 0.6       # of landing beside a gap that the shape fits into
cdef double OVERSHOOT_RISK = 2
cdef double EASY_SQUEEZE = 1.8   # morphs; each further one is charged a second,
cdef double SQUEEZING_RISK = 5   # up to this


cdef inline double kick(const Pose* pose, int side) noexcept nogil:
    """The game finds the left corner's contact first, so a level landing sends it right. A tall one goes either way."""
    if side < 0 and pose.height <= RECTANGLE_SIDE + 2 * MORPH_STEP:
        return 0
    return KICK * pose.vy * min(pose.height / RECTANGLE_SIDE, 1.0)


cdef inline double squeezing_risk(Footing footing, const Pose* pose, int ground) noexcept nogil:
    """At the foot of a shaft it may have to flatten, by force, to a width that the shaft does not have."""
    cdef const Grid* grid = &footing.field.grid
    cdef const Span* shaft = run_from(grid, band_at(grid, pixel(ground - pose.height)), pixel(pose.x))
    cdef int width = shaft.right + 1 - shaft.left
    if not 0 < width < TALL_HEIGHT:
        return 0
    cdef int roof = max(
        footing.headroom(shaft.left - 1, shaft.left - 1, ground),
        footing.headroom(shaft.right + 1, shaft.right + 1, ground),
    )
    return clamp((width_at(width) - roof) / MORPH_STEP - EASY_SQUEEZE, 0, SQUEEZING_RISK) if roof >= FLAT_HEIGHT else 0


cdef void land(Footing footing, FlightSearch* search, Flight* flight, const Band* band) noexcept nogil:
    cdef const Grid* grid = &footing.field.grid
    cdef const Pose* pose = &flight.end
    cdef int side, x = pixel(pose.x), reach = pixel(0.5 * width_at(pose.height)) - 2
    cdef double room, overrun, thrust = flight.waypoints[flight.count - 1].thrust
    flight.target = footing.stretch_at(pose.x, band.top)
    if flight.target == NOWHERE or search.target != ANY_STRETCH and flight.target != search.target:
        return
    if span_is_free(grid, band, x - reach, x) or span_is_free(grid, band, x, x + reach):
        return
    cdef const Stretch* stretch = footing.stretches + flight.target
    flight.stopping_risk = 0
    flight.risk += squeezing_risk(footing, pose, band.top)
    for side in range(-1, 2, 2):
        room = side * (end_of(stretch, side) - pose.x)
        if nearest_place(stretch, pose.x + side * TRACKING_ERROR).tallest < pose.height - 4:
            flight.risk += GAP_RISK
        if not stretch.is_open[side > 0]:
            overrun = runway(max(side * pose.vx, 0.0), THRUST) - room
            flight.risk += risk_of_impact(speed_after(0, THRUST, overrun))
            continue
        flight.risk += risk_of_passing(room, -side * thrust, flight.seconds)
        if side * pose.vx > 0 and runway(pose.vx, BRAKING) > room + OVERHANG * reach:
            flight.stopping_risk = INFINITY
        overrun = runway(max(side * pose.vx + kick(pose, side) + LANDING_ERROR, 0.0), THRUST) + TRACKING_ERROR
        flight.stopping_risk += OVERSHOOT_RISK * clamp(1 - (room + OVERHANG * reach) / overrun, 0, 1)
    search.visit(search.context, flight)
