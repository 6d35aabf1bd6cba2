# A cache of what the game's sort does to a list of ends: see "Order of new pairs" in docs/physics.md.

from libc.stdint cimport uint32_t, uint64_t

from gfcore_ext.physics.types cimport State, World

cdef size_t sort_cache_bytes(int shape_count) noexcept nogil
cdef char* new_sort_cache(int shape_count) noexcept nogil   # NULL if out of memory; release it with free()

# Sort an axis's list, which lacks the diamonds `gone`. More than once is right only if it is in order already.
cdef void apply_sorts(const World* world, State* state, int axis, uint64_t gone, uint32_t times) noexcept nogil
