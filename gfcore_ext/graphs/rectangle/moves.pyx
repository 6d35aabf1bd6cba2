"""The ways to leave a stretch: flights from its ledges and gaps, and tips onto its neighbours."""

from libc.math cimport INFINITY, fabs

from gfcore_ext.core.bits cimport low_bits
from gfcore_ext.core.constants cimport FLAT_HEIGHT, RECTANGLE_SIDE, TALL_HEIGHT
from gfcore_ext.graphs.grid cimport Box, Grid, Span, band_at, box_is_free, is_free, pixel, run_from
from gfcore_ext.graphs.rectangle.dynamics cimport (
    ACCELERATION, BRAKING, FRICTION, clamp, morph_seconds, runway, slide_seconds, speed_after, width_at,
)
from gfcore_ext.graphs.rectangle.flight cimport ANY_STRETCH, Flight, search_flights
from gfcore_ext.graphs.rectangle.footing cimport (
    FLAT, NOWHERE, PITCH, ROOF_CLEARANCE, SQUARE, Place, end_of, nearest_column, nearest_place,
)

cdef enum:
    SLOWEST_LEAP = 45      # px/s
    LEAP_SPEED_STEP = 65
    LAUNCH_SAG = 2         # px that it has sunk by when its tail leaves the ledge,
    LAUNCH_FALL = 20       # and its speed downwards
    RUN_UP_MARGIN = 12     # px of a stretch that a run-up leaves unused
    TURNING_ROOM = 12      # tipping raises a corner
    HEIGHT_STEP = 6
    LOWEST_TIPPER = 116    # px: a squarer shape only tumbles over a step by luck
    HIGHEST_STEP = 104
    SURE_STEP = 72         # px: higher ones need a hard blow, whose outcome depends on the physics' details
    THIN_STEP = 84         # and those above this a face that reaches well below its centre
    THICK_EDGE = 44
    NARROW_GAP = 40        # px: the tall shape meets the far side of one this wide before it sinks
    WIDEST_TIP = 320
    DEEPEST_TIP = 32
    TIP_SPEED_RANGE = 140  # px/s above the least, within which a tip is as sure
    NARROW_SPEED_RANGE = 25  # but for a high step, or a step down
    TIP_FOOTING = 48       # how far past the edge it comes to lie

cdef double SIMILAR_RISK = 0.4
cdef double TIP_SECONDS = 1.0
cdef double TIP_RETENTION = 0.6  # the share of its speed that it has after a tip
cdef double LYING_ROOM = 0.7     # the share of its length that must fit before a wall, or it leans on that
cdef double TIP_RISK = 0.3
cdef double DOUBTFUL_TIP_RISK = 3
cdef double SHORT_RUN_UP = 0.84  # the least share of a step's speed with which it is worth trying; a gap needs all


cdef struct Collector:  # turns flights into moves
    Moves* moves
    Move move


cdef double usual_cost(const Move* move) noexcept nogil:
    return move.seconds + move.risk + 0.25 * (fabs(move.speed) / ACCELERATION + fabs(move.landing_speed) / BRAKING)


cdef void offer(Moves* moves, Move* move) noexcept nogil:
    cdef int i, kept = 0
    for i in range(moves.count):
        if dominates(moves.items + i, move):
            absorb(moves.items + i, move)
            return
    for i in range(moves.count):
        if dominates(move, moves.items + i):
            absorb(move, moves.items + i)
        else:
            moves.items[kept] = moves.items[i]
            kept += 1
    moves.count = min(kept + 1, <int>MAX_MOVES)
    moves.items[moves.count - 1] = move[0]


cdef inline bint dominates(const Move* a, const Move* b) noexcept nogil:
    return a.target == b.target and b.diamonds & ~a.diamonds == 0 and usual_cost(a) <= usual_cost(b)


cdef inline void absorb(Move* kept, const Move* dropped) noexcept nogil:
    if kept.kind == dropped.kind and kept.diamonds == dropped.diamonds and dropped.risk < kept.risk + SIMILAR_RISK:
        kept.fastest = max(kept.fastest, dropped.fastest)


cdef void collect(void* context, const Flight* flight) noexcept nogil:
    cdef Collector* collector = <Collector*>context
    cdef Move* move = &collector.move
    if flight.stopping_risk == INFINITY:
        return
    move.speed, move.fastest, move.height = flight.start.vx, fabs(flight.start.vx), flight.start.height
    move.target, move.landing_x, move.landing_speed = flight.target, flight.end.x, flight.end.vx
    move.seconds, move.risk, move.diamonds = flight.seconds, flight.risk + flight.stopping_risk, flight.diamonds
    if move.kind == LEAP:
        move.seconds += 0.5 * width_at(move.height) / (fabs(move.speed) + SLOWEST_LEAP)
    if move.source != NOWHERE:
        move.seconds += morph_seconds(FLAT_HEIGHT if move.kind == DROP else RECTANGLE_SIDE, move.height)
    offer(collector.moves, move)


cdef inline FlightSearch collecting(Collector* collector, const Diamonds* diamonds, uint64_t wanted) noexcept nogil:
    return FlightSearch(
        diamonds=diamonds,
        wanted=wanted & low_bits(diamonds.count),
        target=ANY_STRETCH,
        visit=collect,
        context=collector,
        nearby=0,
        arcs_left=0,
    )


cdef void find_falls(
    Footing footing, const Diamonds* diamonds, uint64_t wanted, int stretch, Pose start, Moves* moves
) noexcept nogil:
    cdef Collector collector
    cdef FlightSearch search = collecting(&collector, diamonds, wanted)
    collector.moves, collector.move.kind, collector.move.source, collector.move.x = moves, DROP, stretch, start.x
    search_flights(footing, &search, start, True)


cdef void find_leaps(Footing footing, const Diamonds* diamonds, int stretch, int side, Moves* moves) noexcept nogil:
    cdef Collector collector
    cdef FlightSearch search = collecting(&collector, diamonds, ~<uint64_t>0)
    collector.moves, collector.move.kind, collector.move.source = moves, LEAP, stretch
    collector.move.x = end_of(footing.stretches + stretch, side)
    search_leaps(footing, &search, stretch, side, 0)


cdef double ledge_of(Footing footing, const Stretch* stretch, int side) noexcept nogil:
    cdef const Grid* grid = &footing.field.grid
    cdef int x = end_of(stretch, side) + side * PITCH
    cdef const Span* hole = run_from(grid, band_at(grid, stretch.ground), x)
    if hole.left > min(x, hole.right):
        return x
    return hole.left if side > 0 else hole.right + 1


cdef void search_leaps(Footing footing, FlightSearch* search, int stretch, int side, double own_speed) noexcept nogil:
    cdef const Stretch* source = footing.stretches + stretch
    cdef const Place* end = nearest_place(source, end_of(source, side))
    if not source.is_open[side > 0]:
        return
    cdef double ledge = ledge_of(footing, source, side), tallest = min(<int>end.tallest, <int>TALL_HEIGHT)
    cdef int beyond = pixel(ledge + side * width_at(tallest))
    tallest = min(
        tallest, footing.headroom(min(pixel(ledge), beyond), max(pixel(ledge), beyond), source.ground) - ROOF_CLEARANCE
    )
    if end.shapes >> SQUARE & 1 and tallest >= RECTANGLE_SIDE:
        search_speeds(footing, search, source, side, RECTANGLE_SIDE, own_speed, False)
    if tallest > FLAT_HEIGHT + ROOF_CLEARANCE and fabs(tallest - RECTANGLE_SIDE) > 1:
        search_speeds(footing, search, source, side, tallest, own_speed, tallest < RECTANGLE_SIDE)
    if end.shapes >> FLAT & 1:
        search_speeds(footing, search, source, side, FLAT_HEIGHT, own_speed, tallest <= FLAT_HEIGHT + ROOF_CLEARANCE)


cdef void search_leaps_near(
    Footing footing, FlightSearch* search, int stretch, int side, double height, double speed
) noexcept nogil:
    cdef Pose pose = launch_pose(footing, footing.stretches + stretch, side, height)
    cdef int step
    for step in range(2, -1, -1):
        pose.vx = side * (speed - 0.25 * step * LEAP_SPEED_STEP)
        search_flights(footing, search, pose, height < RECTANGLE_SIDE)


cdef inline Pose launch_pose(Footing footing, const Stretch* source, int side, double height) noexcept nogil:
    """As its tail leaves the ledge."""
    cdef double x = ledge_of(footing, source, side) + side * 0.5 * (width_at(height) + 1)
    return Pose(x=x, bottom=source.ground + LAUNCH_SAG, vx=0, vy=LAUNCH_FALL, height=height)


cdef void search_speeds(
    Footing footing, FlightSearch* search, const Stretch* source, int side, double height, double own_speed,
    bint may_morph,
) noexcept nogil:
    cdef double ledge = ledge_of(footing, source, side), width = width_at(height), speed = SLOWEST_LEAP
    cdef double fastest = max(top_speed(source, ledge, side, height), own_speed, <double>SLOWEST_LEAP)
    cdef Pose pose = launch_pose(footing, source, side, height)
    cdef int near = pixel(ledge + side), far = pixel(ledge + side * (width + PITCH))
    if not box_is_free(
        &footing.field.grid, Box(min(near, far), pixel(source.ground - height), max(near, far), pixel(pose.bottom))
    ):
        return
    while speed < fastest + 0.75 * LEAP_SPEED_STEP:
        pose.vx = side * min(speed, fastest)
        search_flights(footing, search, pose, may_morph)
        speed += LEAP_SPEED_STEP
    if SLOWEST_LEAP < own_speed < fastest:
        pose.vx = side * own_speed
        search_flights(footing, search, pose, may_morph)


cdef double top_speed(const Stretch* stretch, double x, int side, double height) noexcept nogil:
    """Where the shape has room for only the last of the run-up, it can also come in flat and grow as it coasts."""
    cdef int column = nearest_column(stretch, x - side * PITCH), back = nearest_column(stretch, end_of(stretch, -side))
    cdef double whole = side * (x - back * PITCH) - RUN_UP_MARGIN, growing = morph_seconds(FLAT_HEIGHT, height), entry
    while column != back and stretch.places[column - side].tallest >= height - ROOF_CLEARANCE:
        column -= side
    cdef double roomy = side * (x - column * PITCH) - RUN_UP_MARGIN
    cdef double speed = speed_after(0, ACCELERATION, roomy)
    if column != back and growing > 0:
        entry = min(speed_after(0, ACCELERATION, whole - roomy), roomy / growing)
        speed = max(speed, speed_after(max(entry - FRICTION * growing, 0.0), ACCELERATION, roomy - entry * growing))
    return 0.95 * speed


cdef void find_tip(Footing footing, int stretch, int other, int side, Moves* moves) noexcept nogil:
    cdef const Grid* grid = &footing.field.grid
    cdef const Stretch* source = footing.stretches + stretch
    cdef const Stretch* target = footing.stretches + other
    cdef int rise = source.ground - target.ground
    if not -DEEPEST_TIP <= rise <= HIGHEST_STEP or stretch == other or not target.is_open[side < 0]:
        return
    cdef double edge = ledge_of(footing, target, -side), length = side * (end_of(target, side) - edge)
    cdef double gap = max(side * (edge - ledge_of(footing, source, side)), 0.0) if source.is_open[side > 0] else 0
    cdef double x = edge - side * max(gap, 0.5 * width_at(TALL_HEIGHT))
    if gap > WIDEST_TIP or (rise <= 0 and gap < NARROW_GAP) or length < TIP_FOOTING / 2:
        return
    if fabs(nearest_column(source, x) * PITCH - x) > TIP_FOOTING / 2:
        return
    cdef double height = tipping_height(footing, source, target, edge, gap, side), lower = height
    cdef double speed = INFINITY, possible = 0, needed, reached
    while lower >= LOWEST_TIPPER and possible < speed:  # a lower shape needs more speed, but may have a longer run-up
        needed = tipping_speed(gap, rise, lower)
        reached = top_speed(source, edge - side * max(gap, 0.5 * width_at(lower)), side, lower)
        if reached / needed > possible / speed:
            height, speed, possible = lower, needed, reached
        lower -= HEIGHT_STEP
    x = edge - side * max(gap, 0.5 * width_at(height))
    if possible < (SHORT_RUN_UP if gap < NARROW_GAP else 1) * speed:
        return
    if fabs(nearest_column(source, x) * PITCH - x) > 3 * PITCH:
        return
    if not is_free(grid, pixel(edge - side * 2), min(source.ground, target.ground) - 1):
        return
    if rise > THIN_STEP and is_free(grid, pixel(edge + side * 2), target.ground + THICK_EDGE):
        return
    cdef Move move = Move(
        kind=TIP,
        source=stretch,
        target=other,
        x=x,
        speed=side * speed,
        height=height,
        fastest=speed + (TIP_SPEED_RANGE if 0 <= rise <= SURE_STEP else NARROW_SPEED_RANGE),
        landing_x=edge + side * min(<double>TIP_FOOTING, length),
        landing_speed=side * 0.5 * speed,
        seconds=TIP_SECONDS + morph_seconds(RECTANGLE_SIDE, height),
        risk=TIP_RISK + DOUBTFUL_TIP_RISK * ((possible < speed) + (rise > SURE_STEP) + (rise > THIN_STEP)),
        diamonds=0,
    )
    needed = TIP_FOOTING + runway(TIP_RETENTION * speed, BRAKING) if target.is_open[side > 0] else LYING_ROOM * height
    if length < needed:
        move.risk += DOUBTFUL_TIP_RISK
    offer(moves, &move)


cdef double tipping_height(
    Footing footing, const Stretch* source, const Stretch* target, double edge, double gap, int side
) noexcept nogil:
    """The tallest shape that has room to turn. Its top swings in an arc about the edge."""
    cdef double x = edge - side * max(gap, 0.5 * width_at(TALL_HEIGHT)), height, way, room
    cdef int step, column, floor = min(source.ground, target.ground), rise = source.ground - floor
    height = min(
        nearest_place(source, x - side * 3 * PITCH).tallest,
        footing.headroom(pixel(min(x, edge)) + 1, pixel(max(x, edge)) - 1, floor) + rise - TURNING_ROOM,
    )
    for step in range(TALL_HEIGHT // 16):
        way = 4 + 16 * step
        column = pixel(edge + side * way)
        room = footing.headroom(column, column, floor)
        if room == 0 and way >= width_at(TALL_HEIGHT):  # a wall, which it may come to lean on
            break
        height = min(height, speed_after(room, 0.5, way * way) + rise - TURNING_ROOM)
    return clamp(height, FLAT_HEIGHT, TALL_HEIGHT)


cdef double tipping_speed(double gap, double rise, double height) noexcept nogil:
    """The speed that surely takes a shape over a gap and up a step: a fit to trials. Infinite if none does."""
    cdef double handicap = TALL_HEIGHT - height, lever = 0.5 * height - rise
    cdef double climbing = max(70 + 0.8 * handicap, 296 - 5.2 * lever + 2 * handicap + 8 * max(-8 - lever, 0.0))
    if gap < NARROW_GAP:
        return climbing if lever >= -16 + 0.15 * handicap else INFINITY
    if gap > WIDEST_TIP or lever < 30:
        return INFINITY
    return max(climbing, 1.8 * (gap + 1.7 * rise + 0.55 * handicap) - 170 + 0.016 * max(rise, 0.0) * (gap - 64))


def least_slide_time(double x, double speed, double final_x, double final_speed):
    """`slide_seconds` for Python."""
    return slide_seconds(x, speed, final_x, final_speed)
