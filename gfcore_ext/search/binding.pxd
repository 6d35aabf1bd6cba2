"""The searches as Python and Numba call them."""

from libc.stdint cimport int32_t, int64_t, uint64_t

from gfcore_ext.core.constants cimport MAX_DIAMONDS
from gfcore_ext.graphs.adjacency cimport Adjacency
from gfcore_ext.search.routes cimport Workspace
from gfcore_ext.search.types cimport Options, Query


cdef struct Ticket:  # what Numba holds of a Planner
    uint64_t seal  # its own address, scrambled: a copy or an imitation does not match
    void* graph
    void* scratch
    Query query
    Options options


cdef class Callback:
    cdef object cfunc  # kept alive for its address
    cdef size_t address
    cdef bint is_policy, is_heuristic


cdef class Settings:
    cdef Query query
    cdef Options options
    cdef double heights[MAX_DIAMONDS]
    cdef Callback policy, user_heuristic


cdef class Planner:
    cdef Ticket ticket
    cdef Adjacency adjacency
    cdef Workspace workspace
    cdef Settings settings


# Plans from `start`. `steps` has room for `room` edges, then as many nodes and one more, then 64 diamonds. `figures`
# receives the numbers of edges and diamonds, the cost, the lower bound and whether the route is optimal. A route of
# more than `room` edges is only counted. Returns a Stop. Threads may share a ticket.
cdef int32_t plan(
    const void* ticket, int64_t ticket_size, int64_t start, uint64_t taken, int32_t* steps, int64_t room,
    double* figures,
) noexcept nogil
