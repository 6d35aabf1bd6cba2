/* SIMD lanes, which Cython cannot express. Everything here gives the same bits on every processor. */
#ifndef GFCORE_SIMD_H
#define GFCORE_SIMD_H

#include <stdint.h>
#include <string.h>

#include "gfcore_ext/core/platform.h"

typedef float gf_quad __attribute__((vector_size(16)));
typedef int32_t gf_quad_mask __attribute__((vector_size(16)));

GF_INLINE gf_quad gf_abs(gf_quad value) { return (gf_quad)((gf_quad_mask)value & INT32_MAX); }

GF_INLINE unsigned gf_bits(gf_quad_mask mask) {
#ifdef __SSE__
    return __builtin_ia32_movmskps((gf_quad)mask);
#else
    return (mask[0] & 1) | (mask[1] & 2) | (mask[2] & 4) | (mask[3] & 8);
#endif
}

/* Bit i is set if point i, mapped by the 2 x 3 matrix, lies within the half sizes. `count` is a multiple of 4. */
GF_INLINE uint64_t gf_points_within(
    const float* xs, const float* ys, int count, const float* matrix, float half_width, float half_height
) {
    uint64_t within = 0;
    for (int i = 0; i < count; i += 4) {
        gf_quad x, y;
        memcpy(&x, xs + i, sizeof x);
        memcpy(&y, ys + i, sizeof y);
        gf_quad across = gf_abs(x * matrix[0] + y * matrix[1] + matrix[2]);
        gf_quad down = gf_abs(x * matrix[3] + y * matrix[4] + matrix[5]);
        within |= (uint64_t)gf_bits((across < half_width) & (down < half_height)) << i;
    }
    return within;
}

#define GF_LANES 64

/* Bit i is set if flags[i] is negative, for `count` flags, a multiple of 4. */
GF_INLINE uint64_t gf_lane_bits(const int32_t* flags, int count) {
    uint64_t bits = 0;
    for (int i = 0; i < count; i += 4) {
        gf_quad_mask quad;
        memcpy(&quad, flags + i, sizeof quad);
        bits |= (uint64_t)gf_bits(quad) << i;
    }
    return bits;
}

typedef void* __restrict__ gf_table;

/* Call `step` for each lane, promising the compiler that no lane reads what another writes. */
#define gf_each_lane(step, data, count) \
    GF_INDEPENDENT for (int gf_lane = 0, gf_count = count; gf_lane < gf_count; gf_lane++) step(data, gf_lane)

/* Call `step` for each of a box's vertices. Unrolled, so that a loop around it can be vectorised. */
#define gf_each_vertex(step, data, lane, result) \
    GF_UNROLL for (int gf_vertex = 0; gf_vertex < 16; gf_vertex++) step(data, lane, gf_vertex, result)

/* Two neighbours in a table. Read as one word, they take a vector half as many loads. */
GF_INLINE void gf_look_up_two(const float* table, int index, float* found) {
    typedef uint64_t __attribute__((aligned(4), may_alias)) word;
    uint64_t both = *(const word*)(table + index);
    union { uint32_t bits; float value; } low = {(uint32_t)both}, high = {(uint32_t)(both >> 32)};
    int big_endian = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__;
    found[big_endian] = low.value;
    found[!big_endian] = high.value;
}

/* Zero if `name` is negative. A conditional would let the compiler move the work for `value` into a branch. */
GF_INLINE float gf_keep(float value, int32_t name) {
    union { float value; int32_t bits; } both = {value};
    both.bits &= ~(name >> 31);
    return both.value;
}

/* Copy a struct of floats from or to one column of a table. Unrolled, so that a loop over columns can be vectorised. */
GF_INLINE void gf_gather(void* target, const float (*rows)[GF_LANES], int count, int lane) {
    GF_UNROLL for (int field = 0; field < count; field++) ((float*)target)[field] = rows[field][lane];
}

GF_INLINE void gf_scatter(float (*rows)[GF_LANES], const void* source, int count, int lane) {
    GF_UNROLL for (int field = 0; field < count; field++) rows[field][lane] = ((const float*)source)[field];
}

#endif
