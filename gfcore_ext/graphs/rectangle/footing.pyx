"""Where the rectangle can stand, and in which shapes: its configuration space, sampled along each surface."""

from libc.stdlib cimport free, malloc
from libc.string cimport memset

from gfcore_ext.core.array cimport array_append, array_free
from gfcore_ext.core.constants cimport RECTANGLE_AREA
from gfcore_ext.graphs.grid cimport Band, Grid, Span, band_at, box_is_free, is_free, span_is_free

cdef enum:
    OPEN_SKY = 255  # the most headroom that is recorded
    GAP_OVERLAP = 8  # px of ground that each half of a sliding rectangle keeps under it


cdef struct Survey:  # for each shape, centred on each column of one row
    uint8_t headroom[SHAPES][COLUMNS]
    uint8_t supported[COLUMNS]  # a bit for each shape that has ground under both its halves
    uint8_t secure[COLUMNS]     # and for each that has GAP_OVERLAP of it


cdef class Footing:
    """Every stretch of ground in a field."""

    def __cinit__(self, OccupancyGrid field not None):
        cdef int band
        self.field = field
        self.places = <Place*>malloc(field.grid.n_bands * COLUMNS * sizeof(Place))
        if self.places == NULL:
            raise MemoryError
        with nogil:
            for band in range(field.grid.n_bands):
                self.survey_row(band)
        if self.storage.failed:
            raise MemoryError
        self.stretches, self.n_stretches = <Stretch*>self.storage.items, self.storage.count

    def __dealloc__(self):
        free(self.places)
        array_free(&self.storage)

    cdef void survey_row(self, int band) noexcept nogil:
        cdef const Grid* grid = &self.field.grid
        cdef Place* row = self.places + band * COLUMNS
        cdef int column, first = 0, ground = grid.bands[band].top
        cdef Survey survey
        for column in range(COLUMNS):
            row[column] = Place(shapes=0, tallest=0, stretch=NOWHERE)
        if band == 0 or not has_surface(grid, grid.bands + band):
            return
        measure_headroom(grid, grid.bands + band, &survey)
        measure_support(grid, grid.bands + band, &survey)
        for column in range(COLUMNS):
            if survey.supported[column] and survey.headroom[TALL][column]:
                row[column] = describe(&survey, column)
        for column in range(COLUMNS - 1):  # the last is in the wall, so every stretch ends before it
            if not are_joined(grid, row, column, ground):
                if row[column].shapes:
                    self.add_stretch(ground, first, column, row)
                first = column + 1

    cdef void add_stretch(self, int ground, int first, int last, Place* row) noexcept nogil:
        cdef const Grid* grid = &self.field.grid
        cdef int column = first
        cdef Stretch* stretch
        while is_free(grid, column * PITCH, ground):
            column += 1
            if column > last:  # lying across the middle of a wide gap leads nowhere
                return
        stretch = <Stretch*>array_append(&self.storage, sizeof(Stretch))
        if stretch == NULL:
            return
        stretch.ground, stretch.first, stretch.last, stretch.places = ground, first, last, row
        stretch.is_open[0] = box_is_free(grid, body(squarest(row[first].shapes), (first - 1) * PITCH, ground))
        stretch.is_open[1] = box_is_free(grid, body(squarest(row[last].shapes), (last + 1) * PITCH, ground))
        for column in range(first, last + 1):
            row[column].stretch = self.storage.count - 1

    cdef int stretch_at(self, double x, int ground) noexcept nogil:
        cdef const Place* row = self.places + (band_at(&self.field.grid, ground) - self.field.grid.bands) * COLUMNS
        cdef int column = min(max(pixel(x / PITCH + 0.5), 1), COLUMNS - 2)
        if row[column].stretch != NOWHERE:
            return row[column].stretch
        return max(row[column - 1].stretch, row[column + 1].stretch)

    cdef int stretch_below(self, double x, double y, double slack) noexcept nogil:
        cdef const Stretch* stretch
        cdef int index, nearest = NOWHERE
        cdef double beside
        for index in range(self.n_stretches):
            stretch = self.stretches + index
            if nearest != NOWHERE and stretch.ground != self.stretches[nearest].ground:
                break
            beside = max(end_of(stretch, -1) - x, x - end_of(stretch, 1))
            if stretch.ground > y and beside <= slack:
                nearest, slack = index, beside
        return nearest

    cdef int headroom(self, int left, int right, int ground) noexcept nogil:
        cdef const Band* band = band_at(&self.field.grid, ground - 1)
        while span_is_free(&self.field.grid, band, left, right):  # the first band is solid
            band -= 1
        return max(ground - band.bottom - 1, 0)

    def spans(self):
        """Each stretch's first x, last x and ground."""
        cdef Stretch stretch
        return [
            (stretch.first * PITCH, stretch.last * PITCH, stretch.ground)
            for stretch in self.stretches[:self.n_stretches]
        ]


cdef inline bint has_surface(const Grid* grid, const Band* band) noexcept nogil:
    """Whether some of the band is solid under free space."""
    cdef const Span* run = grid.runs + (band - 1).first_run
    while run.left <= run.right:
        if not span_is_free(grid, band, run.left, run.right):
            return True
        run += 1
    return False


cdef inline bint are_joined(const Grid* grid, const Place* row, int column, int ground) noexcept nogil:
    """Whether a place and the next have a shape in common, or else a height between those of the shapes."""
    cdef int height, reach, x = column * PITCH
    if row[column].shapes & row[column + 1].shapes or not (row[column].shapes and row[column + 1].shapes):
        return row[column].shapes & row[column + 1].shapes
    for height in range(FLAT_HEIGHT, TALL_HEIGHT, 4):
        reach = RECTANGLE_AREA // (2 * height) + 1
        if box_is_free(grid, Box(x - reach, ground - height - PITCH, x + PITCH + reach, ground - 1)):
            return not is_free(grid, x, ground)
    return False


cdef inline int column_from(int x) noexcept nogil:
    """The first column at or after x."""
    return min(max((x + PITCH - 1) // PITCH, 0), <int>COLUMNS)


cdef void measure_headroom(const Grid* grid, const Band* below, Survey* survey) noexcept nogil:
    """Each solid span, widened by half a shape, lowers the roof. The bands go downwards, so the nearest is last."""
    cdef const Band* band = band_at(grid, below.top - OPEN_SKY)
    cdef const Span* run
    cdef int shape, solid_from, first, end
    memset(survey.headroom, OPEN_SKY, sizeof(survey.headroom))
    while band != below:
        run, solid_from = grid.runs + band.first_run, 0
        while solid_from <= ARENA_WIDTH:
            for shape in range(SHAPES):
                first, end = column_from(solid_from - half_width(shape) + 1), column_from(run.left + half_width(shape))
                memset(survey.headroom[shape] + first, below.top - band.bottom - 1, max(end - first, 0))
            solid_from = run.right + 1
            run += 1
        band += 1


cdef void measure_support(const Grid* grid, const Band* below, Survey* survey) noexcept nogil:
    cdef const Span* hole = grid.runs + below.first_run
    cdef int shape
    memset(survey.supported, (1 << SHAPES) - 1, COLUMNS)
    memset(survey.secure, (1 << SHAPES) - 1, COLUMNS)
    while hole.left <= hole.right:
        for shape in range(SHAPES):
            mark_unsupported(survey.supported, hole, shape, half_width(shape))
            mark_unsupported(survey.secure, hole, shape, half_width(shape) - GAP_OVERLAP)
        hole += 1


cdef inline void mark_unsupported(uint8_t* shapes, const Span* hole, int shape, int reach) noexcept nogil:
    """Clear the shape where all of its left half, or all of its right half, is over the hole."""
    cdef int column
    for column in range(column_from(hole.left + reach), column_from(hole.right + 1)):
        shapes[column] &= ~(1 << shape)
    for column in range(column_from(hole.left + 1), column_from(hole.right - reach + 2)):
        shapes[column] &= ~(1 << shape)


cdef inline Place describe(const Survey* survey, int column) noexcept nogil:
    cdef int shape, room, shapes = 0, tallest = 0
    for shape in range(SHAPES):
        shapes |= (survey.headroom[shape][column] >= height_of(shape)) << shape
    shapes &= survey.supported[column]
    for shape in range(SHAPES):
        if shapes >> shape & 1 and (survey.secure[column] >> shape & 1 or not tallest):
            room = survey.headroom[shape][column] - ROOF_CLEARANCE
            if shape == TALL:
                tallest = max(tallest, min(room, <int>TOP_HEIGHT))
            else:
                tallest = max(tallest, min(room, height_of(shape + (survey.secure[column] >> (shape + 1) & 1))))
    return Place(shapes=shapes, tallest=max(tallest, <int>FLAT_HEIGHT), stretch=NOWHERE)
