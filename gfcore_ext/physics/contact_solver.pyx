# distutils: define_macros = GF_ALWAYS_INLINE
"""The contact solver for one state. It is bound by latency: each impulse waits for the one before."""

from gfcore_ext.core.constants cimport SOLVER_ROUNDS
from gfcore_ext.core.platform cimport ensure
from gfcore_ext.physics.geometry cimport bits_of
from gfcore_ext.physics.types cimport MAX_PAIRS, Character


cdef inline bint is_floor(const Contact* contact) noexcept nogil:
    return (contact.normal_x == ZERO) & (contact.normal_y == -ONE)


cdef inline bint stays_slack(Contact* contact, float speed) noexcept nogil:
    """Whether a contact bears no load and gains none, as one in three do. A round then changes no velocity."""
    if bits_of(contact.normal_impulse) | bits_of(fabsf(contact.tangent_impulse)):
        return False
    if not contact.normal_mass * (speed + contact.rebound) >= ZERO:
        return False
    contact.tangent_impulse = -ZERO  # as the clamp leaves it
    return True


cdef inline void resolve_on_floor(Contact* contact, Motion* motion) noexcept nogil:
    """As resolve_velocity, less the products with 0 and -1, which are a third of its latency and change no bit."""
    cdef Velocity* velocity = &motion.real
    cdef float speed = -velocity_at(contact, motion, 0, False).y
    if stays_slack(contact, speed):
        return
    cdef float change = add_normal_impulse(contact, speed, True), sliding
    velocity.y -= change * motion.inverse_mass
    velocity.spin -= contact.arm_x[0] * change * motion.inverse_inertia
    sliding = -velocity_at(contact, motion, 0, False).x
    if sliding == ZERO:  # the products decide its sign
        keep_branch()
        sliding = relative_velocity(contact, motion, False, False, -ONE, -contact.normal_x)
    change = add_tangent_impulse(contact, sliding, True)
    velocity.x -= change * motion.inverse_mass
    velocity.spin += contact.arm_y[0] * change * motion.inverse_inertia


cdef inline void part_from_floor(Contact* contact, Motion* motion) noexcept nogil:
    """Likewise for resolve_overlap."""
    cdef float before = contact.bias_impulse, rising = -velocity_at(contact, motion, 0, True).y
    contact.bias_impulse = larger(before + contact.normal_mass * (contact.bias - rising), hidden_zero(contact))
    cdef float change = contact.bias_impulse - before
    motion.bias.y -= change * motion.inverse_mass
    motion.bias.spin -= contact.arm_x[0] * change * motion.inverse_inertia


cdef inline void resolve(Contact* contact, Motion* motions, bint joint, bint tame, bint overlaps) noexcept nogil:
    if tame and is_floor(contact):
        resolve_on_floor(contact, motions)
        if overlaps:
            part_from_floor(contact, motions)
        return
    cdef float speed = relative_velocity(contact, motions, joint, False, contact.normal_x, contact.normal_y)
    if not (tame and stays_slack(contact, speed)):
        resolve_velocity(contact, motions, joint, True)
    if overlaps:
        resolve_overlap(contact, motions, joint)


cdef inline void solve_on_floor(Contact* points, int count, Motion* motion) noexcept nogil:
    """For a constant `count`, which unrolls the loops."""
    cdef int index
    for _ in range(SOLVER_ROUNDS):
        for index in range(count):
            resolve_on_floor(&points[index], motion)


cdef inline void solve(Character* characters, Contact* points, int count, bint joint) noexcept nogil:
    cdef Motion motions[2]
    cdef Point centres[2]
    cdef int side, index
    cdef bint overlaps = False, tame = not joint and is_tame(&characters.body), floor = tame
    for side in range(1 + joint):
        centres[side] = Point(characters[side].body.x, characters[side].body.y)
        accelerate(&characters[side].body, &motions[side])
    for index in range(count):
        prepare(&points[index], centres, motions, joint)
        overlaps |= points[index].bias != ZERO
        floor &= is_floor(&points[index])
    if floor and not overlaps and count == 1:
        solve_on_floor(points, 1, motions)
    elif floor and not overlaps and count == 2:
        solve_on_floor(points, 2, motions)
    else:
        for _ in range(SOLVER_ROUNDS):
            for index in range(count):
                resolve(&points[index], motions, joint, tame, overlaps)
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
