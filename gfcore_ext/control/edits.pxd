# Small random changes to moves that are cut into segments. A segment may grow or shrink, which lets time slip.

from libc.stdint cimport uint8_t
from libc.string cimport memmove

from gfcore_ext.core.random cimport Random, random_below
from gfcore_ext.physics.types cimport CIRCLE, JUMP, NOTHING, ROLL_LEFT, SLIDE_LEFT, TALLER

cdef enum:
    SEGMENT = 6              # frames, as planned
    LONGEST_SEGMENT = 24
    MAX_SEGMENTS = 64
    LONGEST_SPAN = 48
    LARGEST_EDIT = 4     # frames added, dropped or shifted by

cdef enum EditKind:      # each is as likely as the next
    SLOW_DOWN, HURRY, REPLACE, REPLACE_TOO, SHIFT, EDIT_KINDS

cdef struct Segment:
    int count
    uint8_t moves[2][LONGEST_SEGMENT]


cdef inline void repeat_frame(Segment* segment, int frame) noexcept nogil:
    cdef int who
    if frame < segment.count < LONGEST_SEGMENT:
        for who in range(2):
            memmove(&segment.moves[who][frame + 1], &segment.moves[who][frame], segment.count - frame)
        segment.count += 1


cdef inline void drop_frame(Segment* segment, int frame) noexcept nogil:
    cdef int who
    if frame < segment.count:
        segment.count -= 1
        for who in range(2):
            memmove(&segment.moves[who][frame], &segment.moves[who][frame + 1], segment.count - frame)


cdef inline int find_span(
    Segment* segments, int count, int who, int frame, int length, uint8_t** span
) noexcept nogil:
    """Point at one character's moves from a frame of the first segment on. Returns how many there are."""
    cdef int found = 0, segment = 0
    while found < length and segment < count:
        if frame < segments[segment].count:
            span[found], found, frame = &segments[segment].moves[who][frame], found + 1, frame + 1
        else:
            segment, frame = segment + 1, 0
    return found


cdef inline int draw_move(Random* random, int who) noexcept nogil:
    """A direction, three times in four."""
    cdef int either = random_below(random, 2)
    if random_below(random, 4):
        return (<int>ROLL_LEFT if who == CIRCLE else <int>SLIDE_LEFT) + either
    return NOTHING if random_below(random, 3) == 0 else JUMP if who == CIRCLE else TALLER + either


cdef inline void edit(Random* random, Segment* segments, int count, int who) noexcept nogil:
    """Slow down, hurry, replace some of one character's moves, or play them sooner or later."""
    cdef uint8_t* span[LONGEST_SPAN]
    cdef int kind = random_below(random, EDIT_KINDS), frame = random_below(random, max(segments.count, 1))
    cdef int size = 1 + random_below(random, 1 + random_below(random, LARGEST_EDIT)), move = draw_move(random, who)
    cdef int length, index
    cdef bint sooner = random_below(random, 2)
    if kind == SLOW_DOWN:
        for _ in range(size):
            repeat_frame(segments, frame)
    elif kind == HURRY:
        for _ in range(size):
            drop_frame(segments, min(frame, max(segments.count - 1, 0)))
    elif kind != SHIFT:
        for index in range(find_span(segments, count, who, frame, 1 + random_below(random, size * size), span)):
            span[index][0] = move
    else:
        length = find_span(segments, count, who, frame, 1 + random_below(random, LONGEST_SPAN), span)
        for index in range(length - size):
            if sooner:
                span[index][0] = span[index + size][0]
            else:
                span[length - 1 - index][0] = span[length - 1 - index - size][0]
