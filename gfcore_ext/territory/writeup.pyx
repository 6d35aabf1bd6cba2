"""The search of the write-up's bot: fixed-depth alpha-beta over safe moves, with the walkers standing still."""

cimport cython
from libc.limits cimport INT_MAX
from libc.stdint cimport int64_t

from gfcore_ext.core.bits cimport bit
from gfcore_ext.territory.rules cimport (
    PLAYING, UP, Arena, Board, Player, Position, column_after, copy_position, is_safe, row_after, step,
)

cdef enum:
    MAX_DEPTH = 12
    WIN = 100000
    TERRITORY_CELL = 3
    TRAIL_IN_REACH = 100
    BADLY_PLACED = 20


cdef inline bint shows(
    const Position* position, const Player* source, int direction, int owner, bint trail
) noexcept nogil:
    """Whether a text board shows `owner`'s trail, or else territory, next to `source`. A player hides their cell."""
    cdef int row = row_after(source.row, direction), column = column_after(source.column, direction)
    if row == position.players[owner].row and column == position.players[owner].column:
        return False
    return (position.rows[row].trail[owner] if trail else position.rows[row].territory[owner]) & bit(column) != 0


cdef int writeup_value(const Arena* arena, const Position* position, int player) noexcept nogil:
    cdef const Player* me = &position.players[player]
    cdef const Player* opponent = &position.players[1 - player]
    cdef int direction, value, own_neighbours = 0
    cdef bint can_cut = False, can_be_cut = False
    if position.ending != PLAYING:
        return WIN if position.winner == player else -WIN
    for direction in range(4):
        own_neighbours += shows(position, me, direction, player, False)
        can_cut |= shows(position, me, direction, 1 - player, True)
        can_be_cut |= shows(position, opponent, direction, player, True)
    value = TERRITORY_CELL * me.territory + me.trail - (1 if me.trail else TERRITORY_CELL)  # less the cell underfoot
    return value + TRAIL_IN_REACH * (can_cut - can_be_cut) - BADLY_PLACED * (own_neighbours in (0, 4))


cdef (int, int) alphabeta(
    const Arena* arena, const Position* position, int player, int depth, int alpha, int beta, int64_t* nodes
) noexcept nogil:
    """The best move, and its value to `player`."""
    cdef Position child
    cdef bint maximising = position.mover == player
    cdef int direction, value, best_move = UP, best = -WIN - 1 if maximising else WIN + 1
    if depth == 0 or position.ending != PLAYING:
        return UP, writeup_value(arena, position, player)
    for direction in range(4):
        if alpha < beta and is_safe(arena, position, direction):
            copy_position(arena, position, &child)
            step(arena, &child, direction)
            nodes[0] += 1
            value = alphabeta(arena, &child, player, depth - 1, alpha, beta, nodes)[1]
            if value > best if maximising else value < best:
                best_move, best = direction, value
            alpha, beta = (max(alpha, best), beta) if maximising else (alpha, min(beta, best))
    return best_move, max(-WIN, min(best, WIN))


def search(Board board not None, int depth):
    """Return the best move, its value and the nodes that were visited."""
    cdef Arena arena
    cdef Position root
    cdef int64_t nodes = 0
    cdef int move, value
    with cython.critical_section(board):
        arena, root = board.arena, board.position
    if root.ending != PLAYING or not 1 <= depth <= MAX_DEPTH:
        raise ValueError(f"a search needs a game that has not ended, and a depth from 1 to {MAX_DEPTH}")
    with nogil:
        move, value = alphabeta(&arena, &root, root.mover, depth, -INT_MAX, INT_MAX, &nodes)
    return move, value, nodes
