# The two moves in which the circle jumps into the rectangle from below, to throw it up a step or across a gap.

from libc.math cimport M_PI_2, fabs
from libc.stdint cimport uint8_t

from gfcore_ext.control.cooperative.plan cimport BOOST_TILT, NO_HELP, Plan
from gfcore_ext.control.cooperative.situation cimport Rectangle, Situation
from gfcore_ext.control.navigator cimport FAILED, UNDER_WAY, LegStatus
from gfcore_ext.control.rectangle.driver cimport recovery_task
from gfcore_ext.control.rectangle.task cimport LAUNCHED
from gfcore_ext.core.constants cimport CIRCLE_RADIUS, JUMP_SPEED, RECTANGLE_SIDE
from gfcore_ext.graphs.cooperative.places cimport Place, end_of
from gfcore_ext.graphs.rectangle.dynamics cimport side_of
from gfcore_ext.physics.types cimport CIRCLE, SLIDE_LEFT, SLIDE_RIGHT

cdef enum:  # px
    BOOST_SLACK = 8    # from its post, at which the circle is ready
    TILT_REACH = 68    # past the circle, up to which a jump still lifts the rectangle
    CROSSING_LEAD = 45  # before its centre at which the circle meets it, so that its nose goes up
    CROSSING_REACH = 60
    FAR_FOOTING = 20   # of its centre on the far side of a gap

cdef extern from *:
    const double TILT_LEAN "0.6"  # radians that it has tipped over the circle, at which that jumps


cdef inline bint is_ready_to_boost(const Situation* now, const Plan* plan) noexcept nogil:
    return fabs(now.circle.x - plan.posts[CIRCLE]) < BOOST_SLACK and plan.progress.calm > 0


cdef inline bint should_boost(const Situation* now, const Plan* plan) noexcept nogil:
    """The circle holds its jump for as long as this is true, and so may hit the rectangle more than once."""
    cdef const Rectangle* rectangle = &now.rectangle
    cdef int side = side_of(plan.task.speed)
    cdef double past = side * (rectangle.x - plan.posts[CIRCLE]), lean, seconds
    if rectangle.y > now.circle.y:
        return False
    if plan.help == BOOST_TILT:
        lean = side * rectangle.lean + M_PI_2 * (rectangle.width > rectangle.height)
        return plan.task.phase == LAUNCHED and lean > TILT_LEAN * plan.style.boost_timing and past < TILT_REACH
    seconds = (now.circle.y - CIRCLE_RADIUS - rectangle.top - rectangle.height) / (JUMP_SPEED + max(rectangle.vy, 0.0))
    return past < CROSSING_REACH and (
        past + side * rectangle.vx * max(seconds, 0.0) > CROSSING_LEAD * (plan.style.boost_timing - 2)
    )


cdef inline LegStatus cross(const Situation* now, Plan* plan, uint8_t* move) noexcept nogil:
    """Once it has left the edge, the rectangle only pushes on. Its own controller then rights it."""
    cdef const Place* target = &now.layout.places[now.layout.first_ledge + plan.task.target]
    cdef int side = side_of(plan.task.speed)
    if side * (now.rectangle.x - end_of(target, -side)) > FAR_FOOTING and now.rectangle.y < target.y:
        plan.task, plan.help = recovery_task(), NO_HELP
    move[0] = SLIDE_RIGHT if side > 0 else SLIDE_LEFT
    return FAILED if now.rectangle.y > target.y + RECTANGLE_SIDE else UNDER_WAY
