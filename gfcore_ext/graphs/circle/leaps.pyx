"""Gathers the leaps of every platform, with as much effort as the level needs, and groups them into moves."""

from libc.math cimport INFINITY

from gfcore_ext.core.array cimport array_append, array_extend, array_free, array_reserve, empty_array
from gfcore_ext.core.bits cimport low_bits, popcount
from gfcore_ext.core.constants cimport ARENA_HEIGHT, MAX_DIAMONDS
from gfcore_ext.graphs.circle.flight cimport Landing, Motion, rolled_diamonds, trace_flight
from gfcore_ext.graphs.circle.moves cimport CAREFUL, LAST_RESORT, THOROUGH, Effort, find_leaps, risk_for
from gfcore_ext.graphs.circle.platforms cimport Platform

cdef enum:
    USUAL_LEAPS = 512
    MOST_RECOVERIES = 6  # searches for them
    PIT_WIDTH = 200  # px: between walls, so narrow a platform is cheap to search thoroughly, and likely to need it

cdef double SAFE_RISK = 4  # seconds: a level that needs a riskier leap may have a better one among the thorough


cdef struct Visit:
    int effort  # with which the platform has been searched
    bint reached  # by the walks of `takes_all`
    uint64_t taken  # by the best of them


cdef struct Builder:
    LeapTable* table
    const Scene* scene
    const Lattice* lattice
    Visit* visits  # for each platform
    Array scratch
    int budget  # what is left of the lattice's


cdef void free_leaps(LeapTable* table) noexcept nogil:
    array_free(&table.leaps)
    array_free(&table.departures)


cdef bint fill_leaps(LeapTable* table, const Scene* scene, const Lattice* lattice, Point start) noexcept nogil:
    cdef Array visits = empty_array()
    cdef Builder builder
    builder.table, builder.scene, builder.lattice, builder.scratch = table, scene, lattice, empty_array()
    builder.budget = lattice.budget
    cdef int platform
    builder.visits = <Visit*>array_extend(&visits, scene.platform_count, sizeof(Visit))
    cdef bint filled = (
        builder.visits != NULL
        and array_reserve(&table.leaps, USUAL_LEAPS, sizeof(Leap))
        and array_extend(&table.departures, scene.platform_count, sizeof(Departures)) != NULL
    )
    if filled:
        for platform in range(scene.platform_count):
            search_platform(&builder, platform, lattice.least_effort)
        search_for_route(&builder, start)
        find_reach(table, scene, SAFE_RISK)
        if lattice.recoveries:
            search_for_recoveries(&builder)
        find_stakes(table, scene)
        filled = not (builder.scratch.failed or table.leaps.failed) and number_moves(table, scene.platform_count)
    array_free(&builder.scratch)
    array_free(&visits)
    return filled


cdef void search_platform(Builder* builder, int index, int effort) noexcept nogil:
    cdef const Platform* platform = &builder.scene.platforms[index]
    cdef Departures* departures = <Departures*>builder.table.departures.items + index
    builder.visits[index].effort = effort
    departures.on_foot = rolled_diamonds(builder.scene, platform.y, platform.left, platform.right)
    departures.first = builder.table.leaps.count
    find_leaps(builder.scene, index, builder.lattice, <Effort>effort, &builder.scratch, &builder.table.leaps)
    departures.end = builder.table.leaps.count


cdef bint search_harder(Builder* builder, int platform) noexcept nogil:
    """False if there is no such platform, or no budget left."""
    builder.budget -= builder.scene.box_count
    if platform < 0 or builder.budget < 0:
        return False
    search_platform(builder, platform, builder.visits[platform].effort + 1)
    return True


# A route from the start

cdef void search_for_route(Builder* builder, Point start) noexcept nogil:
    cdef Landing drop
    cdef int platform, most
    if not trace_flight(builder.scene, Motion(x=start.x, y=start.y, vx=0, vy=0, rim=0), &drop, 1):
        drop.platform = -1
    while not takes_all(builder.table, builder.scene, &drop, SAFE_RISK, builder.visits):
        most = LAST_RESORT if builder.lattice.air_jumps else THOROUGH
        if takes_all(builder.table, builder.scene, &drop, INFINITY, builder.visits):
            most = THOROUGH  # beyond which no leap is safe
        platform = least_searched(builder.scene, builder.visits, most)
        if not search_harder(builder, platform):
            return


cdef bint takes_all(
    LeapTable* table, const Scene* scene, const Landing* drop, double most_risk, Visit* visits
) noexcept nogil:
    """Whether a walk takes every diamond. Each platform keeps only its best walk, so it may say no wrongly."""
    cdef uint64_t every = low_bits(scene.diamond_count)
    cdef bint changed = drop.platform >= 0, complete = False
    cdef int platform
    find_reach(table, scene, most_risk)
    for platform in range(scene.platform_count):
        visits[platform].reached, visits[platform].taken = drop.platform in (platform, -1), 0
    if changed:
        visits[drop.platform].taken = drop.diamonds | departures_of(table, drop.platform).on_foot
    while changed:
        changed = False
        for platform in range(scene.platform_count):
            if visits[platform].reached:
                changed |= walk_on(table, platform, most_risk, visits)
                complete |= visits[platform].taken == every
    return complete


cdef inline int promise(uint64_t taken, uint64_t reach) noexcept nogil:
    """Ranks the walks to a platform: by the diamonds that they have not stranded, and then by those taken."""
    return popcount(taken | reach) * (MAX_DIAMONDS + 1) + popcount(taken)


cdef inline bint walk_on(const LeapTable* table, int platform, double most_risk, Visit* visits) noexcept nogil:
    """Extend the platform's walk by each of its leaps. True if some platform gains by it."""
    cdef const Leap* leap
    cdef Visit* target
    cdef uint64_t taken, reach
    cdef bint changed = False
    cdef int i
    for i in range(departures_of(table, platform).first, departures_of(table, platform).end):
        leap = leap_at(table, i)
        target = &visits[leap.flight.landing.platform]
        taken = visits[platform].taken | leap.flight.landing.diamonds
        taken |= departures_of(table, leap.flight.landing.platform).on_foot
        reach = departures_of(table, leap.flight.landing.platform).reach
        if not target.reached or (taken & ~target.taken and promise(taken, reach) > promise(target.taken, reach)):
            if risk_for(&leap.risk, ~visits[platform].taken, True) <= most_risk:
                target.reached, target.taken, changed = True, taken, True
    return changed


cdef int least_searched(const Scene* scene, const Visit* visits, int most_effort) noexcept nogil:
    """The reached platform to search again, or -1. What is out of reach is mostly high up, so high ones go first."""
    cdef int platform, best = -1
    cdef double rank, least = INFINITY
    for platform in range(scene.platform_count):
        rank = visits[platform].effort * ARENA_HEIGHT + scene.platforms[platform].y
        if visits[platform].reached and visits[platform].effort < most_effort and rank < least:
            least, best = rank, platform
    return best


# Ways back

cdef void find_reach(LeapTable* table, const Scene* scene, double most_risk) noexcept nogil:
    cdef Departures* departures = <Departures*>table.departures.items
    cdef const Leap* leap
    cdef uint64_t gain
    cdef bint changed = True
    cdef int i, platform
    for platform in range(scene.platform_count):
        departures[platform].reach = departures[platform].on_foot
    while changed:
        changed = False
        for platform in range(scene.platform_count):
            for i in range(departures[platform].first, departures[platform].end):
                leap = leap_at(table, i)
                gain = leap.flight.landing.diamonds | departures[leap.flight.landing.platform].reach
                if gain & ~departures[platform].reach and risk_for(&leap.risk, gain, True) <= most_risk:
                    departures[platform].reach |= gain
                    changed = True


cdef void find_stakes(LeapTable* table, const Scene* scene) noexcept nogil:
    cdef Departures* departures = <Departures*>table.departures.items
    cdef int i, platform
    for platform in range(scene.platform_count):
        departures[platform].at_stake = 0
        for i in range(scene.platform_count):
            if scene.platforms[i].y > scene.platforms[platform].y:
                departures[platform].at_stake |= departures[platform].reach & ~departures[i].reach


cdef void search_for_recoveries(Builder* builder) noexcept nogil:
    """A low platform goes first, since a way back from it may serve those above it too."""
    cdef const Scene* scene = builder.scene
    cdef const Departures* departures
    cdef uint64_t every = 0
    cdef int platform, lowest
    for platform in range(scene.platform_count):
        every |= departures_of(builder.table, platform).reach if builder.visits[platform].reached else 0
    for _ in range(MOST_RECOVERIES):
        lowest = -1
        for platform in range(scene.platform_count):
            departures = departures_of(builder.table, platform)
            if (
                builder.visits[platform].reached
                and every & ~departures.reach
                and builder.visits[platform].effort < <int>(THOROUGH if is_pit(builder, platform) else CAREFUL)
                and (lowest < 0 or scene.platforms[platform].y > scene.platforms[lowest].y)
            ):
                lowest = platform
        if not search_harder(builder, lowest):
            return
        find_reach(builder.table, scene, SAFE_RISK)


cdef inline bint is_pit(const Builder* builder, int index) noexcept nogil:
    cdef const Platform* platform = &builder.scene.platforms[index]
    return not (platform.open_left or platform.open_right) and platform.right - platform.left < PIT_WIDTH


# Moves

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
