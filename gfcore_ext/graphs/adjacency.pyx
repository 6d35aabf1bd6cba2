"""The checked, immutable form of a graph that every search reads."""

cimport cython
from cpython.buffer cimport PyBUF_ND, PyBuffer_Release, PyObject_GetBuffer
from libc.math cimport INFINITY, fabs, sqrt
from libc.stdlib cimport free, malloc
from libc.string cimport memcpy, memset

cdef Py_ssize_t MAX_RECORDS = 2 ** 30
cdef Py_ssize_t WORTH_RELEASING = 4096  # with fewer edges, winning the GIL back would take longer than the work
cdef double MAX_MAGNITUDE = 1e100  # far enough from overflow that no sum or square becomes infinite


cdef size_t digraph_bytes(Py_ssize_t n_nodes, Py_ssize_t n_edges) noexcept nogil:
    return n_nodes * sizeof(Node) + n_edges * (sizeof(Edge) + 2 * sizeof(Arc)) + 2 * (n_nodes + 2) * sizeof(int32_t)


cdef void lay_out(Digraph* graph, void* memory, int32_t n_nodes, int32_t n_edges) noexcept nogil:
    graph.n_nodes, graph.n_edges = n_nodes, n_edges
    graph.nodes = <Node*>memory
    graph.edges = <Edge*>(graph.nodes + n_nodes)
    graph.out = <Arc*>(graph.edges + n_edges)
    graph.into = graph.out + n_edges
    graph.first_out = <int32_t*>(graph.into + n_edges)
    graph.first_in = graph.first_out + n_nodes + 2


cdef Py_ssize_t copy_nodes(Digraph* graph, Py_ssize_t first, Records records) noexcept nogil:
    """Fill the nodes from `first` on. Returns the index of a node with a bad position, or -1."""
    cdef Py_ssize_t i
    cdef Node* node
    for i in range(records.count):
        node = graph.nodes + first + i
        memcpy(node, records.data + i * records.stride, sizeof(Node))
        if not (fabs(node.x) <= MAX_MAGNITUDE and fabs(node.y) <= MAX_MAGNITUDE):
            return first + i
    return -1


cdef Py_ssize_t copy_edges(Digraph* graph, Py_ssize_t first, Records records) noexcept nogil:
    """Fill the edges from `first` on. Returns the index of an edge with a bad end or cost, or -1."""
    cdef Py_ssize_t i
    cdef Edge* edge
    for i in range(records.count):
        edge = graph.edges + first + i
        memcpy(edge, records.data + i * records.stride, sizeof(Edge))
        if not (0 <= edge.source < graph.n_nodes and 0 <= edge.target < graph.n_nodes):
            return first + i
        if not 0 <= edge.cost <= MAX_MAGNITUDE:
            return first + i
        edge.cost = fabs(edge.cost)  # searches compare costs by their bits, which -0.0 would upset
    return -1


cdef void index_arcs(Digraph* graph) noexcept nogil:
    """Derive all else from the nodes and edges, by a stable counting sort on each end."""
    cdef int32_t* next_out = graph.first_out + 1
    cdef int32_t* next_in = graph.first_in + 1
    cdef int32_t i
    cdef Edge edge
    cdef uint64_t gain, on_nodes = 0, on_edges = 0
    cdef double dx, dy, least_squared = INFINITY
    memset(graph.first_out, 0, 2 * (graph.n_nodes + 2) * sizeof(int32_t))
    for i in range(graph.n_edges):
        next_out[graph.edges[i].source + 1] += 1
        next_in[graph.edges[i].target + 1] += 1
    for i in range(graph.n_nodes):
        next_out[i + 1] += next_out[i]
        next_in[i + 1] += next_in[i]
        on_nodes |= graph.nodes[i].diamonds
    for i in range(graph.n_edges):
        edge = graph.edges[i]
        gain = edge.diamonds | graph.nodes[edge.target].diamonds
        on_edges |= edge.diamonds
        graph.out[next_out[edge.source]] = Arc(node=edge.target, edge=i, cost=edge.cost, gain=gain)
        graph.into[next_in[edge.target]] = Arc(node=edge.source, edge=i, cost=edge.cost, gain=gain)
        next_out[edge.source] += 1
        next_in[edge.target] += 1
        dx = graph.nodes[edge.target].x - graph.nodes[edge.source].x
        dy = graph.nodes[edge.target].y - graph.nodes[edge.source].y
        if edge.cost * edge.cost < least_squared * (dx * dx + dy * dy):
            least_squared = edge.cost * edge.cost / (dx * dx + dy * dy)
    graph.diamonds, graph.edge_diamonds = on_nodes | on_edges, on_edges
    graph.cost_per_pixel = sqrt(least_squared) if least_squared < INFINITY else 0


cdef bint extend(Digraph* copy, void* memory, const Digraph* graph, Records nodes, Records edges) noexcept nogil:
    if nodes.count == 0 or graph.n_nodes + nodes.count > MAX_RECORDS or graph.n_edges + edges.count > MAX_RECORDS:
        return False
    lay_out(copy, memory, graph.n_nodes + nodes.count, graph.n_edges + edges.count)
    memcpy(copy.nodes, graph.nodes, graph.n_nodes * sizeof(Node))
    memcpy(copy.edges, graph.edges, graph.n_edges * sizeof(Edge))
    if copy_nodes(copy, graph.n_nodes, nodes) >= 0 or copy_edges(copy, graph.n_edges, edges) >= 0:
        return False
    index_arcs(copy)
    copy.start = graph.n_nodes
    return True


cdef Records borrow_records(object array, Py_buffer* view, Py_ssize_t least_size) except *:
    """View a flat, contiguous array of records. The caller releases `view`."""
    PyObject_GetBuffer(array, view, PyBUF_ND)
    if view.ndim != 1 or view.itemsize < least_size or view.len // view.itemsize > MAX_RECORDS:
        PyBuffer_Release(view)
        raise ValueError("expected a flat array of node or edge records")
    return Records(<const char*>view.buf, view.len // view.itemsize, view.itemsize)


@cython.final
cdef class Adjacency:
    """A private copy of a graph's nodes and edges, indexed by both ends. Raises ValueError for a malformed graph."""

    def __cinit__(self, nodes, edges, Py_ssize_t start):
        cdef Py_buffer node_view, edge_view
        cdef Records node_records, edge_records
        cdef Py_ssize_t bad_node, bad_edge
        memset(&edge_view, 0, sizeof(Py_buffer))
        node_records = borrow_records(nodes, &node_view, sizeof(Node))
        try:
            edge_records = borrow_records(edges, &edge_view, sizeof(Edge))
            self.memory = malloc(digraph_bytes(node_records.count, edge_records.count))
            if self.memory == NULL:
                raise MemoryError
            lay_out(&self.graph, self.memory, node_records.count, edge_records.count)
            bad_node = copy_nodes(&self.graph, 0, node_records)
            bad_edge = copy_edges(&self.graph, 0, edge_records)
        finally:
            PyBuffer_Release(&node_view)
            PyBuffer_Release(&edge_view)
        if bad_node >= 0:
            raise ValueError(f"node {bad_node} must have a finite position")
        if bad_edge >= 0:
            raise ValueError(describe_bad_edge(&self.graph, bad_edge))
        if not 0 <= start < self.graph.n_nodes:
            raise ValueError(f"the start must be one of the graph's {self.graph.n_nodes} nodes, not {start}")
        self.graph.start = start
        if self.graph.n_edges < WORTH_RELEASING:
            index_arcs(&self.graph)
        else:
            with nogil:
                index_arcs(&self.graph)

    def __dealloc__(self):
        free(self.memory)

    @property
    def diamonds(self):
        """The mask of the diamonds that lie on some node or edge."""
        return self.graph.diamonds

    @property
    def size(self):
        """The bytes it holds."""
        return digraph_bytes(self.graph.n_nodes, self.graph.n_edges)


cdef str describe_bad_edge(const Digraph* graph, Py_ssize_t index):
    cdef Edge edge = graph.edges[index]
    if 0 <= edge.cost <= MAX_MAGNITUDE:
        return f"edge {index} joins {edge.source} to {edge.target}, but the graph has {graph.n_nodes} nodes"
    return f"edge {index} must have a finite cost of at least 0, not {edge.cost}"
