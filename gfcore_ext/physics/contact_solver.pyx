"""The contact solver for one state. It is bound by latency: each impulse waits for the one before."""

from gfcore_ext.core.constants cimport SOLVER_ROUNDS
from gfcore_ext.core.platform cimport ensure
from gfcore_ext.physics.geometry cimport Point
from gfcore_ext.physics.types cimport MAX_PAIRS, Character, Contact


cdef inline void solve(Character* characters, Contact* points, int count, bint joint) noexcept nogil:
    cdef Motion motions[2]
    cdef Point centres[2]
    cdef int side, index
    for side in range(1 + joint):
        centres[side] = Point(characters[side].body.x, characters[side].body.y)
        accelerate(&characters[side].body, &motions[side])
    for index in range(count):
        prepare(&points[index], centres, motions, joint)
    for _ in range(SOLVER_ROUNDS):
        for index in range(count):
            resolve(&points[index], motions, joint, True)
    for side in range(1 + joint):
        move(&characters[side].body, &motions[side])


cdef void solve_island(State* state, Contacts* contacts, int who) noexcept nogil:
    cdef Contact* points = contacts.points[who]
    cdef int index, count = contacts.counts[who]
    ensure(0 < count <= 2 * MAX_PAIRS)
    if contacts.joint:
        solve(state.characters, points, count, True)
    else:
        solve(&state.characters[who], points, count, False)
    for index in range(count):
        contacts.homes[who][index][0] = points[index].normal_impulse
        contacts.homes[who][index][1] = points[index].tangent_impulse
