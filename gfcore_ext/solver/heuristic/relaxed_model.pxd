# What is known of a level before any order of diamonds is chosen. Never written once built, so threads share it.

from libc.stdint cimport uint8_t

from gfcore_ext.physics.types cimport World
from gfcore_ext.physics.world cimport CompiledWorld
from gfcore_ext.solver.heuristic.cost_field cimport CostField, Pace
from gfcore_ext.solver.heuristic.lattice cimport POINTS, Lattice

cdef enum:
    MAX_LEDGES = 24


cdef class RelaxedModel:
    cdef CompiledWorld owner
    cdef const World* world
    cdef Lattice lattices[2]
    cdef Pace paces[2]
    cdef uint8_t ledge_of[POINTS]    # for a point where the rectangle can lift the circle
    cdef CostField* ledges               # the rectangle's way to each stretch of such points
    cdef CostField* diamonds[2][64]      # each character's way to each diamond; NULL until `measure` is called

    # The ways to a diamond and then along `onward`, which may be NULL. False if memory ran out.
    cdef bint lead_to(self, int who, int diamond, const CostField* onward, CostField* field) noexcept nogil

    # The rectangle's frames from a place to standing still at a lift.
    cdef float frames_to_lift(self, int lift, float x, float y, float velocity) noexcept nogil

    cdef int find_lifts(self, int start, float climb) except -1
