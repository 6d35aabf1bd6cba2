# The narrow phase and warm starting in SIMD lanes, for a character and fixed, unturned boxes.

from libc.stdint cimport uint64_t

from gfcore_ext.physics.collision.narrowphase cimport Manifold
from gfcore_ext.physics.wide.tables cimport Wide

# Put each slot's contacts in the block. `uncovered` gets, for each slot, the lanes that still need set_manifold.
cdef void collide_slots(Wide* wide, uint64_t* uncovered) noexcept nogil

# Replace one lane's contacts in a slot with those that the one-state narrow phase found.
cdef void set_manifold(Wide* wide, int slot, int lane, const Manifold* manifold) noexcept nogil
