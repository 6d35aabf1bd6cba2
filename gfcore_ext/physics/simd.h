/* Four floats at a time within one state, which Cython cannot express. The bits are the same on every processor. */
#ifndef GFCORE_SIMD_H
#define GFCORE_SIMD_H

#include <stdint.h>
#include <string.h>

#include "gfcore_ext/core/platform.h"

GF_INLINE gf_quad gf_abs(gf_quad value) { return (gf_quad)((gf_quad_mask)value & INT32_MAX); }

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
    GF_UNROLL for (int i = 0; i < 8; i += 4) {
        gf_quad own_x, own_y;
        memcpy(&own_x, unit_xs + i, sizeof own_x);
        memcpy(&own_y, unit_ys + i, sizeof own_y);
        own_x *= pose[4];
        own_y *= pose[5];
        gf_quad across = own_x * pose[2] - own_y * pose[3], down = own_x * pose[3] + own_y * pose[2];
        GF_UNROLL for (int at = i; at < 16; at += 8) { /* the opposite side has the opposite offsets */
            gf_quad x = at == i ? pose[0] + across : pose[0] - across, y = at == i ? pose[1] + down : pose[1] - down;
            memcpy(xs + at, &x, sizeof x);
            memcpy(ys + at, &y, sizeof y);
            within |= gf_bits((gf_abs(x - centre[0]) < half_sizes[0]) & (gf_abs(y - centre[1]) < half_sizes[1])) << at;
        }
    }
    return within;
}

#endif
