"""What the exact searches learn first: how far each node is from each diamond, and which diamond can follow which."""

from libc.stdint cimport int32_t, uint8_t, uint64_t

from gfcore_ext.search.context cimport Search


cdef struct Group:  # diamonds that can all be reached from each other
    uint64_t members
    uint64_t onward  # the diamonds that can be reached from it, its own included


cdef struct Survey:
    uint64_t wanted    # the diamonds that are left and can be reached from the start
    bint on_one_node   # each of them lies on one node and nowhere else, so `between` is exact
    int stride         # of the rows below, which have a column for each diamond's index
    double* distances  # a row for each node that can be reached: the least cost of taking each diamond from there
    double* between    # a row for each diamond: the same, from the best place to have taken that one
    int32_t node_of[64]
    int n_groups
    Group groups[64]   # each comes before all that it can reach


cdef struct Order:
    int length
    uint8_t diamonds[64]
    double cost  # by the survey's distances


cdef bint survey_graph(Search* search, Survey* survey) noexcept nogil  # False if the search had to stop
cdef void offer_order(Search* search, const Survey* survey, const Order* order) noexcept nogil  # by the cheapest legs


cdef inline const double* from_node(const Survey* survey, Py_ssize_t node) noexcept nogil:
    return survey.distances + node * survey.stride


cdef inline const double* from_diamond(const Survey* survey, int diamond) noexcept nogil:
    return survey.between + diamond * survey.stride
