"""How the rectangle stands, and the morphs that shape it and keep it level.

Each morph that works sets the angle and the spin to zero. One works within 4° of upright, or within 5° of lying on a
side, and never upside down. So a rectangle that morphs often enough stays level whatever it hits, and can hang from a
ledge by its tail.
"""

from libc.math cimport M_PI_2, fabs, floor

from gfcore_ext.core.constants cimport FRAME_SECONDS, MIN_SIDE, MORPH_STEP
from gfcore_ext.graphs.grid cimport Band, Box, Grid, Span, band_at, box_is_free, is_free, pixel, run_from
from gfcore_ext.graphs.rectangle.dynamics cimport THRUST, clamp, width_at
from gfcore_ext.graphs.rectangle.footing cimport TOP_HEIGHT
from gfcore_ext.physics.types cimport FLATTER, NOTHING, RECTANGLE, SLIDE_LEFT, SLIDE_RIGHT, TALLER, Character, State

cdef enum Facing:
    UPRIGHT, ON_ITS_SIDE, UPSIDE_DOWN

cdef enum:  # milliradians
    MORPHING_TILT = 90  # a little past what the game allows, since the angle may be an estimate
    WORRYING_TILT = 36
    RIGHTING_TILT = 170

cdef enum:
    SHORTEST_SIDE = MIN_SIDE + MORPH_STEP  # px: a side must be longer than this to shrink
    SQUEEZE = 48                           # px of its top that it can force under a roof's corner
    RESTING_SPEED = 30                     # px/s up or down
    TOUCH = 2                              # px by which it may seem to be inside what it only touches
    FOOT = 8                               # px
    FRAMES_AHEAD = 3                       # of a blow, from which it morphs
    SPEED_TOLERANCE = 2                    # px/s


cdef struct Stance:  # a frame from now, which is when a move takes effect
    double x, bottom, vx, vy
    double width, height  # as it lies
    double tilt, spin     # radians from the nearest quarter turn
    Facing facing
    bint can_morph
    int stride            # frames for which a move is held


cdef struct Heights:  # a range that morphing can settle in
    double low, high


cdef inline Stance stance_of(const State* state, int stride) noexcept nogil:
    cdef const Character* rectangle = &state.characters[RECTANGLE]
    cdef double angle = clamp(rectangle.body.angle + rectangle.body.spin * FRAME_SECONDS, -100, 100)
    cdef int quarters = <int>floor(angle / M_PI_2 + 0.5)
    cdef Stance stance
    stance.facing = ON_ITS_SIDE if quarters & 1 else UPSIDE_DOWN if quarters & 2 else UPRIGHT
    stance.height = clamp(rectangle.shape.width if quarters & 1 else rectangle.shape.height, MIN_SIDE, TOP_HEIGHT)
    stance.width, stance.tilt, stance.spin = width_at(stance.height), angle - quarters * M_PI_2, rectangle.body.spin
    stance.vx = clamp(rectangle.body.vx + rectangle.held * THRUST * FRAME_SECONDS, -1e4, 1e4)
    stance.vy = clamp(rectangle.body.vy, -1e4, 1e4)
    stance.x = clamp(rectangle.body.x + stance.vx * FRAME_SECONDS, -1e4, 1e4)
    stance.bottom = clamp(rectangle.body.y + stance.vy * FRAME_SECONDS, -1e4, 1e4) + 0.5 * stance.height
    stance.can_morph = stance.facing != UPSIDE_DOWN and 1000 * fabs(stance.tilt) < MORPHING_TILT
    stance.stride = stride
    return stance


cdef inline double grown(double height, int steps) noexcept nogil:
    """The height after some morphs upwards. Negative steps give the height before them."""
    return width_at(max(width_at(height) - steps * MORPH_STEP, <double>MIN_SIDE))


cdef inline Heights heights_up_to(double high) noexcept nogil:
    return Heights(low=min(grown(high, -1), high - MORPH_STEP), high=high)


cdef inline Heights heights_around(double height, double ceiling) noexcept nogil:
    """From the height upwards, as a shape that is too wide may not fit, but never above the ceiling."""
    cdef Heights heights = heights_up_to(min(max(grown(height, 1), height + MORPH_STEP), ceiling))
    heights.low = min(heights.low, height - 1)
    return heights


cdef inline int push(int side) noexcept nogil:
    return SLIDE_RIGHT if side > 0 else SLIDE_LEFT


cdef inline int push_towards(const Stance* stance, double speed) noexcept nogil:
    cdef double error = speed - stance.vx
    return NOTHING if fabs(error) < SPEED_TOLERANCE * stance.stride else SLIDE_RIGHT if error > 0 else SLIDE_LEFT


cdef inline bint has_room(const Grid* grid, const Stance* stance, double left, double right, double top) noexcept nogil:
    """Whether it could be so much larger on each of these sides. Its foot is left out, as it may have sunk a little."""
    return box_is_free(grid, Box(
        pixel(stance.x - 0.5 * stance.width - left),
        pixel(stance.bottom - stance.height - top),
        pixel(stance.x + 0.5 * stance.width + right),
        pixel(stance.bottom - FOOT),
    ))


cdef inline double slack_in(Span room, const Stance* stance) noexcept nogil:
    return room.right + 1 - room.left - stance.width


cdef inline Span room_around(const Grid* grid, const Stance* stance, double top) noexcept nogil:
    """The columns that are free on all its rows, but for its foot and so many px of its top."""
    cdef const Band* band = band_at(grid, pixel(stance.bottom - stance.height + top))
    cdef const Band* last = band_at(grid, pixel(stance.bottom - FOOT))
    cdef Span room = run_from(grid, band, pixel(stance.x))[0]
    cdef const Span* run
    while band < last:
        band += 1
        run = run_from(grid, band, pixel(stance.x))
        room = Span(max(room.left, run.left), min(room.right, run.right))
    return room


# A morph that forces it into a roof, or between two walls, can throw it across the level.

cdef inline bint can_grow(const Grid* grid, const Stance* stance) noexcept nogil:
    cdef double gain = grown(stance.height, stance.stride) - stance.height + 1
    return stance.width > SHORTEST_SIDE and has_room(grid, stance, -0.5 * MORPH_STEP, -0.5 * MORPH_STEP, gain)


cdef inline double widening(const Stance* stance) noexcept nogil:
    return width_at(max(stance.height - MORPH_STEP * stance.stride, <double>MIN_SIDE)) - stance.width


cdef inline bint can_flatten(const Grid* grid, const Stance* stance) noexcept nogil:
    """A wall on one side only pushes it away. On the ground it can also squeeze under a roof that is a little too low.

    Between two walls it leaves room for a second morph, as a move may be repeated.
    """
    cdef double gain = widening(stance), top = MORPH_STEP + 2 * max(stance.vy, 0.0) * FRAME_SECONDS
    cdef const Span* slot = run_from(grid, band_at(grid, pixel(stance.bottom - 1)), pixel(stance.x))
    if stance.height <= SHORTEST_SIDE:
        return False
    if slot.left <= stance.x and -0.5 * MORPH_STEP < slack_in(slot[0], stance) < 2 * gain + 0.5:
        return False  # its foot is in a gap that it only just fits
    if fabs(stance.vy) < RESTING_SPEED and not is_free(grid, pixel(stance.x), pixel(stance.bottom + TOUCH)):
        return slack_in(room_around(grid, stance, min(<double>SQUEEZE, 0.4 * stance.height)), stance) > gain
    return slack_in(room_around(grid, stance, top), stance) > 2 * gain + 0.5


cdef inline bint is_within(const Stance* stance, Heights heights) noexcept nogil:
    return heights.low <= grown(stance.height, stance.stride - 1) and stance.height <= heights.high + 0.01


cdef inline int morph_into(const Grid* grid, const Stance* stance, Heights heights) noexcept nogil:
    """A side that is less than a step too long is lengthened first, so that it can then be made shorter."""
    if not stance.can_morph or is_within(stance, heights):
        return NOTHING
    if stance.height <= SHORTEST_SIDE or (stance.height < heights.low and stance.width > SHORTEST_SIDE):
        return TALLER if can_grow(grid, stance) else NOTHING
    return FLATTER if can_flatten(grid, stance) else NOTHING


cdef inline int levelling_morph(const Grid* grid, const Stance* stance, Heights heights) noexcept nogil:
    """Whichever morph will work and strays less from the heights. It cannot grow while it touches a wall."""
    cdef double taller = grown(stance.height, 1)
    if not can_flatten(grid, stance):
        if can_grow(grid, stance) or stance.facing == ON_ITS_SIDE:
            return TALLER
        return FLATTER if 1000 * fabs(stance.tilt) > WORRYING_TILT else NOTHING
    if taller - heights.high > heights.low - (stance.height - MORPH_STEP) or not can_grow(grid, stance):
        return FLATTER
    return TALLER if stance.height < heights.low - MORPH_STEP or has_room(grid, stance, 0.2, 0.2, -TOUCH) else FLATTER


cdef inline bint is_turning_over(const Stance* stance) noexcept nogil:
    """Whether it must morph now: it is about to tilt too far for that, or is passing the angle of righting."""
    if stance.facing == ON_ITS_SIDE:
        return 1000 * fabs(stance.tilt) < RIGHTING_TILT
    cdef double tilt = stance.tilt + 2 * stance.stride * stance.spin * FRAME_SECONDS
    return stance.can_morph and 1000 * fabs(tilt) > WORRYING_TILT


cdef inline int steadying_morph(const Grid* grid, const Stance* stance) noexcept nogil:
    """A levelling morph that keeps it near its present shape."""
    return levelling_morph(grid, stance, heights_around(stance.height, TOP_HEIGHT))


cdef inline bint has_room_beside(const Grid* grid, const Stance* stance, int side, double distance) noexcept nogil:
    return has_room(grid, stance, distance if side < 0 else -TOUCH, distance if side > 0 else -TOUCH, -TOUCH)
