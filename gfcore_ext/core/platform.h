/* All that the kernels need which differs between compilers (GCC, Clang, MinGW), processors and systems. */
#ifndef GFCORE_PLATFORM_H
#define GFCORE_PLATFORM_H

#if !defined(__GNUC__) && !defined(__clang__)
#error "gfcore's kernels need GCC, Clang or MinGW. With MSVC alone, install a wheel instead of building from source."
#endif

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

/* Checks */

#define gf_static_assert(condition) do { _Static_assert(condition, #condition); } while (0)

#ifdef GFCORE_DEBUG
#define gf_ensure(condition) \
    ((condition) ? (void)0 : (fprintf(stderr, "%s:%d: %s: check failed\n", __FILE__, __LINE__, __func__), abort()))
#else
#define gf_ensure(condition) ((void)sizeof(condition))
#endif

/* The clock */

#ifdef _WIN32
/* Declared here, since the macros of <windows.h> clash with ordinary names such as `near`. */
union _LARGE_INTEGER;
__declspec(dllimport) int __stdcall QueryPerformanceCounter(union _LARGE_INTEGER*);
__declspec(dllimport) int __stdcall QueryPerformanceFrequency(union _LARGE_INTEGER*);

static inline double gf_now(void) {
    int64_t ticks, ticks_per_second;
    QueryPerformanceCounter((union _LARGE_INTEGER*)&ticks);
    QueryPerformanceFrequency((union _LARGE_INTEGER*)&ticks_per_second);
    return (double)ticks / (double)ticks_per_second;
}
#else
#include <time.h>

static inline double gf_now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + 1e-9 * time.tv_nsec;
}
#endif

/* Words that threads share, and locks that never wait */

#define gf_load(word) __atomic_load_n(word, __ATOMIC_ACQUIRE)
#define gf_store(word, value) __atomic_store_n(word, value, __ATOMIC_RELEASE)
#define gf_swap(word, value) __atomic_exchange_n(word, value, __ATOMIC_ACQ_REL)
#define gf_peek(word) (__atomic_thread_fence(__ATOMIC_ACQUIRE), gf_load(word))
#define gf_order_writes() __atomic_thread_fence(__ATOMIC_RELEASE)

#define gf_try_lock(flag) (!__atomic_exchange_n(flag, 1, __ATOMIC_ACQUIRE))
#define gf_unlock(flag) gf_store(flag, 0)

/* A sequence lock, whose word is odd during a write. */
#define gf_begin_read(lock) gf_load(lock)
#define gf_end_write(lock) ((void)__atomic_fetch_add(lock, 1, __ATOMIC_RELEASE))

static inline int gf_end_read(const uint32_t* lock, uint32_t seen) { return gf_peek(lock) == seen && seen % 2 == 0; }

static inline int gf_begin_write(uint32_t* lock) {
    int mine = __atomic_fetch_or(lock, 1, __ATOMIC_ACQUIRE) % 2 == 0;
    gf_order_writes();
    return mine;
}

/* Counts of bits, which are undefined for 0 */

#define gf_lowest_bit __builtin_ctzll
#define gf_leading_zeros __builtin_clzll

/* Hints to the compiler. GF_INDEPENDENT promises that no turn of the next loop reads what another writes. */

#define GF_INLINE static inline __attribute__((always_inline))
#define gf_keep_branch() __asm__ volatile("")

#ifdef __clang__
#define GF_UNROLL _Pragma("clang loop unroll(full)")
#define GF_INDEPENDENT _Pragma("clang loop vectorize(assume_safety) interleave_count(1) unroll(disable)")
#else
#define GF_UNROLL _Pragma("GCC unroll 32")
#define GF_INDEPENDENT _Pragma("GCC ivdep") _Pragma("GCC unroll 1")
#endif

/* A kernel whose `inline` functions must all be inlined defines this. No loop with a call in it is vectorised. */
#ifdef GF_ALWAYS_INLINE
#undef CYTHON_INLINE
#define CYTHON_INLINE inline __attribute__((always_inline))
#endif

/* Vectors that every processor has. A GF_LOOSE type may be read from an array of anything with that alignment. */

#define GF_VECTOR __attribute__((vector_size(16)))
#define gf_shuffle __builtin_shufflevector
#define gf_convert __builtin_convertvector
#define GF_LOOSE(alignment) __attribute__((aligned(alignment), may_alias))

typedef float gf_quad GF_VECTOR;
typedef int32_t gf_quad_mask GF_VECTOR;
typedef uint16_t gf_quad_shorts __attribute__((vector_size(8)));
typedef double gf_pair GF_VECTOR GF_LOOSE(8);
typedef uint64_t gf_pair_bits GF_VECTOR;

/* A minimum or a maximum is the second argument if either is NaN. gf_bits makes a bit of each item of a mask. */
#define gf_choose(mask, a, b) ((__typeof__(a))(((mask) & (__typeof__(mask))(a)) | (~(mask) & (__typeof__(mask))(b))))
#ifdef __SSE2__
#include <emmintrin.h>
#define gf_pair_min _mm_min_pd
#define gf_quad_min _mm_min_ps
#define gf_quad_max _mm_max_ps
GF_INLINE unsigned gf_bits(gf_quad_mask mask) { return _mm_movemask_ps((gf_quad)mask); }
GF_INLINE unsigned gf_sixteen_bits(const int32_t* flags) {
    const __m128i_u* at = (const __m128i_u*)flags;
    return _mm_movemask_epi8(_mm_packs_epi16(_mm_packs_epi32(at[0], at[1]), _mm_packs_epi32(at[2], at[3])));
}
#else
GF_INLINE gf_pair gf_pair_min(gf_pair a, gf_pair b) { return gf_choose(a < b, a, b); }
GF_INLINE gf_quad gf_quad_min(gf_quad a, gf_quad b) { return gf_choose(a < b, a, b); }
GF_INLINE gf_quad gf_quad_max(gf_quad a, gf_quad b) { return gf_choose(a > b, a, b); }
GF_INLINE unsigned gf_bits(gf_quad_mask mask) { return (mask[0] & 1) | (mask[1] & 2) | (mask[2] & 4) | (mask[3] & 8); }
GF_INLINE unsigned gf_sixteen_bits(const int32_t* flags) {
    unsigned bits = 0;
    for (int i = 0; i < 16; i++) bits |= (flags[i] >> 31) & 1 << i;
    return bits;
}
#endif

/* Wider vectors. GF_DISPATCH compiles `kernel`, a function of a pointer and a width in floats, for each width that the
 * processor may have. It defines `name` to take the same, where the width must not exceed gf_vector_width(). */

#ifdef __x86_64__
#include <cpuid.h>

#define GF_FOR(features) __attribute__((flatten, target(features))) static
#define GF_DISPATCH(name, kernel)                                                             \
    static inline void kernel(void*, int);                                                    \
    __attribute__((flatten)) static void name##_plain(void* data) { kernel(data, 4); }        \
    GF_FOR("avx2") void name##_avx2(void* data) { kernel(data, 8); }                          \
    GF_FOR("avx512vl,avx512dq,avx512bw") void name##_avx512(void* data) { kernel(data, 16); } \
    static inline void name(void* data, int width) {                                          \
        (width == 16 ? name##_avx512 : width == 8 ? name##_avx2 : name##_plain)(data);        \
    }

/* Asks the processor itself, since not every toolchain's __builtin_cpu_supports works. That takes microseconds in a
 * virtual machine, so keep the answer. */
static inline int gf_vector_width(void) {
    const unsigned avx512 = bit_AVX512F | bit_AVX512VL | bit_AVX512DQ | bit_AVX512BW;
    const unsigned saves_ymm = 0x06, saves_zmm = 0xE6; /* the registers that the system keeps for each thread */
    unsigned a, b, c, d, saved;
    if (!__get_cpuid(1, &a, &b, &c, &d) || !(c & bit_OSXSAVE) || !__get_cpuid_count(7, 0, &a, &b, &c, &d)) return 4;
    __asm__ volatile("xgetbv" : "=a"(saved), "=d"(d) : "c"(0));
    if ((b & avx512) == avx512 && (saved & saves_zmm) == saves_zmm) return 16;
    return b & bit_AVX2 && (saved & saves_ymm) == saves_ymm ? 8 : 4;
}
#else
#define GF_DISPATCH(name, kernel)          \
    static inline void kernel(void*, int); \
    __attribute__((flatten)) static void name(void* data, int width) { kernel(data, 4); }

static inline int gf_vector_width(void) { return 4; }
#endif

#endif
