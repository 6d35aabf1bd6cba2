"""The rectangle's moves: all those of its own model, and those that it has only with the circle."""

from libc.math cimport fabs

from gfcore_ext.core.array cimport Array
from gfcore_ext.core.bits cimport bit
from gfcore_ext.core.constants cimport CIRCLE_RADIUS, FLAT_HEIGHT, TALL_HEIGHT
from gfcore_ext.graphs.cooperative.moves cimport (
    BOOSTED_CROSS,
    BOOSTED_TILT,
    CARRY_ACCELERATION,
    CROSS,
    DROP,
    FALL,
    RIDE_ACROSS,
    SLIDE,
    TILT,
    Move,
    add_move,
    boosting_post,
    move_from,
)
from gfcore_ext.graphs.cooperative.places cimport (
    PLATFORM,
    Layout,
    Place,
    end_of,
    half_width,
    inside,
    is_open,
    place_below,
    shapes_at,
)
from gfcore_ext.graphs.rectangle.dynamics cimport ACCELERATION as SLIDE_ACCELERATION, runway, side_of, width_at
from gfcore_ext.graphs.rectangle.footing cimport FLAT, NOWHERE, PITCH, TALL, Footing
from gfcore_ext.graphs.rectangle.model cimport Pickup, RectangleModel
from gfcore_ext.graphs.rectangle.moves cimport LEAP, TIP, Move as SoloMove

cdef enum:  # px
    MAX_RIDING_GAP = 110
    MAX_CROSSING_DROP = 16
    CROSSING_FOOTING = 40   # how far past a gap the rectangle goes
    MIN_BOOSTED_RISE = 40
    MAX_BOOSTED_RISE = 184
    EASY_BOOSTED_RISE = 150
    BOOST_GAP = 26          # between the circle and the step
    SWAPPING_ROOM = 152     # behind the take-off, which the rectangle needs to pass under the circle
    TILT_FOOTING = 60       # how far past a step's edge it comes to lie
    MAX_BOOSTED_GAP = 380
    MAX_BOOSTED_DROP = 100  # to the far side of it
    MIN_BOOST_DEPTH = 80    # of the circle's platform in it
    MAX_BOOST_DEPTH = 200
    BOOSTED_HEADROOM = 120
    SAME_LEVEL = 3

cdef enum:  # px/s
    SLOWEST_RIDE = 80
    FASTEST_RIDE = 160
    SLOWEST_CHARGE = 80
    FASTEST_CHARGE = 280
    SLOWEST_CROSSING = 110
    SPEED_STEP = 40

cdef enum:
    CROSSING_GEARS = 4

cdef extern from *:  # seconds
    const double DIP_RISK "6.0"       # for each second that the centre is over a gap with neither end held up
    const double BOOST_RISK "2.0"
    const double CRAMPED_RISK "4.0"
    const double RISE_RISK "0.1"      # for each px of a boosted step above an easy one
    const double SLOWNESS_RISK "0.033"  # for each px/s short of CHARGE_PER_RISE times the step
    const double CHARGE_PER_RISE "1.4"
    const double TILT_SECONDS "2.0"


cdef Move adopt(const Layout* layout, const SoloMove* solo, int origin) noexcept nogil:
    cdef int source = NOWHERE if solo.source == NOWHERE else layout.first_ledge + solo.source
    cdef Move move = move_from(source, FALL if solo.kind == LEAP else DROP, solo.x, solo.speed, solo.height)
    move.target, move.diamonds, move.origin = layout.first_ledge + solo.target, solo.diamonds, origin
    move.landing, move.end_speed, move.seconds = solo.landing_x, solo.landing_speed, solo.seconds
    move.risk += solo.risk
    if solo.kind == TIP:
        move.kind = TILT if layout.places[move.target].y < layout.places[source].y else CROSS
        move.end_height = width_at(move.height)
    return move


cdef void add_slide(RectangleModel model, int source, int index, Array* moves) noexcept nogil:
    cdef const Pickup* pickup = &model.pickups[index]
    cdef Move move = move_from(source, SLIDE, pickup.x, 0, pickup.height)
    move.diamonds, move.origin = bit(pickup.diamond), index
    move.risk += pickup.risk
    add_move(moves, &move)


cdef void add_rides_across(const Layout* layout, Footing footing, int source, Array* moves) noexcept nogil:
    cdef const Place* seat = &layout.places[source]
    cdef const Place* other
    cdef Move move
    cdef double near, gap
    cdef int target, side, gear, speed
    for target in range(layout.first_seat, layout.first_ledge):
        other = &layout.places[target]
        side = side_of(other.left - seat.left)
        near = end_of(seat, side)
        gap = side * (end_of(other, -side) - near)
        if not (
            0 < gap <= MAX_RIDING_GAP and -SAME_LEVEL <= other.y - seat.y <= MAX_CROSSING_DROP
            and is_open(seat, side) and is_open(other, -side)
            and shapes_at(seat, near) & shapes_at(other, near) & 1 << FLAT
            and footing.headroom(<int>min(near, near + side * gap), <int>max(near, near + side * gap), <int>seat.y)
            > FLAT_HEIGHT
        ):
            continue
        for gear in range((FASTEST_RIDE - SLOWEST_RIDE) // SPEED_STEP + 1):
            speed = SLOWEST_RIDE + gear * SPEED_STEP
            if speed == SLOWEST_RIDE or runway(speed, CARRY_ACCELERATION) <= seat.right - seat.left:
                move = move_from(source, RIDE_ACROSS, near, side * speed, FLAT_HEIGHT)
                move.target, move.landing = target, inside(other, near + side * (gap + CROSSING_FOOTING), 0)
                move.seconds, move.end_speed = fabs(move.landing - near) / speed, move.speed
                move.risk += DIP_RISK * max(gap - 2 * CIRCLE_RADIUS, 0.0) / speed
                add_move(moves, &move)


cdef void add_boosted_tilts(const Layout* layout, int source, int target, int side, Array* moves) noexcept nogil:
    """Runs at the circle, which stands at the foot of a step and jumps as the rectangle tips over it."""
    cdef const Place* ledge = &layout.places[source]
    cdef const Place* step = &layout.places[target]
    cdef double rise = ledge.y - step.y, corner = end_of(step, -side)
    cdef double foot = corner - side * (CIRCLE_RADIUS + BOOST_GAP)
    cdef Move move = move_from(source, BOOSTED_TILT, corner, 0, TALL_HEIGHT)
    cdef int gear, speed
    if not (MIN_BOOSTED_RISE < rise <= MAX_BOOSTED_RISE and is_open(step, -side)):
        return
    move.x = foot - side * (CIRCLE_RADIUS + half_width(move.height))
    move.helper = place_below(layout, PLATFORM, foot, ledge.y - SAME_LEVEL)
    if move.helper == NOWHERE or layout.places[move.helper].y > ledge.y + SAME_LEVEL:
        return
    if not (ledge.left <= move.x <= ledge.right and shapes_at(ledge, move.x) >> TALL & 1):
        return
    cdef double room = side * (move.x - end_of(ledge, -side))
    move.target, move.seconds, move.end_height = target, TILT_SECONDS, FLAT_HEIGHT
    move.landing = inside(step, corner + side * TILT_FOOTING, 0)
    for gear in range((FASTEST_CHARGE - SLOWEST_CHARGE) // SPEED_STEP + 1):
        speed = SLOWEST_CHARGE + gear * SPEED_STEP
        if runway(speed, SLIDE_ACCELERATION) + PITCH <= room:
            move.speed = side * speed
            move.risk = BOOST_RISK + RISE_RISK * max(rise - EASY_BOOSTED_RISE, 0.0) + SLOWNESS_RISK * max(
                CHARGE_PER_RISE * rise - speed, 0.0
            )
            move.risk += CRAMPED_RISK * (room < SWAPPING_ROOM)
            add_move(moves, &move)


cdef void add_boosted_crossings(
    const Layout* layout, Footing footing, int source, int target, Array* moves
) noexcept nogil:
    """Slides out over a gap, in which the circle waits to jump and knock the rectangle up again."""
    cdef const Place* ledge = &layout.places[source]
    cdef const Place* other = &layout.places[target]
    cdef int side = side_of(other.left - ledge.left), gear, speed
    cdef double near = end_of(ledge, side), far = end_of(other, -side), gap = side * (far - near)
    if not (
        MAX_RIDING_GAP < gap <= MAX_BOOSTED_GAP and -MAX_CROSSING_DROP <= other.y - ledge.y <= MAX_BOOSTED_DROP
        and is_open(ledge, side) and is_open(other, -side) and shapes_at(ledge, near) >> FLAT & 1
        and footing.headroom(<int>min(near, far), <int>max(near, far), <int>min(ledge.y, other.y)) > BOOSTED_HEADROOM
    ):
        return
    cdef Move move = move_from(source, BOOSTED_CROSS, near, side, FLAT_HEIGHT)
    move.target, move.landing = target, inside(other, far + side * TILT_FOOTING, 0)
    move.helper = place_below(layout, PLATFORM, boosting_post(&move), ledge.y - SAME_LEVEL)
    if move.helper == NOWHERE or not MIN_BOOST_DEPTH <= layout.places[move.helper].y - ledge.y <= MAX_BOOST_DEPTH:
        return
    for gear in range(CROSSING_GEARS):
        speed = SLOWEST_CROSSING + gear * SPEED_STEP
        if runway(speed, SLIDE_ACCELERATION) + half_width(FLAT_HEIGHT) <= ledge.right - ledge.left + 2 * CIRCLE_RADIUS:
            move.speed, move.end_speed, move.seconds = side * speed, side * speed, TILT_SECONDS
            move.risk = 2 * BOOST_RISK + SLOWNESS_RISK * max(gap / 2 - speed, 0.0)
            add_move(moves, &move)


cdef void add_rectangle_moves(const Layout* layout, RectangleModel model, int source, Array* moves) noexcept nogil:
    cdef int stretch = NOWHERE if source == NOWHERE else source - layout.first_ledge, i
    cdef Move move
    for i in range(0 if source == NOWHERE else model.first_move[stretch], model.first_move[stretch + 1]):
        move = adopt(layout, &model.moves[i], i)
        add_move(moves, &move)
    if source == NOWHERE:
        return
    for i in range(model.first_pickup[stretch], model.first_pickup[stretch + 1]):
        add_slide(model, source, i, moves)
    for i in range(layout.first_ledge, layout.place_count):
        add_boosted_tilts(layout, source, i, -1, moves)
        add_boosted_tilts(layout, source, i, 1, moves)
        add_boosted_crossings(layout, model.footing, source, i, moves)
