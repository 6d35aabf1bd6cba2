"""CellKeys a lattice of points with what one character can do at each."""

from libc.math cimport fabs, hypot
from libc.string cimport memset

from gfcore_ext.physics.types cimport CIRCLE, FIRST_WALL, ElevatorPath, Shape, first_elevator, is_diamond

cdef enum:
    SQUEEZE = 9           # pixels by which a LOOSE point may fall short; a point next to a FREE one always is
    LOWEST_SEAT = 8       # in points above the centre of a flat rectangle: the circle's centre on top of it,
    HIGHEST_SEAT = 25     # and on top of a tall one
    FARTHEST_SIDE = 48    # pixels: as far from an obstacle as a point's room is recorded

cdef struct Room:
    uint8_t sides[2][2]   # whole pixels to the nearest obstacle, each way along each axis


cdef void note_room(const Shape* box, bint round, float radius, Room* rooms) noexcept nogil:
    cdef float reach = radius + SPACING
    cdef int first = point_at(box.x - box.width / 2 - reach, box.y - box.height / 2 - reach)
    cdef int last = point_at(box.x + box.width / 2 + reach, box.y + box.height / 2 + reach)
    cdef int row, column, point, axis
    cdef double across, down, distance
    cdef uint8_t* room
    for row in range(first // COLUMNS, last // COLUMNS + 1):
        for column in range(first % COLUMNS, last % COLUMNS + 1):
            point = row * COLUMNS + column
            across, down = fabs(x_of(point) - box.x) - box.width / 2, fabs(y_of(point) - box.y) - box.height / 2
            distance = hypot(across, down) if round and across > 0 and down > 0 else max(across, down, 0.0)
            axis = down > across
            room = &rooms[point].sides[axis][y_of(point) > box.y if axis else x_of(point) > box.x]
            room[0] = <uint8_t>min(distance, <double>room[0])


cdef inline int fit(const Room* room, float radius) noexcept nogil:
    """A gap that is only just wide enough may miss the lattice, so the points nearest to its middle count as free."""
    cdef int axis, near, far, flags = LOOSE | FREE
    for axis in range(2):
        near, far = min(room.sides[axis][0], room.sides[axis][1]), max(room.sides[axis][0], room.sides[axis][1])
        if near < radius and not (near + far >= 2 * radius + 1 and far - near <= SPACING):
            flags &= 0 if near < radius - SQUEEZE else LOOSE
    return flags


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


cdef void mark_rides(
    Lattice* lattice, const Shape* elevator, const ElevatorPath* path, Abilities abilities
) noexcept nogil:
    """Wherever an elevator goes, a character may ride on it, and climb from it."""
    cdef float left = min(path.centres[0][0], path.centres[1][0]) - elevator.width / 2
    cdef float right = max(path.centres[0][0], path.centres[1][0]) + elevator.width / 2
    cdef float highest = min(path.centres[0][1], path.centres[1][1]) - elevator.height / 2 - abilities.radius
    cdef float lowest = max(path.centres[0][1], path.centres[1][1]) - elevator.height / 2 - abilities.radius
    cdef int first = point_at(left, highest - abilities.climb), last = point_at(right, lowest), row, column
    for column in range(first % COLUMNS, last % COLUMNS + 1):
        for row in range(first // COLUMNS, last // COLUMNS + 1):
            if lattice.flags[row * COLUMNS + column] & FREE:
                lattice.flags[row * COLUMNS + column] |= RISES | GLIDES


cdef void mark_row(uint8_t* row, Abilities abilities) noexcept nogil:
    """Spread RISES and GLIDES sideways through free points."""
    cdef uint8_t before[COLUMNS]
    cdef int column, step, index
    cdef float distance
    for column in range(COLUMNS):
        before[column] = row[column]
    for step in range(2):
        distance = 1e9
        for index in range(COLUMNS):
            column = COLUMNS - 1 - index if step else index
            distance = 0 if before[column] & RISES else distance + SPACING if before[column] & FREE else 1e9
            row[column] |= (RISES if distance <= abilities.lean else 0) | (GLIDES if distance <= abilities.leap else 0)


cdef void mark_spans(Lattice* lattice, const Room* rooms, int axis) noexcept nogil:
    cdef int step = COLUMNS if axis else 1, first, last, span
    for first in range(COLUMNS, POINTS - COLUMNS):
        if lattice.flags[first] & FREE and not lattice.flags[first - step] & FREE:
            last = first
            while lattice.flags[last + step] & FREE:
                last += step
            span = (last - first) // step * SPACING
            span += min(rooms[first].sides[axis][1], <int>FARTHEST_SIDE)
            span += min(rooms[last].sides[axis][0], <int>FARTHEST_SIDE)
            while last >= first:
                lattice.spans[last][axis] = min(span, 255)
                last -= step


cdef void mark_lattice(const World* world, int who, Abilities abilities, Lattice* lattice) noexcept nogil:
    cdef Room rooms[POINTS]
    cdef int number, row, column
    memset(lattice, 0, sizeof(Lattice))
    memset(rooms, 255, sizeof(rooms))
    for number in range(FIRST_WALL, first_elevator(world)):
        if not is_diamond(world, number) and world.shapes[number].blocks >> who & 1:
            note_room(&world.shapes[number], who == CIRCLE, abilities.radius, rooms)
    for row in range(1, ROWS - 1):
        for column in range(1, COLUMNS - 1):
            lattice.flags[row * COLUMNS + column] = fit(&rooms[row * COLUMNS + column], abilities.radius)
    mark_climbs(lattice, abilities.climb)
    for number in range(world.elevator_count):
        mark_rides(lattice, &world.shapes[first_elevator(world) + number], &world.paths[number], abilities)
    mark_spans(lattice, rooms, 0)
    mark_spans(lattice, rooms, 1)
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
