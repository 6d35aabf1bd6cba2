"""Edits that no move can make."""

from libc.math cimport fmod

from gfcore_ext.physics.characters cimport remake, shape_circle, shape_rectangle
from gfcore_ext.physics.collision.broadphase cimport remove_diamonds, start_sweep
from gfcore_ext.physics.substep cimport normalize
from gfcore_ext.physics.types cimport CIRCLE, COMPLETE, RUNNING, TAU, TIME_UP, ZERO, Character


cdef void place(const World* world, State* state, int who, const Placement* placement) noexcept nogil:
    cdef Character* character = &state.characters[who]
    cdef float angle = placement.angle
    if placement.width != character.shape.width or placement.height != character.shape.height:
        if who == CIRCLE:
            shape_circle(world, state, <int>placement.width // 2)
        else:
            shape_rectangle(state, placement.width, placement.height)
        remake(world, state, 1 << who)
    if not ZERO <= angle <= TAU:
        angle = fmod(angle, TAU)
        angle = angle + TAU if angle < ZERO else angle
    character.body.x, character.body.y, character.body.angle = placement.x, placement.y, angle
    character.body.vx, character.body.vy, character.body.spin = placement.vx, placement.vy, placement.spin
    normalize(world, state)


cdef void set_progress(const World* world, State* state, uint64_t taken, int frame) noexcept nogil:
    cdef uint64_t before = state.taken
    state.taken, state.frame = taken & world.all_diamonds, frame
    if before & ~state.taken:
        start_sweep(world, state)
    elif state.taken != before:
        remove_diamonds(world, state, state.taken & ~before)
    if state.status <= TIME_UP:
        state.status = (
            COMPLETE if state.taken == world.all_diamonds and (state.taken or frame) and not world.endless
            else TIME_UP if frame >= world.frame_limit
            else RUNNING
        )
