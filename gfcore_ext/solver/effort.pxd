# Where a search's frames and time went.

from libc.stdint cimport int64_t

from gfcore_ext.core.constants cimport ARENA_HEIGHT, ARENA_WIDTH
from gfcore_ext.physics.types cimport Body, State, World

cdef enum:
    EFFORT_CELL = 16       # px
    EFFORT_COLUMNS = ARENA_WIDTH // EFFORT_CELL
    EFFORT_ROWS = ARENA_HEIGHT // EFFORT_CELL

cdef struct Effort:
    int64_t expanded       # candidates
    double physics_seconds, heuristic_seconds
    int64_t frames[EFFORT_ROWS * EFFORT_COLUMNS]   # simulated with a character in each cell


cdef inline void add_effort(Effort* effort, const World* world, const State* state, int frames) noexcept nogil:
    cdef const Body* body
    cdef int who
    for who in range(2):
        body = &state.characters[who].body
        if world.plays[who] and 0 <= body.x < ARENA_WIDTH and 0 <= body.y < ARENA_HEIGHT:
            effort.frames[<int>body.y // EFFORT_CELL * EFFORT_COLUMNS + <int>body.x // EFFORT_CELL] += frames
