# Every leap worth knowing in a level, by platform.

from libc.stdint cimport uint64_t

from gfcore_ext.core.array cimport Array
from gfcore_ext.graphs.circle.flight cimport Point, Scene
from gfcore_ext.graphs.circle.moves cimport Lattice, Leap


cdef struct Departures:  # of one platform
    int first, end  # its leaps
    uint64_t on_foot  # the diamonds that can be taken by rolling along it
    uint64_t reach  # and those that safe leaps lead to
    uint64_t at_stake  # those that some lower platform cannot reach, so that a miss might strand them


cdef struct LeapTable:  # all zeros is an empty one; free_leaps releases it
    Array leaps
    Array departures  # for each platform
    int move_count


# Searches every platform, and then one after another with more effort, until a circle that is dropped at `start` has a
# safe way to all the diamonds. False if memory ran out.
cdef bint fill_leaps(LeapTable* table, const Scene* scene, const Lattice* lattice, Point start) noexcept nogil
cdef void free_leaps(LeapTable* table) noexcept nogil


cdef inline const Leap* leap_at(const LeapTable* table, int index) noexcept nogil:
    return <const Leap*>table.leaps.items + index


cdef inline const Departures* departures_of(const LeapTable* table, int platform) noexcept nogil:
    return <const Departures*>table.departures.items + platform
