/* A sequence lock, which lets threads share an entry of a cache without waiting. Its word is odd during a write. */
#ifndef GFCORE_MEMO_H
#define GFCORE_MEMO_H

#include <stdint.h>

static inline uint32_t gf_begin_read(const uint32_t* lock) { return __atomic_load_n(lock, __ATOMIC_ACQUIRE); }

/* Whether what was read since gf_begin_read gave `seen` is whole. */
static inline int gf_end_read(const uint32_t* lock, uint32_t seen) {
    __atomic_thread_fence(__ATOMIC_ACQUIRE);
    return __atomic_load_n(lock, __ATOMIC_RELAXED) == seen && seen % 2 == 0;
}

/* False if another thread is writing. */
static inline int gf_begin_write(uint32_t* lock) {
    int mine = __atomic_fetch_or(lock, 1, __ATOMIC_ACQUIRE) % 2 == 0;
    __atomic_thread_fence(__ATOMIC_RELEASE);
    return mine;
}

static inline void gf_end_write(uint32_t* lock) { __atomic_fetch_add(lock, 1, __ATOMIC_RELEASE); }

#endif
