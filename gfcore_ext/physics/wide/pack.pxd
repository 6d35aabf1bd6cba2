# Packs states into SIMD lanes, as a structure of arrays, and unpacks them again.

from libc.stdint cimport uint64_t

from gfcore_ext.physics.types cimport State, World
from gfcore_ext.physics.wide.solver cimport LANES
from gfcore_ext.physics.wide.step cimport Wide

cdef struct Pack:
    # While a state is packed, its bodies and pairs are here, and those in the state are out of date.
    Wide characters[2]
    int shapes[2][LANES]         # the number of each character's box, or 0
    int records[LANES]           # pairs listed, plus blank records on top of the spares
    uint64_t lanes              # a bit for each lane


# Empty every lane, and forget the boxes of any other world.
cdef void clear_pack(Pack* packed, const World* world) noexcept nogil

# Between two substeps. Does nothing unless the lanes cover the state's case.
cdef void pack(Pack* packed, int lane, const State* state) noexcept nogil
cdef void unpack(Pack* packed, int lane, State* state) noexcept nogil

# Do the sweep of a packed state. If the lanes no longer cover its case, it is unpacked.
cdef void sweep_packed(Pack* packed, int lane, State* state) noexcept nogil
