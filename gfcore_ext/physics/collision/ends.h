/* The four ends of the characters' bounds along one axis, side by side in a vector: the circle's low and high end, and
 * then the rectangle's. windows.pxd says what each function does. */
#ifndef GFCORE_ENDS_H
#define GFCORE_ENDS_H

#include <string.h>

#include "gfcore_ext/core/platform.h"

GF_INLINE gf_quad gf_load_pairs(const float* first, const float* second) {
    double pairs[2];
    memcpy(&pairs[0], first, sizeof(double));
    memcpy(&pairs[1], second, sizeof(double));
    return (gf_quad)(gf_pair){pairs[0], pairs[1]};
}

GF_INLINE void gf_store_pairs(gf_quad quad, float* first, float* second) {
    double pairs[2] = {((gf_pair)quad)[0], ((gf_pair)quad)[1]};
    memcpy(first, &pairs[0], sizeof(double));
    memcpy(second, &pairs[1], sizeof(double));
}

GF_INLINE gf_quad gf_clamp(gf_quad value, float low, float high) {
    return gf_quad_min(gf_quad_max(value, (gf_quad){low, low, low, low}), (gf_quad){high, high, high, high});
}

#define gf_item(quad, index) ((quad)[index])

GF_INLINE gf_quad gf_place_ends(gf_quad offsets, float circle, float rectangle, float reach) {
    gf_quad signed_offsets = offsets * (gf_quad){-1, -1, 1, 1};
    gf_quad extents = gf_quad_max(
        gf_shuffle(signed_offsets, (gf_quad){reach, reach}, 0, 2, 4, 4),
        gf_shuffle(signed_offsets, (gf_quad){reach, reach}, 1, 3, 4, 4)
    );
    return extents * (gf_quad){-1, 1, -1, 1} + (gf_quad){circle, circle, rectangle, rectangle};
}

#define gf_project(xs, ys, scale, along_x, along_y) ((xs) * (scale) * (along_x) + (ys) * (scale) * (along_y))

GF_INLINE int gf_all_between(gf_quad lows, gf_quad marks, gf_quad highs) {
    return gf_bits((lows < marks) & (marks < highs)) == 15;
}

GF_INLINE unsigned gf_sides_within(const float* lows, const float* highs, gf_quad least, gf_quad most) {
    gf_quad low, high;
    memcpy(&low, lows, sizeof low);
    memcpy(&high, highs, sizeof high);
    return gf_bits((low < least) & (most < high));
}

#define gf_quad_of(...) ((gf_quad){__VA_ARGS__})
#define gf_offset(centre, scale, offsets) ((centre) + (scale) * (offsets))

typedef struct { gf_quad lows, highs; gf_quad_mask ranks; } gf_gaps;

GF_INLINE gf_gaps gf_gaps_at(const float* values, size_t first, size_t second, size_t third, size_t fourth) {
    gf_quad circle = gf_load_pairs(values + first, values + second);
    gf_quad rectangle = gf_load_pairs(values + third, values + fourth);
    return (gf_gaps){
        gf_shuffle(circle, rectangle, 0, 2, 4, 6), gf_shuffle(circle, rectangle, 1, 3, 5, 7),
        {first, second, third, fourth},
    };
}

GF_INLINE gf_gaps gf_guess_gaps(const float* values, const uint16_t* pixel_ranks, int last_pixel, gf_quad marks) {
    const float just_under_one = 0.9999999f; /* an end that ties is not above the other */
    gf_quad_mask at = gf_convert(gf_clamp(marks * just_under_one, 0, last_pixel), gf_quad_mask);
    return gf_gaps_at(values, pixel_ranks[at[0]], pixel_ranks[at[1]], pixel_ranks[at[2]], pixel_ranks[at[3]]);
}

GF_INLINE int gf_gaps_hold(gf_gaps gaps, gf_quad marks) {
    return gf_bits((gaps.lows < marks) & (marks <= gaps.highs)) == 15;
}

GF_INLINE void gf_share_gaps(gf_gaps* gaps, gf_quad marks, int notch, uint16_t* places) {
    gf_quad_mask ties = marks == gaps->highs, below = {0, 1, 0, 1};
    GF_UNROLL for (int rival = 0; rival < 2; rival++) {
        gf_quad other = rival ? gf_shuffle(marks, marks, 3, 3, 1, 1) : gf_shuffle(marks, marks, 2, 2, 0, 0);
        gf_quad middle = (marks + other) * 0.5f;
        /* A mask's set bits make a NaN, which the minimum and the maximum pass over. */
        gaps->lows = gf_quad_max((gf_quad)((gf_quad_mask)middle | (other > marks)), gaps->lows);
        gaps->highs = gf_quad_min((gf_quad)((gf_quad_mask)middle | (other < marks)), gaps->highs);
        below -= other < marks;
    }
    gf_quad_shorts shorts = gf_convert(2 * notch * gaps->ranks + ((ties & notch) | (~ties & below)), gf_quad_shorts);
    memcpy(places, &shorts, sizeof shorts);
}

#endif
