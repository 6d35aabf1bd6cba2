# Public header. Where the circle can stand.
#
# Lengths are pixels, and y grows downwards. The level's frame is implied, never listed.

# The arena's bounds are part of this header too.
from gfcore_ext.core.constants cimport ARENA_BOTTOM, ARENA_LEFT, ARENA_RIGHT, ARENA_TOP, CIRCLE_RADIUS  # no-cython-lint

cdef enum:
    RADIUS = CIRCLE_RADIUS
    MAX_SPANS = 32  # the most platforms that one surface is cut into


cdef struct Box:  # an obstacle that blocks the circle
    double left, top, right, bottom


cdef struct Platform:  # a stretch that the circle can roll along
    double left, right  # the range of the circle's centre
    double y  # the circle's centre, which is RADIUS above the surface
    bint open_left, open_right  # the end is a drop, not a wall
    bint solid  # false for a surface that may be absent, like the rectangle's top: flights note it and pass through


# The parts of the surface from `left` to `right` at height `top` on which the circle fits. Writes up to MAX_SPANS
# platforms, left to right, and returns how many.
cdef int clear_spans(
    const Box* boxes, int box_count, double left, double right, double top, bint solid, Platform* out
) noexcept nogil

# The platforms on the floor and on the boxes, joined across cracks and seams. `out` needs room for
# MAX_SPANS * (box_count + 1). Returns how many.
cdef int find_platforms(const Box* boxes, int box_count, Platform* out) noexcept nogil

# The index of the solid platform on which a circle centred at (x, y) stands, give or take `slack`, or -1.
cdef int platform_at(const Platform* platforms, int count, double x, double y, double slack) noexcept nogil
