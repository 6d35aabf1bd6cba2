# Reads the circle from a state: how it moves, and what it stands on.

from libc.math cimport M_PI, cos, fabs, hypot, remainder

from gfcore_ext.control.circle.rolling cimport TEETER, Roll, gripped, rolling_at
from gfcore_ext.core.constants cimport AIRTIME_PER_FRAME, FRAME_SECONDS, GRAVITY, JUMP_WINDOW
from gfcore_ext.graphs.circle.flight cimport TOP_SPEED, Motion, Scene, spin_up
from gfcore_ext.graphs.circle.platforms cimport RADIUS, Platform, platform_at
from gfcore_ext.physics.types cimport CIRCLE, CIRCLE_VERTICES, Body, State, radius_of

cdef enum:
    ROLLING_HEIGHT = 6   # px, and
    ROLLING_CLIMB = 35   # px/s: rolling is a series of hops smaller than these
    LANDED_HEIGHT = 12   # px above a platform within which a rebound is noticed
    JUMP_CLIMB = 300     # px/s upwards, which no rebound reaches
    CORNER_REACH = 20    # px beyond a drop, and
    CORNER_PLAY = 2      # px off its corner, within which the circle is still on the platform
    TOUCH_TESTS = 4      # in a frame


cdef inline Motion motion_in(const State* state) noexcept nogil:
    """A move takes effect a frame after it is chosen, so the spin is that which the last move will have made."""
    cdef const Body* body = &state.characters[CIRCLE].body
    cdef int held = state.characters[CIRCLE].held
    cdef double rim = body.spin * RADIUS
    if held:
        rim = spin_up(rim, held * TOP_SPEED, FRAME_SECONDS)
    return Motion(x=body.x, y=body.y + radius_of(state) - RADIUS, vx=body.vx, vy=body.vy, rim=rim)


cdef inline bint can_jump(const State* state, int delay) noexcept nogil:
    """Whether a jump that is chosen so many frames from now is sure to be allowed."""
    return state.airtime + (delay + 1) * AIRTIME_PER_FRAME < JUMP_WINDOW


cdef inline bint has_jumped(const Motion* motion) noexcept nogil:
    return motion.vy < -JUMP_CLIMB


cdef inline bint is_on_corner(const Platform* platform, const Motion* motion) noexcept nogil:
    cdef double beyond = max(motion.x - platform.right, platform.left - motion.x)
    cdef double above = platform.y + RADIUS - motion.y
    return beyond > 0 and 2 * above > RADIUS and fabs(hypot(beyond, above) - RADIUS) < CORNER_PLAY


cdef inline bint rolls_on(const Platform* platform, const Motion* motion) noexcept nogil:
    cdef double beyond = max(motion.x - platform.right, platform.left - motion.x)
    if not (fabs(motion.y - platform.y) < ROLLING_HEIGHT and fabs(motion.vy) < ROLLING_CLIMB and beyond < CORNER_REACH):
        return False
    return beyond < TEETER or is_on_corner(platform, motion)


cdef inline int support_of(const Scene* scene, const Motion* motion) noexcept nogil:
    """The platform on which the circle rolls, or on whose corner it teeters, or -1."""
    cdef int i, platform = platform_at(scene.platforms, scene.platform_count, motion.x, motion.y, ROLLING_HEIGHT)
    if platform >= 0:
        return platform if rolls_on(&scene.platforms[platform], motion) else -1
    for i in range(scene.platform_count):
        if rolls_on(&scene.platforms[i], motion):
            return i
    return -1


cdef inline int landed_on(const Scene* scene, const Motion* motion) noexcept nogil:
    """The platform that the circle rolls on or has just rebounded from, or -1."""
    if has_jumped(motion) or not motion.vy < ROLLING_CLIMB:
        return -1
    return platform_at(scene.platforms, scene.platform_count, motion.x, motion.y, LANDED_HEIGHT)


cdef inline Roll roll_of(const Motion* motion) noexcept nogil:
    """For a circle that is rolling."""
    return rolling_at(motion.x + motion.vx * FRAME_SECONDS, gripped(motion.vx, motion.rim))


cdef inline bint touches_soon(const State* state, const Platform* platform) noexcept nogil:
    """Whether a vertex of the circle reaches the ground within the next frame."""
    cdef const Body* body = &state.characters[CIRCLE].body
    cdef double time, tilt
    cdef int k
    for k in range(1, TOUCH_TESTS + 1):
        time = FRAME_SECONDS * k / TOUCH_TESTS
        tilt = remainder(body.angle + body.spin * time - M_PI / 2, 2 * M_PI / CIRCLE_VERTICES)
        if body.y + (body.vy + 0.5 * GRAVITY * time) * time + RADIUS * cos(tilt) > platform.y + RADIUS:
            return True
    return False
