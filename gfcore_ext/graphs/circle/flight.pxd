# Public header. The circle in the air: parabolas from bounce to bounce.
#
# Units are pixels and seconds of physics, of which a frame is FRAME_SECONDS.

from libc.stdint cimport uint64_t

# GRAVITY and JUMP_SPEED are part of this header too.
from gfcore_ext.core.constants cimport GRAVITY, JUMP_SPEED, ROLL_SPEED  # no-cython-lint
from gfcore_ext.graphs.circle.platforms cimport Box, Platform

cpdef enum:
    TOP_SPEED = ROLL_SPEED
    ACCELERATION = 135  # px/s², of rolling and of braking, as measured; a disc that never hopped would have SPIN_UP / 3
    SPIN_UP = 417  # px/s², of the rim in the air: the torque over the inertia, times the radius


cdef struct Point:
    double x, y


cdef struct Scene:  # borrows its arrays, and is never written
    const Box* boxes
    const Platform* platforms  # from find_platforms, then any that are not solid
    const Point* diamonds  # at most 64
    int box_count, platform_count, diamond_count
    double gravity, jump_speed
    double graze  # how deep the circle must cut into a diamond to count on taking it


cdef struct Motion:
    double x, y, vx, vy
    double rim  # spin times RADIUS, which equals vx while rolling


cdef struct Landing:
    int platform  # index into Scene.platforms
    int bounces  # off walls, ceilings and corners on the way
    int corners  # how many of those were off corners, which magnify any error
    double x, vx, vy  # at first touch
    double seconds
    uint64_t diamonds  # taken on the way


cdef struct Flight:  # one in which the spin is steered
    Landing landing  # its platform is -1 if the circle lodges, or meets too many corners: the rest then says where
    double rim  # at the first bounce
    double collected  # seconds until the last of the diamonds


# A jump from `x` while rolling at `vx`.
cdef Motion jump_from(const Scene* scene, const Platform* platform, double x, double vx) noexcept nogil

# Where the circle leaves the corner after rolling off the end of the platform that `vx` points to.
cdef Motion fall_from(const Scene* scene, const Platform* platform, double vx) noexcept nogil

# Follows a flight. Writes a Landing for each platform that is not solid and that the circle comes down through, then
# one for the solid platform that ends the flight, unless the circle lodges in a gap. Returns how many, at most
# `capacity`, which must be at least 1; the last place is kept for the solid one.
cdef int trace_flight(const Scene* scene, Motion motion, Landing* out, int capacity) noexcept nogil

# Follows a flight in which the rim is driven towards the speed `rim` until the first bounce. False if it does not land.
cdef bint trace_steered(const Scene* scene, Motion motion, double rim, int max_corners, Flight* out) noexcept nogil

# The same up to the first corner or platform, which it counts as a bounce, and leaves `motion` as it is just after
# that. False unless the contact is so far under the circle that it allows a jump.
cdef bint trace_to_foothold(const Scene* scene, Motion* motion, double rim, Flight* out) noexcept nogil

# Moves the circle along its parabola for `seconds`. False, with nothing changed, if it would touch something first.
cdef bint coast(const Scene* scene, Motion* motion, double seconds) noexcept nogil

# Moves the circle through one parabola and the bounce that ends it, and returns the seconds taken.
cdef double next_bounce(const Scene* scene, Motion* motion) noexcept nogil

# The diamonds that the circle touches while rolling from `start` to `end` with its centre at height `y`.
cdef uint64_t rolled_diamonds(const Scene* scene, double y, double start, double end) noexcept nogil

# The distance in which a rolling circle reaches `speed` from rest, or stops from it.
cdef inline double run_up(double speed) noexcept nogil:
    return speed * speed / (2 * ACCELERATION)

# The speed that the rim has after being driven towards `wanted` for so long.
cdef inline double spin_up(double rim, double wanted, double seconds) noexcept nogil:
    wanted = min(max(wanted, min(rim, <double>-TOP_SPEED)), max(rim, <double>TOP_SPEED))
    return min(max(wanted, rim - SPIN_UP * seconds), rim + SPIN_UP * seconds)

# The platform left ahead of the circle once it has stopped, if it lands with full backspin and then
# brakes. Negative if it would drop off the platform; large if a wall stops it.
cdef double landing_room(const Scene* scene, const Platform* platform, const Landing* landing) noexcept nogil
