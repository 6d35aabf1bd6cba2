# What a move does to a label: where it leaves the two characters, and when.

from libc.math cimport INFINITY, fabs

from gfcore_ext.control.cooperative.feedback cimport CATCH_SHARE, Zone, including, no_zone, way_out
from gfcore_ext.control.cooperative.scheduler cimport Label
from gfcore_ext.control.cooperative.situation cimport is_level_with
from gfcore_ext.core.constants cimport ARENA_TOP, CIRCLE_RADIUS, FLAT_HEIGHT
from gfcore_ext.graphs.circle.flight cimport ACCELERATION
from gfcore_ext.graphs.circle.platforms cimport Box
from gfcore_ext.graphs.cooperative.moves cimport (
    CARRY_RATE,
    DOUBLE_JUMP,
    JUMP,
    RIDE,
    RIDE_ACROSS,
    ROLL,
    ROLL_OFF,
    SLIDE,
    Move,
    approach_speed,
    boosting_post,
    is_boosted,
    landing_from,
    nearest_takeoff,
    roll_seconds,
)
from gfcore_ext.graphs.cooperative.places cimport Layout, Place, is_seat
from gfcore_ext.graphs.rectangle.dynamics cimport runway, side_of, slide_seconds
from gfcore_ext.graphs.rectangle.footing cimport NOWHERE
from gfcore_ext.physics.types cimport CIRCLE, RECTANGLE

cdef enum:
    HOP_HEADROOM = 180  # px above the rectangle
    BERTH = 140  # px between the centres, at which the two are out of each other's way

cdef extern from *:  # seconds
    const double HOP_COST "3.5"          # of jumping over the rectangle
    const double CROSSING_RISK "1.0"     # of the circle standing in the rectangle's way
    const double SQUEEZE_COST "5.0"      # more for either, under a low ceiling
    const double SETTLING_SECONDS "1.6"  # of bounces on a platform
    const double BOARDING_SECONDS "0.8"  # and on the rectangle, which rises to end them
    const double FLATTENING_SECONDS "0.3"


cdef inline void place_at(Label* label, int who, int place, double x, double speed, double clock) noexcept nogil:
    label.places[who], label.x[who], label.speed[who], label.clock[who] = place, x, speed, clock


cdef inline void land(
    const Layout* layout, const Move* move, double takeoff, double clock, Label* label
) noexcept nogil:
    cdef double x = landing_from(move, takeoff), speed = move.end_speed / 2
    place_at(label, CIRCLE, move.target, x, speed, clock + move.seconds)
    if is_seat(layout, move.target):
        place_at(label, RECTANGLE, layout.places[move.target].ledge, x, speed, clock + move.seconds)
    if move.kind != ROLL and move.kind != RIDE and move.kind != RIDE_ACROSS:
        label.calm = label.clock[CIRCLE] + (BOARDING_SECONDS if is_seat(layout, move.target) else SETTLING_SECONDS)


cdef inline bint is_in_the_way(const Layout* layout, const Label* label, const Move* move) noexcept nogil:
    """Whether the circle stands where the rectangle must go for a move."""
    cdef double x = label.x[RECTANGLE]
    cdef int side = side_of(move.x - x)
    return move.source != NOWHERE and 0 < side * (label.x[CIRCLE] - x) < side * (move.x - x) + BERTH and (
        is_level_with(&layout.places[label.places[CIRCLE]], &layout.places[move.source])
    )


cdef inline bint is_cornered(const Layout* layout, const Label* label, const Move* move) noexcept nogil:
    """Whether it also has no room to make way."""
    cdef const Place* platform = &layout.places[label.places[CIRCLE]]
    return is_in_the_way(layout, label, move) and (
        way_out(platform, including(no_zone(), move.x), BERTH, side_of(move.x - label.x[RECTANGLE])) == INFINITY
    )


cdef inline bint lacks_headroom(const Layout* layout, const Label* label, double height) noexcept nogil:
    """For a hop over a rectangle of this height."""
    cdef double x = label.x[CIRCLE], ground = layout.places[label.places[CIRCLE]].y, ceiling = ARENA_TOP
    cdef const Box* box
    cdef int i
    for i in range(layout.scene.box_count):
        box = &layout.scene.boxes[i]
        if box.bottom < ground and box.left - CIRCLE_RADIUS < x < box.right + CIRCLE_RADIUS:
            ceiling = max(ceiling, box.bottom)
    return ground - ceiling < height + HOP_HEADROOM


cdef inline double clear_floor(
    const Layout* layout, const Place* ledge, const Move* move, double takeoff, double start, Label* label
) noexcept nogil:
    """Move the rectangle out of the way of a run-up, or the circle over it. Returns the new time of the take-off."""
    cdef double x = label.x[RECTANGLE], aside = max(label.clock[CIRCLE], label.clock[RECTANGLE])
    cdef int side = side_of(x - label.x[CIRCLE])
    cdef Zone zone = including(including(no_zone(), takeoff + move.speed * FLATTENING_SECONDS), label.x[CIRCLE])
    if side_of(move.speed) * (takeoff - label.x[CIRCLE]) < runway(move.speed, ACCELERATION) / 2:
        zone = including(zone, takeoff - side_of(move.speed) * runway(move.speed, ACCELERATION))
    cdef double edge = zone.high if side > 0 else zone.low
    if side * (x - edge) >= min(<double>BERTH, fabs(x - label.x[CIRCLE])):
        return start
    cdef double spot = way_out(ledge, zone, BERTH, side)
    if spot == INFINITY:
        return start + HOP_COST + SQUEEZE_COST * lacks_headroom(layout, label, FLAT_HEIGHT)
    aside += slide_seconds(x, label.speed[RECTANGLE], spot, 0)
    place_at(label, RECTANGLE, label.places[RECTANGLE], spot, 0, aside)
    return max(start, aside - FLATTENING_SECONDS)


cdef inline void roll_and_fly(const Layout* layout, const Move* move, Label* label) noexcept nogil:
    cdef const Place* ledge = &layout.places[label.places[RECTANGLE]]
    cdef double x = label.x[CIRCLE], vx = label.speed[CIRCLE]
    cdef double takeoff = nearest_takeoff(move, x, vx, move.speed, ACCELERATION)
    cdef double start = label.clock[CIRCLE] + roll_seconds(x, vx, takeoff, move.speed, ACCELERATION)
    if move.kind == DOUBLE_JUMP or move.kind == ROLL_OFF:
        start = max(start, <double>label.calm)
    if is_level_with(&layout.places[move.source], ledge):
        start = clear_floor(layout, ledge, move, takeoff, start, label)
    if is_seat(layout, move.target):
        start = max(start, label.clock[RECTANGLE] + FLATTENING_SECONDS - CATCH_SHARE * move.seconds + slide_seconds(
            label.x[RECTANGLE], label.speed[RECTANGLE], landing_from(move, takeoff), 0
        ), <double>label.clock[RECTANGLE] - FLATTENING_SECONDS)
    land(layout, move, takeoff, start, label)


cdef inline void carry_and_fly(const Layout* layout, const Move* move, Label* label) noexcept nogil:
    cdef double x = label.x[CIRCLE], vx = label.speed[CIRCLE], speed = approach_speed(layout, move)
    cdef double takeoff = nearest_takeoff(move, x, vx, speed, CARRY_RATE)
    cdef double start = label.clock[CIRCLE] + roll_seconds(x, vx, takeoff, speed, CARRY_RATE)
    if move.kind != JUMP or move.height > FLAT_HEIGHT:
        start = max(start, <double>label.calm)
    place_at(label, RECTANGLE, label.places[RECTANGLE], takeoff, 0, start)
    land(layout, move, takeoff, start, label)


cdef inline void slide_and_fly(const Layout* layout, const Move* move, Label* label) noexcept nogil:
    cdef double x = label.x[RECTANGLE], start = label.clock[RECTANGLE], foot
    if is_boosted(move):
        foot = boosting_post(move)
        start = max(
            start, label.clock[CIRCLE] + roll_seconds(label.x[CIRCLE], label.speed[CIRCLE], foot, 0, ACCELERATION)
        )
    elif is_in_the_way(layout, label, move):
        label.risk += CROSSING_RISK
        label.risk += SQUEEZE_COST * (is_cornered(layout, label, move) and lacks_headroom(layout, label, move.height))
    if move.source != NOWHERE:
        start += slide_seconds(x, label.speed[RECTANGLE], move.x, move.speed)
    place_at(label, RECTANGLE, move.target, move.landing, move.end_speed / 2, start + move.seconds)
    if is_boosted(move):
        place_at(label, CIRCLE, label.places[CIRCLE], foot, 0, start + move.seconds)


cdef inline void make_move(const Layout* layout, const Move* move, Label* label) noexcept nogil:
    if move.kind >= SLIDE:
        slide_and_fly(layout, move, label)
    elif is_seat(layout, move.source):
        carry_and_fly(layout, move, label)
    else:
        roll_and_fly(layout, move, label)
    label.risk += move.risk
