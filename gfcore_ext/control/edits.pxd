# Small random changes to a sequence of moves that is cut into legs. A leg may grow or shrink, which lets time slip.

from libc.stdint cimport uint8_t
from libc.string cimport memmove

from gfcore_ext.core.random cimport Random, random_below
from gfcore_ext.physics.types cimport CIRCLE, JUMP, NOTHING, ROLL_LEFT, SLIDE_LEFT, TALLER

cdef enum:
    LEG = 6              # frames, as planned
    LONGEST_LEG = 24
    MAX_LEGS = 64
    LONGEST_SPAN = 48

cdef struct Leg:
    int count
    uint8_t moves[2][LONGEST_LEG]


cdef inline void repeat_frame(Leg* leg, int frame) noexcept nogil:
    cdef int who
    if frame < leg.count < LONGEST_LEG:
        for who in range(2):
            memmove(&leg.moves[who][frame + 1], &leg.moves[who][frame], leg.count - frame)
        leg.count += 1


cdef inline void drop_frame(Leg* leg, int frame) noexcept nogil:
    cdef int who
    if frame < leg.count:
        leg.count -= 1
        for who in range(2):
            memmove(&leg.moves[who][frame], &leg.moves[who][frame + 1], leg.count - frame)


cdef inline int find_span(Leg* legs, int count, int who, int frame, int length, uint8_t** span) noexcept nogil:
    """Point at one character's moves from a frame of the first leg on. Returns how many there are."""
    cdef int found = 0, leg = 0
    while found < length and leg < count:
        if frame < legs[leg].count:
            span[found], found, frame = &legs[leg].moves[who][frame], found + 1, frame + 1
        else:
            leg, frame = leg + 1, 0
    return found


cdef inline int draw_move(Random* random, int who) noexcept nogil:
    cdef int luck = random_below(random, 20)
    if luck < 14:
        return (<int>ROLL_LEFT if who == CIRCLE else <int>SLIDE_LEFT) + luck % 2
    return NOTHING if luck < 16 else JUMP if who == CIRCLE else TALLER + luck % 2


cdef inline void edit(Random* random, Leg* legs, int count, int who) noexcept nogil:
    """Slow down, hurry, replace some of one character's moves, or play them sooner or later."""
    cdef uint8_t* span[LONGEST_SPAN]
    cdef int kind = random_below(random, 10), frame = random_below(random, max(legs.count, 1))
    cdef int size = 1 + random_below(random, 1 + random_below(random, 4)), move = draw_move(random, who), length, index
    if kind < 2:
        for _ in range(size):
            repeat_frame(legs, frame)
    elif kind < 4:
        for _ in range(size):
            drop_frame(legs, min(frame, max(legs.count - 1, 0)))
    elif kind < 8:
        for index in range(find_span(legs, count, who, frame, 1 + random_below(random, size * size), span)):
            span[index][0] = move
    else:
        length = find_span(legs, count, who, frame, 1 + random_below(random, LONGEST_SPAN), span)
        for index in range(length - size):
            if kind == 8:
                span[index][0] = span[index + size][0]
            else:
                span[length - 1 - index][0] = span[length - 1 - index - size][0]
