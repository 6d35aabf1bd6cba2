"""Chooses take-offs by the time that they take from the circle's own state, up to the take-off after them."""

from libc.math cimport INFINITY, copysign, fabs

from gfcore_ext.control.circle.rolling cimport (
    SCATTER, SHORTEST_HOP, Approach, approach, roll_after, rolling_at, safe_speed,
)
from gfcore_ext.core.random cimport Random, random_unit
from gfcore_ext.graphs.circle.flight cimport TOP_SPEED, Motion, Scene, fall_from, jump_from, run_up
from gfcore_ext.graphs.circle.leaps cimport Departures, departures_of, leap_at
from gfcore_ext.graphs.circle.moves cimport ANY_CORNERS, JUMP, begins_with_fall, risk_for, trace_leap
from gfcore_ext.graphs.circle.platforms cimport Platform

cdef enum:
    PUSHES = 3  # to each side, against which a take-off is tested if diamonds are at stake
    SHORTLIST = 8  # take-offs whose landings are looked at closely

cdef double GRIP_SECONDS = 0.05  # the speed trails the spin, so a run-up should be over this long before its take-off
cdef double LEEWAY = 5, LEEWAY_SECONDS = 0.1  # a run-up may end late by these px, and by this long
cdef double VIA_DEPTH = 3  # px to roll on beyond the first touch of a diamond
cdef double DETOUR = 1.3  # the time to roll somewhere, over that at top speed
cdef double SWITCHING_COST = 0.3  # seconds, for another move than the route's
cdef double SHUNNING_COST = 1.5
cdef double LAUNCH_SECONDS = 0.09, LAUNCH_REACH = 20  # the middle of the time to jump after a touch, and px of slack
cdef double LAUNCH_ODDS = 0.1, LAUNCH_ODDS_PER_RISK = 0.2  # that the hop scatters too much for the jump
cdef double ROLLING_PUSH = 70, FLYING_PUSH = 160  # px by which a stray push may move a run-up, and a landing
cdef double DRIFT_SECONDS = 0.3  # for which a circle goes on at the speed that it lands with
cdef double PUSH_STEP = 20, PUSH_RISK = 2  # px/s between those pushes, and the weight of each that strands a diamond
cdef double STRANDING_RISK = 1.5
cdef double NOISE_STEP = 0.25  # seconds of noise for each variant


cdef struct Choice:
    Aim aim
    double cost  # up to its take-off


cdef inline double exposure(const Platform* platform, double x, double reach) noexcept nogil:
    """From 0, if both drops are beyond `reach` of the place, to 1 for each at its very edge."""
    cdef double left = max(1 - (x - platform.left) / reach, 0.0), right = max(1 - (platform.right - x) / reach, 0.0)
    return platform.open_left * left * left + platform.open_right * right * right


cdef int strandings(CircleGraph graph, const Errand* errand, const Aim* aim, uint64_t at_stake) noexcept nogil:
    """How many of a few pushes at take-off would put one of those diamonds out of reach."""
    cdef const Scene* scene = &graph.terrain.scene
    cdef const Platform* platform = &scene.platforms[errand.platform]
    cdef Motion motion = (
        fall_from(scene, platform, aim.vx) if begins_with_fall(aim.kind) else jump_from(scene, platform, aim.x, aim.vx)
    )
    cdef double vx = motion.vx
    cdef Flight flight
    cdef int side, size, count = 0
    for side in range(-1, 2, 2):
        for size in range(PUSHES, 0, -1):
            motion.vx = vx + side * size * PUSH_STEP
            if trace_leap(scene, aim.kind, motion, aim.rim, ANY_CORNERS, &flight) and not at_stake & ~(
                flight.landing.diamonds | departures_of(&graph.table, flight.landing.platform).reach
            ):
                break
            count += 1
    return count


cdef double risk_in(
    CircleGraph graph, const Errand* errand, const Aim* aim, const Landing* landing, const Risk* risk, uint64_t taken
) noexcept nogil:
    cdef const Platform* platforms = graph.terrain.scene.platforms
    cdef const Departures* target = departures_of(&graph.table, landing.platform)
    cdef bint must_land = errand.target != ANYWHERE
    cdef double seconds = risk_for(risk, (errand.on_foot | errand.in_flight) & ~taken, must_land), exposed = 0
    cdef uint64_t at_stake = departures_of(&graph.table, errand.platform).at_stake & ~taken
    if at_stake:
        exposed = seconds + exposure(&platforms[errand.platform], aim.start, ROLLING_PUSH)
        if not begins_with_fall(aim.kind):
            exposed += exposure(&platforms[errand.platform], aim.x, ROLLING_PUSH)
    if must_land and target.at_stake & ~(taken | landing.diamonds):
        exposed += 2 * exposure(&platforms[landing.platform], landing.x + DRIFT_SECONDS * landing.vx, FLYING_PUSH)
    at_stake = (at_stake | target.at_stake | ~target.reach) & (landing.diamonds | target.reach) & ~taken
    if at_stake:
        exposed += PUSH_RISK * strandings(graph, errand, aim, at_stake)
    return seconds + STRANDING_RISK * exposed


cdef inline Mark take_off_mark(const Aim* aim) noexcept nogil:
    cdef double x = aim.start + copysign(run_up(aim.vx), aim.vx) - GRIP_SECONDS * aim.vx
    return Mark(x=x, vx=aim.vx, leeway=LEEWAY + LEEWAY_SECONDS * fabs(aim.vx) if aim.vx else 0)


cdef inline bint must_turn(const Errand* errand, const Aim* aim, uint64_t taken) noexcept nogil:
    return errand.on_foot & ~taken != 0 and errand.side * (aim.x - errand.via) < VIA_DEPTH


cdef Mark next_mark(const Errand* errand, const Aim* aim, uint64_t taken) noexcept nogil:
    if not must_turn(errand, aim, taken):
        return take_off_mark(aim)
    cdef double turn = errand.side * errand.via + VIA_DEPTH
    return Mark(x=errand.side * max(turn, errand.side * aim.start), vx=0, leeway=0)


cdef inline double launch_seconds(
    const Aim* aim, const Roll* roll, const Mark* mark, const Platform* platform
) noexcept nogil:
    """The time to expect if the circle leaves its next touch at the aim's speed, to jump at once if it can."""
    if not (
        aim.kind == JUMP and roll.hop * 1000 > SHORTEST_HOP and roll.least < aim.vx < roll.most
        and fabs(roll.x + LAUNCH_SECONDS * aim.vx - aim.x) < LAUNCH_REACH + LAUNCH_SECONDS * fabs(aim.vx)
    ):
        return INFINITY
    cdef Roll missed = Roll(wait=0, x=roll.x, speed=aim.vx, least=aim.vx, most=aim.vx, hop=roll.hop)
    cdef double odds = min(LAUNCH_ODDS + LAUNCH_ODDS_PER_RISK * aim.risk, 1.0) * min(roll.hop * roll.hop, 1.0)
    return roll.wait + LAUNCH_SECONDS + odds * approach(&missed, mark, platform).seconds


cdef double seconds_until(
    CircleGraph graph, const Errand* errand, const Aim* aim, const Roll* roll, uint64_t taken
) noexcept nogil:
    cdef const Platform* platform = &graph.terrain.scene.platforms[errand.platform]
    cdef Mark mark = next_mark(errand, aim, taken)
    cdef double seconds = approach(roll, &mark, platform).seconds
    if not must_turn(errand, aim, taken):
        return min(seconds, launch_seconds(aim, roll, &mark, platform))
    cdef Roll turned = rolling_at(mark.x, 0)
    mark = take_off_mark(aim)
    return seconds + approach(&turned, &mark, platform).seconds


cdef double landing_speed(CircleGraph graph, const Errand* errand, const Roll* roll, uint64_t taken) noexcept nogil:
    cdef const Platform* platform = &graph.terrain.scene.platforms[errand.platform]
    cdef Mark mark = next_mark(errand, &errand.aim, taken)
    cdef Approach way = approach(roll, &mark, platform)
    if not must_turn(errand, &errand.aim, taken) and launch_seconds(&errand.aim, roll, &mark, platform) < way.seconds:
        return errand.aim.vx
    if way.speed * mark.vx <= 0 or way.gap < -mark.leeway:
        return safe_speed(roll, way.speed, platform)
    # A hop that comes out too long costs a new run-up, and one that is too short next to nothing.
    return way.speed - copysign(max(SCATTER * roll.hop - way.gap, 0.0) / 2, mark.vx)


cdef double seconds_after(
    CircleGraph graph, const Errand* errand, const Errand* following, const Flight* flight
) noexcept nogil:
    if errand.target == ANYWHERE:
        return flight.collected
    if following == NULL or following.platform != flight.landing.platform:
        return flight.landing.seconds + DETOUR * fabs(flight.landing.x - errand.onward) / TOP_SPEED
    cdef Roll roll = roll_after(&flight.landing, flight.rim)
    return seconds_until(graph, following, &following.aim, &roll, flight.landing.diamonds)


cdef int rank_aims(
    CircleGraph graph, const Errand* errand, const Errand* following, const Roll* roll, uint64_t taken,
    const Taste* taste, Choice* best, int capacity,
) noexcept nogil:
    """Write the best few aims, the cheapest first, and return how many."""
    cdef const Departures* departures = departures_of(&graph.table, errand.platform)
    cdef uint64_t missing = errand.in_flight & ~taken
    cdef double cost, bound = INFINITY
    cdef Random random = Random(taste.seed)
    cdef const Leap* leap
    cdef Aim aim
    cdef int index, k, count = 0
    for index in range(departures.first, departures.end if errand.target != NOWHERE else 0):
        leap = leap_at(&graph.table, index)
        if not fulfils(errand, &leap.flight.landing, missing):
            continue
        aim = aim_at(leap, index)
        aim.risk = taste.caution * risk_for(&leap.risk, missing, errand.target != ANYWHERE)
        cost = SWITCHING_COST * (leap.move != errand.move) + SHUNNING_COST * (index == taste.shunned)
        cost += penalty_of(taste.penalties, leap.move)
        if taste.seed:
            cost += NOISE_STEP * taste.seed * random_unit(&random)
        if not cost + aim.risk + roll.wait + leap.flight.collected < bound:
            continue
        cost += seconds_until(graph, errand, &aim, roll, taken | leap.flight.landing.diamonds)
        if not cost + aim.risk + leap.flight.collected < bound:
            continue
        aim.tail = seconds_after(graph, errand, following, &leap.flight)
        if not cost + aim.risk + aim.tail < bound:
            continue
        aim.risk = taste.caution * risk_in(graph, errand, &aim, &leap.flight.landing, &leap.risk, taken)
        aim.tail += aim.risk
        if cost + aim.tail < bound:
            count = min(count + 1, capacity)
            k = count - 1
            while k and cost + aim.tail < best[k - 1].cost + best[k - 1].aim.tail:
                best[k] = best[k - 1]
                k -= 1
            best[k].aim, best[k].cost = aim, cost
            if count == capacity:
                bound = best[count - 1].cost + best[count - 1].aim.tail
    return count


cdef double choose_aim(
    CircleGraph graph, Errand* errand, const Errand* following, const Roll* roll, uint64_t taken, const Taste* taste
) noexcept nogil:
    cdef Choice best
    if not rank_aims(graph, errand, following, roll, taken, taste, &best, 1):
        return seconds_until(graph, errand, &errand.aim, roll, taken) + errand.aim.tail
    errand.aim = best.aim
    return best.cost + best.aim.tail


cdef void choose_aims(
    CircleGraph graph, Errand* errand, Errand* following, const Roll* roll, uint64_t taken, const Taste* taste
) noexcept nogil:
    cdef Choice shortlist[SHORTLIST]
    cdef const Choice* choice
    cdef const Flight* flight
    cdef Errand second = following[0]
    cdef double cost, least = INFINITY
    cdef Roll landed
    if following.platform == NOWHERE:
        choose_aim(graph, errand, NULL, roll, taken, taste)
        return
    for choice in shortlist[:rank_aims(graph, errand, NULL, roll, taken, taste, shortlist, SHORTLIST)]:
        flight = &leap_at(&graph.table, choice.aim.leap).flight
        landed = roll_after(&flight.landing, flight.rim)
        cost = choose_aim(graph, &second, NULL, &landed, taken | flight.landing.diamonds, taste)
        if choice.cost + choice.aim.risk + cost < least:
            least, errand.aim, following.aim = choice.cost + choice.aim.risk + cost, choice.aim, second.aim
            errand.aim.tail = choice.aim.risk + seconds_after(graph, errand, following, flight)
