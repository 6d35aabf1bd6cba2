/* Four doubles at a time, for the minimum of sums that shortest paths are made of. Needs only baseline instructions. */

#ifndef GFCORE_SEARCH_LANES_H
#define GFCORE_SEARCH_LANES_H

#include <stdint.h>

typedef double Pair __attribute__((vector_size(16), aligned(8), may_alias));
typedef struct { Pair low, high; } Quad;

/* pair_less gives a bit for each lane. GCC makes slow code of generic vector comparisons on SSE2. */
#ifdef __SSE2__
#include <emmintrin.h>

static inline Pair pair_min(Pair a, Pair b) { return _mm_min_pd(a, b); }
static inline int pair_less(Pair a, Pair b) { return _mm_movemask_pd(_mm_cmplt_pd(a, b)); }
#else
typedef int64_t PairMask __attribute__((vector_size(16)));

static inline Pair pair_min(Pair a, Pair b) {
    PairMask less = (PairMask)(a < b);
    return (Pair)(((PairMask)a & less) | ((PairMask)b & ~less));
}

static inline int pair_less(Pair a, Pair b) { return (a[0] < b[0]) | (a[1] < b[1]) << 1; }
#endif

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

/* Whether any lane of `a` is less than that of `b`. */
static inline int quad_any_less(Quad a, Quad b) { return pair_less(a.low, b.low) | pair_less(a.high, b.high); }

#endif
