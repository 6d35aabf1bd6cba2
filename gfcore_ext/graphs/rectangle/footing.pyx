"""Where the rectangle can stand, and in which shapes: its configuration space, sampled along each surface."""

from libc.stdlib cimport free, malloc

from gfcore_ext.graphs.grid cimport Band, Grid, band_at, box_is_free, is_free, pixel, span_is_free


cdef class Footing:
    """Every stretch of ground in a field."""

    def __cinit__(self, OccupancyGrid field not None):
        self.field = field
        self.places = <Place*>malloc(field.grid.n_bands * COLUMNS * sizeof(Place))
        self.stretches = <Stretch*>malloc(field.grid.n_bands * COLUMNS * sizeof(Stretch))
        if self.places == NULL or self.stretches == NULL:
            raise MemoryError
        with nogil:
            self.survey()

    def __dealloc__(self):
        free(self.places)
        free(self.stretches)

    cdef void survey(self) noexcept nogil:
        cdef int band
        for band in range(self.field.grid.n_bands):
            self.survey_row(self.field.grid.bands[band].top, self.places + band * COLUMNS)

    cdef void survey_row(self, int ground, Place* row) noexcept nogil:
        cdef const Grid* grid = &self.field.grid
        cdef int column, first = 0
        cdef bint on_solid = False
        for column in range(COLUMNS):
            row[column] = Place(shapes_at(grid, column * PITCH, ground), -1)
        for column in range(COLUMNS - 1):  # the last is in the frame, so every stretch ends before it
            if row[column].shapes:
                on_solid |= not is_free(grid, column * PITCH, ground)
            if row[column].shapes & row[column + 1].shapes:
                continue
            if on_solid:  # lying across the middle of a wide gap leads nowhere
                self.stretches[self.n_stretches] = Stretch(ground, first, column, row)
                for first in range(first, column + 1):
                    row[first].stretch = self.n_stretches
                self.n_stretches += 1
            first, on_solid = column + 1, False

    cdef Place place_at(self, double x, int ground) noexcept nogil:
        cdef int band = band_at(&self.field.grid, ground) - self.field.grid.bands
        return self.places[band * COLUMNS + min(max(pixel(x / PITCH + 0.5), 0), COLUMNS - 1)]

    def spans(self):
        """Each stretch's first x, last x and ground."""
        cdef Stretch stretch
        return [
            (stretch.first * PITCH, stretch.last * PITCH, stretch.ground)
            for stretch in self.stretches[:self.n_stretches]
        ]


cdef inline int shapes_at(const Grid* grid, int x, int ground) noexcept nogil:
    cdef const Band* below = band_at(grid, ground)
    cdef int shape, shapes = 0
    if not is_free(grid, x, ground - 1):
        return 0
    for shape in range(SHAPES):
        if span_is_free(grid, below, x - half_width(shape), x):
            break  # the shapes that follow are narrower still
        if span_is_free(grid, below, x - 1, x + half_width(shape) - 1):
            break
        shapes |= box_is_free(grid, body(shape, x, ground)) << shape
    return shapes
