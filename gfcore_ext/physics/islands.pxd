# The contact solver, one island at a time.

from gfcore_ext.physics.types cimport Contacts, State

# Accelerate, solve and move the island of character `who`: both characters, if the contacts are joint.
cdef void solve_island(State* state, Contacts* contacts, int who) noexcept nogil
