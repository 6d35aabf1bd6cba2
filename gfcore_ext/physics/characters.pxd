# What the two characters are, and what their moves do: "A frame" in docs/physics.md.

from gfcore_ext.core.constants cimport MAX_DRIVEN_SPIN, ROLL_TORQUE, SLIDE_FORCE
from gfcore_ext.physics.types cimport CIRCLE, RECTANGLE, ZERO, Body, State, World

# Give a character its size, at angle 0 and with no pending force.
cdef void shape_circle(const World* world, State* state, int radius) noexcept nogil
cdef void shape_rectangle(State* state, float width, float height) noexcept nogil

# After a change of size: the characters whose bits are set become the youngest shapes and lose their pairs.
cdef void remake(const World* world, State* state, int characters) noexcept nogil

# Steps 2 to 5 of "A frame". Any move code is safe: one that is not the character's own does nothing.
cdef void finish_frame(const World* world, State* state, int circle_move, int rectangle_move) noexcept nogil

# The part of that which needs neither the pairs nor the sweep. Returns the characters that must then be remade.
cdef int make_moves(const World* world, State* state, int circle_move, int rectangle_move) noexcept nogil


cdef inline float box_inertia(float mass, float width, float height) noexcept nogil:
    return mass * (width * width + height * height) / <float>12


cdef inline float circle_push(int held, float spin) noexcept nogil:
    return <float>(ROLL_TORQUE * held) if spin * <float>held < <float>MAX_DRIVEN_SPIN else ZERO


cdef inline float rectangle_push(int held) noexcept nogil:
    return <float>(SLIDE_FORCE * held)


cdef inline void push(State* state) noexcept nogil:
    """Replace the force and torque that a substep has used up."""
    cdef Body* circle = &state.characters[CIRCLE].body
    circle.torque = circle_push(state.characters[CIRCLE].held, circle.spin)
    state.characters[RECTANGLE].body.force = rectangle_push(state.characters[RECTANGLE].held)
