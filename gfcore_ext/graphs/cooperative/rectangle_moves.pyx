"""The rectangle's slides, falls, drops and tilts, with and without the circle."""

from libc.math cimport fabs

from gfcore_ext.core.array cimport Array
from gfcore_ext.core.constants cimport ARENA_HEIGHT, CIRCLE_RADIUS, GRAVITY
from gfcore_ext.graphs.circle.platforms cimport Box
from gfcore_ext.graphs.cooperative.moves cimport (
    BOOSTED_TILT,
    CARRYING,
    CROSS,
    DROP,
    FALL,
    RIDE_ACROSS,
    SLIDE,
    SLIDING,
    TILT,
    Move,
    add_move,
    move_from,
    runway,
)
from gfcore_ext.graphs.cooperative.places cimport (
    COLUMN_WIDTH,
    FLAT,
    LEDGE,
    NOWHERE,
    PLATFORM,
    SHAPES,
    SQUARE,
    TALL,
    Layout,
    Place,
    admits,
    clamp,
    covered_diamonds,
    half_width,
    morph_risk,
    obstruction,
    place_below,
    seat_at,
    shape_height,
    sign,
)

cdef enum:  # the widest gaps and highest steps that are offered
    MAX_CROSSING = 150
    MAX_RIDING_GAP = 110
    MIN_DROP_GAP = 56
    MAX_DROP_GAP = 170
    EASY_TILT = 68
    MAX_TILT = 88
    MAX_BOOSTED_TILT = 170

cdef double TICK = 0.025  # seconds between the samples of a fall
cdef double BOUNCE = 0.35


cdef inline double end_of(const Place* place, double side) noexcept nogil:
    return place.right if side > 0 else place.left


cdef inline bint is_open(const Place* place, double side) noexcept nogil:
    return place.open_right if side > 0 else place.open_left


cdef inline double length(const Place* place) noexcept nogil:
    return place.right - place.left


cdef bint trace_fall(const Layout* layout, double x, double y, double vy, Move* move) noexcept nogil:
    cdef double vx = move.speed, height = move.end_height
    cdef const Box* box
    while y < ARENA_HEIGHT:
        move.diamonds |= covered_diamonds(layout, x, y, height)
        move.seconds += TICK
        if obstruction(layout, x + vx * TICK, y, height):
            vx *= -BOUNCE
            move.risk += 0.3
        x, y, vy = x + vx * TICK, y + vy * TICK, vy + GRAVITY * TICK
        box = obstruction(layout, x, y, height)
        if box:
            # With its front on the ledge, a moving rectangle slides the rest of the way on.
            move.landing = clamp(x, box.left, box.right)
            if vx * (move.landing - x) < 0 or fabs(move.landing - x) > fabs(vx) / 4:
                return False
            move.target = place_below(layout, LEDGE, move.landing, box.top - 3)
            return move.target != NOWHERE and layout.places[move.target].y <= box.top + 3
    return False


cdef void add_slides(const Layout* layout, int source, Array* moves) noexcept nogil:
    cdef const Place* ledge = &layout.places[source]
    cdef double x = ledge.left
    cdef Move move
    cdef int shape
    while x <= ledge.right:
        for shape in range(SHAPES):
            move = move_from(source, SLIDE, x, 0, shape_height(shape))
            if admits(ledge, x, shape):
                move.diamonds = covered_diamonds(layout, x, ledge.y - move.height / 2, move.height)
                if move.diamonds:
                    move.risk += morph_risk(ledge, x, shape)
                    add_move(moves, move)
        x += COLUMN_WIDTH


cdef void add_falls(const Layout* layout, int source, double side, int shape, Array* moves) noexcept nogil:
    cdef const Place* ledge = &layout.places[source]
    cdef double edge = end_of(ledge, side), speed = 40, x, y, tipping
    cdef Move move
    while speed < 450 and runway(speed, SLIDING) <= length(ledge) and admits(ledge, edge, shape):
        move = move_from(source, FALL, edge, side * speed, shape_height(shape))
        # It starts to sink when its centre passes the edge, and is free when its rear does.
        move.seconds = half_width(move.height) / speed
        tipping = min(move.seconds, 0.5)
        x = edge + side * (half_width(move.height) + COLUMN_WIDTH)
        y = ledge.y - move.height / 2 + 0.3 * GRAVITY * tipping * tipping
        if not obstruction(layout, x, y, move.height) and trace_fall(layout, x, y, 0.6 * GRAVITY * tipping, &move):
            move.risk += 1 + speed / 300
            add_move(moves, move)
        speed += 40


cdef int ledge_across(const Layout* layout, const Place* ledge, double side) noexcept nogil:
    """The nearest ledge beyond an open end that is level with this one or just below, or NOWHERE."""
    cdef double gap, least = MAX_DROP_GAP
    cdef const Place* other
    cdef int i, nearest = NOWHERE
    for i in range(layout.first_ledge, layout.place_count):
        other = &layout.places[i]
        gap = side * (end_of(other, -side) - end_of(ledge, side))
        if 0 < gap <= least and -3 <= other.y - ledge.y <= 16 and is_open(other, -side):
            nearest, least = i, gap
    return nearest if is_open(ledge, side) else NOWHERE


cdef bint can_bridge(const Layout* layout, const Place* ledge, double start, double end) noexcept nogil:
    cdef double height = shape_height(FLAT)
    cdef int i
    for i in range(3):
        if obstruction(layout, start + (end - start) * i / 2, ledge.y - height / 2, height):
            return False
    return True


cdef void add_crossings(const Place* origin, Move move, double far, double acceleration, Array* moves) noexcept nogil:
    cdef double side = sign(far - move.x), gap = fabs(far - move.x), speed = 40
    move.landing = far + side * 40
    while speed <= 2 * acceleration + 40 and (speed == 40 or runway(speed, acceleration) <= length(origin)):
        move.speed, move.seconds = side * speed, (gap + 40) / speed
        move.risk = 0.3 + max(gap - 80, 0.0) * 6 / speed  # past half its width, it dips unless it is quick
        add_move(moves, move)
        speed += 40


cdef void add_gap_moves(const Layout* layout, int source, double side, Array* moves) noexcept nogil:
    cdef const Place* ledge = &layout.places[source]
    cdef int across = ledge_across(layout, ledge, side)
    if across == NOWHERE:
        return
    cdef double near = end_of(ledge, side), far = end_of(&layout.places[across], -side)
    cdef Move move = move_from(source, CROSS, near, 0, shape_height(FLAT))
    if not can_bridge(layout, ledge, near, far):
        return
    if fabs(far - near) <= MAX_CROSSING:
        move.target = across
        add_crossings(ledge, move, far, SLIDING, moves)
    move = move_from(source, DROP, (near + far) / 2, 0, shape_height(FLAT))
    move.end_height, move.risk = shape_height(TALL), 1.2
    if fabs(far - near) >= MIN_DROP_GAP and trace_fall(layout, move.x, ledge.y - move.end_height / 2, 0, &move):
        add_move(moves, move)


cdef void add_rides_across(const Layout* layout, int source, Array* moves) noexcept nogil:
    cdef const Place* seat = &layout.places[source]
    cdef double side, near, far
    cdef int across, i
    cdef Move move
    for i in range(2):
        side = 2 * i - 1
        across = ledge_across(layout, seat, side)
        if across == NOWHERE:
            continue
        near, far = end_of(seat, side), end_of(&layout.places[across], -side)
        move = move_from(source, RIDE_ACROSS, near, 0, shape_height(FLAT))
        move.target = seat_at(layout, across, far)
        if move.target != NOWHERE and fabs(far - near) <= MAX_RIDING_GAP and can_bridge(layout, seat, near, far):
            add_crossings(seat, move, far, CARRYING, moves)


cdef void add_charges(const Layout* layout, Move move, double face, double side, Array* moves) noexcept nogil:
    """Runs at `face`, the near side of a step or of the circle, in each shape that is tall enough to tip over it."""
    cdef const Place* ledge = &layout.places[move.source]
    cdef const Place* step = &layout.places[move.target]
    cdef double rise = ledge.y - step.y, speed, risk = move.risk, room
    cdef int shape
    move.landing, move.seconds = clamp(end_of(step, -side) + side * 60, step.left, step.right), 2
    for shape in range(SQUARE, SHAPES):
        move.height = move.end_height = shape_height(shape)
        move.x = face - side * half_width(move.height)
        room = side * (move.x - end_of(ledge, -side))
        if move.height < min(2 * rise + 16, 160.0) or not admits(ledge, move.x, shape):
            continue
        speed = 60
        while speed <= 420 and runway(speed, SLIDING) <= room:
            move.speed, move.risk = side * speed, risk + 0.2 * (TALL - shape) + max(2.5 * rise - speed, 0.0) / 30
            add_move(moves, move)
            speed += 40


cdef void add_tilts(const Layout* layout, int source, int target, double side, Array* moves) noexcept nogil:
    cdef const Place* ledge = &layout.places[source]
    cdef const Place* step = &layout.places[target]
    cdef double rise = ledge.y - step.y, corner = end_of(step, -side), foot = corner - side * CIRCLE_RADIUS
    cdef Move move = move_from(source, TILT, corner, 0, shape_height(TALL))
    if rise <= 0 or not is_open(step, -side) or not ledge.left - COLUMN_WIDTH <= foot <= ledge.right + COLUMN_WIDTH:
        return
    move.target, move.risk = target, 1 + rise / 40 + max(rise - EASY_TILT, 0.0) / 4
    if rise <= MAX_TILT:
        add_charges(layout, move, corner, side, moves)
    move.kind, move.helper = BOOSTED_TILT, place_below(layout, PLATFORM, foot, ledge.y - 3)
    if move.helper == NOWHERE or layout.places[move.helper].y > ledge.y + 3:
        return
    if CIRCLE_RADIUS < rise <= MAX_BOOSTED_TILT:
        move.risk = 3 + rise / 40
        add_charges(layout, move, foot - side * CIRCLE_RADIUS, side, moves)


cdef void add_rectangle_moves(const Layout* layout, int source, Array* moves) noexcept nogil:
    cdef double side
    cdef int i, target
    add_slides(layout, source, moves)
    for i in range(2):
        side = 2 * i - 1
        if is_open(&layout.places[source], side):
            add_falls(layout, source, side, FLAT, moves)
            add_falls(layout, source, side, SQUARE, moves)
            add_falls(layout, source, side, TALL, moves)
            add_gap_moves(layout, source, side, moves)
        for target in range(layout.first_ledge, layout.place_count):
            add_tilts(layout, source, target, side, moves)
