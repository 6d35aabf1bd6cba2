"""Finds the circle's platforms: each surface, less the intervals that obstacles block, merged with its neighbours."""

from libc.math cimport fabs, sqrt

cdef double SEAM = 3  # a step this low does not stop a rolling circle
cdef double CRACK = 24  # nor does a gap this narrow, in which it sinks 2 px


cdef int cut(Platform* spans, int count, double low, double high) noexcept nogil:
    """Remove the range from `low` to `high` from the sorted spans, leaving walls at the cut."""
    cdef Platform pieces[MAX_SPANS + 1]
    cdef int i, kept = 0
    for i in range(count):
        if high <= spans[i].left or low >= spans[i].right:
            pieces[kept] = spans[i]
            kept += 1
            continue
        if spans[i].left < low:
            pieces[kept] = spans[i]
            pieces[kept].right, pieces[kept].open_right = low, False
            kept += 1
        if high < spans[i].right:
            pieces[kept] = spans[i]
            pieces[kept].left, pieces[kept].open_left = high, False
            kept += 1
    kept = min(kept, <int>MAX_SPANS)
    for i in range(kept):
        spans[i] = pieces[i]
    return kept


cdef int clear_spans(
    const Box* boxes, int box_count, double left, double right, double top, bint solid, Platform* out
) noexcept nogil:
    cdef double y = top - RADIUS, rise, reach
    cdef double first = ARENA_LEFT + RADIUS, last = ARENA_RIGHT - RADIUS
    cdef int i, count = 1
    out[0] = Platform(
        left=max(left, first), right=min(right, last), y=y, open_left=left > first, open_right=right < last, solid=solid
    )
    if not (ARENA_TOP + RADIUS <= y <= ARENA_BOTTOM - RADIUS and out.left <= out.right):
        return 0
    for i in range(box_count):
        rise = max(boxes[i].top - y, y - boxes[i].bottom, 0.0)
        if rise < RADIUS and boxes[i].top < top - SEAM and boxes[i].left <= boxes[i].right:
            reach = sqrt(RADIUS * RADIUS - rise * rise)
            count = cut(out, count, boxes[i].left - reach, boxes[i].right + reach)
    return count


cdef inline bint continues(const Platform* first, const Platform* second) noexcept nogil:
    """Whether a circle rolls from one platform on to the other, which starts no further left."""
    cdef double gap = CRACK if first.open_right and second.open_left else 0
    return fabs(first.y - second.y) <= SEAM and first.left <= second.left <= first.right + gap


cdef int join(Platform* platforms, int count, Platform new) noexcept nogil:
    """Add `new` to the list, absorbing every platform that it continues."""
    cdef int i = 0
    while i < count:
        if not (continues(&new, &platforms[i]) or continues(&platforms[i], &new)):
            i += 1
            continue
        if platforms[i].right - platforms[i].left > new.right - new.left:
            new.y = platforms[i].y
        if platforms[i].left < new.left:
            new.left, new.open_left = platforms[i].left, platforms[i].open_left
        if platforms[i].right > new.right:
            new.right, new.open_right = platforms[i].right, platforms[i].open_right
        count -= 1
        platforms[i] = platforms[count]
        i = 0
    platforms[count] = new
    return count + 1


cdef int find_platforms(const Box* boxes, int box_count, Platform* out) noexcept nogil:
    cdef Platform spans[MAX_SPANS]
    cdef int i, k
    cdef int count = clear_spans(boxes, box_count, ARENA_LEFT, ARENA_RIGHT, ARENA_BOTTOM, True, out)
    for i in range(box_count):
        for k in range(clear_spans(boxes, box_count, boxes[i].left, boxes[i].right, boxes[i].top, True, spans)):
            count = join(out, count, spans[k])
    return count


cdef int platform_at(const Platform* platforms, int count, double x, double y, double slack) noexcept nogil:
    cdef int i, nearest = -1
    cdef double miss, least = slack
    for i in range(count):
        # Past a wall there is nowhere else to be, but past a drop the circle is already on the corner.
        if (x < platforms[i].left and platforms[i].open_left) or (x > platforms[i].right and platforms[i].open_right):
            continue
        miss = max(fabs(y - platforms[i].y), platforms[i].left - x, x - platforms[i].right)
        if miss <= least and platforms[i].solid:
            nearest, least = i, miss
    return nearest
