"""The circle's rolls, jumps and falls, from and on to the rectangle as well as its own platforms.

Each kind of move, at each speed and height, is swept along its place. Neighbouring take-offs with the same outcome are
merged into one move with that much leeway, as in run-length coding, and a move with little leeway is charged for it.
"""

from libc.math cimport fabs
from libc.stdint cimport uint64_t

from gfcore_ext.core.array cimport Array
from gfcore_ext.core.bits cimport bit
from gfcore_ext.core.constants cimport CIRCLE_RADIUS, FLAT_HEIGHT, FRAME_SECONDS, GRAVITY, JUMP_SPEED, ROLL_SPEED
from gfcore_ext.graphs.circle.flight cimport (
    ACCELERATION,
    Landing,
    Motion,
    Scene,
    fall_from,
    rolled_diamonds,
    trace_flight,
)
from gfcore_ext.graphs.circle.platforms cimport Platform
from gfcore_ext.graphs.cooperative.flights cimport (
    CATCH_SLACK,
    CATCH_SPAN,
    DODGING_RATE,
    MAX_CATCH_SPEED,
    MAX_LANDINGS,
    PASSING_MARGIN,
    SECOND_JUMP_FRAMES,
    CatchScene,
    Top,
    jump_again,
    rising_seconds,
    sliding_seconds,
    spare_room,
)
from gfcore_ext.graphs.cooperative.moves cimport (
    CARRY_ACCELERATION,
    DOUBLE_JUMP,
    JUMP,
    RIDE,
    ROLL,
    ROLL_OFF,
    Move,
    add_move,
    approach_speed,
    is_on_brink,
    move_from,
    rolling_rate,
)
from gfcore_ext.graphs.cooperative.places cimport (
    SEAT,
    Layout,
    Place,
    end_of,
    half_width,
    is_open,
    is_seat,
    middle,
    shapes_at,
)
from gfcore_ext.graphs.rectangle.dynamics cimport morph_seconds, overlap, runway, side_of, width_at
from gfcore_ext.graphs.rectangle.footing cimport FLAT, LOW, PITCH, SHAPES, SQUARE, TALL, growable, height_of

cdef enum:  # px
    FINE_SPACING = 16    # between the take-offs of upright jumps, which thread shafts
    COARSE_SPACING = 36
    STAGGER = 13         # from one speed's take-offs to the next's
    TAKEOFF_MARGIN = 10  # kept from each end of a run
    SAFE_WIDTH = 72      # of a run
    WIDEST_RUN = 200     # so that a route has a choice of landings
    SAFE_ROOM = 30       # at a landing
    RUNWAY_MARGIN = 6
    SURE_OVERLAP = 8     # of the rectangle with a diamond

cdef enum:  # px/s
    SPEED_STEP = 48
    TALL_SPEED = 100     # the most for a jump from a rectangle that is not flat
    STEADY_SPEED = 50    # any faster, and the circle hops from corner to corner, so a jump may not count as grounded
    DISMOUNT_SPEED = 96
    SAME_SPEED = 10
    FOLLOWING_RATE = 30  # px/s²: how fast the rectangle is expected to gain on a circle that has jumped from it

cdef extern from *:  # seconds of risk
    const double NARROW_RISK "0.8"     # for no leeway at all
    const double ROOM_RISK "1.5"       # for no room at all
    const double BOUNCE_RISK "0.2"
    const double CORNER_RISK "2.0"
    const double CATCH_RISK "0.6"
    const double SHAPE_RISK "0.2"      # for each shape above the flattest
    const double SPEED_RISK "0.004"    # for each px/s at a landing, or of a tall carrier
    const double HASTY_RISK "1.5"      # of a catch that leaves the rectangle less than a second
    const double PRECISION_RISK "2.0"  # of rising at speed for a take-off with no leeway
    const double CRAMPED_RISK "0.8"
    const double BRINK_RISK "0.6"      # of a take-off after which the circle could not stop on its platform
    const double BLOCKED_RISK "0.2"
    const double DOUBLE_RISK "0.15"
    const double HOPPING_RISK "2.5"
    const double BLOCKED_MORPH_RISK "3.0"
    const double HOP_SECONDS "0.2"     # not a risk: a run must last this long for a hopping circle to touch it
    const double SAME_RISK "0.4"
    const double ROLL_OFF_SECONDS "1.4"  # from the rectangle's middle to its corner


cdef struct Run:
    Move first, last
    bint continued  # by the present take-off


cdef struct Sweep:
    const Layout* layout
    const CatchScene* catches
    Array* moves
    bint thorough
    double spacing  # px
    int count
    Run runs[<int>(2 * MAX_LANDINGS)]


cdef void close_run(Sweep* sweep, const Run* run) noexcept nogil:
    cdef Move move = run.first
    cdef double width = run.last.x - run.first.x
    if width:
        move.x, move.landing = move.x + width / 2, (move.landing + run.last.landing) / 2
        move.slope, move.leeway = (run.last.landing - run.first.landing) / width, max(width / 2 - TAKEOFF_MARGIN, 0.0)
        move.risk, move.seconds = (move.risk + run.last.risk) / 2, (move.seconds + run.last.seconds) / 2
    move.risk += NARROW_RISK * max(1 - width / <double>SAFE_WIDTH, 0.0) * (sweep.spacing > 0)
    if move.kind == DOUBLE_JUMP and not is_seat(sweep.layout, move.source) and fabs(move.speed) > STEADY_SPEED:
        move.risk += HOPPING_RISK * (1 + (width < HOP_SECONDS * fabs(move.speed)))
    if move.height > FLAT_HEIGHT and fabs(move.speed) > STEADY_SPEED and not move.leeway:
        move.risk += PRECISION_RISK
    add_move(sweep.moves, &move)


cdef void offer(Sweep* sweep, const Move* move) noexcept nogil:
    cdef Run* run
    cdef int i
    if not move.diamonds and move.target == move.source:
        return
    for i in range(sweep.count):
        run = &sweep.runs[i]
        if (
            run.first.diamonds == move.diamonds
            and run.first.target == move.target
            and move.x - run.first.x < WIDEST_RUN
            and run.first.end_height == move.end_height
            and fabs(run.first.end_speed - move.end_speed) < SAME_SPEED
            and fabs(run.first.risk - move.risk) < SAME_RISK
        ):
            run.last, run.continued = move[0], True
            return
    sweep.runs[sweep.count] = Run(move[0], move[0], True)
    sweep.count += 1


cdef void next_takeoff(Sweep* sweep) noexcept nogil:
    """Close the runs that the last take-off did not continue. Two calls in a row close them all."""
    cdef int i, kept = 0
    for i in range(sweep.count):
        if not sweep.runs[i].continued:
            close_run(sweep, &sweep.runs[i])
            continue
        if kept != i:
            sweep.runs[kept] = sweep.runs[i]
        sweep.runs[kept].continued = False
        kept += 1
    sweep.count = kept


cdef bint fit_catch(const Layout* layout, const Top* top, const Landing* landing, double y, Move* move) noexcept nogil:
    """Finish a move that took off at height `y` and ends on the rectangle. False if it cannot be there to catch."""
    cdef double travel = fabs(landing.x - move.x)
    if fabs(landing.vx) > MAX_CATCH_SPEED:
        return False
    move.target, move.end_height = top.seat, height_of(top.shape)
    move.risk += CATCH_RISK + 2 * SHAPE_RISK * top.shape
    if is_seat(layout, move.source):
        return top.seat == move.source and (
            travel <= (fabs(move.speed) + FOLLOWING_RATE * move.seconds) * move.seconds
        )
    cdef double rise = y + CIRCLE_RADIUS - (layout.places[top.seat].y - move.end_height)
    cdef double passing = rising_seconds(-JUMP_SPEED, rise), width = width_at(move.end_height)
    travel = fabs(landing.x - move.x - move.speed * passing)
    move.blocked = rise > 0 and travel < width / 2 + CIRCLE_RADIUS + PASSING_MARGIN
    if not move.blocked:
        return True
    # The rectangle waits to one side, and can slide in only while the circle is above it.
    cdef double way = width / 2 + CIRCLE_RADIUS + PASSING_MARGIN - CATCH_SPAN * width - travel
    cdef double above = min(2 * landing.vy / GRAVITY, move.seconds - passing)
    move.risk += BLOCKED_RISK + HASTY_RISK * (above < 1)
    return way <= 0 or sliding_seconds(0, 0, way) < min(above, move.seconds - CATCH_SLACK)


cdef bint fit_landing(const Layout* layout, const Landing* landing, Move* move) noexcept nogil:
    """Finish a move that ends on a platform. False if the circle would not stay there."""
    cdef double room = spare_room(layout.scene, landing)
    move.target = landing.platform
    move.risk += ROOM_RISK * max(1 - room / <double>SAFE_ROOM, 0.0)
    return room >= 0


cdef inline bint can_dodge(const Move* move, const Landing* landing) noexcept nogil:
    """Whether a rectangle that has just launched the circle can be elsewhere when it comes down."""
    cdef double seconds = move.seconds + landing.seconds
    cdef double miss = fabs(landing.x - move.x - move.speed * seconds)
    return miss + runway(DODGING_RATE * seconds, DODGING_RATE) > half_width(move.height) + CIRCLE_RADIUS


cdef void offer_flight(Sweep* sweep, const Scene* scene, const Move* start, double y, Motion motion) noexcept nogil:
    cdef Landing landings[MAX_LANDINGS]
    cdef const Landing* landing
    cdef Move move
    cdef bint fits
    cdef int i
    for i in range(trace_flight(scene, motion, landings, MAX_LANDINGS)):
        landing, move = &landings[i], start[0]
        move.diamonds, move.landing, move.end_speed = landing.diamonds, landing.x, landing.vx
        move.seconds += landing.seconds
        move.risk += BOUNCE_RISK * landing.bounces + CORNER_RISK * landing.corners + SPEED_RISK * fabs(landing.vx)
        if landing.platform < sweep.layout.first_seat:
            fits = fit_landing(sweep.layout, landing, &move)
        else:
            fits = fit_catch(sweep.layout, &sweep.catches.tops[landing.platform], landing, y, &move)
        if fits:
            offer(sweep, &move)
        if landing.platform >= sweep.layout.first_seat and sweep.catches.tops[landing.platform].seat == start.source:
            if not can_dodge(start, landing):
                return


cdef bint is_cramped(const Place* seat, const Move* move) noexcept nogil:
    """Whether there is too little room to gain the speed while flat, and then to rise."""
    cdef double way = runway(
        move.speed, CARRY_ACCELERATION
    ) + 2 * fabs(move.speed) * morph_seconds(FLAT_HEIGHT, move.height)
    cdef double start = move.x - side_of(move.speed) * way
    return move.speed != 0 and move.height > FLAT_HEIGHT and not (
        seat.left <= start <= seat.right and shapes_at(seat, start) >> FLAT & 1
    )


cdef void offer_takeoff(Sweep* sweep, Move move, int shape) noexcept nogil:
    cdef const Scene* scene = sweep.layout.scene
    cdef const Place* place = &sweep.layout.places[move.source]
    cdef bint riding = place.kind == SEAT
    cdef double y = place.y - CIRCLE_RADIUS - riding * move.height
    cdef Motion motion = Motion(move.x, y, move.speed, -JUMP_SPEED, 0 if riding else move.speed)
    move.landing = move.x
    if riding:
        if not shapes_at(place, move.x) >> shape & 1:
            return
        move.blocked = is_cramped(place, &move)
        move.risk += CRAMPED_RISK * move.blocked
        move.risk += BLOCKED_MORPH_RISK * (not growable(shapes_at(place, move.x)) >> shape & 1)
    move.risk += BRINK_RISK * is_on_brink(place, &move)
    if move.kind == ROLL or move.kind == RIDE:
        move.diamonds = rolled_diamonds(scene, y, move.x, move.x + 0.01)
        if riding:
            move.diamonds |= covered_diamonds(scene, move.x, place.y, move.height)
        offer(sweep, &move)
    elif move.kind == ROLL_OFF:
        offer_dismount(sweep, &move, y)
    elif move.kind == JUMP or jump_again(scene, &motion):
        offer_flight(sweep, &sweep.catches.scene, &move, y, motion)


cdef uint64_t covered_diamonds(const Scene* scene, double x, double ground, double height) noexcept nogil:
    cdef uint64_t covered = 0
    cdef int i
    for i in range(scene.diamond_count):
        if overlap(height, x, ground, scene.diamonds[i].x, scene.diamonds[i].y) > SURE_OVERLAP:
            covered |= bit(i)
    return covered


cdef void offer_dismount(Sweep* sweep, const Move* move, double y) noexcept nogil:
    cdef const Place* seat = &sweep.layout.places[move.source]
    cdef double reach = half_width(move.height), clear = move.x + side_of(move.speed) * (reach + CIRCLE_RADIUS)
    cdef Platform top = Platform(
        left=move.x - reach, right=move.x + reach, y=y, open_left=True, open_right=True, solid=False
    )
    if seat.left <= clear <= seat.right or is_open(seat, side_of(move.speed)):
        offer_flight(sweep, sweep.layout.scene, move, y, fall_from(sweep.layout.scene, &top, move.speed))


cdef void sweep_place(Sweep* sweep, int source, int kind, int jump_speed, int shape) noexcept nogil:
    """Add the moves of one kind, from wherever there is room to reach their speed."""
    cdef const Place* place = &sweep.layout.places[source]
    cdef Move move = move_from(source, kind, 0, jump_speed, height_of(shape))
    cdef double speed = approach_speed(sweep.layout, &move), left = place.left, right = place.right
    cdef double way = runway(speed, CARRY_ACCELERATION if place.kind == SEAT else rolling_rate(speed)) + RUNWAY_MARGIN
    left, right = left + (speed > 0) * way, right - (speed < 0) * way
    sweep.spacing = FINE_SPACING if jump_speed == 0 else COARSE_SPACING * (1 + (kind == ROLL_OFF))
    sweep.spacing /= 1 + sweep.thorough
    move.risk += shape * (SHAPE_RISK + SPEED_RISK / 2 * fabs(speed))
    if kind == DOUBLE_JUMP:
        move.seconds = SECOND_JUMP_FRAMES * FRAME_SECONDS
        move.risk += DOUBLE_RISK
    elif kind == ROLL_OFF:
        move.seconds = ROLL_OFF_SECONDS
    cdef double phase = abs(jump_speed) // SPEED_STEP * STAGGER % <int>sweep.spacing + PITCH
    move.x = left + min(phase, (right - left) / 2)
    while left <= move.x <= right:
        offer_takeoff(sweep, move, shape)
        next_takeoff(sweep)
        move.x += sweep.spacing
    next_takeoff(sweep)


cdef void add_falls(Sweep* sweep, int source) noexcept nogil:
    cdef const Scene* scene = sweep.layout.scene
    cdef const Place* place = &sweep.layout.places[source]
    cdef Move move
    cdef int side, gear, speed
    sweep.spacing = 0
    for side in range(-1, 2, 2):
        for gear in range(1, 2 * ROLL_SPEED // SPEED_STEP + 1):
            speed = gear * SPEED_STEP // 2
            if is_open(place, side) and runway(speed, ACCELERATION) + RUNWAY_MARGIN <= place.right - place.left:
                move = move_from(source, ROLL_OFF, end_of(place, side), side * speed, FLAT_HEIGHT)
                offer_flight(
                    sweep, &sweep.catches.scene, &move, place.y - CIRCLE_RADIUS,
                    fall_from(scene, &scene.platforms[source], move.speed),
                )
                next_takeoff(sweep)
                next_takeoff(sweep)


cdef int top_speed_of(const Sweep* sweep, int source, int kind, int shape) noexcept nogil:
    if not is_seat(sweep.layout, source):
        return ROLL_SPEED if kind == JUMP or sweep.thorough else STEADY_SPEED
    return MAX_CATCH_SPEED if shape == FLAT else STEADY_SPEED if shape == TALL and not sweep.thorough else TALL_SPEED


cdef bint is_worth_rising(const Layout* layout, const Place* seat, int shape) noexcept nogil:
    """Whether anything is too high for an easy jump from the shape below, or that shape does not fit throughout."""
    cdef int lower = FLAT if shape == SQUARE else shape - 1, i
    cdef double easy = seat.y - height_of(lower) - CIRCLE_RADIUS - runway(JUMP_SPEED, GRAVITY)
    for i in range(layout.scene.diamond_count):
        if layout.scene.diamonds[i].y < easy:
            return True
    for i in range(layout.first_seat):
        if layout.places[i].y < easy + 2 * CIRCLE_RADIUS:
            return True
    return not shapes_at(seat, middle(seat)) >> lower & 1


cdef void add_circle_moves(
    const Layout* layout, const CatchScene* catches, int source, bint thorough, Array* moves
) noexcept nogil:
    cdef bint riding = is_seat(layout, source)
    cdef int step = SPEED_STEP // (1 + thorough), shape, kind, gear, top_gear
    cdef Sweep sweep
    sweep.layout, sweep.catches, sweep.moves, sweep.thorough, sweep.count = layout, catches, moves, thorough, 0
    for shape in range(SHAPES if riding else 1):
        sweep_place(&sweep, source, RIDE if riding else ROLL, 0, shape)
        if shape == FLAT or thorough or (shape != LOW and is_worth_rising(layout, &layout.places[source], shape)):
            for kind in range(JUMP, DOUBLE_JUMP + 1):
                top_gear = top_speed_of(&sweep, source, kind, shape) // step
                for gear in range(-top_gear, top_gear + 1):
                    sweep_place(&sweep, source, kind, gear * step, shape)
    if riding:
        sweep_place(&sweep, source, ROLL_OFF, -DISMOUNT_SPEED, FLAT)
        sweep_place(&sweep, source, ROLL_OFF, DISMOUNT_SPEED, FLAT)
    else:
        add_falls(&sweep, source)
