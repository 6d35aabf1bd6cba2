# Checks for a state that comes from outside: a pickle, a file, a user's array.

from gfcore_ext.physics.types cimport State, World

cpdef enum:  # refusals, from code that holds no GIL and so cannot raise
    BUSY = -1
    OTHER_LEVEL = -2
    BAD_MOVE = -3
    BAD_FRAMES = -4
    OTHER_COUNT = -5
    TOO_LARGE = -6
    NO_MEMORY = -7

# Whether these bytes are a state that every kernel can read without leaving its arrays.
cdef bint is_valid(const State* state, Py_ssize_t size) noexcept nogil


cdef inline bint same_level(const State* first, const State* second) noexcept nogil:
    return (
        first.fingerprint == second.fingerprint
        and first.shape_count == second.shape_count
        and first.diamond_count == second.diamond_count
        and first.elevator_count == second.elevator_count
    )


cdef inline bint belongs(const World* world, const State* state) noexcept nogil:
    """Whether a valid state may be stepped in this world."""
    return (
        state.fingerprint == world.fingerprint
        and state.shape_count == world.shape_count
        and state.diamond_count == world.diamond_count
        and state.elevator_count == world.elevator_count
    )


cdef inline bint is_steppable(const World* world, const State* state) noexcept nogil:
    """What the kernels take on trust, and a debug build checks."""
    return belongs(world, state) & is_valid(state, world.state_size)
