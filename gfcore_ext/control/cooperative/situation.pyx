"""Reads a state, and forecasts the circle's next landing by tracing its flight."""

from libc.math cimport INFINITY, M_PI_2, fabs

from gfcore_ext.core.constants cimport CIRCLE_RADIUS, GRAVITY
from gfcore_ext.graphs.circle.flight cimport Landing, Motion, trace_flight
from gfcore_ext.graphs.cooperative.flights cimport (
    CATCH_SPAN,
    DODGING_RATE,
    MAX_CATCH_SPEED,
    MAX_LANDINGS,
    sliding_seconds,
    spare_room,
)
from gfcore_ext.graphs.cooperative.move_table cimport MoveTable
from gfcore_ext.graphs.cooperative.places cimport PLATFORM, Place, Stance, catching_stance, place_below, seat_at
from gfcore_ext.graphs.rectangle.dynamics cimport clamp, morph_seconds, runway, speed_after, width_at
from gfcore_ext.graphs.rectangle.footing cimport NOWHERE, height_of
from gfcore_ext.physics.types cimport CIRCLE, RECTANGLE, Body, Shape, State

cdef enum:
    HOP_SPEED = 120       # px/s of impact, on a platform
    ABOARD_SPEED = 250    # and on the rectangle, which is springier
    RESTING_SPEED = 8
    OVERHANG = 10         # px by which a rider's centre may be past the rectangle's corner
    SUNK = 15             # px by which a morph may sink the rectangle into its rider
    CORNER_MARGIN = 12    # px from the corner, within which a catch is not counted on

cdef extern from *:
    const double LATE_SECONDS "1.0"  # before a landing, after which the rectangle hardly changes its course


cdef void read_state(MoveTable table, const State* state, Situation* now) noexcept nogil:
    cdef const Body* circle = &state.characters[CIRCLE].body
    cdef const Body* box = &state.characters[RECTANGLE].body
    cdef const Shape* shape = &state.characters[RECTANGLE].shape
    cdef int turns = <int>clamp(box.angle / M_PI_2 + 0.5, 0, 4)
    cdef double width = shape.height if turns & 1 else shape.width, height = shape.width if turns & 1 else shape.height
    now.layout, now.catches, now.moves = &table.layout, &table.catches, table.moves
    now.circle = Circle(
        x=circle.x, y=circle.y, vx=circle.vx, vy=circle.vy, rim=circle.spin * CIRCLE_RADIUS, airtime=state.airtime
    )
    now.rectangle = Rectangle(
        x=box.x, y=box.y, vx=box.vx, vy=box.vy, spin=box.spin, width=width, height=height, top=box.y - height / 2,
        lean=box.angle - turns * M_PI_2, upside_down=turns == 2,
    )


cdef inline Landing drop_onto(const Circle* circle, double surface, int platform) noexcept nogil:
    cdef double impact = speed_after(circle.vy, GRAVITY, surface - CIRCLE_RADIUS - circle.y)
    cdef double seconds = (impact - circle.vy) / GRAVITY
    return Landing(
        platform=platform, bounces=0, corners=0, x=circle.x + circle.vx * seconds, vx=circle.vx, vy=impact,
        seconds=seconds, diamonds=0,
    )


cdef void trace(Situation* now) noexcept nogil:
    cdef const Circle* circle = &now.circle
    cdef Motion motion = Motion(circle.x, circle.y, circle.vx, circle.vy, circle.rim)
    cdef Landing landings[MAX_LANDINGS]
    cdef int i, platform, seat
    for i in range(trace_flight(&now.catches.scene, motion, landings, MAX_LANDINGS)):
        platform = landings[i].platform
        if platform < now.layout.first_seat:
            now.platform, now.ground = platform, landings[i]
            now.room = spare_room(now.layout.scene, &now.ground)
            continue
        seat = now.catches.tops[platform].seat
        if now.seat == NOWHERE and now.layout.places[seat].ledge == now.ledge:
            now.seat, now.top = seat, landings[i]


cdef void forecast(Situation* now, int ledge) noexcept nogil:
    cdef const Circle* circle = &now.circle
    cdef const Rectangle* rectangle = &now.rectangle
    cdef int below = place_below(now.layout, PLATFORM, circle.x, circle.y)
    cdef const Place* place = NULL if below == NOWHERE else &now.layout.places[below]
    now.ledge, now.platform, now.seat, now.room = ledge, NOWHERE, NOWHERE, -INFINITY
    now.top = now.ground = drop_onto(circle, rectangle.top, NOWHERE)
    now.aboard = (
        fabs(circle.x - rectangle.x) < rectangle.width / 2 + OVERHANG
        and circle.y + CIRCLE_RADIUS < rectangle.top + SUNK
        and now.top.vy < ABOARD_SPEED
        and (place == NULL or place.y > rectangle.top - 1)
    )
    now.airborne = False
    if now.aboard:
        now.seat = seat_at(now.layout, ledge, rectangle.x)
        return
    if place:
        now.ground = drop_onto(circle, place.y, below)
        if now.ground.vy < HOP_SPEED:
            now.platform, now.room = below, spare_room(now.layout.scene, &now.ground)
            return
    now.airborne = True
    if circle.airtime > TOUCHING or fabs(circle.vx) + fabs(circle.vy) > RESTING_SPEED:  # or else it is lodged
        trace(now)


cdef double catching_slack(const Situation* now, int seat, const Landing* landing) noexcept nogil:
    cdef const Rectangle* rectangle = &now.rectangle
    cdef Stance stance = catching_stance(&now.layout.places[seat], landing.x)
    cdef double height = height_of(stance.shape), span = CATCH_SPAN * width_at(height)
    cdef double coasting = rectangle.x + rectangle.vx * min(landing.seconds, LATE_SECONDS / 2)
    if fabs(landing.vx - rectangle.vx) > MAX_CATCH_SPEED + CIRCLE_RADIUS:
        return -INFINITY
    if landing.seconds < LATE_SECONDS and fabs(landing.x - coasting) < rectangle.width / 2 - CORNER_MARGIN:
        return landing.seconds
    cdef double catch = clamp(coasting, stance.x - span, stance.x + span)
    cdef double flattening = morph_seconds(max(rectangle.height, height), height) / 2
    return landing.seconds - flattening - sliding_seconds(rectangle.x, rectangle.vx, catch)


cdef bint is_bound_to_board(const Situation* now) noexcept nogil:
    cdef double miss = now.top.x - now.rectangle.x - now.rectangle.vx * now.top.seconds
    cdef double way = now.rectangle.width / 2 + CIRCLE_RADIUS - fabs(miss)
    return now.aboard or now.seat != NOWHERE and way > runway(DODGING_RATE * now.top.seconds, DODGING_RATE)
