"""A depth-first search of flights. It branches on the thrust at the start, at a diamond and after a wall."""

from libc.math cimport INFINITY, fabs

from gfcore_ext.core.bits cimport bit, lowest_bit, popcount
from gfcore_ext.core.constants cimport ARENA_HEIGHT, FLAT_HEIGHT, FRAME_SECONDS, MORPH_STEP, TALL_HEIGHT
from gfcore_ext.graphs.grid cimport Band, Box, Grid, Span, band_at, box_is_free, is_free, pixel, run_from, span_is_free
from gfcore_ext.graphs.rectangle.arcs cimport (
    AT_WALL, HARD_IMPACT, IN_THE_AIR, INSIDE_WALL, ON_GROUND, TRACKING_ERROR, Impact, cast, pose_after, risk_of_impact,
    risk_of_passing,
)
from gfcore_ext.graphs.rectangle.dynamics cimport (
    BRAKING, DIAMOND_REACH, THRUST, clamp, fall_seconds, morph_seconds, overlap, runway, side_of, width_at,
)
from gfcore_ext.graphs.rectangle.footing cimport HIGH_HEIGHT, Stretch, end_of
from gfcore_ext.graphs.rectangle.landing cimport land

cdef enum:
    MAX_ARCS = 14         # that follow one choice at the start; twice as many if the target is known
    MAX_NEARBY = 5        # diamonds
    MAX_THRUSTS = 12      # from one pose
    SAME_THRUST = 10      # px/s²: two that differ by less are not both tried
    USUAL_THRUST = 155    # leaves the controller some for corrections
    MOST_THRUST = 195
    TOUCH_SAMPLES = 6     # times at which a passing diamond is tested
    LEAST_OVERLAP = 3     # px with a diamond
    SURE_OVERLAP = 24
    SOFT_IMPACT = 50      # px/s, below which it stays at a wall
    FLUSH_CONTACT = 30    # px of its side that must meet a wall for it not to trip
    SHAFT_ROOM = 24       # px of spare width, with less of which there is no steering
    LANDING_MARGIN = 32   # px from a stretch's ends, where there is room
    MORPH_FRAMES = 4      # in one step of a morphing arc

cdef double REBOUND = 0.3        # the share of its speed that a wall gives back
cdef double SHORTEST_ARC = 0.12  # seconds
cdef double TRIP_RISK = 2
cdef double MORPH_RISK = 0.3


cdef struct Thrusts:
    int count
    double items[MAX_THRUSTS]


cdef void search_flights(Footing footing, FlightSearch* search, Pose start, bint may_morph) noexcept nogil:
    cdef Flight flight
    flight.start = flight.end = start
    flight.seconds = flight.risk = flight.diamonds = flight.count = 0
    search.nearby = nearby_diamonds(search, &start)
    renew_budget(search, &flight)
    branch(footing, search, &flight, may_morph)


cdef uint64_t nearby_diamonds(const FlightSearch* search, const Pose* start) noexcept nogil:
    """Of the wanted diamonds that a flight might reach, those that only a flight takes, and then the highest."""
    cdef const Diamonds* diamonds = search.diamonds
    cdef uint64_t rest = search.wanted, nearby = 0
    cdef double seconds, drift, rank, worst
    cdef int diamond, last
    while rest:
        diamond = lowest_bit(rest)
        rest &= rest - 1
        seconds = fall_seconds(diamonds.y[diamond] + TALL_HEIGHT + DIAMOND_REACH - start.bottom, start.vy)
        drift = diamonds.x[diamond] - start.x
        drift -= clamp(drift, min(start.vx * seconds, 0.0), max(start.vx * seconds, 0.0))
        if seconds > 0 and fabs(drift) < 0.5 * (THRUST * seconds * seconds + TALL_HEIGHT) + DIAMOND_REACH:
            nearby |= bit(diamond)
    while popcount(nearby) > MAX_NEARBY and search.target == ANY_STRETCH:
        rest, worst, last = nearby, -INFINITY, 0
        while rest:
            diamond = lowest_bit(rest)
            rest &= rest - 1
            rank = diamonds.y[diamond] - ARENA_HEIGHT * <int>(diamonds.airborne >> diamond & 1)
            if rank > worst:
                worst, last = rank, diamond
        nearby &= ~bit(last)
    return nearby


cdef inline void renew_budget(FlightSearch* search, const Flight* flight) noexcept nogil:
    """Each of the first choices gets its own, or the search would spend all on a few of them."""
    if not flight.count and not flight.seconds:
        search.arcs_left = MAX_ARCS if search.target == ANY_STRETCH else 2 * MAX_ARCS


cdef void branch(Footing footing, FlightSearch* search, const Flight* flight, bint may_morph) noexcept nogil:
    cdef Thrusts thrusts
    cdef double thrust
    cdef bint has_hugged_wall = False
    if leaves_shaft(footing, search, flight):
        return
    choose_thrusts(footing, search, flight, &thrusts)
    for thrust in thrusts.items[:thrusts.count]:
        renew_budget(search, flight)
        follow(footing, search, flight, thrust, &has_hugged_wall)
    renew_budget(search, flight)
    grow_to_diamonds(footing, search, flight)
    if may_morph and flight.count < MAX_WAYPOINTS - 1:
        renew_budget(search, flight)
        morph(footing, search, flight[0], FLAT_HEIGHT)
        if not flight.count:
            renew_budget(search, flight)
            morph(footing, search, flight[0], TALL_HEIGHT)


cdef void grow_to_diamonds(Footing footing, FlightSearch* search, const Flight* before) noexcept nogil:
    """For a diamond that it would pass under: gather speed first, and grow at the last moment."""
    cdef const Pose* pose = &before.end
    cdef uint64_t rest = search.nearby & ~before.diamonds
    cdef double x, y, seconds, pushing, miss, thrust, ignored = 0
    cdef Flight flight
    if search.target == ANY_STRETCH:
        rest &= search.diamonds.airborne
    if pose.height > HIGH_HEIGHT or before.count > 1:
        return
    while rest and search.arcs_left > 0:
        x, y = search.diamonds.x[lowest_bit(rest)], search.diamonds.y[lowest_bit(rest)]
        rest &= rest - 1
        seconds = fall_seconds(y + pose.height - pose.bottom, pose.vy)
        if fabs(thrust_towards(pose, x, 0.5 * width_at(pose.height) + TRACKING_ERROR, seconds)) <= USUAL_THRUST:
            continue
        seconds = fall_seconds(y + TALL_HEIGHT - pose.bottom, pose.vy)
        pushing, miss = seconds - morph_seconds(pose.height, TALL_HEIGHT), x - pose.x - pose.vx * seconds
        miss -= clamp(miss, -DIAMOND_REACH, DIAMOND_REACH)
        if pushing < SHORTEST_ARC or fabs(miss) > MOST_THRUST * pushing * (seconds - 0.5 * pushing) + SURE_OVERLAP:
            continue
        flight, thrust = before[0], clamp(miss / (pushing * (seconds - 0.5 * pushing)), -MOST_THRUST, MOST_THRUST)
        if extend(footing, search, &flight, thrust, pushing, &ignored).ending == IN_THE_AIR:
            add_waypoint(&flight, thrust)
            morph(footing, search, flight, TALL_HEIGHT)


cdef bint leaves_shaft(Footing footing, FlightSearch* search, const Flight* before) noexcept nogil:
    """If walls are close on both sides, there is no choice but to fall down the middle until they end."""
    cdef const Grid* grid = &footing.field.grid
    cdef const Pose* pose = &before.end
    cdef const Band* band = band_at(grid, pixel(pose.bottom - pose.height + 1))
    cdef const Span* run
    cdef double width = width_at(pose.height), end = 0, middle = pose.x
    while band.top <= pose.bottom and band + 1 < grid.bands + grid.n_bands:
        run = run_from(grid, band, pixel(pose.x))
        if run.left <= pose.x and width - 2 <= run.right + 1 - run.left < width + SHAFT_ROOM:
            end, middle = band.bottom, 0.5 * (run.left + run.right + 1)
        band += 1
    if not end or fabs(pose.vx) > 2 * SOFT_IMPACT or before.count == MAX_WAYPOINTS:
        return False
    cdef Flight flight = before[0]
    flight.end.x = middle
    coast(footing, search, &flight, end)
    return True


cdef void coast(Footing footing, FlightSearch* search, Flight* flight, double row) noexcept nogil:
    """Fall straight down until its top is below the row."""
    cdef double seconds = fall_seconds(row + 1 + flight.end.height - flight.end.bottom, flight.end.vy), ignored = 0
    flight.end.vx = 0
    cdef Impact impact = extend(footing, search, flight, 0, seconds, &ignored)
    add_waypoint(flight, 0)
    if impact.ending == ON_GROUND:
        land(footing, search, flight, impact.band)
    elif impact.ending == IN_THE_AIR:
        branch(footing, search, flight, True)


cdef inline void add_thrust(Thrusts* thrusts, double thrust) noexcept nogil:
    cdef double other
    for other in thrusts.items[:thrusts.count]:
        if fabs(other - thrust) < SAME_THRUST:
            return
    if thrusts.count < MAX_THRUSTS and fabs(thrust) <= MOST_THRUST:
        thrusts.items[thrusts.count] = thrust
        thrusts.count += 1


cdef inline double thrust_towards(const Pose* pose, double x, double slack, double seconds) noexcept nogil:
    """The least that brings the centre within `slack` of x at that time."""
    cdef double miss = x - pose.x - pose.vx * seconds
    return 2 * (miss - clamp(miss, -slack, slack)) / (seconds * seconds) if seconds > SHORTEST_ARC else INFINITY


cdef void choose_thrusts(
    Footing footing, const FlightSearch* search, const Flight* flight, Thrusts* thrusts
) noexcept nogil:
    cdef const Pose* pose = &flight.end
    cdef uint64_t rest = search.nearby & ~flight.diamonds
    cdef int index
    thrusts.count = 0
    add_thrust(thrusts, 0)
    add_thrust(thrusts, USUAL_THRUST)
    add_thrust(thrusts, -USUAL_THRUST)
    while rest:
        aim_at_diamond(pose, search.diamonds.x[lowest_bit(rest)], search.diamonds.y[lowest_bit(rest)], thrusts)
        rest &= rest - 1
    if search.target != ANY_STRETCH:
        aim_at_stretch(pose, footing.stretches + search.target, thrusts)
        add_thrust(thrusts, 0.5 * USUAL_THRUST)
        add_thrust(thrusts, -0.5 * USUAL_THRUST)
        add_thrust(thrusts, MOST_THRUST)
        add_thrust(thrusts, -MOST_THRUST)
        return
    for index in range(footing.n_stretches):
        if footing.stretches[index].ground > pose.bottom:
            aim_at_stretch(pose, footing.stretches + index, thrusts)


cdef inline void aim_at_diamond(const Pose* pose, double x, double y, Thrusts* thrusts) noexcept nogil:
    """Squarely if that is easy, and otherwise with the nearer side, as late as can be."""
    cdef double reach = 0.5 * width_at(pose.height)
    cdef double seconds = fall_seconds(y + 0.5 * pose.height - pose.bottom, pose.vy)
    cdef double thrust = thrust_towards(pose, x, 0.5 * reach, seconds)
    if fabs(thrust) <= USUAL_THRUST:
        add_thrust(thrusts, thrust)
    if fabs(thrust) > 0.5 * USUAL_THRUST:
        seconds = fall_seconds(y + pose.height - pose.bottom, pose.vy)
        if fabs(thrust_towards(pose, x, reach + DIAMOND_REACH - LEAST_OVERLAP, seconds)) <= MOST_THRUST:
            add_thrust(thrusts, clamp(thrust_towards(pose, x, reach + 8, seconds), -MOST_THRUST, MOST_THRUST))


cdef inline void aim_at_stretch(const Pose* pose, const Stretch* stretch, Thrusts* thrusts) noexcept nogil:
    """At the nearest place that is well on it, unless one of the usual thrusts is sure to get there."""
    cdef double seconds = fall_seconds(stretch.ground - pose.bottom, pose.vy)
    cdef double middle = 0.5 * (end_of(stretch, -1) + end_of(stretch, 1)), half = end_of(stretch, 1) - middle
    cdef double slack = max(half - LANDING_MARGIN, 0.0), spacing = 0.5 * USUAL_THRUST * seconds * seconds
    cdef double thrust = thrust_towards(pose, middle, slack, seconds)
    if fabs(thrust_towards(pose, middle, half, seconds)) > MOST_THRUST:
        return
    if slack < spacing or fabs(thrust) > USUAL_THRUST:
        add_thrust(thrusts, clamp(thrust, -MOST_THRUST, MOST_THRUST))
    if slack < spacing:  # and short of the middle, to leave room for braking
        middle -= clamp(0.5 * side_of(pose.vx) * runway(pose.vx, BRAKING), -0.7 * half, 0.7 * half)
        add_thrust(thrusts, thrust_towards(pose, middle, 0, seconds))


cdef void follow(
    Footing footing, FlightSearch* search, const Flight* before, double thrust, bint* has_hugged_wall
) noexcept nogil:
    """Hold a thrust until something is met. Of the thrusts that lead at once into a wall, one stands for all."""
    if search.arcs_left <= 0 or before.count == MAX_WAYPOINTS:
        return
    search.arcs_left -= 1
    cdef Flight flight = before[0]
    cdef double touch_seconds = INFINITY, ignored = 0
    cdef Impact impact = extend(footing, search, &flight, thrust, INFINITY, &touch_seconds)
    if impact.ending == ON_GROUND:
        add_waypoint(&flight, thrust)
        land(footing, search, &flight, impact.band)
    elif impact.ending == AT_WALL and impact.seconds > 2 * SHORTEST_ARC:
        add_waypoint(&flight, thrust)
        meet_wall(footing, search, &flight, &impact)
    elif impact.ending == AT_WALL and not has_hugged_wall[0]:
        has_hugged_wall[0] = True
        meet_wall(footing, search, &flight, &impact)
    if SHORTEST_ARC < touch_seconds < impact.seconds - SHORTEST_ARC and before.count < MAX_WAYPOINTS - 2:
        flight = before[0]
        extend(footing, search, &flight, thrust, touch_seconds, &ignored)
        add_waypoint(&flight, thrust)
        if flight.diamonds != before.diamonds:
            branch(footing, search, &flight, False)


cdef Impact extend(
    Footing footing, FlightSearch* search, Flight* flight, double thrust, double horizon, double* touch_seconds
) noexcept nogil:
    """Add an arc and its diamonds to the flight, and lower `touch_seconds` to when the first of them is taken."""
    cdef Impact impact = cast(&footing.field.grid, &flight.end, thrust, horizon, flight.seconds)
    cdef uint64_t rest = search.nearby & ~flight.diamonds
    cdef Pose end = pose_after(&flight.end, thrust, impact.seconds)
    cdef int diamond
    while rest:
        diamond = lowest_bit(rest)
        rest &= rest - 1
        if flight.end.bottom - end.height < search.diamonds.y[diamond] + DIAMOND_REACH < end.bottom + 2 * DIAMOND_REACH:
            touch_seconds[0] = min(touch_seconds[0], touch(flight, search.diamonds, diamond, thrust, impact.seconds))
    flight.end, flight.seconds, flight.risk = end, flight.seconds + impact.seconds, flight.risk + impact.risk
    return impact


cdef double touch(Flight* flight, const Diamonds* diamonds, int diamond, double thrust, double horizon) noexcept nogil:
    """Take the diamond if the arc touches it. Returns when, or infinity."""
    cdef const Pose* start = &flight.end
    cdef double x = diamonds.x[diamond], y = diamonds.y[diamond], depth, deepest = LEAST_OVERLAP, when = INFINITY
    cdef double first = fall_seconds(y - start.bottom, start.vy) if y > start.bottom else 0
    cdef double last = min(fall_seconds(y + start.height - start.bottom, start.vy), horizon), seconds
    cdef Pose pose = pose_after(start, thrust, min(first, last))
    cdef double sweep = (fabs(pose.vx) + fabs(thrust) * (last - first)) * max(last - first, 0.0)
    cdef int sample, side = 0
    if fabs(x - pose.x) - sweep > 0.5 * width_at(start.height) + DIAMOND_REACH:
        return INFINITY
    for sample in range(TOUCH_SAMPLES):
        seconds = min(first + (last - first) * sample / (TOUCH_SAMPLES - 1), last)
        pose = pose_after(start, thrust, seconds)
        depth = overlap(pose.height, pose.x, pose.bottom, x, y)
        if depth > deepest and deepest < SURE_OVERLAP:
            deepest, when, side = depth, seconds, side_of(x - pose.x)
    if when < INFINITY:
        flight.diamonds |= bit(diamond)
        flight.risk += risk_of_passing(deepest, side * thrust, flight.seconds + when)
    return when


cdef inline void add_waypoint(Flight* flight, double thrust) noexcept nogil:
    flight.waypoints[flight.count] = Waypoint(
        x=flight.end.x, bottom=flight.end.bottom, vx=flight.end.vx, thrust=thrust, height=flight.end.height
    )
    flight.count += 1


cdef void meet_wall(Footing footing, FlightSearch* search, Flight* flight, const Impact* wall) noexcept nogil:
    """Bounce off it, or fall along it until it ends."""
    cdef const Grid* grid = &footing.field.grid
    cdef double speed = fabs(flight.end.vx)
    cdef int x = pixel(flight.end.x + wall.side * (0.5 * width_at(flight.end.height) + 2))
    cdef const Band* band = wall.band
    if speed > HARD_IMPACT or flight.count == MAX_WAYPOINTS:
        return
    flight.risk += risk_of_impact(speed)
    if is_free(grid, x, pixel(flight.end.bottom) - FLUSH_CONTACT) and is_free(grid, x, band.top - 1):
        flight.risk += TRIP_RISK * min(speed / SOFT_IMPACT, 2.0)
    if speed > SOFT_IMPACT:
        flight.end.vx *= -REBOUND
        branch(footing, search, flight, False)
        return
    while band + 1 < grid.bands + grid.n_bands and not span_is_free(grid, band + 1, x, x):
        band += 1
    coast(footing, search, flight, band.bottom)


cdef void morph(Footing footing, FlightSearch* search, Flight flight, double height) noexcept nogil:
    """Change shape, with no thrust, until it is done, lands or runs out of room."""
    cdef double first_height = flight.end.height, ignored = 0
    cdef Impact impact
    cdef Pose pose
    impact.ending = IN_THE_AIR
    if search.arcs_left <= 0:
        return
    search.arcs_left -= 2
    while impact.ending == IN_THE_AIR:
        pose = flight.end
        if height < first_height:
            pose.height = max(pose.height - MORPH_FRAMES * MORPH_STEP, height)
            pose.bottom += 0.5 * (flight.end.height - pose.height)  # the game flattens it about its lower side
        else:
            pose.height = min(width_at(width_at(pose.height) - MORPH_FRAMES * MORPH_STEP), height)
        if pose.height == flight.end.height or not has_room(&footing.field.grid, &pose):
            break
        pose.bottom = min(pose.bottom, ground_below(&footing.field.grid, &pose, flight.end.bottom))
        flight.end = pose
        impact = extend(footing, search, &flight, 0, MORPH_FRAMES * FRAME_SECONDS, &ignored)
    if flight.end.height == first_height or impact.ending == INSIDE_WALL or impact.ending == AT_WALL:
        return
    flight.risk += MORPH_RISK
    add_waypoint(&flight, 0)
    if impact.ending == ON_GROUND:
        land(footing, search, &flight, impact.band)
    else:
        branch(footing, search, &flight, False)


cdef inline int ground_below(const Grid* grid, const Pose* pose, double y) noexcept nogil:
    cdef double reach = 0.5 * width_at(pose.height)
    cdef const Band* band = band_at(grid, pixel(y))
    while band.top <= pose.bottom and span_is_free(grid, band, pixel(pose.x - reach), pixel(pose.x + reach)):
        band += 1
    return band.top


cdef inline bint has_room(const Grid* grid, const Pose* pose) noexcept nogil:
    """But for the rows by which a step of flattening may have sunk it into the ground."""
    cdef double reach = 0.5 * width_at(pose.height)
    cdef int top = pixel(pose.bottom - pose.height), knee = pixel(pose.bottom) - MORPH_FRAMES * MORPH_STEP // 2 - 2
    return box_is_free(grid, Box(pixel(pose.x - reach), top, pixel(pose.x + reach), knee))


def first_impact(Footing footing not None, double x, double bottom, double vx, double vy, double height, double thrust):
    """`cast` for Python: the seconds until one arc meets something, and whether that is the ground."""
    cdef Pose pose = Pose(x=x, bottom=bottom, vx=vx, vy=vy, height=height)
    if not (fabs(x) + fabs(bottom) + fabs(vx) + fabs(vy) + fabs(thrust) < 1e6 and 1 <= height < 1e6):
        raise ValueError("the pose is out of range")
    cdef Impact impact = cast(&footing.field.grid, &pose, thrust, INFINITY, 0)
    return impact.seconds, impact.ending == ON_GROUND
