"""Public header: the checked, immutable form of a graph that every search reads (compressed sparse rows)."""

from libc.stdint cimport int32_t, uint64_t


cdef struct Node:  # how every record of Graph.nodes begins
    double x
    double y
    uint64_t diamonds  # taken by being here


cdef struct Edge:  # how every record of Graph.edges begins
    int32_t source
    int32_t target
    double cost        # finite and not negative
    uint64_t diamonds  # taken on the way


cdef struct Arc:  # an edge as seen from one of its ends
    int32_t node   # the other end
    int32_t edge   # its index in Graph.edges
    double cost
    uint64_t gain  # the edge's diamonds and its target's


cdef struct Digraph:
    int32_t n_nodes
    int32_t n_edges
    int32_t start
    uint64_t diamonds       # all that lie on some node or edge
    uint64_t edge_diamonds  # all that lie on some edge
    double cost_per_pixel   # no edge costs less than this times its length; 0 if nothing is known
    Node* nodes
    Edge* edges
    int32_t* first_out      # the arcs that leave node v are out[first_out[v]:first_out[v + 1]], in the edges' order
    Arc* out
    int32_t* first_in       # likewise for the arcs that enter v
    Arc* into


cdef struct Records:  # an array of structs that begin with a Node or an Edge
    const char* data
    Py_ssize_t count
    Py_ssize_t stride


cdef class Adjacency:
    cdef Digraph graph
    cdef void* memory


cdef Records borrow_records(object array, Py_buffer* view, Py_ssize_t least_size) except *  # release `view` after use
cdef size_t digraph_bytes(Py_ssize_t n_nodes, Py_ssize_t n_edges) noexcept nogil

# Copies `graph` into `memory` with more nodes and edges, and starts it at the first new node. False if they are bad.
cdef bint extend(Digraph* copy, void* memory, const Digraph* graph, Records nodes, Records edges) noexcept nogil
