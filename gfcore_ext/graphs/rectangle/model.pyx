"""Lists the moves and the pickups of every stretch."""

cimport cython
from libc.math cimport fabs
from libc.stdint cimport uint64_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy

from gfcore_ext.core.array cimport array_append, array_extend, array_free
from gfcore_ext.core.bits cimport bit, low_bits
from gfcore_ext.core.constants cimport FLAT_HEIGHT, MAX_DIAMONDS, RECTANGLE_SIDE, TALL_HEIGHT
from gfcore_ext.graphs.grid cimport Box, Grid, Span, band_at, box_is_free, pixel, run_from
from gfcore_ext.graphs.rectangle.dynamics cimport DIAMOND_REACH, clamp, overlap, width_at
from gfcore_ext.graphs.rectangle.flight cimport Pose
from gfcore_ext.graphs.rectangle.footing cimport (
    NOWHERE, PITCH, ROOF_CLEARANCE, SQUARE, TALL, Stretch, body, end_of, growable, half_width, height_of,
    nearest_column, squarest,
)
from gfcore_ext.graphs.rectangle.moves cimport find_falls, find_leaps, find_tip

cdef enum:
    GAP_CLEARANCE = 5    # px by which a dropping shape is narrower than its gap
    NARROWEST_GAP = 54
    DEEPEST_START = 48   # a start inside the floor or a wall is pushed out of it
    FULL_HEIGHT = 197    # what the tall shape can be worked up to, by morphing to and fro
    FIRM_OVERLAP = 10    # px with a diamond
    GRAZING_OVERLAP = 1
    BRINK = 12           # px from a ledge

cdef double GRAZING_RISK = 1
cdef double BRINK_RISK = 0.5


@cython.final
cdef class RectangleModel:
    """What the rectangle can do in a field, from its start and from anywhere else."""

    def __cinit__(self, Footing footing not None, start, diamonds):
        cdef double x, y
        for x, y in diamonds:
            if self.diamonds.count == MAX_DIAMONDS:
                raise ValueError(f"a graph holds at most {MAX_DIAMONDS} diamonds")
            self.diamonds.x[self.diamonds.count], self.diamonds.y[self.diamonds.count] = pixel(x), pixel(y)
            self.diamonds.count += 1
        x, y = start
        self.footing, self.start_x, self.start_y = footing, pixel(x), pixel(y)
        self.first_move = <int*>calloc(2 * (footing.n_stretches + 1), sizeof(int))
        if self.first_move == NULL:
            raise MemoryError
        self.first_pickup = self.first_move + footing.n_stretches + 1
        with nogil:
            self.build()
        if self.move_storage.failed or self.pickup_storage.failed:
            raise MemoryError
        self.moves, self.n_moves = <Move*>self.move_storage.items, self.move_storage.count
        self.pickups, self.n_pickups = <Pickup*>self.pickup_storage.items, self.pickup_storage.count

    def __dealloc__(self):
        free(self.first_move)
        array_free(&self.move_storage)
        array_free(&self.pickup_storage)

    cdef void build(self) noexcept nogil:
        cdef int stretch, other, side, diamond
        cdef Moves moves
        moves.count, self.diamonds.airborne = 0, low_bits(self.diamonds.count)
        for stretch in range(self.footing.n_stretches):
            for diamond in range(self.diamonds.count):
                self.add_pickup(stretch, diamond)
            self.first_pickup[stretch + 1] = self.pickup_storage.count
        self.add_start()
        self.first_move[0] = self.move_storage.count
        for stretch in range(self.footing.n_stretches):
            for side in range(-1, 2, 2):
                for other in range(self.footing.n_stretches):
                    find_tip(self.footing, stretch, other, side, &moves)
                find_leaps(self.footing, &self.diamonds, stretch, side, &moves)
                self.keep(&moves)
            self.add_gap_drops(stretch)
            self.first_move[stretch + 1] = self.move_storage.count

    cdef void keep(self, Moves* moves) noexcept nogil:
        cdef void* kept = array_extend(&self.move_storage, moves.count, sizeof(Move))
        if kept != NULL:
            memcpy(kept, moves.items, moves.count * sizeof(Move))
        moves.count = 0

    cdef void add_start(self) noexcept nogil:
        cdef int depth, way, x, bottom
        cdef Moves moves
        moves.count = 0
        for depth in range(0, DEEPEST_START + 1, 2):
            for way in range(9):
                x = pixel(self.start_x) + ((way + 1) % 3 - 1) * depth
                bottom = pixel(self.start_y) + RECTANGLE_SIDE // 2 + (way // 3 - 1) * depth
                if not moves.count and box_is_free(&self.footing.field.grid, body(SQUARE, x, bottom)):
                    find_falls(self.footing, &self.diamonds, ~<uint64_t>0, NOWHERE, Pose(
                        x=x, bottom=bottom - 0.01, vx=0, vy=0, height=RECTANGLE_SIDE
                    ), &moves)
        self.keep(&moves)

    cdef void add_gap_drops(self, int stretch) noexcept nogil:
        """Through each gap that the stretch bridges, in the widest shape that passes."""
        cdef const Grid* grid = &self.footing.field.grid
        cdef const Stretch* span = self.footing.stretches + stretch
        cdef const Span* gap = run_from(grid, band_at(grid, span.ground), end_of(span, -1))
        cdef int width, top
        cdef Box room
        cdef Pose pose = Pose(x=0, bottom=span.ground + 1, vx=0, vy=0, height=0)
        cdef Moves moves
        moves.count = 0
        while gap.left <= end_of(span, 1):
            pose.x, width = 0.5 * (gap.left + gap.right + 1), gap.right - gap.left + 1
            pose.height = min(width_at(max(width - GAP_CLEARANCE, 1)), <double>TALL_HEIGHT)
            # It must be narrow enough to sink before the roof stops it, and can finish morphing after that.
            top = span.ground - pixel(width_at(width)) + PITCH
            room = Box(gap.left - PITCH, top, gap.right + PITCH, span.ground - 1)
            if width >= NARROWEST_GAP and end_of(span, -1) <= pose.x <= end_of(span, 1) and box_is_free(grid, room):
                top = span.ground - self.footing.headroom(gap.left, gap.right, span.ground)
                pose.bottom = max(top + pose.height, span.ground + 1.0)
                find_falls(self.footing, &self.diamonds, ~<uint64_t>0, stretch, pose, &moves)
                self.keep(&moves)
            gap += 1

    cdef void add_pickup(self, int stretch, int diamond) noexcept nogil:
        cdef const Stretch* span = self.footing.stretches + stretch
        cdef double x = self.diamonds.x[diamond], y = self.diamonds.y[diamond]
        cdef Pickup pickup
        cdef Pickup* kept
        if overlap(FULL_HEIGHT, x, span.ground, x, y) < GRAZING_OVERLAP:
            return
        pickup.stretch, pickup.diamond, pickup.risk = stretch, diamond, 0
        if not find_reaches(span, x, y, FIRM_OVERLAP, &pickup):
            pickup.risk = GRAZING_RISK
            if not find_reaches(span, x, y, GRAZING_OVERLAP, &pickup):
                return
        cdef int side, shape = squarest(pickup.shapes)
        pickup.x, pickup.height = clamp(x, pickup.left[shape], pickup.right[shape]), height_of(shape)
        pickup.least_height = clamp(span.ground - y - DIAMOND_REACH + FIRM_OVERLAP, FLAT_HEIGHT - 2, FULL_HEIGHT)
        if is_in_niche(&self.footing.field.grid, span, &pickup):
            return
        for side in range(-1, 2, 2):
            if span.is_open[side > 0] and side * (end_of(span, side) - pickup.x) < BRINK:
                pickup.risk += BRINK_RISK
        kept = <Pickup*>array_append(&self.pickup_storage, sizeof(Pickup))
        if kept != NULL:
            kept[0] = pickup
            self.diamonds.airborne &= ~bit(diamond)


cdef bint is_in_niche(const Grid* grid, const Stretch* span, const Pickup* pickup) noexcept nogil:
    """Whether each way to it is a tunnel so low that the shape is still too wide, at that height, to grow past it."""
    cdef int side, column, roof = 0
    for side in range(-1, 2, 2):
        column = nearest_column(span, pickup.x)
        while span.first <= column <= span.last and span.places[column].tallest + ROOF_CLEARANCE >= pickup.least_height:
            column += side
        if span.first <= column <= span.last:
            roof = max(roof, span.places[column].tallest + ROOF_CLEARANCE)
        elif span.is_open[side > 0]:
            return False
    cdef const Span* niche = run_from(grid, band_at(grid, span.ground - roof - 2), pixel(pickup.x))
    return roof and niche.left <= pickup.x and niche.right + 1 - niche.left < width_at(roof) - PITCH


cdef bint find_reaches(const Stretch* span, double x, double y, double depth, Pickup* pickup) noexcept nogil:
    """For each shape, the longest run of columns in which it can be grown and overlaps the diamond by `depth`."""
    cdef int shape, column, first, longest
    cdef double reach
    pickup.shapes = 0
    for shape in range(SHAPES):
        reach = overlap(FULL_HEIGHT if shape == TALL else height_of(shape), x, span.ground, x, y) - depth
        if reach < 0:
            continue
        reach += half_width(shape)
        first, longest = nearest_column(span, x - reach), -1
        for column in range(first, nearest_column(span, x + reach) + 1):
            if fabs(column * PITCH - x) > reach or not growable(span.places[column].shapes) >> shape & 1:
                first = column + 1
            elif column - first > longest:
                longest, pickup.left[shape], pickup.right[shape] = column - first, first * PITCH, column * PITCH
                pickup.shapes |= 1 << shape
    return pickup.shapes != 0
