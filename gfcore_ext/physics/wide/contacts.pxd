# Step 2 of "A substep" for packed states.

from gfcore_ext.physics.wide.pack cimport Pack

# Put their contacts in the blocks. A state whose case the lanes do not cover is unpacked, to find its contacts alone.
cdef void collide_packed(Pack* pack) noexcept nogil
