"""The connected regions of a map, by union-find over each row's runs of free cells.

A diagonal step may not cut a corner, so it joins nothing that straight steps do not.
"""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport INT64_MAX, int32_t, int64_t, uint8_t
from libc.stdlib cimport free, malloc

from gfcore_ext.core.array cimport Array, array_append, array_free
from gfcore_ext.graphs.maps.common cimport MAX_CELLS, Cell, require_size, squared_gap

cdef enum:
    SOLID = -1  # in place of a region


cdef struct Run:  # both ends are included
    int32_t left
    int32_t right
    int32_t region  # an earlier run of the same region, or itself; once all are joined, the region's first run


cdef inline int32_t root_of(Run* runs, int32_t run) noexcept nogil:
    while runs[run].region != run:
        runs[run].region = runs[runs[run].region].region
        run = runs[run].region
    return run


cdef void join_rows(Run* runs, int32_t upper, int32_t lower, int32_t end) noexcept nogil:
    """Unite the runs of one row, from `upper` on, with those that they touch in the next, from `lower` to `end`."""
    cdef int32_t a, b, upper_end = lower
    while upper < upper_end and lower < end:
        if runs[upper].left <= runs[lower].right and runs[lower].left <= runs[upper].right:
            a, b = root_of(runs, upper), root_of(runs, lower)
            runs[max(a, b)].region = min(a, b)
        if runs[upper].right < runs[lower].right:
            upper += 1
        else:
            lower += 1


@cython.final
cdef class Regions:
    """Which cells lead to which, in an array that is not zero where solid."""

    cdef int32_t height
    cdef Array runs
    cdef int32_t* first_run  # of each row, and of the row after the last

    def __cinit__(self, const uint8_t[:, ::1] solid not None):
        cdef int32_t y
        cdef Run* run
        require_size(solid.shape[1], solid.shape[0])
        self.height = solid.shape[0]
        self.first_run = <int32_t*>malloc((self.height + 1) * sizeof(int32_t))
        if self.first_run == NULL:
            raise MemoryError
        self.first_run[0] = 0
        for y in range(self.height):
            PyErr_CheckSignals()
            self.add_runs(&solid[y, 0], solid.shape[1])
            self.first_run[y + 1] = self.runs.count
            join_rows(<Run*>self.runs.items, self.first_run[max(y - 1, 0)], self.first_run[y], self.runs.count)
        for run in (<Run*>self.runs.items)[:self.runs.count]:
            run.region = (<Run*>self.runs.items)[run.region].region

    def __dealloc__(self):
        array_free(&self.runs)
        free(self.first_run)

    cdef int add_runs(self, const uint8_t* row, int32_t width) except -1:
        cdef int32_t left, x = 0
        cdef Run* run
        while x < width:
            left = x
            while x < width and not row[x]:
                x += 1
            if x > left:
                run = <Run*>array_append(&self.runs, sizeof(Run))
                if run == NULL:
                    raise MemoryError
                run[0] = Run(left=left, right=x - 1, region=self.runs.count - 1)
            x += 1
        return 0

    cpdef int32_t region(self, int32_t x, int32_t y) noexcept:
        """A number that cells share if they lead to each other, or -1 for a solid cell."""
        if not 0 <= y < self.height:
            return SOLID
        cdef const Run* runs = <Run*>self.runs.items
        cdef int32_t middle, low = self.first_run[y], high = self.first_run[y + 1]
        while low < high:
            middle = low + (high - low) // 2
            if runs[middle].right < x:
                low = middle + 1
            else:
                high = middle
        return runs[low].region if low < self.first_run[y + 1] and runs[low].left <= x else SOLID

    def nearest(self, int32_t region, target, window=(0, 0, MAX_CELLS, MAX_CELLS)):
        """All the cells of a region that are nearest to `target`, among those in (left, top, right, bottom)."""
        cdef int32_t y, left, top, right, bottom
        cdef int64_t least = INT64_MAX
        cdef const Run* run
        cdef Cell cell, aim
        aim.x, aim.y = target
        left, top, right, bottom = window
        if not (-MAX_CELLS <= aim.x <= MAX_CELLS and -MAX_CELLS <= aim.y <= MAX_CELLS):
            raise ValueError(f"the target {target} is too far from the map")
        found = []
        for y in range(max(top, 0), min(bottom, self.height - 1) + 1):
            for run in (<Run*>self.runs.items)[self.first_run[y]:self.first_run[y + 1]]:
                if run.region != region or run.right < left or run.left > right:
                    continue
                cell = Cell(min(max(aim.x, run.left, left), run.right, right), y)
                if squared_gap(cell, aim) < least:
                    least, found = squared_gap(cell, aim), []
                if squared_gap(cell, aim) == least:
                    found.append((cell.x, cell.y))
        return found
