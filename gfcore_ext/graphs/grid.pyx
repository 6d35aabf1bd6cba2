"""Builds the occupancy grid by a sweep line over the boxes' top and bottom rows, and tests moving boxes against it."""

cimport cython
from libc.stdlib cimport free, malloc
from libc.string cimport memchr, memcmp, memset

from gfcore_ext.core.constants cimport ARENA_BOTTOM, ARENA_HEIGHT, ARENA_LEFT, ARENA_RIGHT, ARENA_TOP, ARENA_WIDTH

cdef enum:
    MAX_BOXES = 4096


cdef int clip_and_sort(const Box* boxes, int n_boxes, Box* inside) noexcept nogil:
    """Copy the parts of the boxes that lie within the walls, from left to right. Returns how many there are."""
    cdef int i, place, count = 0
    cdef Box box
    for i in range(n_boxes):
        box = Box(
            max(boxes[i].left, ARENA_LEFT),
            max(boxes[i].top, ARENA_TOP),
            min(boxes[i].right, ARENA_RIGHT - 1),
            min(boxes[i].bottom, ARENA_BOTTOM - 1),
        )
        if box.left <= box.right and box.top <= box.bottom:
            place = count
            while place > 0 and inside[place - 1].left > box.left:
                inside[place] = inside[place - 1]
                place -= 1
            inside[place] = box
            count += 1
    return count


cdef int list_runs(const Box* boxes, int n_boxes, int y, Span* runs) noexcept nogil:
    """Write row y's free runs and their terminator, given sorted boxes. Returns how many spans that is."""
    cdef int i, count = 0, x = ARENA_LEFT
    if ARENA_TOP <= y < ARENA_BOTTOM:
        for i in range(n_boxes):
            if (boxes[i].top <= y) & (y <= boxes[i].bottom):
                if boxes[i].left > x:
                    runs[count] = Span(x, boxes[i].left - 1)
                    count += 1
                x = max(x, boxes[i].right + 1)
        if x < ARENA_RIGHT:
            runs[count] = Span(x, ARENA_RIGHT - 1)
            count += 1
    runs[count] = Span(ARENA_WIDTH + 1, ARENA_WIDTH)
    return count + 1


cdef bint compress(Grid* grid, const Box* boxes, int n_boxes) noexcept nogil:
    """Fill the grid, looking only at the rows where a box begins or ends. False if memory ran out."""
    cdef int most_bands = min(2 * n_boxes + 3, ARENA_HEIGHT), most_runs = min(n_boxes, ARENA_WIDTH // 2) + 2
    cdef int i, top = 0, y, count, used = 0, last_count = 0
    cdef char may_change[ARENA_HEIGHT + 1]
    cdef Box* inside
    grid.bands = <Band*>malloc(most_bands * (sizeof(Band) + most_runs * sizeof(Span)) + n_boxes * sizeof(Box))
    if grid.bands == NULL:
        return False
    grid.runs = <Span*>(grid.bands + most_bands)
    inside = <Box*>(grid.runs + most_bands * most_runs)
    n_boxes = clip_and_sort(boxes, n_boxes, inside)

    memset(may_change, 0, sizeof(may_change))
    may_change[ARENA_TOP] = may_change[ARENA_BOTTOM] = may_change[ARENA_HEIGHT] = True
    for i in range(n_boxes):
        may_change[inside[i].top] = may_change[inside[i].bottom + 1] = True

    grid.n_bands = 0
    while top < ARENA_HEIGHT:
        count = list_runs(inside, n_boxes, top, grid.runs + used)
        if count != last_count or memcmp(grid.runs + used, grid.runs + used - count, count * sizeof(Span)):
            grid.bands[grid.n_bands] = Band(top=top, bottom=top, first_run=used)
            grid.n_bands += 1
            used += count
            last_count = count
        y = <char*>memchr(may_change + top + 1, True, ARENA_HEIGHT - top) - <char*>may_change
        grid.bands[grid.n_bands - 1].bottom = y - 1
        for i in range(top, y):
            grid.band_of_row[i] = grid.n_bands - 1
        top = y
    return True


cdef bint sweep_is_free(const Grid* grid, Line line, Box shape) noexcept nogil:
    cdef int end_y = line.y + line.y_step * line.dy
    cdef int top = min(line.y, end_y), bottom = max(line.y, end_y), high, low
    cdef const Band* band = band_at(grid, top + shape.top)
    cdef Span columns
    if top + shape.top < ARENA_TOP or bottom + shape.bottom >= ARENA_BOTTOM:
        return False
    while band.top <= bottom + shape.bottom:
        # How far from the source are the line's first and last rows at which the shape touches this band.
        high = abs(max(top, band.top - shape.bottom) - line.y)
        low = abs(min(bottom, band.bottom - shape.top) - line.y)
        columns = line_columns(line, min(high, low), max(high, low))
        if not span_is_free(grid, band, columns.left + shape.left, columns.right + shape.right):
            return False
        band += 1
    return True


cdef Box box_at(double left, double top, double width, double height) except *:
    if not (width >= 1 and height >= 1):
        raise ValueError("a box must be at least one pixel wide and high")
    return Box(pixel(left), pixel(top), pixel(left) + pixel(width) - 1, pixel(top) + pixel(height) - 1)


@cython.final
cdef class OccupancyGrid:
    """The arena with the given (left, top, width, height) boxes filled in."""

    def __cinit__(self, list boxes not None):
        cdef tuple given = tuple(boxes)
        cdef double left, top, width, height
        if len(given) > MAX_BOXES:
            raise ValueError(f"a grid takes at most {MAX_BOXES} boxes")
        self.boxes = <Box*>malloc((len(given) + 1) * sizeof(Box))
        if self.boxes == NULL:
            raise MemoryError
        for left, top, width, height in given:
            self.boxes[self.n_boxes] = Box(pixel(left), pixel(top), pixel(left + width) - 1, pixel(top + height) - 1)
            self.n_boxes += 1
        if not compress(&self.grid, self.boxes, self.n_boxes):
            raise MemoryError

    def __dealloc__(self):
        free(self.boxes)
        free(self.grid.bands)

    def __reduce__(self):
        cdef Box box
        return OccupancyGrid, (
            [(box.left, box.top, box.right - box.left + 1, box.bottom - box.top + 1)
             for box in self.boxes[:self.n_boxes]],
        )

    def is_free(self, double x, double y):
        return is_free(&self.grid, pixel(x), pixel(y))

    def landing(self, double x, double y):
        return landing(&self.grid, pixel(x), pixel(y))

    def box_is_free(self, double left, double top, double width, double height):
        return box_is_free(&self.grid, box_at(left, top, width, height))

    def sweep_is_free(self, double x0, double y0, double x1, double y1, double width, double height):
        cdef Line line = line_between(pixel(x0), pixel(y0), pixel(x1), pixel(y1))
        return sweep_is_free(&self.grid, line, box_at(-(pixel(width) // 2), -(pixel(height) // 2), width, height))

    def bands(self):
        """Each band's top row, bottom row and free runs, as (left, right) pairs."""
        cdef Band band
        cdef const Span* run
        listed = []
        for band in self.grid.bands[:self.grid.n_bands]:
            runs, run = [], self.grid.runs + band.first_run
            while run.left <= run.right:
                runs.append((run.left, run.right))
                run += 1
            listed.append((band.top, band.bottom, runs))
        return listed
