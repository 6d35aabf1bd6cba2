"""The state of an alpha-beta search, with its transposition table and history heuristic."""

from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t, uint8_t

from gfcore_ext.core.clock cimport Deadline
from gfcore_ext.territory.rules cimport MAX_SIDE, Arena, Position

cdef enum:
    MAX_DEPTH = 100
    WIN = 1000000  # less the ply at which the game ends, so that a value needs no adjusting in the table

cdef enum:
    LOWER_BOUND = 1
    UPPER_BOUND = 2
    EXACT = 3

ctypedef struct Entry:
    uint64_t key
    int32_t value
    uint8_t depth, bound, move

ctypedef struct Search:
    Arena arena
    Position line[MAX_DEPTH + 1]  # the positions from the root down
    uint32_t history[2][MAX_SIDE][MAX_SIDE][4]  # how much each step from each cell has been best, for each player
    Entry* table
    uint64_t table_mask
    int64_t nodes, node_limit
    int64_t next_check  # the node count at which to read the clock again
    Deadline deadline
    bint stopped
    int root_move


cdef class Searcher:
    cdef Search* search
    cdef int busy  # a flag
