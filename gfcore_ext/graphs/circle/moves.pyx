"""Tries jumps and falls over a lattice of places and speeds, prices them, and drops the dominated ones."""

from libc.math cimport ceil, copysign, fabs
from libc.stdint cimport uint64_t

from gfcore_ext.core.constants cimport ARENA_LEFT, ARENA_RIGHT
from gfcore_ext.graphs.circle.flight cimport (
    ACCELERATION, SPIN_UP, TOP_SPEED, Motion, fall_from, jump_from, landing_room, next_bounce, rolled_diamonds, run_up,
    trace_flight,
)
from gfcore_ext.graphs.circle.platforms cimport Platform

cdef enum:
    NO_RUN_UP = -2  # values of Landing.platform for a take-off that gives no flight
    LODGED = -1

cdef double INSET = 3  # take-offs keep this far from a platform's ends
cdef double SLOWEST_FALL = 20
# Near TOP_SPEED the circle skips along on its corners and gains speed slowly, so run-ups grow longer.
cdef double EASY_SPEED = 170, FASTEST = 190, EXCESS_RUN_UP = 0.07
cdef double SAFE_ROOM = 25  # px of platform to spare, behind a run-up or beyond a stop
cdef double WORST_SHORTFALL = 4  # in units of SAFE_ROOM
cdef double ROUGHNESS = 60  # the circle is a polygon, so it bounces as if its rim's speed were off by up to this
cdef double SETTLING = 0.0012  # seconds lost in hops, for each px/s of the landing

# Penalties, in seconds.
cdef double BOUNCE_RISK = 0.5, CORNER_RISK = 2.5, NEAR_MISS_RISK = 1.5, OVERRUN_RISK = 3
cdef double WORTH_KEEPING = 1  # a move must be able to save this much over another with the same outcome


cdef inline int place_count(double width, Lattice lattice) noexcept nogil:
    return <int>ceil(min(max(width, 0.0), <double>(ARENA_RIGHT - ARENA_LEFT)) / lattice.spacing) + 1


cdef int leap_capacity(Lattice lattice) noexcept nogil:
    return 2 * (place_count(ARENA_RIGHT, lattice) + 2) * (2 * lattice.speeds + 1)


cdef inline void attempt(
    const Scene* scene, const Platform* platform, int kind, double x, double vx, Leap* leap
) noexcept nogil:
    cdef double speed = min(fabs(vx), FASTEST), excess = max(speed - EASY_SPEED, 0.0)
    vx = copysign(speed, vx)
    leap.kind, leap.x, leap.vx = kind, x, vx
    leap.start = x - copysign(run_up(speed) + EXCESS_RUN_UP * excess * excess, vx)
    if not platform.left <= leap.start <= platform.right:
        leap.landing.platform = NO_RUN_UP
        return
    fly(scene, take_off(scene, platform, leap), leap)


cdef inline Motion take_off(const Scene* scene, const Platform* platform, const Leap* leap) noexcept nogil:
    return jump_from(scene, platform, leap.x, leap.vx) if leap.kind == JUMP else fall_from(scene, platform, leap.vx)


cdef inline void fly(const Scene* scene, Motion motion, Leap* leap) noexcept nogil:
    leap.rim = motion.rim
    if not trace_flight(scene, motion, &leap.landing, 1):
        leap.landing.platform = LODGED


cdef inline void add_backspin(const Scene* scene, const Platform* platform, Leap* jump) noexcept nogil:
    """Redo a jump that bounces, spinning backwards on the way up. A ceiling then takes little of its speed."""
    if jump.landing.platform < 0 or not jump.landing.bounces or jump.vx == 0:
        return
    cdef Motion motion = jump_from(scene, platform, jump.x, jump.vx)
    cdef Motion bounced = motion
    cdef double rim = max(fabs(jump.vx) - SPIN_UP * next_bounce(scene, &bounced), <double>-TOP_SPEED)
    motion.rim = rim if jump.vx > 0 else -rim
    fly(scene, motion, jump)


cdef inline bint falls_short(const Leap* leap, const Leap* neighbour) noexcept nogil:
    """Whether a slightly different take-off loses something that this one achieves."""
    return neighbour.landing.platform != NO_RUN_UP and (
        neighbour.landing.platform != leap.landing.platform or leap.landing.diamonds & ~neighbour.landing.diamonds != 0
    )


cdef inline double shortfall(double room) noexcept nogil:
    return min(max(1 - room / SAFE_ROOM, 0.0), WORST_SHORTFALL)


cdef inline double price(const Scene* scene, const Platform* source, const Leap* leap) noexcept nogil:
    cdef const Landing* landing = &leap.landing
    cdef double speed = fabs(leap.vx), behind = SAFE_ROOM
    cdef double ahead = landing_room(scene, &scene.platforms[landing.platform], landing)
    cdef double approach = speed / ACCELERATION + run_up(TOP_SPEED - speed) / TOP_SPEED
    if source.open_left if leap.vx > 0 else source.open_right:
        behind = leap.start - source.left if leap.vx > 0 else source.right - leap.start
    return (
        approach + landing.seconds + SETTLING * landing.vy
        + BOUNCE_RISK * landing.bounces + CORNER_RISK * landing.corners
        + OVERRUN_RISK * (shortfall(behind) + shortfall(ahead))
    )


cdef inline int rough_misses(const Scene* scene, const Platform* source, const Leap* leap) noexcept nogil:
    """In how many of two directions the leap fails if its bounce comes out a little differently."""
    cdef Motion motion = take_off(scene, source, leap)
    cdef Leap rough
    cdef int side, misses = 0
    for side in range(-1, 2, 2):
        motion.rim = leap.rim + side * ROUGHNESS
        fly(scene, motion, &rough)
        misses += falls_short(leap, &rough)
    return misses


cdef inline bint dominates(const Leap* one, const Leap* other) noexcept nogil:
    """Whether `one` achieves all that `other` does, about as cheaply even after rolling to and from its ends."""
    if one.landing.platform != other.landing.platform or other.landing.diamonds & ~one.landing.diamonds:
        return False
    cdef double detour = (fabs(one.start - other.start) + fabs(one.landing.x - other.landing.x)) / TOP_SPEED
    return one.cost <= other.cost and one.cost + detour <= other.cost + WORTH_KEEPING


cdef inline bint is_dominated(const Leap* leap, const Leap* kept, int count) noexcept nogil:
    cdef int i
    for i in range(count - 1, -1, -1):  # the latest is the nearest, and so the likeliest
        if dominates(&kept[i], leap):
            return True
    return False


cdef inline int keep(const Leap* leap, Leap* kept, int count) noexcept nogil:
    """Add the leap, in place of any that it dominates."""
    cdef int i, survivors = 0
    for i in range(count):
        if not dominates(leap, &kept[i]):
            kept[survivors] = kept[i]
            survivors += 1
    kept[survivors] = leap[0]
    return survivors + 1


cdef int sift(
    const Scene* scene, int source, Leap* grid, int rows, int columns, Leap* kept, int count
) noexcept nogil:
    """Add to `kept` the useful leaps of a grid in which neighbours differ by one step of place or speed."""
    cdef const Platform* platform = &scene.platforms[source]
    cdef uint64_t on_foot = rolled_diamonds(scene, platform.y, platform.left, platform.right)
    cdef Leap* leap
    cdef int row, column
    for row in range(rows):
        for column in range(columns):
            leap = grid + row * columns + column
            if leap.landing.platform < 0 or (leap.landing.platform == source and not leap.landing.diamonds & ~on_foot):
                continue
            leap.cost = price(scene, platform, leap) + NEAR_MISS_RISK * (
                <int>(column > 0 and falls_short(leap, leap - 1))
                + <int>(column < columns - 1 and falls_short(leap, leap + 1))
                + <int>(row > 0 and falls_short(leap, leap - columns))
                + <int>(row < rows - 1 and falls_short(leap, leap + columns))
            )
            if leap.landing.bounces and not is_dominated(leap, kept, count):
                leap.cost += NEAR_MISS_RISK * rough_misses(scene, platform, leap)
            if not is_dominated(leap, kept, count):
                count = keep(leap, kept, count)
    return count


cdef int find_leaps(const Scene* scene, int source, Lattice lattice, Leap* scratch, Leap* out) noexcept nogil:
    cdef const Platform* platform = &scene.platforms[source]
    cdef double inset = min(INSET, (platform.right - platform.left) / 2)
    cdef double width = platform.right - platform.left - 2 * inset, step = <double>TOP_SPEED / lattice.speeds, x
    cdef int places = place_count(width, lattice), columns = 2 * lattice.speeds + 1
    cdef int i, k, side, count
    for i in range(places):
        x = platform.left + inset + width * i / max(places - 1, 1)
        for k in range(columns):
            attempt(scene, platform, JUMP, x, (k - lattice.speeds) * step, &scratch[i * columns + k])
    count = sift(scene, source, scratch, places, columns, out, 0)
    for i in range(places * columns):
        add_backspin(scene, platform, &scratch[i])
    count = sift(scene, source, scratch, places, columns, out, count)

    for side in range(-1, 2, 2):
        if platform.open_right if side > 0 else platform.open_left:
            x = platform.right if side > 0 else platform.left
            for k in range(lattice.speeds + 1):
                attempt(scene, platform, FALL, x, side * max(k * step, SLOWEST_FALL), &scratch[k])
            count = sift(scene, source, scratch, 1, lattice.speeds + 1, out, count)
    return count
