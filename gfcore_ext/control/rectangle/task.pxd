"""One thing for the rectangle to do, and what its controller remembers meanwhile. It is flat and free of pointers."""

from libc.math cimport INFINITY
from libc.stdint cimport int16_t, int32_t, uint8_t, uint64_t

from gfcore_ext.graphs.rectangle.dynamics cimport BRAKING, speed_after
from gfcore_ext.graphs.rectangle.flight cimport MAX_WAYPOINTS, Waypoint

cdef enum:
    VARIANTS = 6  # of every task. Set `variant` and `onward`, if at all, before its first frame


cdef enum TaskKind:
    GO_TO      # a place on the stretch, and stop there
    PICK_UP    # a diamond
    LEAP_OFF
    DROP_THROUGH
    TIP_OVER
    FALL       # steer a flight that has begun
    RECOVER    # get back onto any stretch


cdef enum Phase:
    UNPLANNED, APPROACH, BACKING, LAUNCHED


cdef struct Onward:
    # Where on the target stretch the next task takes place, so that this one can keep its speed.
    bint known
    float x
    float speed  # the most that it can have there, signed; 0 to stop


cdef struct Reflexes:
    float height, anchor_x, anchor_y  # the shape a frame ago, and where it last was seen to move
    int16_t since_morph, still        # frames
    int16_t shaking                   # frames for which to go on pushing itself free; the sign is the direction
    int16_t shakes


cdef struct Task:
    uint8_t kind, phase, variant
    uint8_t attempts                  # run-ups so far
    int32_t stretch, target           # where it begins and ends
    int32_t pickup                    # the model's, if it is one
    int32_t clock                     # the state's frame at the last call
    int16_t frames, phase_frames      # since the task began, and since its phase did
    uint64_t diamonds                 # that it must take
    float x, speed, height            # where it is heading on the stretch, and how it should be there
    float least_speed, top_speed      # unsigned
    float low, high                   # the heights that will do
    float far_x                       # of a pickup: where it would have passed the diamond
    Onward onward
    Reflexes reflexes
    int16_t waypoint, waypoint_count, plan_age  # frames
    Waypoint waypoints[MAX_WAYPOINTS]


cdef inline void enter(Task* task, Phase phase) noexcept nogil:
    task.phase, task.phase_frames, task.reflexes.still = phase, 0, 0


cdef inline double onward_speed(const Onward* onward, double x, int side) noexcept nogil:
    """The most speed at x, in the direction `side`, from which the next task can be done without turning back."""
    cdef double way = side * (onward.x - x)
    if not onward.known:
        return INFINITY
    return speed_after(max(side * onward.speed, 0.0), BRAKING, way) if way > 0 else 0
