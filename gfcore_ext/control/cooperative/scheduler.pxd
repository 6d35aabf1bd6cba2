from libc.stdint cimport int16_t, int32_t, uint64_t

from gfcore_ext.control.navigator cimport Request
from gfcore_ext.core.constants cimport MAX_DIAMONDS
from gfcore_ext.core.heap cimport Heap
from gfcore_ext.graphs.cooperative.move_table cimport MoveTable
from gfcore_ext.graphs.cooperative.moves cimport Move
from gfcore_ext.graphs.cooperative.reachability cimport Reachability
from gfcore_ext.graphs.rectangle.moves cimport MAX_MOVES

cdef enum:
    NO_LABEL = -1
    MAX_EXTRAS = MAX_MOVES + 2  # moves that are in no table: a fall that has begun, and the ways to a destination


cdef struct Label:  # the two characters after some moves; arrays are by CIRCLE and RECTANGLE
    uint64_t taken
    int32_t places[2]
    float x[2]
    float speed[2]
    float clock[2]  # seconds until each is free
    float calm      # and until the circle has stopped bouncing
    float risk, cost
    int32_t parent, move
    int16_t gained  # diamonds taken since the start
    int16_t lost    # wanted ones that are out of reach from here
    bint expanded


cdef class Scheduler:  # Scheduler(reachability), for one thread at a time
    cdef Reachability reachability
    cdef MoveTable table
    cdef Move extras[<int>MAX_EXTRAS]  # numbered on from the table's moves
    cdef int extra_count, first_goal   # the extras from first_goal on end at the destination
    cdef uint64_t wanted
    cdef float* charges      # for each move, its penalty and its share of its group's
    cdef float* group_charges
    cdef Label* labels
    cdef int label_count
    cdef int32_t* slots      # a hash table of the labels
    cdef Heap heap
    cdef int16_t least_lost[MAX_DIAMONDS + 2]  # by `gained`
    cdef int richest, safest
    cdef bint cut_short
    cdef int work            # moves tried in this search

    # Call `begin`, then `add_extra` and `add_root` for each that there is, and then `search`.
    cdef void begin(self, uint64_t wanted, const Request* request) noexcept nogil
    cdef void share_penalties(self, const float* penalties) noexcept nogil
    cdef int add_extra(self, const Move* move, bint is_goal) noexcept nogil  # goals come last
    cdef void add_root(self, Label root, int fall) noexcept nogil  # `fall` is the move that it begins with, or NO_MOVE
    cdef int search(self) noexcept nogil  # the last label of the best schedule, or NO_LABEL
    cdef uint64_t prospects(self, int label) noexcept nogil  # the diamonds that its schedule can be expected to take

    cdef const Move* move_at(self, int index) noexcept nogil
    cdef int fewest_lost_beyond(self, int layer) noexcept nogil
    cdef bint can_improve(self, const Label* label) noexcept nogil
    cdef void expand(self, int index) noexcept nogil
    cdef void try_move(self, int parent, int index) noexcept nogil
    cdef void offer(self, Label* label) noexcept nogil
