"""The circle's rolls, jumps and falls, from and on to the rectangle as well as its own platforms."""

from libc.math cimport ceil, fabs
from libc.stdint cimport uint64_t
from libc.stdlib cimport free

from gfcore_ext.core.array cimport Array, array_append, empty_array
from gfcore_ext.core.constants cimport CIRCLE_RADIUS, GRAVITY, JUMP_SPEED
from gfcore_ext.graphs.circle.flight cimport (
    ACCELERATION,
    Landing,
    Motion,
    fall_from,
    landing_room,
    next_bounce,
    rolled_diamonds,
    trace_flight,
)
from gfcore_ext.graphs.circle.platforms cimport Platform
from gfcore_ext.graphs.cooperative.moves cimport (
    CARRYING,
    DOUBLE_JUMP,
    JUMP,
    RIDE,
    ROLL,
    ROLL_OFF,
    Move,
    add_move,
    move_from,
    runway,
)
from gfcore_ext.graphs.cooperative.places cimport (
    COLUMN_WIDTH,
    FLAT,
    SEAT,
    SHAPES,
    SQUARE,
    TALL,
    Layout,
    Place,
    admits,
    covered_diamonds,
    half_width,
    morph_risk,
    shape_height,
    sign,
)

cdef enum:
    MAX_LANDINGS = 24
    TAKEOFF_SPACING = 16  # between take-offs
    SPEED_STEP = 48
    MAX_CATCH_SPEED = 150  # sideways; backspin cannot stop a faster circle on the rectangle

cdef double SECOND_JUMP = 0.19  # seconds after the first; the game allows 0.2


cdef void add_tops(const Layout* layout, int seat, int shape, Array* platforms, Array* tops) noexcept nogil:
    cdef const Place* place = &layout.places[seat]
    cdef double x = place.left, left
    cdef Platform* platform
    cdef Top* top
    while x <= place.right:
        left = x
        while x <= place.right and admits(place, x, shape):
            x += COLUMN_WIDTH
        if x > left:
            platform, top = <Platform*>array_append(platforms, sizeof(Platform)), <Top*>array_append(tops, sizeof(Top))
            if platform and top:
                platform[0] = Platform(
                    left, x - COLUMN_WIDTH, place.y - shape_height(shape) - CIRCLE_RADIUS, 0, 0, False
                )
                top[0] = Top(seat, shape)
        x += COLUMN_WIDTH


cdef bint open_catch_scene(const Layout* layout, CatchScene* catches) noexcept nogil:
    cdef Array platforms = empty_array(), tops = empty_array()
    cdef Platform* platform
    cdef int i
    for i in range(layout.first_seat):
        platform = <Platform*>array_append(&platforms, sizeof(Platform))
        if array_append(&tops, sizeof(Top)) and platform:
            platform[0] = layout.scene.platforms[i]
    for i in range(layout.first_seat, layout.first_ledge):
        add_tops(layout, i, FLAT, &platforms, &tops)
        add_tops(layout, i, SQUARE, &platforms, &tops)
        add_tops(layout, i, TALL, &platforms, &tops)
    catches.scene, catches.tops = layout.scene[0], <Top*>tops.items
    catches.scene.platforms, catches.scene.platform_count = <Platform*>platforms.items, platforms.count
    return not (platforms.failed or tops.failed)


cdef void close_catch_scene(CatchScene* catches) noexcept nogil:
    free(<void*>catches.scene.platforms)
    free(catches.tops)


cdef bint fit_catch(const Layout* layout, const Top* top, const Landing* landing, double y, Move* move) noexcept nogil:
    """Finish a move that took off at height `y` and ends on the rectangle. False if it cannot be there to catch."""
    cdef const Place* seat = &layout.places[top.seat]
    cdef double travel = fabs(landing.x - move.x)
    cdef bint needlessly_high = top.shape != FLAT and admits(seat, landing.x, FLAT) and not move.diamonds
    if fabs(landing.vx) > MAX_CATCH_SPEED or needlessly_high:
        return False
    move.target, move.end_height = top.seat, shape_height(top.shape)
    move.risk += 0.8 + 0.3 * top.shape + fabs(landing.vx) / 200  # a flat rectangle is the steadiest
    if layout.places[move.source].kind == SEAT:
        return top.seat == move.source and travel <= (fabs(move.speed) + 30 * landing.seconds) * landing.seconds
    move.blocked = y > seat.y - move.end_height - CIRCLE_RADIUS
    move.blocked &= travel < half_width(move.end_height) + CIRCLE_RADIUS + 24
    move.risk += 0.7 * move.blocked
    return True


cdef bint fit_landing(const Layout* layout, const Landing* landing, Move* move) noexcept nogil:
    """Finish a move that ends on a platform. False if the circle would not stay there."""
    cdef const Platform* platform = &layout.scene.platforms[landing.platform]
    cdef double room = landing_room(layout.scene, platform, landing)
    if platform.open_left:
        room = min(room, landing.x - platform.left)
    if platform.open_right:
        room = min(room, platform.right - landing.x)
    move.target = landing.platform
    move.risk += max(30 - room, 0.0) / 20 + fabs(landing.vx) / 400
    return room >= 0


cdef void add_flight(
    const Layout* layout, const CatchScene* catches, Move start, Motion motion, Array* moves
) noexcept nogil:
    cdef Landing landings[MAX_LANDINGS]
    cdef const Landing* landing
    cdef Move move
    cdef bint fits
    cdef int i
    for i in range(trace_flight(&catches.scene, motion, landings, MAX_LANDINGS)):
        landing, move = &landings[i], start
        move.diamonds, move.landing = landing.diamonds, landing.x
        move.seconds += landing.seconds
        move.risk += 0.2 * landing.bounces + 2 * landing.corners
        if landing.platform < layout.first_seat:
            fits = fit_landing(layout, landing, &move)
        else:
            fits = fit_catch(layout, &catches.tops[landing.platform], landing, motion.y + 2 * CIRCLE_RADIUS, &move)
        if fits and (move.diamonds or move.target != move.source):
            add_move(moves, move)


cdef void add_jumps(const Layout* layout, const CatchScene* catches, Move move, double y, Array* moves) noexcept nogil:
    cdef Motion motion = Motion(move.x, y, move.speed, -JUMP_SPEED, move.speed), probe = motion
    move.kind = JUMP
    add_flight(layout, catches, move, motion, moves)
    if next_bounce(layout.scene, &probe) > 2 * SECOND_JUMP:
        motion.x += move.speed * SECOND_JUMP
        motion.y -= (JUMP_SPEED - 0.5 * GRAVITY * SECOND_JUMP) * SECOND_JUMP
        move.kind, move.seconds = DOUBLE_JUMP, move.seconds + SECOND_JUMP
        add_flight(layout, catches, move, motion, moves)


cdef inline bint has_runway(const Place* place, double x, double speed, double acceleration) noexcept nogil:
    return speed == 0 or runway(speed, acceleration) + 4 <= (x - place.left if speed > 0 else place.right - x)


cdef void add_platform_moves(const Layout* layout, const CatchScene* catches, int source, Array* moves) noexcept nogil:
    cdef const Place* place = &layout.places[source]
    cdef int gaps = <int>ceil((place.right - place.left) / TAKEOFF_SPACING), i, step
    cdef double y = place.y - CIRCLE_RADIUS, x, speed
    cdef Move move
    for i in range(gaps + 1):
        x = place.left + (place.right - place.left) * (i + 0.5) / (gaps + 1)
        move = move_from(source, ROLL, x, 0, shape_height(FLAT))
        move.diamonds = rolled_diamonds(layout.scene, y, x, x + 0.01)
        if move.diamonds:
            add_move(moves, move)
        for step in range(-4, 5):
            move.speed = step * SPEED_STEP
            if has_runway(place, x, move.speed, ACCELERATION):
                add_jumps(layout, catches, move, y, moves)
    for step in range(-8, 9):
        speed, x = step * SPEED_STEP / 2.0, place.right if step > 0 else place.left
        if step and (place.open_right if step > 0 else place.open_left) and has_runway(place, x, speed, ACCELERATION):
            move = move_from(source, ROLL_OFF, x, speed, shape_height(FLAT))
            add_flight(layout, catches, move, fall_from(layout.scene, &layout.scene.platforms[source], speed), moves)


cdef void add_roll_off(
    const Layout* layout, const CatchScene* catches, Move move, double y, Array* moves
) noexcept nogil:
    cdef double reach = half_width(move.height)
    cdef Platform top = Platform(move.x - reach, move.x + reach, y, True, True, False)
    cdef CatchScene bare = CatchScene(layout.scene[0], NULL)
    cdef const Place* seat = &layout.places[move.source]
    cdef double clear = move.x + sign(move.speed) * (reach + CIRCLE_RADIUS)
    if seat.left <= clear <= seat.right or (seat.open_right if move.speed > 0 else seat.open_left):
        move.kind, move.seconds = ROLL_OFF, 1.4
        add_flight(layout, &bare, move, fall_from(layout.scene, &top, move.speed), moves)


cdef void add_seat_moves(const Layout* layout, const CatchScene* catches, int source, Array* moves) noexcept nogil:
    cdef const Place* seat = &layout.places[source]
    cdef double x = seat.left, y, height, risk
    cdef uint64_t diamonds
    cdef int shape, step
    cdef Move move
    while x <= seat.right:
        for shape in range(SHAPES):
            if not admits(seat, x, shape):
                continue
            height = shape_height(shape)
            y = seat.y - height - CIRCLE_RADIUS
            move = move_from(source, RIDE, x, 0, height)
            move.risk = risk = move.risk + 0.1 * shape + morph_risk(seat, x, shape)
            diamonds = covered_diamonds(layout, x, seat.y - height / 2, height)
            move.diamonds = diamonds | rolled_diamonds(layout.scene, y, x, x + 0.01)
            if move.diamonds:
                add_move(moves, move)
            if shape == FLAT or shape == SQUARE or shape == TALL:
                for step in range(-2, 3):
                    move.speed, move.risk = step * SPEED_STEP, risk + 0.06 * shape * abs(step)
                    if has_runway(seat, x, move.speed, CARRYING):
                        add_jumps(layout, catches, move, y, moves)
                    if shape == FLAT and abs(step) == 2:
                        add_roll_off(layout, catches, move, y, moves)
        x += TAKEOFF_SPACING


cdef void add_circle_moves(const Layout* layout, const CatchScene* catches, int source, Array* moves) noexcept nogil:
    if layout.places[source].kind == SEAT:
        add_seat_moves(layout, catches, source, moves)
    else:
        add_platform_moves(layout, catches, source, moves)
