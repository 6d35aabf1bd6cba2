"""Chooses take-offs by the time that they take from the circle's own state, up to the take-off after them."""

from libc.math cimport INFINITY, copysign, fabs

from gfcore_ext.control.circle.rolling cimport approach, roll_after, rolling_at
from gfcore_ext.core.random cimport Random, random_unit
from gfcore_ext.graphs.circle.flight cimport TOP_SPEED, run_up
from gfcore_ext.graphs.circle.leaps cimport Departures, departures_of, leap_at
from gfcore_ext.graphs.circle.moves cimport risk_for
from gfcore_ext.graphs.circle.platforms cimport Platform

cdef double GRIP_SECONDS = 0.05  # the speed trails the spin, so a run-up should be over this long before its take-off
cdef double LEEWAY = 5, LEEWAY_SECONDS = 0.1  # a run-up may end late by these px, and by this long
cdef double VIA_DEPTH = 3  # px to roll on beyond the first touch of a diamond
cdef double DETOUR = 1.3  # the time to roll somewhere, over that at top speed
cdef double SWITCHING_COST = 0.3  # seconds, for another move than the route's
cdef double SHUNNING_COST = 1.5
cdef double NOISE_STEP = 0.25  # seconds of noise for each variant


cdef Aim aim_at(const Leap* leap, int index) noexcept nogil:
    return Aim(kind=leap.kind, leap=index, x=leap.x, vx=leap.vx, start=leap.start, rim=leap.flight.rim, tail=0)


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


cdef double seconds_until(
    CircleGraph graph, const Errand* errand, const Aim* aim, const Roll* roll, uint64_t taken
) noexcept nogil:
    cdef const Platform* platform = &graph.terrain.scene.platforms[errand.platform]
    cdef Mark mark = next_mark(errand, aim, taken)
    cdef double seconds = approach(roll, &mark, platform).seconds
    if not must_turn(errand, aim, taken):
        return seconds
    cdef Roll turned = rolling_at(mark.x, 0)
    mark = take_off_mark(aim)
    return seconds + approach(&turned, &mark, platform).seconds


cdef double seconds_after(
    CircleGraph graph, const Errand* errand, const Errand* following, const Flight* flight
) noexcept nogil:
    if errand.target == ANYWHERE:
        return flight.collected
    if following == NULL or following.platform != flight.landing.platform:
        return flight.landing.seconds + DETOUR * fabs(flight.landing.x - errand.onward) / TOP_SPEED
    cdef Roll roll = roll_after(&flight.landing, flight.rim)
    return seconds_until(graph, following, &following.aim, &roll, flight.landing.diamonds)


cdef double choose_aim(
    CircleGraph graph, Errand* errand, const Errand* following, const Roll* roll, uint64_t taken, const Taste* taste
) noexcept nogil:
    cdef const Departures* departures = departures_of(&graph.table, errand.platform)
    cdef uint64_t missing = errand.in_flight & ~taken
    cdef double wait, cost, least = INFINITY, chosen_wait = seconds_until(graph, errand, &errand.aim, roll, taken)
    cdef Random random = Random(taste.seed)
    cdef const Leap* leap
    cdef Aim aim
    cdef int index
    for index in range(departures.first, departures.end if errand.target != NOWHERE else 0):
        leap = leap_at(&graph.table, index)
        if not fulfils(errand, &leap.flight.landing, missing):
            continue
        aim = aim_at(leap, index)
        aim.tail = taste.caution * risk_for(&leap.risk, missing, errand.target != ANYWHERE)
        cost = SWITCHING_COST * (leap.move != errand.move) + SHUNNING_COST * (index == taste.shunned)
        if taste.penalties != NULL:
            cost += taste.penalties[leap.move]
        if taste.seed:
            cost += NOISE_STEP * taste.seed * random_unit(&random)
        if not cost + aim.tail + leap.flight.collected < least:
            continue
        wait = seconds_until(graph, errand, &aim, roll, taken | leap.flight.landing.diamonds)
        if not cost + aim.tail + leap.flight.collected + wait < least:
            continue
        aim.tail += seconds_after(graph, errand, following, &leap.flight)
        if cost + wait + aim.tail < least:
            least, chosen_wait, errand.aim = cost + wait + aim.tail, wait, aim
    return chosen_wait
