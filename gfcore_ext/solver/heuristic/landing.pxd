# Where a circle in the air will come down. Nothing that it does there changes its path, so it is judged by its landing.

from libc.math cimport fabs
from libc.stdint cimport uint64_t

from gfcore_ext.core.bits cimport lowest_bit
from gfcore_ext.core.constants cimport CIRCLE_RADIUS, FRAME_SECONDS, GRAVITY, JUMP_WINDOW
from gfcore_ext.physics.types cimport CIRCLE, FIRST_DIAMOND, RECTANGLE, Body, Character, Shape, State, World
from gfcore_ext.solver.heuristic.lattice cimport FREE, Lattice, point_at

cdef enum:
    HOP = 4              # frames in one step of the forecast
    LONGEST_FLIGHT = 480
    TAKEOFF_SPEED = 200  # px/s upwards: faster than any hop of a rolling circle
    LOWEST_PERCH = 15    # px from the rectangle's top up to the centre of a circle that rides on it,
    HIGHEST_PERCH = 48
    OVERHANG = 8         # and how far past its end that centre may be
    TAKING_DISTANCE = 65
    REBOUND_PERCENT = 35  # of its speed, which the circle keeps in a bounce

cdef struct Landing:
    float x, y, vx
    float frames
    uint64_t taken       # the targets achieved, and those that the flight seems to hit
    bint riding          # it comes down on the rectangle


cdef inline bint is_flying(const State* state) noexcept nogil:
    """The circle has jumped, or can no longer jump."""
    return state.airtime >= JUMP_WINDOW or state.characters[CIRCLE].body.vy < -TAKEOFF_SPEED


cdef inline bint is_on_rectangle(
    const World* world, const State* state, float x, float y, float seconds
) noexcept nogil:
    cdef const Character* rectangle = &state.characters[RECTANGLE]
    cdef float above = rectangle.body.y - rectangle.reach[1] - y
    return (
        world.plays[RECTANGLE] and LOWEST_PERCH < above < HIGHEST_PERCH
        and fabs(rectangle.body.x + rectangle.body.vx * seconds - x) < rectangle.reach[0] + OVERHANG
    )


cdef inline uint64_t diamonds_near(const World* world, uint64_t wanted, float x, float y) noexcept nogil:
    cdef uint64_t near = 0
    cdef const Shape* diamond
    while wanted:
        diamond = &world.shapes[FIRST_DIAMOND + lowest_bit(wanted)]
        if (diamond.x - x) * (diamond.x - x) + (diamond.y - y) * (diamond.y - y) < TAKING_DISTANCE * TAKING_DISTANCE:
            near |= wanted & -wanted
        wanted &= wanted - 1
    return near


cdef inline Landing forecast(
    const World* world, const Lattice* lattice, const State* state, uint64_t taken, uint64_t wanted, uint64_t own
) noexcept nogil:
    """Adds to `taken` the `wanted` diamonds on the way. Stops early once that holds all the circle's `own` targets."""
    cdef const Body* body = &state.characters[CIRCLE].body
    cdef Landing at = Landing(body.x, body.y, body.vx, 0, taken, False)
    cdef float vy = body.vy, rim = body.spin * CIRCLE_RADIUS, step = HOP * FRAME_SECONDS, x, y
    if not is_flying(state):
        at.riding = is_on_rectangle(world, state, at.x, at.y, 0)
        return at
    while at.frames < LONGEST_FLIGHT and own & ~at.taken:
        at.frames += HOP
        x, y = at.x + at.vx * step, at.y + (vy + GRAVITY * step / 2) * step
        vy += GRAVITY * step
        if vy > 0 and is_on_rectangle(world, state, x, y, at.frames * FRAME_SECONDS):
            at.x, at.y, at.riding = x, y, True
            break
        if lattice.flags[point_at(x, y)] & FREE:
            at.x, at.y = x, y
            at.taken |= diamonds_near(world, wanted & ~at.taken, x, y)
        elif lattice.flags[point_at(at.x, y)] & FREE:
            at.vx, at.y = at.vx * -REBOUND_PERCENT / 100, y
        elif vy < 0:
            vy = vy * -REBOUND_PERCENT / 100
        else:
            break
    at.vx = (2 * at.vx + rim) / 3  # friction shares out speed and spin
    return at
