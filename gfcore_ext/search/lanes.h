/* Four doubles at a time, for the minimum of sums that shortest paths are made of. Needs only baseline instructions. */

#ifndef GFCORE_SEARCH_LANES_H
#define GFCORE_SEARCH_LANES_H

#include <stdint.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

typedef double Pair __attribute__((vector_size(16), aligned(8), may_alias));
typedef uint64_t PairBits __attribute__((vector_size(16)));
typedef struct { Pair low, high; } Quad;

static inline Pair pair_min(Pair a, Pair b) {
#ifdef __SSE2__
    return _mm_min_pd(a, b);
#else
    PairBits less = (PairBits)(a < b);
    return (Pair)(((PairBits)a & less) | ((PairBits)b & ~less));
#endif
}

static inline Quad quad_of(double value) { return (Quad){{value, value}, {value, value}}; }

static inline Quad quad_load(const double *from) { return (Quad){*(const Pair *)from, *(const Pair *)(from + 2)}; }

static inline void quad_store(double *to, Quad quad) {
    *(Pair *)to = quad.low;
    *(Pair *)(to + 2) = quad.high;
}

/* The least of `best` and `quad + cost`, lane by lane. */
static inline Quad quad_relax(Quad best, Quad quad, double cost) {
    return (Quad){pair_min(best.low, quad.low + cost), pair_min(best.high, quad.high + cost)};
}

/* Falls whenever one of up to 16 costs falls by more than rounding: the sum of their bits but the last 4. */
static inline uint64_t checksum_of(const Quad *quads, int count) {
    PairBits sum = {0, 0};
    for (int i = 0; i < count; i++) sum += ((PairBits)quads[i].low >> 4) + ((PairBits)quads[i].high >> 4);
    return sum[0] + sum[1];
}

#endif
