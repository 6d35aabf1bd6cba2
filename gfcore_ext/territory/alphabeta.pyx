"""Iterative-deepening alpha-beta for the territory game."""

cimport cython
from libc.stdint cimport int64_t, uint32_t, uint64_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy, memset

from gfcore_ext.core.clock cimport deadline_after, deadline_passed, raise_if_interrupted
from gfcore_ext.core.platform cimport try_lock, unlock
from gfcore_ext.territory.evaluation cimport evaluate
from gfcore_ext.territory.rules cimport (
    HIT, LAST_PLY, NOBODY, PLAYING, UP, Board, Player, Position, advance, copy_position, is_crash, position_key,
)

cdef enum:
    NODES_PER_CHECK = 256  # about 20 µs
    SHALLOWEST_ENTRY = 2  # below this depth a cache miss costs more than the search that it might save
    NO_MOVE = 4

DEEPEST = MAX_DEPTH


cdef inline int order_moves(Search* search, const Position* position, int first, int* moves) noexcept nogil:
    """List the moves that do not crash: `first`, then the others by their history. Returns how many."""
    cdef const Player* mover = &position.players[position.mover]
    cdef const uint32_t* history = search.history[position.mover][mover.row][mover.column]
    cdef int move, slot, count = 0
    for move in range(4):
        if not is_crash(&search.arena, position, move):
            slot = count
            while slot and moves[slot - 1] != first and (move == first or history[move] > history[moves[slot - 1]]):
                moves[slot] = moves[slot - 1]
                slot -= 1
            moves[slot] = move
            count += 1
    return count


cdef inline int final_value(const Search* search, const Position* position, int player) noexcept nogil:
    if position.winner == NOBODY:
        return 0
    # Against perfect play one side is soon lost. Being stepped on is then the loss to head for, because the game's
    # list of safe moves hides that step, and an opponent may overlook it.
    cdef bint may_be_spared = position.ending == HIT and position.winner != search.line[0].mover
    cdef int worth = (WIN // 2 if may_be_spared else <int>WIN) - position.ply
    return worth if position.winner == player else -worth


cdef inline bint must_stop(Search* search) noexcept nogil:
    if search.nodes >= search.next_check:
        search.stopped = search.nodes >= search.node_limit or deadline_passed(&search.deadline)
        search.next_check = min(search.nodes + NODES_PER_CHECK, search.node_limit)
    return search.stopped


cdef int negamax(Search* search, Position* position, int depth, int alpha, int beta) noexcept nogil:
    """The mover's value, by principal variation search, failing soft. Meaningless once `search.stopped`."""
    cdef Position* child = position + 1
    cdef Entry* entry = NULL
    cdef uint64_t key = 0
    cdef bint at_root = position == search.line
    cdef int moves[4]
    cdef int index, value, floor, best_move = search.root_move if at_root else NO_MOVE
    cdef int best = position.ply + 1 - WIN  # what a crash is worth, and nothing is worth less
    if best >= beta or must_stop(search):
        return best
    if depth >= SHALLOWEST_ENTRY and not at_root:
        key = position_key(position) ^ search.line[0].mover  # values depend on whose search it is
        entry = &search.table[key & search.table_mask]
        if entry.key == key:
            # A deeper value would do as well in play, but the result would no longer be that of minimax.
            if entry.depth == depth and (
                entry.bound == EXACT or (entry.value >= beta if entry.bound == LOWER_BOUND else entry.value <= alpha)
            ):
                return entry.value
            best_move = entry.move

    for index in range(order_moves(search, position, best_move, moves)):
        copy_position(&search.arena, position, child)
        advance(&search.arena, child, moves[index])
        search.nodes += 1
        floor = max(alpha, best)
        if child.ending != PLAYING:
            value = final_value(search, child, position.mover)
        elif depth == 1:
            value = -evaluate(&search.arena, child)
        else:
            value = -negamax(search, child, depth - 1, -floor - 1 if index else -beta, -floor)
            if index and floor < value < beta:
                value = -negamax(search, child, depth - 1, -beta, 1 - value)
            if search.stopped:
                return 0
        if value > best:
            best = value
            if value > alpha:
                best_move = moves[index]
                if at_root:
                    search.root_move = best_move
                if value >= beta:
                    break

    if best > alpha and best_move != NO_MOVE:
        reward(search, position, best_move, depth)
    if entry != NULL:
        entry[0] = Entry(
            key=key, value=best, depth=depth, bound=(best > alpha) * LOWER_BOUND | (best < beta) * UPPER_BOUND,
            move=best_move,
        )
    return best


cdef inline void reward(Search* search, const Position* position, int move, int depth) noexcept nogil:
    cdef const Player* mover = &position.players[position.mover]
    search.history[position.mover][mover.row][mover.column][move] += depth * depth


cdef (int, int) deepen(Search* search, int max_depth) noexcept nogil:
    """Search ever deeper, and return the last finished depth with its value.

    A depth that is cut short can still change `root_move`, to a move that beat the previous best at that depth.
    """
    cdef int depth = 0, value = 0, deeper_value
    search.next_check = 1  # depth 1 always finishes, so there is always a move
    while depth < max_depth and abs(value) < WIN - LAST_PLY:
        deeper_value = negamax(search, search.line, depth + 1, -WIN, WIN)
        if search.stopped:
            break
        depth, value = depth + 1, deeper_value
    return depth, value


cdef class Searcher:
    """A transposition table of 2 ** `table_bits` entries, kept from one move to the next."""

    def __cinit__(self, int table_bits):
        if not 0 <= table_bits <= 30:
            raise ValueError("table_bits is from 0 to 30")
        self.search = <Search*>calloc(1, sizeof(Search))
        if self.search == NULL:
            raise MemoryError
        self.search.table_mask = (1 << table_bits) - 1
        self.search.table = <Entry*>calloc(self.search.table_mask + 1, sizeof(Entry))
        if self.search.table == NULL:
            raise MemoryError

    def __dealloc__(self):
        if self.search != NULL:
            free(self.search.table)
            free(self.search)

    def __reduce__(self):
        table = (<char*>self.search.table)[:(self.search.table_mask + 1) * sizeof(Entry)]
        return Searcher, (int(self.search.table_mask).bit_length(),), table

    def __setstate__(self, bytes table not None):
        if <size_t>len(table) != (self.search.table_mask + 1) * sizeof(Entry):
            raise ValueError("the table does not fit this searcher")
        claim(self)
        memcpy(self.search.table, <const char*>table, len(table))
        unlock(&self.busy)

    def run(self, Board board not None, double seconds, int max_depth, int64_t max_nodes):
        """Return the best move, its value, the depth that was finished and the nodes that were visited."""
        cdef Search* search = self.search
        cdef int player, depth, value
        claim(self)
        try:
            with cython.critical_section(board):
                search.arena, search.line[0] = board.arena, board.position
            if search.line[0].ending != PLAYING or not 1 <= max_depth <= MAX_DEPTH:
                raise ValueError(f"a search needs a game that has not ended, and a depth from 1 to {MAX_DEPTH}")
            search.deadline = deadline_after(seconds)
            search.nodes, search.node_limit, search.stopped, search.root_move = 0, max_nodes, False, UP
            with nogil:
                for player in range(2):
                    memset(search.history[player], 0, search.arena.height * sizeof(search.history[0][0]))
                depth, value = deepen(search, min(max_depth, LAST_PLY - search.line[0].ply))
            raise_if_interrupted(&search.deadline)
            return search.root_move, value, depth, search.nodes
        finally:
            unlock(&self.busy)


cdef int claim(Searcher searcher) except -1:
    if not try_lock(&searcher.busy):
        raise RuntimeError("this searcher is already searching")
    return 0
