/* Four floats at a time within one state, which Cython cannot express. Everything here gives the same bits on every processor. */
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

/* Places a box's 16 vertices with the game's rounding, and sets bit i if vertex i lies within the half sizes of a
 * centre. `pose` is x, y, cosine, sine, width and height. */
GF_INLINE uint64_t gf_place_vertices(
    const float* unit_xs, const float* unit_ys, const float* pose, const float* centre, const float* half_sizes,
    float* xs, float* ys
) {
    uint64_t within = 0;
    GF_UNROLL for (int i = 0; i < 16; i += 4) {
        gf_quad own_x, own_y;
        memcpy(&own_x, unit_xs + i, sizeof own_x);
        memcpy(&own_y, unit_ys + i, sizeof own_y);
        own_x *= pose[4];
        own_y *= pose[5];
        gf_quad x = (own_x * pose[2] - own_y * pose[3]) + pose[0], y = (own_x * pose[3] + own_y * pose[2]) + pose[1];
        memcpy(xs + i, &x, sizeof x);
        memcpy(ys + i, &y, sizeof y);
        within |= gf_bits((gf_abs(x - centre[0]) < half_sizes[0]) & (gf_abs(y - centre[1]) < half_sizes[1])) << i;
    }
    return within;
}

GF_INLINE gf_quad gf_choose(gf_quad_mask mask, gf_quad chosen, gf_quad otherwise) {
    return (gf_quad)((mask & (gf_quad_mask)chosen) | (~mask & (gf_quad_mask)otherwise));
}

/* Narrows the windows of four ends, two of each character, so that ends of different characters share the gap between
 * them. Adds to `below` how many of the other's ends lie below each. True if every end is strictly in its window. */
GF_INLINE int gf_share_gaps(const float* marks, float* lows, float* highs, int* below) {
    gf_quad mark = {marks[0], marks[1], marks[2], marks[3]};
    gf_quad low = {lows[0], lows[1], lows[2], lows[3]}, high = {highs[0], highs[1], highs[2], highs[3]};
    gf_quad_mask count = {below[0], below[1], below[2], below[3]};
    GF_UNROLL for (int rival = 0; rival < 2; rival++) {
        gf_quad other = {marks[2 + rival], marks[2 + rival], marks[rival], marks[rival]};
        gf_quad middle = (mark + other) * 0.5f;
        low = gf_choose((other <= mark) & (middle >= low), middle, low);
        high = gf_choose((other >= mark) & (middle <= high), middle, high);
        count -= other < mark;
    }
    memcpy(lows, &low, sizeof low);
    memcpy(highs, &high, sizeof high);
    memcpy(below, &count, sizeof count);
    return gf_bits((low < mark) & (mark < high)) == 15;
}

#endif
