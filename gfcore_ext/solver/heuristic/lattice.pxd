# A rough picture of where one character's centre can be, and of which ways gravity lets it go from there.

from libc.stdint cimport uint8_t, uint16_t

from gfcore_ext.core.constants cimport ARENA_BOTTOM, ARENA_RIGHT, WALL
from gfcore_ext.physics.types cimport World

cdef enum:
    SPACING = 8            # pixels between points
    ORIGIN = WALL          # the first point is the inner corner of the frame
    COLUMNS = (ARENA_RIGHT - ORIGIN) // SPACING + 1
    ROWS = (ARENA_BOTTOM - ORIGIN) // SPACING + 1
    POINTS = COLUMNS * ROWS
    SLOT = 112             # pixels: a narrower gap takes care to drop through
    NO_POINT = 0           # a corner, where no centre can be

cdef enum:                 # bits of Lattice.flags
    LOOSE = 1              # the character nearly fits
    FREE = 2               # it fits
    GROUND = 4             # and stands
    RISES = 8              # it can go up from here,
    GLIDES = 16            # or sideways without falling

cdef struct Abilities:
    float radius           # the least distance from its centre to an obstacle
    float climb            # how far above the ground the centre can get
    float lean, leap       # how far to the side of such a place it can still rise, or keep its height

cdef struct Lattice:
    uint8_t flags[POINTS]
    uint8_t spans[POINTS][2]  # the width and height of the free space through each point, in pixels, up to 255
    uint16_t lift[POINTS]  # for the circle: where the rectangle must stand to get it here, or NO_POINT


cdef void mark_lattice(const World* world, int who, Abilities abilities, Lattice* lattice) noexcept nogil

# Note where the circle can go from the top of a rectangle that stands at this point of its own lattice.
cdef void add_lift(Lattice* circle, int stand, float climb) noexcept nogil


cdef inline float x_of(int point) noexcept nogil:
    return ORIGIN + point % COLUMNS * SPACING


cdef inline float y_of(int point) noexcept nogil:
    return ORIGIN + point // COLUMNS * SPACING


cdef inline float along(float place, int count) noexcept nogil:
    """A coordinate in lattice steps, kept inside the outermost points whatever it is, NaN included."""
    cdef float steps = (place - <float>ORIGIN) * <float>(1.0 / SPACING)
    return <float>(count - 2) if steps > count - 2 else steps if steps > 1 else <float>1


cdef inline int point_at(float x, float y) noexcept nogil:
    return <int>(along(y, ROWS) + <float>0.5) * COLUMNS + <int>(along(x, COLUMNS) + <float>0.5)
