"""Gathers the leaps of every platform, with as much effort as the level needs, and groups them into moves."""

from gfcore_ext.core.array cimport array_append, array_extend, array_free, array_reserve, empty_array
from gfcore_ext.core.bits cimport low_bits, popcount
from gfcore_ext.graphs.circle.flight cimport Landing, Motion, rolled_diamonds, trace_flight
from gfcore_ext.graphs.circle.moves cimport QUICK, THOROUGH, Effort, find_leaps, risk_for

cdef enum:
    USUAL_LEAPS = 512

cdef double SAFE_RISK = 4  # seconds: a level that needs a riskier leap may have a better one among the thorough


cdef struct Visit:
    bint reached, searched
    uint64_t taken  # by the richest walk found to the platform


cdef void free_leaps(LeapTable* table) noexcept nogil:
    array_free(&table.leaps)
    array_free(&table.departures)


cdef bint fill_leaps(LeapTable* table, const Scene* scene, const Lattice* lattice, Point start) noexcept nogil:
    cdef Array scratch = empty_array(), visits = empty_array()
    cdef Landing drop
    cdef int platform
    cdef bint filled = (
        array_reserve(&table.leaps, USUAL_LEAPS, sizeof(Leap))
        and array_extend(&table.departures, scene.platform_count, sizeof(Departures)) != NULL
        and array_extend(&visits, scene.platform_count, sizeof(Visit)) != NULL
    )
    if filled:
        for platform in range(scene.platform_count):
            search_platform(table, scene, lattice, platform, QUICK, &scratch)
        if not trace_flight(scene, Motion(x=start.x, y=start.y, vx=0, vy=0, rim=0), &drop, 1):
            drop.platform = -1
        if not takes_all(table, scene, &drop, <Visit*>visits.items):
            search_thoroughly(table, scene, lattice, <Visit*>visits.items, &scratch)
        filled = not (scratch.failed or table.leaps.failed) and number_moves(table, scene.platform_count)
    array_free(&scratch)
    array_free(&visits)
    return filled


cdef void search_platform(
    LeapTable* table, const Scene* scene, const Lattice* lattice, int platform, Effort effort, Array* scratch
) noexcept nogil:
    cdef Departures* departures = <Departures*>table.departures.items + platform
    departures.on_foot = rolled_diamonds(
        scene, scene.platforms[platform].y, scene.platforms[platform].left, scene.platforms[platform].right
    )
    departures.first = table.leaps.count
    find_leaps(scene, platform, lattice, effort, scratch, &table.leaps)
    departures.end = table.leaps.count


cdef bint takes_all(const LeapTable* table, const Scene* scene, const Landing* drop, Visit* visits) noexcept nogil:
    """Whether safe leaps take every diamond. Each platform keeps only its richest walk, so it may say no wrongly."""
    cdef const Leap* leap
    cdef Visit* target
    cdef uint64_t taken, every = low_bits(scene.diamond_count)
    cdef bint changed = drop.platform >= 0
    cdef int i
    for i in range(scene.platform_count):
        visits[i] = Visit(reached=drop.platform in (i, -1), searched=False, taken=0)
    if changed:
        visits[drop.platform].taken = drop.diamonds | departures_of(table, drop.platform).on_foot
        if visits[drop.platform].taken == every:
            return True
    while changed:
        changed = False
        for i in range(table.leaps.count):
            leap = leap_at(table, i)
            target = &visits[leap.flight.landing.platform]
            taken = leap.flight.landing.diamonds | departures_of(table, leap.flight.landing.platform).on_foot
            taken |= visits[leap.source].taken
            if not visits[leap.source].reached or (target.reached and not taken & ~target.taken):
                continue
            if risk_for(&leap.risk, ~visits[leap.source].taken, True) > SAFE_RISK:
                continue
            if taken == every:
                return True
            if not target.reached or popcount(taken) > popcount(target.taken):
                target.reached, target.taken, changed = True, taken, True
    return False


cdef void search_thoroughly(
    LeapTable* table, const Scene* scene, const Lattice* lattice, Visit* visits, Array* scratch
) noexcept nogil:
    """Search again from each platform that has been reached, and from those that this leads to."""
    cdef const Departures* departures
    cdef int i, platform = 0
    while platform < scene.platform_count:
        if visits[platform].searched or not visits[platform].reached:
            platform += 1
            continue
        search_platform(table, scene, lattice, platform, THOROUGH, scratch)
        visits[platform].searched, departures = True, departures_of(table, platform)
        for i in range(departures.first, departures.end):
            visits[leap_at(table, i).flight.landing.platform].reached = True
        platform = 0


cdef inline bint are_alike(const Leap* one, const Leap* other) noexcept nogil:
    return (
        one.flight.landing.platform == other.flight.landing.platform
        and one.flight.landing.diamonds == other.flight.landing.diamonds
        and one.kind == other.kind
        and (one.vx < 0) == (other.vx < 0)
        and (one.flight.landing.bounces > 0) == (other.flight.landing.bounces > 0)
        and (one.flight.landing.corners > 0) == (other.flight.landing.corners > 0)
    )


cdef bint number_moves(LeapTable* table, int platform_count) noexcept nogil:
    cdef Leap* leaps = <Leap*>table.leaps.items
    cdef Array examples = empty_array()  # the first leap of each of a platform's moves
    cdef int platform, i, k
    if not array_reserve(&examples, table.leaps.count + 1, sizeof(int)):
        return False
    for platform in range(platform_count):
        examples.count = 0
        for i in range(departures_of(table, platform).first, departures_of(table, platform).end):
            k = examples.count - 1
            while k >= 0 and not are_alike(&leaps[i], &leaps[(<int*>examples.items)[k]]):
                k -= 1
            if k < 0:
                k = examples.count
                (<int*>array_append(&examples, sizeof(int)))[0] = i
            leaps[i].move = table.move_count + k
        table.move_count += examples.count
    array_free(&examples)
    return True
