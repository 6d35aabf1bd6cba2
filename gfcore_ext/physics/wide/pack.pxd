# Packs states into SIMD lanes and unpacks them again, and does for a packed state what the lanes cannot.

from libc.stdint cimport uint32_t, uint64_t

from gfcore_ext.core.bits cimport bit
from gfcore_ext.physics.types cimport State, Tables, World
from gfcore_ext.physics.wide.lanes cimport LANES, take_lowest
from gfcore_ext.physics.wide.tables cimport Wide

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

# When more than one pair joins the list at once, put them in the order of the sweep.
cdef void order_fresh_pairs(Pack* pack, int number) noexcept nogil

# Each of these returns False if the packed state must leave the lanes for the rest of this substep.
cdef bint load_near(Pack* pack, int number) noexcept nogil  # after the state's list has changed
cdef bint collide_packed(Pack* pack, int number, int who, int slot) noexcept nogil  # a pair that is uncovered
cdef bint check_watched(Pack* pack, int number) noexcept nogil


cdef inline uint32_t clock_of(const Pack* pack, int number) noexcept nogil:
    return pack.clocks[number] + pack.substep


cdef inline uint64_t owners(const Pack* pack, int who, uint64_t lanes) noexcept nogil:
    """The packed states whose character `who` is in these lanes."""
    cdef uint64_t states = 0
    while lanes:
        states |= bit(pack.characters[who].columns.owner[take_lowest(&lanes)])
    return states & pack.packed
