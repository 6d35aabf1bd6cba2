# The contact solver: sequential impulses with warm starting, and a separate bias velocity that parts overlaps.
# These are steps 3 to 6 of "A substep" in docs/physics.md. One state and the SIMD lanes share this arithmetic.
#
# An island is one character and its contacts with fixed shapes, or, when `joint`, both characters and all contacts.
# `joint` is a constant wherever these are inlined, so the one-character case pays nothing for the other.

from gfcore_ext.core.constants cimport ALLOWED_DEPTH, BIAS_FACTOR, DRAG
from gfcore_ext.core.platform cimport keep_branch
from gfcore_ext.physics.geometry cimport Point, fabsf, larger, smaller
from gfcore_ext.physics.types cimport DT, ONE, ZERO, Body, Contact, Contacts, State

cdef struct Velocity:
    float x, y, spin

cdef struct Motion:
    Velocity real
    Velocity bias      # parts overlapping shapes without adding energy; lasts one substep
    float inverse_mass, inverse_inertia


# Accelerate, solve and move the island of character `who`: both characters, if the contacts are joint.
cdef void solve_island(State* state, Contacts* contacts, int who) noexcept nogil


cdef inline bint is_tame(const Body* body) noexcept nogil:
    """Whether the solver's products stay finite, so that one with 0 may be left out, or put in."""
    return fabsf(body.x) + fabsf(body.y) + fabsf(body.vx) + fabsf(body.vy) + fabsf(body.spin) < <float>1e15


cdef inline void accelerate(const Body* body, Motion* motion) noexcept nogil:
    cdef float spin_drag = body.spin * fabsf(body.spin) * <float>DRAG
    motion.real.x = body.vx + (body.force - body.vx * <float>DRAG) * body.inverse_mass * DT
    motion.real.y = body.vy + (body.weight - body.vy * <float>DRAG) * body.inverse_mass * DT
    motion.real.spin = body.spin + (body.torque - spin_drag) * body.inverse_inertia * DT
    motion.bias.x = motion.bias.y = motion.bias.spin = ZERO
    motion.inverse_mass, motion.inverse_inertia = body.inverse_mass, body.inverse_inertia


cdef inline void move(Body* body, const Motion* motion) noexcept nogil:
    """The angle is left for the caller to wrap."""
    body.vx, body.vy, body.spin = motion.real.x, motion.real.y, motion.real.spin
    body.x += (motion.real.x + motion.bias.x) * DT
    body.y += (motion.real.y + motion.bias.y) * DT
    body.angle += (motion.real.spin + motion.bias.spin) * DT


cdef inline void fly(Body* body) noexcept nogil:
    """A substep without contacts."""
    cdef Motion motion
    accelerate(body, &motion)
    motion.bias.x = motion.bias.y = motion.bias.spin = -ZERO  # unlike 0, adding this compiles to nothing
    move(body, &motion)


cdef inline Point velocity_at(const Contact* contact, const Motion* motions, int side, bint bias) noexcept nogil:
    cdef const Velocity* velocity = &motions[side].bias if bias else &motions[side].real
    return Point(velocity.x - velocity.spin * contact.arm_y[side], velocity.spin * contact.arm_x[side] + velocity.y)


cdef inline float relative_velocity(
    const Contact* contact, const Motion* motions, bint joint, bint bias, float x, float y
) noexcept nogil:
    """The relative velocity at the contact, along (x, y)."""
    cdef Point first = velocity_at(contact, motions, 0, bias), second
    if not joint:
        return first.x * x + first.y * y
    second = velocity_at(contact, motions, 1, bias)
    return (
        (first.x * contact.signs[0] + second.x * contact.signs[1]) * x
        + (first.y * contact.signs[0] + second.y * contact.signs[1]) * y
    )


cdef inline void apply_to_side(
    const Contact* contact, Motion* motions, int side, float sign, bint bias, float x, float y
) noexcept nogil:
    cdef Motion* motion = &motions[side]
    cdef Velocity* velocity = &motion.bias if bias else &motion.real
    velocity.x += x * (motion.inverse_mass * sign)
    velocity.y += y * (motion.inverse_mass * sign)
    velocity.spin += (contact.arm_x[side] * y - contact.arm_y[side] * x) * (motion.inverse_inertia * sign)


cdef inline void apply_impulse(
    const Contact* contact, Motion* motions, bint joint, bint bias, float x, float y
) noexcept nogil:
    """Apply the impulse (x, y) at the contact."""
    apply_to_side(contact, motions, 0, contact.signs[0] if joint else ONE, bias, x, y)
    if joint:
        apply_to_side(contact, motions, 1, contact.signs[1], bias, x, y)


cdef inline float leverage(const Contact* contact, const Motion* motions, int side, float x, float y) noexcept nogil:
    cdef float arm_x = contact.arm_x[side], arm_y = contact.arm_y[side], along = arm_x * x + arm_y * y
    return motions[side].inverse_inertia * ((arm_x * arm_x + arm_y * arm_y) - along * along)


cdef inline void set_effective_mass(Contact* contact, const Motion* motions, bint joint) noexcept nogil:
    cdef float x = contact.normal_x, y = contact.normal_y, linear, circle, rectangle, in_circle, in_rectangle
    if not joint:
        contact.normal_mass = ONE / (motions[0].inverse_mass + leverage(contact, motions, 0, x, y))
        contact.tangent_mass = ONE / (motions[0].inverse_mass + leverage(contact, motions, 0, y, -x))
        return
    in_circle, in_rectangle = fabsf(contact.signs[0]), contact.signs[1]
    linear = motions[0].inverse_mass * in_circle + motions[1].inverse_mass * in_rectangle
    circle = leverage(contact, motions, 0, x, y) * in_circle
    rectangle = leverage(contact, motions, 1, x, y) * in_rectangle
    # The game adds the older shape's term first. Multiplying by 0 or 1 chooses without a branch.
    contact.normal_mass = ONE / (
        (linear + circle * contact.circle_is_older) + rectangle + circle * (ONE - contact.circle_is_older)
    )
    circle = leverage(contact, motions, 0, y, -x) * in_circle
    rectangle = leverage(contact, motions, 1, y, -x) * in_rectangle
    contact.tangent_mass = ONE / (linear + (circle + rectangle))


cdef inline void prepare(Contact* contact, const Point* centres, Motion* motions, bint joint) noexcept nogil:
    cdef float x = contact.normal_x, y = contact.normal_y
    contact.arm_x[0], contact.arm_y[0] = contact.x - centres[0].x, contact.y - centres[0].y
    if joint:
        contact.arm_x[1], contact.arm_y[1] = contact.x - centres[1].x, contact.y - centres[1].y
    set_effective_mass(contact, motions, joint)
    contact.bias_impulse = ZERO
    contact.bias = larger(-<float>BIAS_FACTOR * (ONE / DT) * (<float>ALLOWED_DEPTH + contact.depth), ZERO)
    contact.rebound = relative_velocity(contact, motions, joint, False, x, y) * contact.restitution
    apply_impulse(
        contact, motions, joint, False,
        x * contact.normal_impulse + y * contact.tangent_impulse,
        y * contact.normal_impulse - x * contact.tangent_impulse,
    )


cdef inline float hidden_zero(const Contact* contact) noexcept nogil:
    """One that the compiler cannot see. GCC takes four times as long over a maximum with a constant."""
    return contact.friction - contact.friction


cdef inline float at_least(float value, float limit, bint guess) noexcept nogil:
    """`guess` makes it a branch: where the processor foresees the limit, it need not wait for the value."""
    if guess and not value > limit:
        keep_branch()
        return limit
    return value if guess else larger(value, limit)


cdef inline float at_most(float value, float limit, bint guess) noexcept nogil:
    if guess and not value < limit:
        keep_branch()
        return limit
    return value if guess else smaller(value, limit)


cdef inline float add_normal_impulse(Contact* contact, float speed, bint guess) noexcept nogil:
    """Raise or lower the contact's total so as to stop this approach, and return the change."""
    cdef float before = contact.normal_impulse
    cdef float wanted = before - contact.normal_mass * (speed + contact.rebound)
    contact.normal_impulse = at_least(wanted, ZERO if guess else hidden_zero(contact), guess)
    return contact.normal_impulse - before


cdef inline float add_tangent_impulse(Contact* contact, float speed, bint guess) noexcept nogil:
    """Likewise to stop this sliding, as far as friction allows."""
    cdef float before = contact.tangent_impulse, limit = contact.friction * contact.normal_impulse
    # Where the clamp is guessed, the next impulse waits for the limit. This way it need not wait for a negation too.
    cdef float least = (hidden_zero(contact) - contact.friction) * contact.normal_impulse if guess else -limit
    contact.tangent_impulse = at_least(at_most(before - contact.tangent_mass * speed, limit, guess), least, guess)
    return contact.tangent_impulse - before


cdef inline void resolve_velocity(Contact* contact, Motion* motions, bint joint, bint guess) noexcept nogil:
    """One round at one contact: stop the approach, then apply friction."""
    cdef float x = contact.normal_x, y = contact.normal_y, change
    change = add_normal_impulse(contact, relative_velocity(contact, motions, joint, False, x, y), guess)
    apply_impulse(contact, motions, joint, False, x * change, y * change)
    change = add_tangent_impulse(contact, relative_velocity(contact, motions, joint, False, y, -x), guess)
    apply_impulse(contact, motions, joint, False, y * change, -x * change)


cdef inline void resolve_overlap(Contact* contact, Motion* motions, bint joint) noexcept nogil:
    """One round at one contact, for the bias velocities. They never meet the real ones, so either may go first."""
    cdef float x = contact.normal_x, y = contact.normal_y, before = contact.bias_impulse, change
    change = contact.normal_mass * (contact.bias - relative_velocity(contact, motions, joint, True, x, y))
    contact.bias_impulse = larger(before + change, hidden_zero(contact))
    change = contact.bias_impulse - before
    apply_impulse(contact, motions, joint, True, x * change, y * change)
