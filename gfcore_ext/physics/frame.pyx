"""The frame loop for one state."""

from gfcore_ext.physics.characters cimport finish_frame
from gfcore_ext.physics.islands cimport solve_island
from gfcore_ext.physics.substep cimport coast, end_substep, find_contacts, tidy
from gfcore_ext.physics.sweep cimport sweep
from gfcore_ext.physics.types cimport ROW_SIZE, RUNNING, SUBSTEPS, Contacts, write_row


cdef bint step(const World* world, State* state, int circle_move, int rectangle_move) noexcept nogil:
    """False if the frame could not be finished."""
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
            left -= coast(state, left)
    if state.status != RUNNING:
        return False
    finish_frame(world, state, circle_move, rectangle_move)
    return True


cdef int advance(const World* world, State* state, int circle_move, int rectangle_move, int frames) noexcept nogil:
    cdef int done = 0
    while done < frames and step(world, state, circle_move, rectangle_move):
        done += 1
    tidy(world, state)
    return done


cdef int play(
    const World* world, State* state, const uint8_t* circle_moves, const uint8_t* rectangle_moves, int frames,
    float* rows,
) noexcept nogil:
    cdef int done = 0
    while done < frames and step(world, state, circle_moves[done], rectangle_moves[done]):
        if rows != NULL:
            write_row(state, rows + <size_t>done * ROW_SIZE)
        done += 1
    tidy(world, state)
    return done
