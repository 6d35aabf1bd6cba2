# A plan, with what should be seen on each frame of it.

from libc.stdint cimport uint8_t

from gfcore_ext.physics.types cimport World
from gfcore_ext.physics.world cimport CompiledWorld
from gfcore_ext.control.distance cimport Snapshot

cdef struct Waypoint:
    Snapshot snapshot
    uint8_t moves[2]     # to play from here; nothing at the last waypoint
    uint8_t calm         # frames until a character next jumps, falls or bounces, up to LONG_CALM
    bint knock           # a character hits something in this frame, with an outcome that is partly luck

cdef enum:
    LONG_CALM = 40


cdef class Trajectory:
    cdef CompiledWorld owner
    cdef const World* world
    cdef Waypoint* waypoints     # length + 1 of them, never written once built
    cdef readonly int length     # in frames

    cdef int reserve(self, CompiledWorld world, Py_ssize_t length) except -1
    cdef void mark_events(self) noexcept nogil
    # The latest frame, outside `barred` to before `allowed`, from which steering should get back on course; or -1.
    cdef int find_entry(self, const Snapshot* snapshot, int barred, int allowed) noexcept nogil
