# Recognises the quirks of the game's contacts: speed that no move and no fall accounts for.
#
# A morph can sink the rectangle into a floor or into the circle, and the contact solver then throws one of them. That
# is repeatable to the last bit, but no other physics does it, and the smallest error changes it.

from libc.math cimport fabs

from gfcore_ext.control.snapshot cimport Pose, Snapshot, squared
from gfcore_ext.core.constants cimport FRAME_SECONDS, GRAVITY, JUMP_SPEED, RECTANGLE_MASS, ROLL_SPEED, SLIDE_FORCE
from gfcore_ext.physics.types cimport (
    CIRCLE, FIRST_DIAMOND, RECTANGLE, Body, Character, Shape, State, World, first_elevator,
)

cdef enum:
    SPEED_TOLERANCE = 45    # px/s: what the spin of a tumble, or a push from the partner, may add
    SHIFT_TOLERANCE = 14    # px: how far a morph against a wall may shift the rectangle
    DEPTH_TOLERANCE = 7     # px

cdef extern from *:
    const double LANDING_KICK "0.3"  # of its falling speed, which even a level rectangle turns sideways as it lands


cdef inline double drive_in(double seconds) noexcept nogil:
    """The most speed that sliding adds. Rolling adds less."""
    return <double>SLIDE_FORCE / <double>RECTANGLE_MASS * seconds


cdef inline double gained_speed(const Pose* before, const Body* after, double seconds, double launch) noexcept nogil:
    """How much faster a character has become than its fall and its own moves explain, given a jump of `launch`."""
    cdef double fall = 2 * GRAVITY * max(<double>after.y - before.y, 0.0)
    cdef double explained = squared(fabs(before.vx) + drive_in(seconds)) + squared(max(fabs(before.vy), launch)) + fall
    return (squared(after.vx) + squared(after.vy)) ** 0.5 - explained ** 0.5


cdef inline double gained_distance(const Pose* before, const Body* after, double seconds) noexcept nogil:
    """How much farther sideways a character has gone than its speeds explain."""
    cdef double moved = after.x - before.x
    return max(moved - max(before.vx, after.vx, 0) * seconds, min(before.vx, after.vx, 0) * seconds - moved)


cdef inline bint is_sunk(const World* world, const State* state) noexcept nogil:
    """Whether an upright rectangle reaches deeper into an obstacle than one morph can take it."""
    cdef const Character* rectangle = &state.characters[RECTANGLE]
    cdef const Shape* box
    cdef int number
    if fabs(rectangle.shape.sin * rectangle.shape.cos) * max(rectangle.reach[0], rectangle.reach[1]) > 1:
        return False
    for number in range(FIRST_DIAMOND + world.diamond_count, first_elevator(world)):
        box = &world.shapes[number]
        if box.blocks >> RECTANGLE & 1 and DEPTH_TOLERANCE < min(
            rectangle.reach[0] + box.width / 2 - fabs(box.x - rectangle.body.x),
            rectangle.reach[1] + box.height / 2 - fabs(box.y - rectangle.body.y),
        ):
            return True
    return False


cdef inline bint is_quirk(const World* world, const Snapshot* before, const State* after, int frames) noexcept nogil:
    """Whether the contacts threw a character in the last few frames, or let the rectangle into an obstacle."""
    cdef double seconds = frames * FRAME_SECONDS
    cdef const Pose* circle = &before.poses[CIRCLE]
    cdef const Pose* rectangle = &before.poses[RECTANGLE]
    cdef const Body* ball = &after.characters[CIRCLE].body
    cdef const Body* box = &after.characters[RECTANGLE].body
    if not world.plays[RECTANGLE]:
        return False
    cdef double knock = (fabs(circle.vx) + fabs(circle.vy)) / 2 if world.plays[CIRCLE] else 0
    cdef double deflection = LANDING_KICK * (fabs(rectangle.vy) + GRAVITY * seconds)
    cdef double swing = fabs(rectangle.spin) * rectangle.height / 2
    if (
        gained_distance(rectangle, box, seconds) > SHIFT_TOLERANCE or is_sunk(world, after)
        or fabs(box.vx) - fabs(rectangle.vx) - drive_in(seconds) - swing - deflection > SPEED_TOLERANCE + knock
        or gained_speed(rectangle, box, seconds, swing) > SPEED_TOLERANCE + knock
    ):
        return True
    return world.plays[CIRCLE] and (
        gained_speed(circle, ball, seconds, JUMP_SPEED) > SPEED_TOLERANCE
        or fabs(ball.vx) > max(fabs(circle.vx), ROLL_SPEED + fabs(rectangle.vx)) + fabs(circle.vy) + SPEED_TOLERANCE
    )
