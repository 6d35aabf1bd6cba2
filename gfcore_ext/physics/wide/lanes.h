/* Loops over SIMD lanes, written so that GCC and Clang both vectorise them. The bits are the same on any processor. */
#ifndef GFCORE_LANES_H
#define GFCORE_LANES_H

#include "gfcore_ext/core/platform.h"

#define GF_LANES 64

/* Bounds that are plainly multiples of the width spare each loop its tests, and its copies for leftover lanes. */
#define gf_each_lane(width, first, last, step, ...)                                              \
    GF_INDEPENDENT for (int gf_lane = (first) & -width, gf_last = ((last) + width - 1) & -width; \
                        gf_lane < gf_last; gf_lane++) step(__VA_ARGS__, gf_lane)

#define gf_unrolled(count, step, ...) \
    GF_UNROLL for (int gf_index = 0; gf_index < count; gf_index++) step(__VA_ARGS__, gf_index)

GF_INLINE uint64_t gf_lane_bits(const int32_t* flags, int count) {
    uint64_t bits = 0;
    GF_UNROLL for (int i = 0; i < GF_LANES; i += 16) bits |= (uint64_t)gf_sixteen_bits(flags + i) << i;
    return count ? bits & UINT64_MAX >> (GF_LANES - count) : 0;
}

GF_INLINE void gf_look_up_two(const float* table, int index, float* found) {
    typedef uint64_t word GF_LOOSE(4);
    uint64_t both = *(const word*)(table + index);
    union { uint32_t bits; float value; } low = {(uint32_t)both}, high = {(uint32_t)(both >> 32)};
    int big_endian = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__;
    found[big_endian] = low.value;
    found[!big_endian] = high.value;
}

GF_INLINE float gf_pick(int32_t flag, float if_set, float otherwise) {
    union { float value; int32_t bits; } first = {if_set}, second = {otherwise};
    second.bits ^= (first.bits ^ second.bits) & (flag >> 31);
    return second.value;
}

#define gf_keep(value, id) gf_pick(id, 0, value)

#define gf_gather(target, rows, count, lane)                       \
    GF_UNROLL for (int gf_field = 0; gf_field < count; gf_field++) \
        ((float*)(target))[gf_field] = ((const float (*)[GF_LANES])(rows))[gf_field][lane]

#define gf_scatter(rows, source, count, lane)                      \
    GF_UNROLL for (int gf_field = 0; gf_field < count; gf_field++) \
        ((float (*)[GF_LANES])(rows))[gf_field][lane] = ((const float*)(source))[gf_field]

#endif
