"""The rules of the territory game, on bitboards of one word a row."""

cimport cython
from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memcpy

from gfcore_ext.core.bits cimport bit, leading_zeros, low_bits, lowest_bit
from gfcore_ext.core.random cimport scramble

cdef enum:  # hashed planes: add the player to the first two
    TERRITORY_PLANE = 0
    TRAIL_PLANE = 2
    WALL_PLANE = 4
    GOAL_PLANE = 5

TERRITORY_MARKS = b"XO"
TRAIL_MARKS = b"*."
PLAYER_MARKS = b"12"

# The values of rules.pxd, for Python.
LIMITS = {"side": MAX_SIDE, "walkers": MAX_WALKERS, "rounds": LAST_PLY // 2}
ENDING_CODES = {
    "WALL": WALL, "OWN_TRAIL": OWN_TRAIL, "ONTO_WALKER": ONTO_WALKER, "WALKER": WALKER, "HIT": HIT, "CUT": CUT,
    "ENCLOSED": ENCLOSED, "MAJORITY": MAJORITY, "ROUND_LIMIT": ROUND_LIMIT, "BOTH_KILLED": BOTH_KILLED,
}


cdef inline uint64_t cell_key(int plane, int row, int column) noexcept nogil:
    return scramble(<uint64_t>(plane + 1) << 32 | row * MAX_SIDE + column)


cdef inline int rehash(Position* position, int plane, int row, uint64_t cells) noexcept nogil:
    """Flip `cells` in the hash, and count them."""
    cdef int count = 0
    while cells:
        position.cells_key ^= cell_key(plane, row, lowest_bit(cells))
        cells &= cells - 1
        count += 1
    return count


cdef inline void flip_territory(Position* position, int player, int row, uint64_t cells, int sign) noexcept nogil:
    position.rows[row].territory[player] ^= cells
    position.players[player].territory += sign * rehash(position, TERRITORY_PLANE + player, row, cells)


cdef inline void flip_trail(Position* position, int player, int row, uint64_t cells, int sign) noexcept nogil:
    position.rows[row].trail[player] ^= cells
    position.players[player].trail += sign * rehash(position, TRAIL_PLANE + player, row, cells)


cdef inline uint64_t held(const Position* position, int player, int row) noexcept nogil:
    return position.rows[row].territory[player] | position.rows[row].trail[player]


cdef inline bint stands_on(const Position* position, int player, int row, int column) noexcept nogil:
    return position.players[player].row == row and position.players[player].column == column


cdef inline bint has_walker(const Position* position, int row, int column) noexcept nogil:
    cdef int index
    for index in range(position.walker_count):
        if position.walkers[index].row == row and position.walkers[index].column == column:
            return True
    return False


cdef inline void finish(Position* position, int winner, int ending) noexcept nogil:
    position.winner = winner
    position.ending = ending


cdef inline void finish_by_size(Position* position, int ending) noexcept nogil:
    cdef int lead = position.players[0].territory - position.players[1].territory
    finish(position, NOBODY if lead == 0 else <int>(lead < 0), ending)


cdef inline bint closes_loop(const Position* position, int player, int row, int column) noexcept nogil:
    """Whether a new cell here may close a loop: it adds at least two more edges than 2 x 2 blocks (Euler's formula)."""
    cdef uint64_t above = held(position, player, row - 1) >> (column - 1)
    cdef uint64_t beside = held(position, player, row) >> (column - 1) & 0b101
    cdef uint64_t below = held(position, player, row + 1) >> (column - 1)
    cdef uint64_t up = above >> 1 & 1, down = below >> 1 & 1
    # Bit 0 counts the blocks on the left and bit 2 those on the right.
    cdef uint64_t blocks = (above & beside) * up + (below & beside) * down
    return up + down + (beside & 1) + (beside >> 2) >= 2 + (blocks & 3) + (blocks >> 2)


cdef void find_enclosed(const Arena* arena, const Position* position, int player, uint64_t* enclosed) noexcept nogil:
    """Start from the gaps within each row's span, most often none, and drain those that touch the outside."""
    cdef uint64_t solid[MAX_SIDE]
    cdef uint64_t own, outside, leak
    cdef int row
    cdef bint drained = True
    for row in range(arena.height):
        own = held(position, player, row)
        solid[row] = bit(64 - leading_zeros(own)) - bit(lowest_bit(own)) if own else 0
        enclosed[row] = solid[row] ^ own
    while drained:
        drained = False
        for row in range(1, arena.height - 1):
            outside = ~(solid[row - 1] & solid[row + 1])
            leak = enclosed[row] & (outside | outside << 1 | outside >> 1)
            while leak:
                drained = True
                enclosed[row] ^= leak
                solid[row] ^= leak
                leak = enclosed[row] & (leak << 1 | leak >> 1)


cdef void take_enclosed(const Arena* arena, Position* position, int player) noexcept nogil:
    cdef uint64_t enclosed[MAX_SIDE]
    cdef uint64_t cells
    cdef int row, index, survivors = 0, other = 1 - player
    find_enclosed(arena, position, player, enclosed)
    for row in range(1, arena.height - 1):
        cells = enclosed[row] & ~arena.walls[row]
        if cells:
            flip_territory(position, other, row, cells & position.rows[row].territory[other], -1)
            flip_trail(position, other, row, cells & position.rows[row].trail[other], -1)
            flip_territory(position, player, row, cells, 1)
    for index in range(position.walker_count):
        if not enclosed[position.walkers[index].row] & bit(position.walkers[index].column):
            position.walkers[survivors] = position.walkers[index]
            survivors += 1
    position.walker_count = survivors
    if enclosed[position.players[other].row] & bit(position.players[other].column):
        finish(position, player, ENCLOSED)


cdef inline void claim_trail(const Arena* arena, Position* position, int player) noexcept nogil:
    cdef Player* me = &position.players[player]
    cdef int row = max(me.row - me.trail, 1)
    cdef uint64_t cells
    while me.trail:
        cells = position.rows[row].trail[player]
        if cells:
            flip_trail(position, player, row, cells, -1)
            flip_territory(position, player, row, cells, 1)
        row = row + 1 if row < arena.height - 2 else 1  # a trail read from text may lie anywhere
    if me.may_enclose:
        me.may_enclose = False
        take_enclosed(arena, position, player)


cdef void step(const Arena* arena, Position* position, int direction) noexcept nogil:
    cdef int player = position.mover, other = 1 - player
    cdef Player* me = &position.players[player]
    cdef int row = row_after(me.row, direction), column = column_after(me.column, direction)
    cdef uint64_t cell = bit(column)
    cdef const Row* cells = &position.rows[row]
    position.ply += 1
    position.mover = other
    if arena.walls[row] & cell:
        finish(position, other, WALL)
    elif cells.trail[player] & cell:
        finish(position, other, OWN_TRAIL)
    elif stands_on(position, other, row, column):
        finish(position, player, HIT)
    elif cells.trail[other] & cell:
        finish(position, player, CUT)
    elif has_walker(position, row, column):
        finish(position, other, ONTO_WALKER)
    else:
        me.row, me.column = row, column
        if cells.territory[player] & cell:
            if me.trail:
                claim_trail(arena, position, player)
            if me.territory >= arena.goal and position.ending == PLAYING:
                finish(position, player, MAJORITY)
        else:
            me.may_enclose |= closes_loop(position, player, row, column)
            flip_territory(position, other, row, cells.territory[other] & cell, -1)
            flip_trail(position, player, row, cell, 1)


cdef inline bint deflects(const Arena* arena, const Position* position, int row, int column) noexcept nogil:
    if (position.rows[row].territory[0] | position.rows[row].territory[1]) & bit(column):
        return not (stands_on(position, 0, row, column) or stands_on(position, 1, row, column))
    return arena.walls[row] & bit(column) or has_walker(position, row, column)


cdef inline void move_walkers(const Arena* arena, Position* position) noexcept nogil:
    cdef Walker* walker
    cdef bint vertical, horizontal
    cdef int index, player, row, column, victim, killed = 0  # a bit for each player
    for index in range(position.walker_count):
        walker = &position.walkers[index]
        vertical = deflects(arena, position, walker.row + walker.down, walker.column)
        horizontal = deflects(arena, position, walker.row, walker.column + walker.right)
        if not (vertical or horizontal):
            vertical = horizontal = deflects(arena, position, walker.row + walker.down, walker.column + walker.right)
        if vertical:
            walker.down = -walker.down
        if horizontal:
            walker.right = -walker.right
        row, column = walker.row + walker.down, walker.column + walker.right
        victim = 0
        for player in range(2):
            if stands_on(position, player, row, column) or position.rows[row].trail[player] & bit(column):
                victim = 1 << player
        killed |= victim
        if not victim and not deflects(arena, position, row, column):
            walker.row, walker.column = row, column
    if killed == 0b11:
        finish_by_size(position, BOTH_KILLED)
    elif killed:
        finish(position, killed == 0b01, WALKER)


cdef void advance(const Arena* arena, Position* position, int direction) noexcept nogil:
    step(arena, position, direction)
    if position.ply % 2 == 0 and position.ending == PLAYING:
        move_walkers(arena, position)
        if position.ply >= LAST_PLY and position.ending == PLAYING:
            finish_by_size(position, ROUND_LIMIT)


cdef uint64_t position_key(const Position* position) noexcept nogil:
    cdef uint64_t key = position.ply << 1 | position.mover
    cdef uint32_t walker
    cdef int index
    for index in range(2):
        key = (key * MAX_SIDE + position.players[index].row) * MAX_SIDE + position.players[index].column
    key = scramble(key << 28 | 1)
    for index in range(position.walker_count):
        memcpy(&walker, &position.walkers[index], sizeof(Walker))
        key = scramble(key + walker)
    return key ^ position.cells_key


cdef class Board:
    """An arena and a position on it, read from `width` characters a row. A player with no trail stands at home."""

    def __cinit__(self, bytes cells not None, int width, int first):
        cdef int index
        height = len(cells) // max(width, 1)
        if not (3 <= width <= MAX_SIDE and 3 <= height <= MAX_SIDE and len(cells) == width * height):
            raise ValueError(f"a board is a rectangle with sides from 3 to {MAX_SIDE}")
        if set(cells[:width] + cells[-width:] + cells[::width] + cells[width - 1::width]) != set(b"#"):
            raise ValueError("a board is walled all round")
        if cells.count(b"1") != 1 or cells.count(b"2") != 1 or cells.count(b"W") > MAX_WALKERS or first not in (0, 1):
            raise ValueError(f"a board has two players, one of whom moves first, and at most {MAX_WALKERS} walkers")

        self.arena.height, self.arena.width = height, width
        self.arena.goal = (len(cells) - cells.count(b"#") - cells.count(b"W") + 1) // 2
        self.position.cells_key = cell_key(GOAL_PLANE, 0, self.arena.goal)
        self.position.mover, self.position.winner = first, NOBODY
        for index in range(len(cells)):
            place(&self.arena, &self.position, cells[index], index // width, index % width)
        for index in range(height):
            self.arena.walls[index] |= ~low_bits(width)
        for index in range(2):
            settle(&self.position, index)

    @cython.critical_section
    def copy(self):
        cdef Board twin = Board(b"####" b"#12#" b"####", 4, 0)
        twin.arena, twin.position = self.arena, self.position
        return twin

    @cython.critical_section
    def play(self, int direction):
        if self.position.ending != PLAYING or not UP <= direction <= RIGHT:
            raise ValueError("a move is from 0 to 3, in a game that has not ended")
        advance(&self.arena, &self.position, direction)

    @cython.critical_section
    def safe_moves(self):
        return [direction for direction in range(4) if is_safe(&self.arena, &self.position, direction)]

    @cython.critical_section
    def cells(self):
        """The board's characters, row after row."""
        cdef const Position* position = &self.position
        cdef int index, row, width = self.arena.width
        cells = bytearray(b" " * (self.arena.height * width))
        for row in range(self.arena.height):
            paint(cells, row * width, self.arena.walls[row] & low_bits(width), ord("#"))
            for index in range(2):
                paint(cells, row * width, position.rows[row].territory[index], TERRITORY_MARKS[index])
                paint(cells, row * width, position.rows[row].trail[index], TRAIL_MARKS[index])
        for index in range(position.walker_count):
            cells[position.walkers[index].row * width + position.walkers[index].column] = ord("W")
        for index in range(2):
            mark = ord("~") if position.ending == ENCLOSED and position.winner != index else PLAYER_MARKS[index]
            cells[position.players[index].row * width + position.players[index].column] = mark
        return bytes(cells)

    @property
    @cython.critical_section
    def players(self):
        """The row, column, territory and trail of each."""
        return [(player.row, player.column, player.territory, player.trail) for player in self.position.players[:2]]

    @property
    @cython.critical_section
    def walkers(self):
        return [(walker.row, walker.column) for walker in self.position.walkers[:self.position.walker_count]]

    @property
    def mover(self):
        return self.position.mover

    @property
    def ending(self):
        return self.position.ending

    @property
    def winner(self):
        return self.position.winner


cdef void place(Arena* arena, Position* position, unsigned char mark, int row, int column) noexcept nogil:
    if mark == b"#":
        arena.walls[row] |= bit(column)
        rehash(position, WALL_PLANE, row, bit(column))
    elif mark in b"XO":
        flip_territory(position, mark == b"O", row, bit(column), 1)
    elif mark in b"*.":
        flip_trail(position, mark == b".", row, bit(column), 1)
    elif mark in b"12":
        position.players[<int>(mark == b"2")].row = row
        position.players[<int>(mark == b"2")].column = column
    elif mark == b"W":
        position.walkers[position.walker_count] = Walker(row=row, column=column, down=1, right=1)
        position.walker_count += 1


cdef void settle(Position* position, int player) noexcept nogil:
    cdef Player* me = &position.players[player]
    me.may_enclose = True  # nothing is known of how the text's cells came about
    if me.trail:
        flip_trail(position, player, me.row, bit(me.column), 1)
    else:
        flip_territory(position, player, me.row, bit(me.column), 1)


cdef void paint(bytearray cells, int offset, uint64_t columns, unsigned char mark):
    while columns:
        cells[offset + lowest_bit(columns)] = mark
        columns &= columns - 1
