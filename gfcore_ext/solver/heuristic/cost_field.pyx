"""Dijkstra's algorithm backwards over a lattice. A step that seems impossible is costly, not forbidden."""

from libc.stdlib cimport abs

from gfcore_ext.core.heap cimport HeapEntry, heap_clear, heap_pop, heap_push
from gfcore_ext.solver.heuristic.lattice cimport FREE, GLIDES, GROUND, LOOSE, RISES, SLOT

cdef enum:                # in frames
    SQUEEZING = 80        # a step to where the character does not quite fit
    FLOATING_UP = 250
    FLOATING_ACROSS = 40
    LIFTED_STEP = 2
    NEEDING_A_LIFT = 150
    CHANGING_LIFTS = 400  # the rectangle cannot be on two ledges during one jump
    BEHIND_A_WALL = 3000

cdef enum:
    NARROW = 160          # pixels
    POINTS_PER_STEP = 2048


cdef void clear_field(CostField* field) noexcept nogil:
    cdef int point
    for point in range(POINTS):
        field.ways[point] = way_at(NO_POINT, UNREACHED)


cdef inline float plain_step(const Pace* pace, int across, int down) noexcept nogil:
    cdef float sideways = abs(across) * SPACING / <float>FRAME_SECONDS / pace.top_speed
    cdef float upright = pace.up if down < 0 else pace.down * down
    return max(sideways, upright) + <float>0.25 * min(sideways, upright)


cdef inline Way way_through(
    const Lattice* lattice, const Pace* pace, const Way* onward, float restart, int point, int across, int down
) noexcept nogil:
    """The way from `point` by one step, and then `onward`, which loses `restart` frames if begun from rest."""
    cdef Way way = onward[0]
    cdef int flags = lattice.flags[point], next_flags = lattice.flags[point + down * COLUMNS + across]
    cdef const uint8_t* spans = lattice.spans[point]
    way.frames += plain_step(pace, across, down)
    way.to_limit = min(way.to_limit + 1, 255)
    if flags & FREE and min(spans[0], spans[1]) < NARROW:
        way.limits[spans[1] < spans[0]], way.limits[spans[1] >= spans[0]] = min(spans[0], spans[1]), 0
        way.to_limit = 0
    if not next_flags & FREE:
        way.frames += SQUEEZING
    if down < 0 and flags & GROUND and not next_flags & GROUND:
        way.frames += pace.takeoff
    if down <= 0 and flags & FREE and not flags & (RISES if down else GLIDES):
        if lattice.lift[point] == NO_POINT:
            way.frames += FLOATING_UP if down else FLOATING_ACROSS
            way.lift = point if pace.wants_a_step else way.lift
        else:
            way.frames += LIFTED_STEP + (NEEDING_A_LIFT if way.lift == NO_POINT else 0)
            if way.carried and way.lift // COLUMNS != lattice.lift[point] // COLUMNS:
                way.frames += CHANGING_LIFTS
            way.lift, way.carried = lattice.lift[point], True
    way.carried &= not flags & GROUND
    if across * way.run < 0 or down and flags & FREE and spans[0] < SLOT and not flags & GROUND:
        way.frames += restart
        way.run, way.stops = 0, True
    way.run += across
    return way


cdef void begin_field(Wavefront* front, const Lattice* lattice, const Pace* pace, CostField* field) noexcept nogil:
    cdef int point
    front.lattice, front.pace, front.field, front.farthest = lattice, pace, field, 0
    heap_clear(&front.heap)
    for point in range(POINTS):
        if field.ways[point].frames < UNREACHED and lattice.flags[point]:
            heap_push(&front.heap, field.ways[point].frames, point)


cdef inline void relax_neighbours(Wavefront* front, int settled) noexcept nogil:
    cdef Way* ways = front.field.ways
    cdef const Way* onward = &ways[settled]
    cdef float restart = delay(front.pace, onward.run * SPACING, 0, onward.stops)
    cdef int point, across, down
    cdef Way way
    for down in range(-1, 2):
        for across in range(-1, 2):
            point = settled - down * COLUMNS - across
            if front.lattice.flags[point] & LOOSE and ways[point].frames > onward.frames + 1:
                way = way_through(front.lattice, front.pace, onward, restart, point, across, down)
                if way.frames < ways[point].frames:
                    ways[point] = way
                    heap_push(&front.heap, way.frames, point)


cdef bint continue_field(Wavefront* front) noexcept nogil:
    cdef Way* ways = front.field.ways
    cdef HeapEntry entry
    cdef int point
    for _ in range(POINTS_PER_STEP):
        if front.heap.size == 0:
            for point in range(POINTS):
                ways[point].frames = min(ways[point].frames, front.farthest + BEHIND_A_WALL)
            front.field = NULL
            return True
        entry = heap_pop(&front.heap)
        if entry.key <= ways[entry.item].frames:
            front.farthest = entry.key
            relax_neighbours(front, entry.item)
    return False
