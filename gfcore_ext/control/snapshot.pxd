# The visible part of a state, and how far apart two of them are for the purpose of going on with the same moves.

from libc.math cimport M_PI, fabs, remainder, sqrt
from libc.stdint cimport uint64_t

from gfcore_ext.physics.types cimport CIRCLE, RECTANGLE, Character, State

cdef extern from *:  # the pixels of distance that a difference of one unit soon leads to
    const double PER_CIRCLE_SPEED "0.8"
    const double PER_CIRCLE_SPIN "5.0"
    const double PER_RECTANGLE_SPEED "0.5"
    const double PER_RECTANGLE_SPIN "12.0"
    const double PER_RECTANGLE_ANGLE "60.0"
    const double PER_HEIGHT "0.5"
    const double PER_VERTICAL_SPEED "0.25"
    const double MOST_FOR_VERTICAL_SPEED "20.0"  # a bounce that comes a frame late reverses it, and matters little

cdef struct Pose:
    float x, y, vx, vy, angle, spin, height

cdef struct Snapshot:
    Pose poses[2]
    uint64_t taken


cdef inline Snapshot snapshot_of(const State* state) noexcept nogil:
    cdef const Character* character
    cdef Snapshot snapshot
    cdef int who
    for who in range(2):
        character = &state.characters[who]
        snapshot.poses[who] = Pose(
            x=character.body.x, y=character.body.y, vx=character.body.vx, vy=character.body.vy,
            angle=character.body.angle, spin=character.body.spin, height=character.shape.height,
        )
    snapshot.taken = state.taken
    return snapshot


cdef inline double squared(double value) noexcept nogil:
    return value * value


cdef inline double squared_gap(const Pose* one, const Pose* other, double per_speed, double per_spin) noexcept nogil:
    return (
        squared(one.x - other.x) + squared(one.y - other.y) + squared(PER_HEIGHT * (one.height - other.height))
        + squared(per_speed * (one.vx - other.vx)) + squared(per_spin * (one.spin - other.spin))
        + squared(min(PER_VERTICAL_SPEED * fabs(one.vy - other.vy), MOST_FOR_VERTICAL_SPEED))
    )


cdef inline double gap(const bint* counted, const Snapshot* one, const Snapshot* other) noexcept nogil:
    """In pixels. `counted` has a flag for each character."""
    cdef const Pose* box = &one.poses[RECTANGLE]
    cdef double total = 0
    if counted[CIRCLE]:
        total += squared_gap(&one.poses[CIRCLE], &other.poses[CIRCLE], PER_CIRCLE_SPEED, PER_CIRCLE_SPIN)
    if counted[RECTANGLE]:
        total += squared_gap(box, &other.poses[RECTANGLE], PER_RECTANGLE_SPEED, PER_RECTANGLE_SPIN)
        total += squared(PER_RECTANGLE_ANGLE * remainder(box.angle - other.poses[RECTANGLE].angle, 2 * M_PI))
    return sqrt(total)
