/* Four doubles at a time, for the minimum of sums that shortest paths are made of. Needs only baseline instructions. */

#ifndef GFCORE_SEARCH_LANES_H
#define GFCORE_SEARCH_LANES_H

#include "gfcore_ext/core/platform.h"

typedef struct { gf_pair low, high; } Quad;

static inline Quad quad_of(double value) { return (Quad){{value, value}, {value, value}}; }

static inline Quad quad_load(const double *from) {
    return (Quad){*(const gf_pair *)from, *(const gf_pair *)(from + 2)};
}

static inline void quad_store(double *to, Quad quad) {
    *(gf_pair *)to = quad.low;
    *(gf_pair *)(to + 2) = quad.high;
}

/* The least of `best` and `quad + cost`, lane by lane. */
static inline Quad quad_relax(Quad best, Quad quad, double cost) {
    return (Quad){gf_pair_min(best.low, quad.low + cost), gf_pair_min(best.high, quad.high + cost)};
}

/* Falls whenever one of up to 16 costs falls by more than rounding: the sum of their bits but the last 4. */
static inline uint64_t checksum_of(const Quad *quads, int count) {
    gf_pair_bits sum = {0, 0};
    for (int i = 0; i < count; i++) sum += ((gf_pair_bits)quads[i].low >> 4) + ((gf_pair_bits)quads[i].high >> 4);
    return sum[0] + sum[1];
}

#endif
