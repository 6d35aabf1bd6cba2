# Carries out one leg: the approach along a platform, the take-off, and the flight up to the landing.

from libc.stdint cimport uint8_t, uint64_t

from gfcore_ext.control.circle.errands cimport Errand
from gfcore_ext.control.circle.rolling cimport Roll
from gfcore_ext.control.navigator cimport LegStatus
from gfcore_ext.graphs.circle.flight cimport Motion, Scene
from gfcore_ext.graphs.circle.graph cimport CircleGraph
from gfcore_ext.physics.types cimport State

cdef enum:
    VARIANTS = 12
    UNSET = -1          # as a frame

cdef enum Phase:
    APPROACHING
    LAUNCHING           # waiting out a few frames of a hop, to jump from the air
    FLYING
    ESCAPING            # the model sees no way on, so it rolls and jumps blindly


cdef struct Plan:
    # A leg's memory.
    Errand errand, following
    Phase phase
    bint parks          # the errand ends at rest at its aim
    bint drifts         # the leg began in flight, so any landing will do
    bint aimed          # the aim is the variant's, or in flight the following one is the landing's
    int variant, misses
    int begun, seen     # the frames of the first and the last call
    int due             # the frame by which this phase should be over
    int took_off, reviewed  # the frames at which the flight began, and was last traced
    int moved           # the last frame at which the circle was far from `anchor`
    double anchor_x, anchor_y
    double rim, vx      # the spin wanted in flight, and the speed at which that was decided


cdef struct Circle:
    # As it will be when this frame's move takes effect, which is one frame from now.
    Motion motion
    bint can_jump


cdef Circle circle_in(const State* state) noexcept nogil

# The platform on which the circle rolls, or on whose corner it teeters, or -1.
cdef int support_of(const Scene* scene, const Motion* motion) noexcept nogil
cdef Roll roll_of(const Motion* motion) noexcept nogil

cdef LegStatus steer_plan(CircleGraph graph, Plan* plan, const State* state, uint64_t taken, uint8_t* move) noexcept nogil
