# One leg of the cooperative route, and what its controllers remember. It lies over a Leg's memory.

from libc.stdint cimport int16_t, int32_t, int8_t, uint64_t, uint8_t

from gfcore_ext.control.cooperative.feedback cimport Setpoint
from gfcore_ext.control.cooperative.situation cimport Situation
from gfcore_ext.control.rectangle.task cimport Task
from gfcore_ext.graphs.cooperative.moves cimport Move

cdef enum:
    NOT_YET = -1
    ANYWHERE = -1  # as a post
    MAX_OPTIONS = 9  # one for each speed of a jump
    TOGETHER = -1  # as the one who goes first


cdef enum Purpose:
    FOLLOW  # the route
    PARK    # at a destination
    SETTLE  # until both are in places again
    LAND    # likewise, and until the circle is down


cdef struct Style:  # what variants change
    uint8_t careful   # the circle jumps only from its planned take-off, and stays in the leg until it has landed
    int8_t first      # CIRCLE or RECTANGLE, if they are not to move TOGETHER
    float boost_lean  # radians that the rectangle has tipped over the circle when it jumps, in a boosted tilt
    int seed       # of random moves; 0 until they are needed


cdef struct Progress:  # frames are the state's own
    int began, frame, tick   # the first frame, the last one steered, and how long before that the one before was
    int takeoff              # the frame on which the circle left, or NOT_YET
    int16_t waiting              # frames spent at the take-off with no good jump in view
    int16_t calm, motionless     # frames for which the circle has lain on something, and for which nothing has moved
    int16_t circle_lost, rectangle_lost  # frames for which each has not been where it should
    uint8_t touched             # the circle has come down since it left
    uint8_t busy[2]             # each has a move, and has not finished it
    uint8_t rising              # the rectangle has begun to rise for its rider's move
    uint8_t at_takeoff       # on the last frame
    uint8_t passes           # how often it has been there
    uint8_t improvises       # the rectangle has lost its footing, and its task is to regain it
    uint8_t rolling_off      # the circle has left, but is still on the edge
    uint8_t cleared          # for take-off: the catcher is as ready as it is going to be
    uint8_t hops             # over the rectangle
    uint8_t driving             # the rectangle has begun its task
    float takeoff_y, landing  # where it left, and where it was then expected to land


cdef struct Plan:
    Move move           # the circle's, or the two's when it rides; a WAIT still says where the circle is
    Task task           # the rectangle's own
    uint64_t diamonds   # that the circle's move must take
    int32_t options[MAX_OPTIONS]  # other jumps that serve as well, or NO_MOVE
    float planned_landing
    uint8_t purpose
    int ledge           # the rectangle's, or NOWHERE
    int deadline        # in frames from the beginning
    uint8_t boosts         # the task is a boosted tilt
    int8_t side         # of the circle that the rectangle must get to before its task, or 0
    float posts[2]      # where each waits when it has no move, or ANYWHERE
    float starts[2]     # where each was when the plan was made
    float landing_low, landing_high  # where the task brings the rectangle down beside the circle, if it does
    Style style
    Progress progress


cdef inline bint has_left(const Plan* plan) noexcept nogil:
    return plan.progress.takeoff != NOT_YET


cdef inline int next_place(const Plan* plan) noexcept nogil:
    """Where the circle is meant to be, or to come down."""
    return plan.move.target if has_left(plan) and not plan.progress.rolling_off else plan.move.source


cdef inline bint must_swap(const Situation* now, const Plan* plan) noexcept nogil:
    return plan.side * (now.rectangle.x - now.circle.x) < 0


cdef inline void leave(const Situation* now, Plan* plan) noexcept nogil:
    plan.progress.takeoff, plan.progress.takeoff_y, plan.progress.circle_lost = plan.progress.frame, now.circle.y, 0


cdef inline void count_passes(Plan* plan, Setpoint setpoint) noexcept nogil:
    cdef bint there = setpoint.arrived or plan.progress.at_takeoff != 0 and setpoint.speed * plan.move.speed >= 0
    plan.progress.passes += plan.progress.at_takeoff > there
    plan.progress.at_takeoff = there
