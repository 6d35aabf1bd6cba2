# Which character achieves which target, and in what order.

from libc.stdint cimport uint8_t, uint64_t

from gfcore_ext.control.problem cimport Problem
from gfcore_ext.core.budget cimport Budget
from gfcore_ext.core.constants cimport MAX_DIAMONDS
from gfcore_ext.core.heap cimport Heap
from gfcore_ext.core.random cimport Random
from gfcore_ext.physics.types cimport State
from gfcore_ext.solver.count_table cimport CountTable
from gfcore_ext.solver.heuristic.cost_field cimport CostField
from gfcore_ext.solver.heuristic.field_cache cimport FieldCache
from gfcore_ext.solver.heuristic.relaxed_model cimport RelaxedModel

cdef enum:
    MAX_ORDERS = 48

cdef struct Subgoal:
    uint8_t target, who
    float frames               # of this leg alone

cdef struct Motion:
    float x, y, vx

cdef struct Schedule:
    # Where and when the two characters are expected to be after some subgoals.
    uint64_t achieved
    Motion motions[2]
    float clocks[2]

cdef struct Order:
    Schedule schedule
    uint64_t key               # a hash of the subgoals
    int count
    Subgoal subgoals[MAX_DIAMONDS]

cdef struct OrderSearch:       # release its heap with heap_free
    const RelaxedModel* model
    const CostField* fields[2][MAX_DIAMONDS]  # each character's way to each target, or NULL
    Order orders[MAX_ORDERS]   # the best first
    Order longer[MAX_ORDERS]
    int count
    Heap heap


cdef void begin_orders(OrderSearch* search, const Problem* problem, const State* start) noexcept nogil

# Work until the orders hold every target, and return True, or until the budget is spent. The model must be complete.
cdef bint continue_orders(
    OrderSearch* search, const Problem* problem, FieldCache* cache, int model, Budget* budget
) noexcept nogil

# One of the finished orders, favouring fast ones that are little tried. If `random` is NULL, the fastest.
cdef const Order* draw_order(const OrderSearch* search, CountTable* tries, Random* random) noexcept nogil


cdef inline float frames_of(const Schedule* schedule) noexcept nogil:
    """The later clock, with a little of the earlier: a character with time to spare can be of help."""
    return max(schedule.clocks[0], schedule.clocks[1]) + min(schedule.clocks[0], schedule.clocks[1]) / 5
