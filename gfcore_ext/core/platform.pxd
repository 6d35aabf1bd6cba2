# Assertions, flags and locks. platform.h defines them for each compiler and system.

from libc.stdint cimport uint32_t

cdef enum:
    CACHE_LINE = 64  # bytes

cdef extern from "gfcore_ext/core/platform.h" nogil:
    # Aborts with the file and line if the condition is false, in a build with GFCORE_DEBUG=1. Otherwise does nothing.
    void ensure "gf_ensure" (bint condition)
    # Stops the build unless the condition is a true constant.
    void static_assert "gf_static_assert" (bint condition)

    # A word that threads share. Whoever reads a value also sees all that its writer wrote before it.
    int read_flag "gf_load" (const int* flag)
    void write_flag "gf_store" (int* flag, int value)
    int swap_flag "gf_swap" (int* flag, int value)

    # A flag that one thread holds at a time. try_lock is False if another has it.
    bint try_lock "gf_try_lock" (int* flag)
    void unlock "gf_unlock" (int* flag)
    int peek "gf_peek" (const int* word)  # a read that no earlier or later read is moved past

    # A sequence lock, which lets threads share an entry of a cache without waiting.
    uint32_t begin_read "gf_begin_read" (const uint32_t* lock)
    bint end_read "gf_end_read" (const uint32_t* lock, uint32_t seen)  # whether what was read in between is whole
    bint begin_write "gf_begin_write" (uint32_t* lock)                 # False if another thread is writing
    void end_write "gf_end_write" (uint32_t* lock)

    void keep_branch "gf_keep_branch" ()      # stops the compiler from turning this branch into a conditional move
    int widest_vector "gf_vector_width" ()    # in floats; slow, so ask once
