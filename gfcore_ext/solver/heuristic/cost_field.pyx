"""Dijkstra's algorithm backwards over a lattice. A step that seems impossible is only dear: physics may allow it."""

from libc.stdlib cimport abs

from gfcore_ext.core.heap cimport Heap, HeapEntry, empty_heap, heap_free, heap_pop, heap_push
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


cdef void clear_field(CostField* field) noexcept nogil:
    cdef int point
    for point in range(POINTS):
        field.ways[point] = way_at(NO_POINT, UNREACHED)


cdef inline float plain_step(const Pace* pace, int across, int down) noexcept nogil:
    cdef float sideways = abs(across) * SPACING * FRAMES_PER_SECOND / pace.top_speed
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


cdef bint spread(const Lattice* lattice, const Pace* pace, CostField* field) noexcept nogil:
    cdef Heap heap = empty_heap()
    cdef HeapEntry entry
    cdef Way way
    cdef const Way* onward
    cdef float restart, farthest = 0
    cdef int point, across, down
    cdef bint fits = True
    for point in range(POINTS):
        if field.ways[point].frames < UNREACHED and lattice.flags[point]:
            fits &= heap_push(&heap, field.ways[point].frames, point)
    while heap.size:
        entry = heap_pop(&heap)
        onward = &field.ways[entry.item]
        if entry.key > onward.frames:
            continue
        restart, farthest = delay(pace, onward.run * SPACING, 0, onward.stops), onward.frames
        for down in range(-1, 2):
            for across in range(-1, 2):
                point = entry.item - down * COLUMNS - across
                if lattice.flags[point] & LOOSE and field.ways[point].frames > onward.frames + 1:
                    way = way_through(lattice, pace, onward, restart, point, across, down)
                    if way.frames < field.ways[point].frames:
                        field.ways[point] = way
                        fits &= heap_push(&heap, way.frames, point)
    heap_free(&heap)
    for point in range(POINTS):
        field.ways[point].frames = min(field.ways[point].frames, farthest + BEHIND_A_WALL)
    return fits
