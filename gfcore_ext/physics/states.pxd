# Public header: the Python objects that own states. Their memory always holds a valid state, or nothing.

from gfcore_ext.physics.types cimport State, World


cdef class CompiledState:
    cdef State* data       # NULL until filled
    cdef int size
    cdef bint busy         # a thread is stepping it without the GIL

    cdef int fill(self, const State* source, int size) except -1
    cdef State* open(self) except NULL                      # refuses an empty or busy one
    cdef State* open_in(self, const World* world) except NULL   # and one of another level


cdef class CompiledBatch:
    cdef char* data        # `count` states, side by side
    cdef char* busy        # for each
    cdef Py_ssize_t count
    cdef int size          # from one to the next: that of the largest

    cdef State* open(self, Py_ssize_t index) except NULL
