# The owner of a Scene.

from gfcore_ext.core.constants cimport MAX_DIAMONDS
from gfcore_ext.graphs.circle.flight cimport Point, Scene
from gfcore_ext.graphs.circle.platforms cimport Box, Platform


cdef class Terrain:  # owns the arrays of one Scene, and never changes
    cdef Scene scene
    cdef Box* boxes
    cdef Platform* found
    cdef Point diamonds[MAX_DIAMONDS]

    cdef const Platform* platform(self, int index) except NULL
