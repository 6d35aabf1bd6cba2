# Packs states into SIMD lanes and unpacks them again.

from libc.stdint cimport uint32_t, uint64_t

from gfcore_ext.core.bits cimport bit
from gfcore_ext.physics.types cimport CIRCLE, State, Tables, World, is_diamond
from gfcore_ext.physics.wide.lanes cimport LANES, take_lowest
from gfcore_ext.physics.wide.tables cimport BLOCKED, WEDGED, Wide

cdef struct Pack:
    # Up to LANES states, by number. While one is packed, its own bodies and pairs are out of date.
    Wide characters[2]
    const World* worlds[LANES]
    State* states[LANES]
    int lanes[2][LANES]          # of each state's two characters
    int records[LANES]           # pairs listed, plus blank records on top of the spares
    uint32_t clocks[LANES]       # less `substep`. A state's own stands still while it is packed
    uint64_t near[LANES][2]      # for each character, a bit for each shape that is listed as near, of the first 64
    uint64_t packed              # a bit for each state
    uint64_t watched             # those near a diamond, or whose characters are near each other
    int substep                  # how many have begun since the pack was reset


# Make room for `count` states, none of them packed, and forget the boxes of earlier worlds.
cdef void reset_pack(Pack* pack, const Tables* tables, int count) noexcept nogil

# Both come after a substep's sweep, and before the next one's. Packing does nothing unless the lanes cover the case.
cdef void pack_state(Pack* pack, int number) noexcept nogil
cdef void unpack_state(Pack* pack, int number) noexcept nogil

# As finish_frame. The state stays packed if it can, but its own bodies are up to date.
cdef void finish_packed_frame(Pack* pack, int number, int circle_move, int rectangle_move) noexcept nogil

# After the list of shapes that are near has changed. False if the state must leave the lanes.
cdef bint load_near(Pack* pack, int number) noexcept nogil


cdef inline bint is_box(const World* world, int shape) noexcept nogil:
    return shape != CIRCLE and not is_diamond(world, shape)


cdef inline int flags_of(const State* state) noexcept nogil:
    """Without GROUNDED, which in the lanes means that the circle has been in this frame."""
    return WEDGED * (state.wedged != 0) | BLOCKED * (state.blocked != 0)


cdef inline uint32_t clock_of(const Pack* pack, int number) noexcept nogil:
    return pack.clocks[number] + pack.substep


cdef inline uint64_t owners(const Pack* pack, int who, uint64_t lanes) noexcept nogil:
    """The packed states whose character `who` is in these lanes."""
    cdef uint64_t states = 0
    while lanes:
        states |= bit(pack.characters[who].columns.owner[take_lowest(&lanes)])
    return states & pack.packed


cdef inline void unpack_states(Pack* pack, uint64_t states) noexcept nogil:
    while states:
        unpack_state(pack, take_lowest(&states))
