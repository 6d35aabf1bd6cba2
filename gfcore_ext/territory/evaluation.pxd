"""How our bot values a position. It is all inline, because most of a search's nodes are leaves."""

from libc.stdint cimport int64_t, uint64_t

from gfcore_ext.core.bits cimport leading_zeros, lowest_bit
from gfcore_ext.territory.rules cimport Arena, Player, Position

cdef enum:
    CELL = 16  # the worth of a cell of territory
    TRAIL_CELL = 12  # and of a cell of trail that can be brought home
    AWAY = 2  # the cost of the squared distance from home
    BURIED = 3  # the cost of each step to the nearest cell that is worth taking
    EXPOSED = 160  # the cost of a trail that the opponent can reach first
    FAR = 128  # beyond any distance on a board

cdef enum:
    TERRITORY, TRAIL, UNCLAIMED


cdef inline int distance_along(uint64_t cells, int column) noexcept nogil:
    cdef uint64_t right = cells >> column, left = cells << (63 - column)
    return min(lowest_bit(right) if right else <int>FAR, leading_zeros(left) if left else <int>FAR)


cdef inline uint64_t row_of(const Arena* arena, const Position* position, int kind, int player, int row) noexcept nogil:
    if kind == UNCLAIMED:
        return ~(position.rows[row].territory[player] | arena.walls[row])
    return position.rows[row].territory[player] if kind == TERRITORY else position.rows[row].trail[player]


cdef inline int distance_to(
    const Arena* arena, const Position* position, const Player* source, int kind, int player, int limit
) noexcept nogil:
    """The Manhattan distance from `source` to one of `player`'s kinds of cell, or `limit` if that is less."""
    cdef int offset = 0
    cdef uint64_t cells
    while offset < limit:
        cells = row_of(arena, position, kind, player, max(source.row - offset, 0))
        cells |= row_of(arena, position, kind, player, min(source.row + offset, arena.height - 1))
        if cells:
            limit = min(limit, offset + distance_along(cells, source.column))
        offset += 1
    return limit


cdef inline int prospects(const Arena* arena, const Position* position, int player) noexcept nogil:
    cdef const Player* me = &position.players[player]
    cdef int64_t worth = CELL * me.territory
    cdef int cost, home, race
    if me.trail == 0:
        cost = BURIED * distance_to(arena, position, me, UNCLAIMED, player, FAR)
    else:
        home = distance_to(arena, position, me, TERRITORY, player, FAR)
        race = home + (position.mover != player)
        cost = AWAY * home * home
        if distance_to(arena, position, &position.players[1 - player], TRAIL, player, race) < race:
            cost += EXPOSED
        else:
            worth += TRAIL_CELL * me.trail
    # Cells are worth more near the goal, so that the leader heads for it instead of fighting over the opponent's.
    return worth + worth * worth // (CELL * arena.goal) - cost


cdef inline int evaluate(const Arena* arena, const Position* position) noexcept nogil:
    """The value of an unfinished game to the mover."""
    return prospects(arena, position, position.mover) - prospects(arena, position, 1 - position.mover)
