"""Marks a lattice of points with what one character can do at each."""

from libc.math cimport fabs, hypot
from libc.string cimport memset

from gfcore_ext.physics.types cimport CIRCLE, FIRST_WALL, Shape, is_diamond

cdef enum:
    SQUEEZE = 9           # pixels by which a LOOSE point may fall short; a point next to a FREE one always is
    SLOT_POINTS = 7
    LOWEST_SEAT = 8       # in points above the centre of a flat rectangle: the circle's centre on top of it,
    HIGHEST_SEAT = 25     # and on top of a tall one


cdef void clear_around(const Shape* box, bint round, float radius, Lattice* lattice) noexcept nogil:
    cdef int first = point_at(box.x - box.width / 2 - radius, box.y - box.height / 2 - radius)
    cdef int last = point_at(box.x + box.width / 2 + radius, box.y + box.height / 2 + radius)
    cdef int row, column, point
    cdef double across, down, distance
    for row in range(first // COLUMNS, last // COLUMNS + 1):
        for column in range(first % COLUMNS, last % COLUMNS + 1):
            point = row * COLUMNS + column
            across, down = fabs(x_of(point) - box.x) - box.width / 2, fabs(y_of(point) - box.y) - box.height / 2
            distance = hypot(across, down) if round and across > 0 and down > 0 else max(across, down)
            if distance < radius:
                lattice.flags[point] &= 0 if distance < radius - SQUEEZE else LOOSE


cdef void mark_climbs(Lattice* lattice, float climb) noexcept nogil:
    cdef int column, row, point, height
    for column in range(COLUMNS):
        height = 0
        for row in range(ROWS - 2, 0, -1):
            point = row * COLUMNS + column
            if not lattice.flags[point] & FREE:
                height = 0
                continue
            lattice.flags[point] |= (GROUND if height == 0 else 0) | (RISES | GLIDES if height <= climb else 0)
            height += SPACING


cdef void mark_row(uint8_t* row, Abilities abilities) noexcept nogil:
    """Spread RISES and GLIDES sideways through free points, and find the slots."""
    cdef uint8_t before[COLUMNS]
    cdef int column, step, index, width = 0
    cdef float distance
    for column in range(COLUMNS):
        before[column] = row[column]
        if not row[column] & FREE and width <= SLOT_POINTS:
            for index in range(column - width, column):
                row[index] |= SLOT
        width = width + 1 if row[column] & FREE else 0
    for step in range(2):
        distance = 1e9
        for index in range(COLUMNS):
            column = COLUMNS - 1 - index if step else index
            distance = 0 if before[column] & RISES else distance + SPACING if before[column] & FREE else 1e9
            row[column] |= (RISES if distance <= abilities.lean else 0) | (GLIDES if distance <= abilities.leap else 0)


cdef void survey(const World* world, int who, Abilities abilities, Lattice* lattice) noexcept nogil:
    cdef int number, row
    memset(lattice, 0, sizeof(Lattice))
    for row in range(1, ROWS - 1):
        memset(&lattice.flags[row * COLUMNS + 1], LOOSE | FREE, COLUMNS - 2)
    for number in range(FIRST_WALL, world.shape_count):
        if not is_diamond(world, number) and world.shapes[number].blocks >> who & 1:
            clear_around(&world.shapes[number], who == CIRCLE, abilities.radius, lattice)
    mark_climbs(lattice, abilities.climb)
    for row in range(ROWS):
        mark_row(&lattice.flags[row * COLUMNS], abilities)


cdef void add_lift(Lattice* circle, int stand, float climb) noexcept nogil:
    cdef int height, point
    cdef bint seated = False
    for height in range(LOWEST_SEAT, HIGHEST_SEAT + <int>climb // SPACING + 1):
        point = stand - height * COLUMNS
        if point < 0 or not circle.flags[point] & FREE and (seated or height >= HIGHEST_SEAT):
            return
        if circle.flags[point] & FREE:
            seated = True
            if circle.lift[point] == NO_POINT or circle.lift[point] > stand:  # the highest stand serves best
                circle.lift[point] = stand
