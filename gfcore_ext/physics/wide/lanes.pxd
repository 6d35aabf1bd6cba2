# SIMD lanes. Their data is in tables, with a row for each number and a column for each lane.
#
# A kernel is plain code for one lane with no branch in it, which each_lane lets the compiler vectorise. Vectors round
# exactly as single numbers do. A flag is a whole number that is negative when set.

from libc.stdint cimport int32_t, uint64_t

from gfcore_ext.core.bits cimport lowest_bit

cdef enum:
    LANES = 64  # several vectors, since one alone would wait on its own results

cdef extern from "gfcore_ext/physics/wide/lanes.h" nogil:
    # (width, first, last, step, *arguments) calls step(*arguments, lane) for each lane, in whole vectors of a constant
    # width. None may read what another writes.
    void each_lane "gf_each_lane" (int width, int first, int last, ...)
    # (count, step, *arguments) calls step(*arguments, index) with no loop, so that one around it can be vectorised.
    void unrolled "gf_unrolled" (int count, ...)

    # Copy the first `count` floats of a struct from or to one column of a table.
    void gather "gf_gather" (void* target, const void* rows, int count, int lane)
    void scatter "gf_scatter" (void* rows, const void* source, int count, int lane)

    # A bit for each flag that is set, among the first `count` of a row.
    uint64_t lane_bits "gf_lane_bits" (const int32_t* flags, int count)
    # Two neighbours in an array. Read as one word, they take a vector half as many loads.
    void look_up_two "gf_look_up_two" (const float* table, int index, float* found)
    # A conditional would let the compiler move work into a branch, and then it could not vectorise.
    float pick "gf_pick" (int32_t flag, float if_set, float otherwise)
    float keep "gf_keep" (float value, int32_t id)  # zero if `id` is negative


cdef inline int take_lowest(uint64_t* members) noexcept nogil:
    cdef int member = lowest_bit(members[0])
    members[0] &= members[0] - 1
    return member


cdef inline int whole_vectors(int lanes, int width) noexcept nogil:
    return (lanes + width - 1) & -width
