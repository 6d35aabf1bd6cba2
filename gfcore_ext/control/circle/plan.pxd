# A leg's memory: the approach along a platform, the take-off, and the flight up to the landing.

from libc.stdint cimport uint64_t

from gfcore_ext.control.circle.errands cimport Errand
from gfcore_ext.core.constants cimport FRAME_SECONDS
from gfcore_ext.graphs.circle.flight cimport SPIN_UP, Motion
from gfcore_ext.graphs.circle.moves cimport BOUNCE_JUMP
from gfcore_ext.physics.types cimport NOTHING, ROLL_LEFT, ROLL_RIGHT, State

cdef enum:
    UNSET = -1          # as a frame
    PARKED = 2          # px and px/s from a destination

cdef enum Phase:
    APPROACHING
    LAUNCHING           # waiting out a few frames of a hop, to jump from the air
    FLYING
    ESCAPING            # the model sees no way on, so the circle rolls and jumps blindly


cdef struct Plan:
    Errand errand
    Errand following    # on the target; it decides the spin for the landing
    Phase phase
    bint parks          # the errand ends at rest at its aim
    bint drifts         # the leg began in flight, so any landing will do
    bint second_jump    # the leap has still to make its jump from a bounce
    bint astray         # no spin makes the flight do its job, so it needs a jump from a corner
    bint aloft          # the flight has left the ground behind
    bint aimed          # the errand's aim is the variant's; in flight, the following aim is the landing's
    int variant
    int misses          # passes through the aim with no jump that works
    int begun, seen     # the frames of the first call and of the last
    int due             # the frame of the take-off, as expected
    int took_off        # and as it happened
    int reviewed        # the frame at which `rim` was last decided,
    double vx           # and the speed then
    double rim          # the spin wanted in the air
    int moved           # the last frame at which the circle was far from the anchor
    double anchor_x, anchor_y


cdef struct Moment:
    # What one call is told.
    const State* state
    Motion motion
    uint64_t taken
    int step            # frames for which its move is likely to be held


cdef inline uint64_t still_missing(const Plan* plan, uint64_t taken) noexcept nogil:
    return (plan.errand.on_foot | plan.errand.in_flight) & ~taken


cdef inline void begin_flight(Plan* plan, int frame) noexcept nogil:
    plan.phase, plan.took_off, plan.reviewed, plan.aimed, plan.aloft = FLYING, frame, UNSET, False, True
    plan.rim, plan.second_jump = plan.errand.aim.rim, plan.errand.aim.kind == BOUNCE_JUMP


cdef inline int roll_towards(double error, double dead_band) noexcept nogil:
    return ROLL_RIGHT if error > dead_band else ROLL_LEFT if error < -dead_band else NOTHING


cdef inline int spin_towards(const Moment* now, double rim) noexcept nogil:
    return roll_towards(rim - now.motion.rim, SPIN_UP * FRAME_SECONDS * now.step / 2)
