"""The data of the territory game, and its moves. A board is bitboards of one word a row."""

from libc.stddef cimport size_t
from libc.stdint cimport int8_t, uint64_t
from libc.string cimport memcpy

cdef enum:
    MAX_SIDE = 64  # a row is one word, with column c at bit c
    MAX_WALKERS = 16
    LAST_PLY = 1000  # 500 rounds
    NOBODY = -1

cdef enum:
    UP, DOWN, LEFT, RIGHT

cdef enum:  # how a game ended
    PLAYING, WALL, OWN_TRAIL, ONTO_WALKER, WALKER, HIT, CUT, ENCLOSED, MAJORITY, ROUND_LIMIT, BOTH_KILLED

ctypedef struct Arena:  # what never changes. Its border is all wall, so every neighbour of a player has a row.
    int height, width
    int goal  # the territory that wins
    uint64_t walls[MAX_SIDE]  # the bits beyond the width are set too

ctypedef struct Player:
    int row, column
    int territory, trail  # cell counts. The cell underfoot is always in one of the two.
    bint may_enclose  # false while the trail has certainly closed no loop, which saves the flood fill

ctypedef struct Walker:
    int8_t row, column
    int8_t down, right  # its heading, each 1 or -1

ctypedef struct Row:  # one row of each of the four bitboards
    uint64_t territory[2]
    uint64_t trail[2]

ctypedef struct Position:
    uint64_t cells_key  # Zobrist hash of the arena and the bitboards
    int ply, mover
    int ending, winner  # NOBODY wins an ended game only if a coin must decide
    int walker_count
    Player players[2]
    Walker walkers[MAX_WALKERS]
    Row rows[MAX_SIDE]  # last, so that a copy can stop at the arena's height


cdef class Board:
    cdef Arena arena
    cdef Position position


# Each needs a game that is still being played.
cdef void step(const Arena* arena, Position* position, int direction) noexcept nogil  # leaves walkers still
cdef void advance(const Arena* arena, Position* position, int direction) noexcept nogil  # a step, then the walkers
cdef uint64_t position_key(const Position* position) noexcept nogil


cdef inline int row_after(int row, int direction) noexcept nogil:
    return row + (direction == DOWN) - (direction == UP)


cdef inline int column_after(int column, int direction) noexcept nogil:
    return column + (direction == RIGHT) - (direction == LEFT)


cdef inline bint is_crash(const Arena* arena, const Position* position, int direction) noexcept nogil:
    """Whether the mover would step into a wall or their own trail."""
    cdef const Player* player = &position.players[position.mover]
    cdef int row = row_after(player.row, direction)
    return (arena.walls[row] | position.rows[row].trail[position.mover]) >> column_after(player.column, direction) & 1


cdef inline bint is_safe(const Arena* arena, const Position* position, int direction) noexcept nogil:
    """The game's own idea of a safe move, which also leaves out the winning step onto the opponent."""
    cdef const Player* player = &position.players[position.mover]
    cdef const Player* opponent = &position.players[1 - position.mover]
    return not is_crash(arena, position, direction) and (
        row_after(player.row, direction) != opponent.row or column_after(player.column, direction) != opponent.column
    )


cdef inline void copy_position(const Arena* arena, const Position* source, Position* target) noexcept nogil:
    memcpy(target, source, <size_t>(<const char*>&source.rows[arena.height] - <const char*>source))
