# One leg of the cooperative route, and what its controllers remember. It lies over a Leg's memory.

from libc.math cimport fabs
from libc.stdint cimport int16_t, int32_t, int8_t, uint64_t, uint8_t

from gfcore_ext.control.cooperative.feedback cimport DROP_MARGIN, Setpoint
from gfcore_ext.control.cooperative.situation cimport Situation
from gfcore_ext.control.navigator cimport Leg
from gfcore_ext.control.rectangle.task cimport Task
from gfcore_ext.core.platform cimport static_assert
from gfcore_ext.graphs.cooperative.moves cimport ROLL_OFF, Move, nearest_in

cdef enum:
    NOT_YET = -1
    ANYWHERE = -1    # as a post
    TOGETHER = -1    # as the one who goes first
    MAX_OPTIONS = 9  # one for each speed of a jump


cdef enum Purpose:
    FOLLOW  # the route
    PARK    # the circle, or the two, at a destination
    SETTLE  # until both are in places again
    LAND    # likewise, and until the circle is down


cdef enum Help:  # that the rectangle's task needs of the circle
    NO_HELP
    BOOST_TILT
    BOOST_CROSSING


cdef struct Style:  # what variants change
    uint8_t careful     # the circle jumps only from its planned take-off, and stays in the leg until it has landed
    int8_t first        # CIRCLE or RECTANGLE, if they are not to move TOGETHER
    float boost_timing  # 1 as a rule; more is later
    int seed            # of random moves; 0 until they are needed


cdef struct Progress:
    int began, frame, takeoff  # the state's frames: the first, the present, and the one of the take-off or NOT_YET
    float takeoff_y, landing   # where the circle left, and where it was then expected to land

    int16_t tick            # frames since the last call
    int16_t waiting         # frames at the take-off with no good jump in view
    int16_t calm            # frames for which the circle has lain on something
    int16_t motionless      # and for which nothing has moved
    int16_t circle_lost     # and for which each has not been where it should
    int16_t rectangle_lost

    uint8_t busy[2]         # each has a move, and has not finished it
    uint8_t driving         # the rectangle has begun its task
    uint8_t improvises      # it has lost its footing, and its task is to regain it
    uint8_t rising          # it has begun to rise for its rider's move
    uint8_t stalled         # frames for which it has pushed in vain
    uint8_t raised          # it is keeping a little taller, to get over a seam
    uint8_t cleared         # the circle need not wait for it any longer
    uint8_t at_takeoff      # the circle is there,
    uint8_t passes          # and has been so often without a jump
    uint8_t hops            # over the rectangle
    uint8_t rolling_off     # the circle has left, but is still on the edge
    uint8_t touched         # it has come down since it left


cdef struct Plan:
    Move move            # the circle's, or the two's when it rides; a WAIT still says where the circle is
    Task task            # the rectangle's own
    uint64_t diamonds    # that the circle's move must take
    int32_t options[MAX_OPTIONS]  # other jumps that serve as well, or NO_MOVE
    int ledge            # the rectangle's, or NOWHERE
    int deadline         # in frames from the beginning
    float planned_landing
    float posts[2]       # where each waits when it has no move, or ANYWHERE
    float starts[2]      # where each was when the plan was made
    float landing_low, landing_high  # where the task brings the rectangle down beside the circle, if it does
    uint8_t purpose, help
    int8_t side          # of the circle that the rectangle must get to before its task, or 0
    Style style
    Progress progress


cdef inline Plan* plan_of(Leg* leg) noexcept nogil:
    static_assert(sizeof(Plan) <= sizeof(leg.memory))
    return <Plan*>leg.memory


cdef inline bint has_left(const Plan* plan) noexcept nogil:
    return plan.progress.takeoff != NOT_YET


cdef inline int next_place(const Plan* plan) noexcept nogil:
    """Where the circle is meant to be, or to come down."""
    return plan.move.target if has_left(plan) and not plan.progress.rolling_off else plan.move.source


cdef inline bint must_swap(const Situation* now, const Plan* plan) noexcept nogil:
    return plan.side * (now.rectangle.x - now.circle.x) < 0


cdef inline void leave(const Situation* now, Plan* plan) noexcept nogil:
    cdef Progress* progress = &plan.progress
    progress.takeoff, progress.takeoff_y, progress.circle_lost = progress.frame, now.circle.y, 0
    progress.rolling_off = plan.move.kind == ROLL_OFF


cdef inline void count_passes(Plan* plan, Setpoint setpoint, double x, double vx) noexcept nogil:
    """A pass is a run-up that comes near the take-off at speed, and then turns back."""
    cdef const Move* move = &plan.move
    cdef bint is_near = fabs(nearest_in(move, x) - x) < DROP_MARGIN and 2 * vx * move.speed > move.speed * move.speed
    cdef bint there = (is_near or plan.progress.at_takeoff != 0) and setpoint.speed * move.speed > 0
    plan.progress.passes += plan.progress.at_takeoff > there
    plan.progress.at_takeoff = there
