/* Four doubles at a time, for the minimum of sums that shortest paths are made of. Needs only baseline instructions. */

#ifndef GFCORE_SEARCH_LANES_H
#define GFCORE_SEARCH_LANES_H

#include <stdint.h>

typedef double Pair __attribute__((vector_size(16), aligned(8), may_alias));
typedef int64_t PairMask __attribute__((vector_size(16)));
typedef struct { Pair low, high; } Quad;

static inline Pair pair_min(Pair a, Pair b) {
#ifdef __SSE2__
    return __builtin_ia32_minpd(a, b);
#else
    PairMask less = (PairMask)(a < b);
    return (Pair)(((PairMask)a & less) | ((PairMask)b & ~less));
#endif
}

static inline Quad quad_of(double value) { return (Quad){{value, value}, {value, value}}; }

static inline Quad quad_load(const double *from) { return (Quad){*(const Pair *)from, *(const Pair *)(from + 2)}; }

static inline void quad_store(double *to, Quad quad) {
    *(Pair *)to = quad.low;
    *(Pair *)(to + 2) = quad.high;
}

/* The least of `best` and `from + cost`, lane by lane. */
static inline Quad quad_relax(Quad best, const double *from, double cost) {
    Quad quad = quad_load(from);
    return (Quad){pair_min(best.low, quad.low + cost), pair_min(best.high, quad.high + cost)};
}

static inline int quad_differs(Quad a, Quad b) {
    PairMask differs = (PairMask)(a.low != b.low) | (PairMask)(a.high != b.high);
    return (differs[0] | differs[1]) != 0;
}

#endif
