# The broad phase among elevators: sweep and prune as the game does it, with a full sort on every substep.
# See "Elevators" and "Order of new pairs" in docs/physics.md.

from gfcore_ext.physics.collision.dotnet_sort cimport End
from gfcore_ext.physics.types cimport MAX_SHAPES, Pair, State, World

cdef struct Sweep:
    float ends[2][2 * MAX_SHAPES]       # of every shape's bounds, by axis and end number: the caller fills these in
    End unsorted[2][2 * MAX_SHAPES]     # the last sort on each axis, which mostly comes again
    End sorted[2][2 * MAX_SHAPES]
    int counts[2]                       # of those ends; 0 at first

cdef struct NewPairs:
    Pair pairs[2 * MAX_SHAPES]          # those with a character, in order, each with the record that it took
    int count
    int passing                         # how many others there are: an elevator passes through all else


# Sort both axes, and list the pairs that are new in this substep.
cdef void find_new_pairs(const World* world, State* state, Sweep* sweep, NewPairs* found) noexcept nogil
