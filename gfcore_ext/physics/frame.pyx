"""The frame loop for one state."""

from gfcore_ext.core.constants cimport SUBSTEPS
from gfcore_ext.core.platform cimport ensure
from gfcore_ext.physics.characters cimport finish_frame
from gfcore_ext.physics.collision.broadphase cimport sweep
from gfcore_ext.physics.contact_solver cimport solve_island
from gfcore_ext.physics.elevators.substeps cimport run_elevator_substeps
from gfcore_ext.physics.substep cimport end_substep, find_contacts, normalize, skip_calm_substeps
from gfcore_ext.physics.types cimport ROW_SIZE, RUNNING, Contacts, write_row
from gfcore_ext.physics.validity cimport is_steppable


cdef inline void run_substeps(const World* world, State* state) noexcept nogil:
    cdef Contacts contacts
    cdef int who, left = SUBSTEPS
    while left and state.status == RUNNING:
        left -= 1
        sweep(world, state)
        if find_contacts(world, state, &contacts):
            for who in range(2):
                if contacts.counts[who]:
                    solve_island(state, &contacts, who)
            end_substep(state)
        else:
            end_substep(state)
            left -= skip_calm_substeps(state, left)


cdef bint step(const World* world, State* state, int circle_move, int rectangle_move) noexcept nogil:
    """False if the frame could not be finished."""
    if world.elevator_count:
        run_elevator_substeps(world, state)
    else:
        run_substeps(world, state)
    if state.status != RUNNING:
        return False
    finish_frame(world, state, circle_move, rectangle_move)
    return True


cdef int advance(const World* world, State* state, int circle_move, int rectangle_move, int frames) noexcept nogil:
    cdef int done = 0
    ensure(is_steppable(world, state))
    while done < frames and step(world, state, circle_move, rectangle_move):
        done += 1
    normalize(world, state)
    return done


cdef int play(
    const World* world, State* state, const uint8_t* circle_moves, const uint8_t* rectangle_moves, int frames,
    float* rows,
) noexcept nogil:
    cdef int done = 0
    ensure(is_steppable(world, state))
    while done < frames and step(world, state, circle_moves[done], rectangle_moves[done]):
        if rows != NULL:
            write_row(state, rows + <size_t>done * ROW_SIZE)
        done += 1
    normalize(world, state)
    return done
