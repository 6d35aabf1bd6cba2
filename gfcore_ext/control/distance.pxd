# How far apart two states are, for the purpose of going on with the same moves.

from libc.math cimport M_PI, fabs, remainder, sqrt
from libc.stdint cimport uint64_t

from gfcore_ext.physics.types cimport CIRCLE, RECTANGLE, Character, State, World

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
            character.body.x, character.body.y, character.body.vx, character.body.vy, character.body.angle,
            character.body.spin, character.shape.height,
        )
    snapshot.taken = state.taken
    return snapshot


cdef inline double squared(double value) noexcept nogil:
    return value * value


cdef inline double squared_gap(const Pose* one, const Pose* other, double per_speed, double per_spin) noexcept nogil:
    # Vertical speed is capped, because a bounce that comes a frame late reverses it and matters little.
    return (
        squared(one.x - other.x) + squared(one.y - other.y) + squared(0.5 * (one.height - other.height))
        + squared(per_speed * (one.vx - other.vx)) + squared(min(0.25 * fabs(one.vy - other.vy), 20.0))
        + squared(per_spin * (one.spin - other.spin))
    )


cdef inline double gap(const World* world, const Snapshot* one, const Snapshot* other) noexcept nogil:
    """In pixels: a difference in speed or angle counts as the distance that it soon leads to."""
    cdef double total = 0
    if world.plays[CIRCLE]:
        total += squared_gap(&one.poses[CIRCLE], &other.poses[CIRCLE], 0.8, 5)
    if world.plays[RECTANGLE]:
        total += squared_gap(&one.poses[RECTANGLE], &other.poses[RECTANGLE], 0.5, 12)
        total += squared(60 * remainder(one.poses[RECTANGLE].angle - other.poses[RECTANGLE].angle, 2 * M_PI))
    return sqrt(total)
