"""An occupancy grid of the arena, run-length encoded both ways: equal rows share a band, which lists its free runs.

Every query takes any pixel within REACH of the origin: the walls and all beyond it are solid.
"""

from libc.stdint cimport int16_t, int32_t, uint16_t

from gfcore_ext.core.constants cimport ARENA_HEIGHT, ARENA_WIDTH


cdef enum:
    REACH = 8000  # keeps the products in a line's equation within 32 bits


cdef struct Box:  # both ends are included
    int left
    int top
    int right
    int bottom


cdef struct Span:  # the columns from left to right, both included; empty if left > right
    int16_t left
    int16_t right


cdef struct Band:
    int16_t top
    int16_t bottom
    int32_t first_run  # its free runs go from left to right, and end with an empty one beyond every column


cdef struct Grid:
    int n_bands
    Band* bands  # from the top down; the first and the last are solid
    Span* runs
    uint16_t band_of_row[ARENA_HEIGHT]


cdef struct Line:  # Bresenham's: a pixel for each step along the longer axis, with halves rounded towards the source
    int x
    int y
    int dx  # not negative
    int dy  # likewise
    int x_step
    int y_step


cdef class OccupancyGrid:
    cdef Grid grid
    cdef Box* boxes  # as given, in order
    cdef int n_boxes


cdef bint sweep_is_free(const Grid* grid, Line line, Box shape) noexcept nogil  # `shape` is relative to each pixel


cdef inline int pixel(double coordinate) noexcept nogil:
    """The pixel that holds a coordinate, brought within REACH."""
    if not coordinate > -REACH:
        return -REACH
    return <int>(coordinate + REACH) - REACH if coordinate < REACH else REACH


cdef inline const Band* band_at(const Grid* grid, int y) noexcept nogil:
    return grid.bands + grid.band_of_row[min(max(y, 0), ARENA_HEIGHT - 1)]


cdef inline const Span* run_from(const Grid* grid, const Band* band, int x) noexcept nogil:
    """The run that holds column x, or else the first one to its right."""
    cdef const Span* run = grid.runs + band.first_run
    x = min(x, ARENA_WIDTH)
    while run.right < x:
        run += 1
    return run


cdef inline bint span_is_free(const Grid* grid, const Band* band, int left, int right) noexcept nogil:
    return run_from(grid, band, right).left <= min(left, ARENA_WIDTH)


cdef inline bint is_free(const Grid* grid, int x, int y) noexcept nogil:
    return span_is_free(grid, band_at(grid, y), x, x)


cdef inline bint box_is_free(const Grid* grid, Box box) noexcept nogil:
    cdef const Band* band = band_at(grid, box.top)
    while span_is_free(grid, band, box.left, box.right):
        if band.bottom >= box.bottom:
            return True
        band += 1
    return False


cdef inline int landing(const Grid* grid, int x, int y) noexcept nogil:
    """The row of the lowest pixel in the unbroken free column below (x, y). A solid pixel lands on itself."""
    cdef const Band* band = band_at(grid, y)
    while span_is_free(grid, band, x, x):
        y = band.bottom
        band += 1
    return y


cdef inline Line line_between(int x0, int y0, int x1, int y1) noexcept nogil:
    return Line(
        x=x0, y=y0, dx=abs(x1 - x0), dy=abs(y1 - y0), x_step=1 if x1 >= x0 else -1, y_step=1 if y1 >= y0 else -1
    )


cdef inline Span line_columns(Line line, int first, int last) noexcept nogil:
    """The columns of a line's pixels from `first` to `last` rows past its source, where 0 <= first <= last <= dy."""
    cdef int near = 0, far = line.dx
    if line.dy >= line.dx:
        if first > 0:
            near = (2 * first * line.dx + line.dy - 1) // (2 * line.dy)
        if last < line.dy:
            far = (2 * last * line.dx + line.dy - 1) // (2 * line.dy)
    else:
        if first > 0:
            near = (2 * first - 1) * line.dx // (2 * line.dy) + 1
        if last < line.dy:
            far = (2 * last + 1) * line.dx // (2 * line.dy)
    return Span(line.x + near, line.x + far) if line.x_step > 0 else Span(line.x - far, line.x - near)
