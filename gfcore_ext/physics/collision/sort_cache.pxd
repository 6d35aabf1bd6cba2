# A cache of what the game's sort does to a list of ends: see "Order of new pairs" in docs/physics.md.

from libc.stdint cimport uint32_t, uint64_t

from gfcore_ext.physics.types cimport State, World

cdef size_t sort_cache_bytes(int shape_count) noexcept nogil
cdef char* new_sort_cache(int shape_count) noexcept nogil   # NULL if out of memory; release it with free()

# Sort an axis's list.
cdef void sort_once(const World* world, State* state, int axis) noexcept nogil
# Sort it so many times, when it is in order already. It lacks the diamonds `gone`.
cdef void sort_again(const World* world, State* state, int axis, uint64_t gone, uint32_t times) noexcept nogil
