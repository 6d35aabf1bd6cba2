# The substeps of a frame among elevators, which are free bodies, only very heavy. See "Elevators" in docs/physics.md.

from gfcore_ext.physics.types cimport State, World

# Run all of a frame's substeps, unless the state ends in one of them, and then drive the elevators.
cdef void run_elevator_substeps(const World* world, State* state) noexcept nogil
