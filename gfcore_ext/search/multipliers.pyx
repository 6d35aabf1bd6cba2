"""Tightens the bounds, by the choice of their Lagrange multipliers.

A few rounds of subgradient ascent come first. With many diamonds, Shor's r-algorithm goes on from there.
"""

from libc.math cimport INFINITY, sqrt
from libc.stdint cimport uint64_t
from libc.string cimport memcpy, memset

from gfcore_ext.core.bits cimport popcount
from gfcore_ext.core.constants cimport MAX_DIAMONDS
from gfcore_ext.search.bounds cimport Tail, find_chain, is_dominated, measure, open_bounds, price_links
from gfcore_ext.search.context cimport demand, spend
from gfcore_ext.search.types cimport FINISHED, SITE_WORK

cdef enum:
    ASCENT_ROUNDS = 3    # for each diamond
    DILATED_ROUNDS = 5   # for each multiplier
    MAX_STEPS = 100      # along one heading

cdef double FIRST_PACE = 1.5, MOMENTUM = 0.5
cdef double DILATION = 0.75               # 1 - 1 / alpha ** 2, for Shor's alpha of 2
cdef double LONGER = 1.1, SHORTER = 0.95  # the step grows while it falls short, and shrinks if the first overshoots


cdef bint prepare_bounds(Search* search, Bounds* bounds, const DistanceTable* table, double known_cost) noexcept nogil:
    cdef Tail root
    if not open_bounds(search, bounds, table):
        return False
    find_chain(table, table.wanted, &root)
    if popcount(root.needed) > 1 and known_cost < INFINITY:
        ascend(search, bounds, root.needed, known_cost, ASCENT_ROUNDS * popcount(table.wanted))
        # Where diamonds lie in many places, the bound is loose whatever the multipliers.
        if table.on_one_node and popcount(root.needed) > FEW_DIAMONDS:
            ascend_with_dilation(search, bounds, root.needed, known_cost)
    price_links(bounds)
    return search.stop == FINISHED


cdef void ascend(Search* search, Bounds* bounds, uint64_t needed, double known_cost, int rounds) noexcept nogil:
    """Subgradient ascent, after Held and Karp (1971). Momentum damps the zigzag that ties between trees cause."""
    cdef double excess[2][MAX_DIAMONDS]
    cdef double heading[2][MAX_DIAMONDS]
    cdef Bounds best = bounds[0]
    cdef double bound, best_bound = -INFINITY, pace = FIRST_PACE, norm, step
    cdef int side, i, stride = bounds.table.stride, stalled = 0, patience = 3 + rounds // 16
    memset(excess, 0, sizeof(excess))
    memset(heading, 0, sizeof(heading))
    for _ in range(rounds):
        bound = measure(search, bounds, needed, excess[0], excess[1])
        stalled += 1
        if best_bound < bound < INFINITY:
            best_bound, stalled = bound, 0
            memcpy(best.entering, bounds.entering, stride * sizeof(double))
            memcpy(best.leaving, bounds.leaving, stride * sizeof(double))
        if stalled >= patience:
            pace, stalled = pace / 2, 0
        norm = 0
        for side in range(2):
            for i in range(stride):
                heading[side][i] = excess[side][i] + MOMENTUM * heading[side][i]
                norm += heading[side][i] * heading[side][i]
        if is_dominated(0, bound, 0, known_cost) or norm < 0.5 or spend(search, 4 * stride * stride):
            break
        step = pace * (known_cost - bound) / norm
        for i in range(stride):
            bounds.entering[i] += step * heading[0][i]
            bounds.leaving[i] += step * heading[1][i]
    bounds[0] = best


cdef void ascend_with_dilation(Search* search, Bounds* bounds, uint64_t needed, double known_cost) noexcept nogil:
    """Shor's r-algorithm, which shrinks space along each difference between one subgradient and the next.

    So it climbs the narrow ridges that far-flung clusters of diamonds make, on which plain ascent stalls.
    """
    cdef int row, i, steps, stride = bounds.table.stride, size = 2 * stride
    cdef double excess[2 * MAX_DIAMONDS]  # the subgradient: of entering each diamond, and then of leaving each
    cdef double change[2 * MAX_DIAMONDS]
    cdef double heading[2 * MAX_DIAMONDS]
    cdef Bounds best = bounds[0]
    cdef double* metric = <double*>demand(search, SITE_WORK, size * size * sizeof(double))
    if metric == NULL:
        return
    for i in range(size * size):
        metric[i] = i % (size + 1) == 0
    memset(excess, 0, sizeof(excess))
    cdef double bound, best_bound = measure(search, bounds, needed, excess, excess + stride)
    cdef double step = known_cost - best_bound
    for _ in range(DILATED_ROUNDS * size):
        memcpy(change, excess, sizeof(excess))
        if is_dominated(0, best_bound, 0, known_cost) or not transform(metric, excess, heading, size):
            break
        steps = 0
        while steps < MAX_STEPS:  # until the bound begins to fall
            for i in range(stride):
                bounds.entering[i] += step * heading[i]
                bounds.leaving[i] += step * heading[stride + i]
            bound = measure(search, bounds, needed, excess, excess + stride)
            if best_bound < bound < INFINITY:
                best_bound, best = bound, bounds[0]
            if spend(search, size * size) or dot(heading, excess, size) <= 0:
                break
            step, steps = step * LONGER, steps + 1
        step *= 1 if steps else SHORTER
        for i in range(size):
            change[i] -= excess[i]
        if search.stop != FINISHED or not transform(metric, change, heading, size):
            break
        for row in range(size):
            for i in range(size):
                metric[row * size + i] -= DILATION * heading[row] * heading[i]
    bounds[0] = best


cdef inline double dot(const double* a, const double* b, int size) noexcept nogil:
    cdef double total = 0
    cdef int i
    for i in range(size):
        total += a[i] * b[i]
    return total


cdef bint transform(const double* metric, const double* vector, double* image, int size) noexcept nogil:
    """Multiply by the symmetric `metric`, and scale to unit length in it. False if the vector has no length."""
    cdef int row, i
    memset(image, 0, size * sizeof(double))
    for row in range(size):
        for i in range(size if vector[row] else 0):
            image[i] += vector[row] * metric[row * size + i]
    cdef double squared_length = dot(vector, image, size)
    if not squared_length > 0:
        return False
    for i in range(size):
        image[i] /= sqrt(squared_length)
    return True
