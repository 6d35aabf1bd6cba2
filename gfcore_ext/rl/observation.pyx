"""Observations: a vector with ray casts (the slab test), or a grid of coverage (by supersampling)."""

from libc.math cimport M_PI, cos, cosf, fabsf, floorf, sin, sinf
from libc.stdint cimport uint64_t, uint8_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy, memset

from gfcore_ext.core.bits cimport lowest_bit, popcount
from gfcore_ext.core.constants cimport ARENA_HEIGHT, ARENA_WIDTH, RECTANGLE_AREA
from gfcore_ext.physics.types cimport (
    CIRCLE, FIRST_DIAMOND, FIRST_WALL, HALF, ONE, RECTANGLE, ROW_SIZE, ZERO, Shape, is_diamond,
)

cdef enum:  # what is scaled to 1
    TOP_SPEED = 500
    TOP_SPIN = 10
    LONGEST_SIDE = 200

cdef enum:
    SAMPLES = 4  # along each side of a cell

cdef struct Figure:
    float x, y, cos, sin, half_width, half_height
    bint round

VECTOR_LENGTH, PARTNER_LENGTH = VECTOR_SIZE, BODY_SIZE
CHANNELS, DEFAULT_CELL = PARTNER, 32
CELL_SIZES = (4, 8, 10, 16, 20, 32, 40, 80)  # they divide both sides of the screen


cdef inline float clamp(float value, float low, float high) noexcept nogil:
    """NaN becomes `low`."""
    return (value if value < high else high) if value > low else low


cdef inline const float* body_of(Moment moment, int who) noexcept nogil:
    """x, y, vx, vy, angle, spin, and then the radius, or the width and the height."""
    return moment.row + (1 if who == CIRCLE else 8)


cdef inline Figure box_figure(float x, float y, float angle, float width, float height) noexcept nogil:
    return Figure(
        x=x, y=y, cos=cosf(angle), sin=sinf(angle), half_width=width * HALF, half_height=height * HALF, round=False,
    )


cdef inline Figure figure_of(const View* view, Moment moment, int who) noexcept nogil:
    cdef const float* body = body_of(moment, who)
    if who == CIRCLE:  # its angle changes nothing, so it would only be noise
        return Figure(x=body[0], y=body[1], cos=ONE, sin=ZERO, half_width=body[6], half_height=body[6], round=True)
    if view.sensors_only:
        return box_figure(body[0], body[1], ZERO, RECTANGLE_AREA / body[7], body[7])
    return box_figure(body[0], body[1], body[4], body[6], body[7])


cdef inline bint blocks(const View* view, int shape) noexcept nogil:
    return view.world.shapes[shape].blocks >> view.who & 1 and not is_diamond(view.world, shape)


cdef inline void write_body(const View* view, Moment moment, int who, float* out) noexcept nogil:
    cdef const float* body = body_of(moment, who)
    cdef Figure figure = figure_of(view, moment, who)
    out[0], out[1] = figure.x / (ARENA_WIDTH // 2) - ONE, figure.y / (ARENA_HEIGHT // 2) - ONE
    out[2], out[3] = body[2] / TOP_SPEED, body[3] / TOP_SPEED
    out[4], out[5], out[6] = figure.cos, figure.sin, ZERO if view.sensors_only else body[5] / TOP_SPIN
    out[7], out[8] = figure.half_width / (LONGEST_SIDE // 2), figure.half_height / (LONGEST_SIDE // 2)


cdef inline void write_diamonds(const View* view, uint64_t left, float x, float y, float* out) noexcept nogil:
    """The offset of each of the nearest, and a 1 to say that it is there."""
    cdef float distances[NEAREST + 1]
    cdef const Shape* nearest[NEAREST + 1]
    cdef const Shape* diamond
    cdef float distance
    cdef int slot, count = 0
    while left:
        diamond = &view.world.shapes[FIRST_DIAMOND + lowest_bit(left)]
        left &= left - 1
        distance = (diamond.x - x) * (diamond.x - x) + (diamond.y - y) * (diamond.y - y)
        slot = count
        while slot and distance < distances[slot - 1]:
            distances[slot], nearest[slot] = distances[slot - 1], nearest[slot - 1]
            slot -= 1
        distances[slot], nearest[slot] = distance, diamond
        count = min(count + 1, <int>NEAREST)
    memset(out, 0, 3 * NEAREST * sizeof(float))
    for slot in range(count):
        out[3 * slot], out[3 * slot + 1] = (nearest[slot].x - x) / ARENA_WIDTH, (nearest[slot].y - y) / ARENA_HEIGHT
        out[3 * slot + 2] = ONE


cdef inline void write_rays(const View* view, float x, float y, float* out) noexcept nogil:
    """The slab test, in a form that the compiler runs on several rays at once."""
    cdef float lengths[RAYS]
    cdef float middle_x, middle_y, half_x, half_y, enters, leaves
    cdef Shape box
    cdef int shape, ray
    for ray in range(RAYS):
        lengths[ray] = ARENA_WIDTH
    for shape in range(FIRST_WALL, view.world.shape_count):
        if blocks(view, shape):
            box = view.world.shapes[shape]
            for ray in range(RAYS):
                middle_x, middle_y = (box.x - x) * view.ray_slopes[0][ray], (box.y - y) * view.ray_slopes[1][ray]
                half_x = box.width * HALF * fabsf(view.ray_slopes[0][ray])
                half_y = box.height * HALF * fabsf(view.ray_slopes[1][ray])
                enters = max(max(middle_x - half_x, middle_y - half_y), ZERO)
                leaves = min(middle_x + half_x, middle_y + half_y)
                lengths[ray] = enters if (enters <= leaves) & (enters < lengths[ray]) else lengths[ray]
    for ray in range(RAYS):
        out[ray] = lengths[ray] / ARENA_WIDTH


cdef inline void write_vector(const View* view, Moment moment, uint8_t* out) noexcept nogil:
    cdef float values[VECTOR_SIZE + BODY_SIZE]
    cdef const float* body = body_of(moment, view.who)
    cdef uint64_t left = view.world.all_diamonds & ~moment.taken
    cdef int index
    write_body(view, moment, view.who, values)
    values[BODY_SIZE] = ONE - <float>moment.frame / view.world.frame_limit
    values[BODY_SIZE + 1] = <float>popcount(left) / max(view.world.diamond_count, 1)
    write_diamonds(view, left, body[0], body[1], values + BODY_SIZE + 2)
    write_rays(view, body[0], body[1], values + VECTOR_SIZE - RAYS)
    if view.paired:
        write_body(view, moment, 1 - view.who, values + VECTOR_SIZE)
    for index in range(view.size // <int>sizeof(float)):
        values[index] = clamp(values[index], -ONE, ONE)
    memcpy(out, values, view.size)


cdef inline int cell_at(const View* view, float place, int cells) noexcept nogil:
    return <int>clamp(floorf(place / view.cell), 0, cells - 1)


cdef inline int samples_inside(const View* view, Figure figure, int row, int column) noexcept nogil:
    cdef float spacing = <float>view.cell / SAMPLES
    cdef float left = column * view.cell + spacing * HALF - figure.x
    cdef float top = row * view.cell + spacing * HALF - figure.y
    cdef float x, y
    cdef int sample, count = 0
    for sample in range(SAMPLES * SAMPLES):
        x, y = left + sample % SAMPLES * spacing, top + sample // SAMPLES * spacing
        if figure.round:
            count += x * x + y * y < figure.half_width * figure.half_width
        else:
            count += (fabsf(x * figure.cos + y * figure.sin) <= figure.half_width) & (
                fabsf(y * figure.cos - x * figure.sin) <= figure.half_height
            )
    return count


cdef inline void paint(const View* view, Figure figure, uint8_t* channel, int channels) noexcept nogil:
    """Add to each cell the share of it that `figure` covers."""
    cdef float reach_x = fabsf(figure.half_width * figure.cos) + fabsf(figure.half_height * figure.sin)
    cdef float reach_y = fabsf(figure.half_width * figure.sin) + fabsf(figure.half_height * figure.cos)
    cdef uint8_t* cell
    cdef int row, top = cell_at(view, figure.y - reach_y, view.rows)
    cdef int column, left = cell_at(view, figure.x - reach_x, view.columns)
    for row in range(top, cell_at(view, figure.y + reach_y, view.rows) + 1):
        for column in range(left, cell_at(view, figure.x + reach_x, view.columns) + 1):
            cell = channel + (row * view.columns + column) * channels
            cell[0] = min(cell[0] + samples_inside(view, figure, row, column) * 256 // (SAMPLES * SAMPLES), 255)


cdef inline void write_grid(const View* view, Moment moment, uint8_t* out) noexcept nogil:
    cdef int cell, channels = PARTNER + view.paired
    cdef uint64_t left = view.world.all_diamonds & ~moment.taken
    cdef const Shape* diamond
    memcpy(out, view.terrain, view.size)
    while left:
        diamond = &view.world.shapes[FIRST_DIAMOND + lowest_bit(left)]
        left &= left - 1
        cell = cell_at(view, diamond.y, view.rows) * view.columns + cell_at(view, diamond.x, view.columns)
        out[cell * channels + DIAMONDS] = 255
    paint(view, figure_of(view, moment, view.who), out + SELF, channels)
    if view.paired:
        paint(view, figure_of(view, moment, 1 - view.who), out + PARTNER, channels)


cdef void observe(const View* view, Moment moment, uint8_t* out) noexcept nogil:
    if view.as_grid:
        write_grid(view, moment, out)
    else:
        write_vector(view, moment, out)


cdef class Observer:
    """Makes one character's observations of one level. It never changes."""

    def __cinit__(
        self, CompiledWorld world not None, bint rectangle, bint paired, bint as_grid, int cell=DEFAULT_CELL,
        bint sensors_only=False,
    ):
        cdef View* view = &self.view
        cdef int index
        if cell not in CELL_SIZES:
            raise ValueError(f"a cell's side is one of {CELL_SIZES}")
        self.world = world
        view.world, view.who = &world.world, RECTANGLE if rectangle else CIRCLE
        view.paired, view.as_grid, view.sensors_only = paired, as_grid, sensors_only
        view.cell, view.rows, view.columns = cell, ARENA_HEIGHT // cell, ARENA_WIDTH // cell
        view.size = (VECTOR_SIZE + BODY_SIZE * paired) * sizeof(float)
        if as_grid:
            self.paint_terrain()
        for index in range(RAYS):
            # The tiny turn keeps every reciprocal finite.
            view.ray_slopes[0][index] = 1 / cos(2 * M_PI * index / RAYS + 1e-9)
            view.ray_slopes[1][index] = 1 / sin(2 * M_PI * index / RAYS + 1e-9)

    cdef paint_terrain(self):
        cdef View* view = &self.view
        cdef const Shape* box
        cdef int index, channels = PARTNER + view.paired
        view.size = view.rows * view.columns * channels
        view.terrain = <uint8_t*>calloc(view.size, 1)
        if view.terrain == NULL:
            raise MemoryError
        for index in range(FIRST_WALL, view.world.shape_count):
            if blocks(view, index):
                box = &view.world.shapes[index]
                paint(view, box_figure(box.x, box.y, ZERO, box.width, box.height), view.terrain + TERRAIN, channels)

    def __dealloc__(self):
        free(self.view.terrain)

    def write(self, const float[::1] row not None, uint64_t taken, int frame, uint8_t[::1] out not None):
        """Write the bytes of the observation of a trace row."""
        if row.shape[0] != ROW_SIZE or out.shape[0] != self.view.size:
            raise ValueError(f"expected a row of {ROW_SIZE} floats, and room for {self.view.size} bytes")
        observe(&self.view, Moment(&row[0], taken, frame), &out[0])
