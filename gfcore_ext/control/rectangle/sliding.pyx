"""Slides along a stretch by bang-bang control on a braking curve, and morphs in time for roofs, gaps and the aim."""

from libc.math cimport INFINITY, fabs

from gfcore_ext.control.rectangle.stance cimport (
    FOOT, FRAMES_AHEAD, RESTING_SPEED, grown, has_room, has_room_beside, heights_up_to, is_turning_over,
    levelling_morph, morph_into, push, push_towards, room_around, slack_in, widening,
)
from gfcore_ext.core.constants cimport FRAME_SECONDS, MIN_SIDE, MORPH_STEP, RECTANGLE_SIDE
from gfcore_ext.graphs.grid cimport Span
from gfcore_ext.graphs.rectangle.dynamics cimport (
    ACCELERATION, BRAKING, FRICTION, THRUST, clamp, morph_seconds, runway, side_of, speed_after, width_at,
)
from gfcore_ext.graphs.rectangle.footing cimport PITCH, TOP_HEIGHT, end_of, nearest_column, nearest_place
from gfcore_ext.physics.types cimport FLATTER, NOTHING, TALLER

cdef enum:
    GROUND_BRAKING = 250  # px/s²
    AIR_BRAKING = 195     # between bounces
    GAIN = 9              # px/s for each pixel still to go, when closing in on a place
    CREEPING_SPEED = 40
    PUSH_RESERVE = 45     # px/s that may be added to its speed without sending it over a ledge
    URGENT_ERROR = 14     # px/s too fast, beyond which braking shares the frames with morphing
    HOP = 3               # px above the ground, from which it is off it
    MORPH_LEAD = 20       # px by which a morph should be done early
    DUCKING_RANGE = 280   # px: no morph takes longer
    GROWING_MARGIN = 8    # px that it must be clear of a tight place, so that it does not morph to and fro
    NEAR_WALL = 8         # px
    WIDE_GAIN = 4         # px: a morph that widens it by more can wedge it against one wall
    SQUEEZE_STEPS = 3     # morphs that fill the room between two walls
    SQUEEZING_SPEED = 8   # px/s
    WOBBLY_HEIGHT = 160   # px, above which it may topple by itself
    HANGING_PAUSE = 2     # frames between levelling morphs, when it hangs over an edge
    WOBBLING_PAUSE = 40   # and when it is tall

cdef double MORPH_ALLOWANCE = 1.25  # times the least that a morph can take
cdef double COASTING = 0.85         # the share of a morph's time in which it does not brake
cdef double SAFE_OVERHANG = 0.2     # the share of its width by which its centre can pass a ledge and come back


cdef struct Outlook:  # what lies between the rectangle and its aim
    double ceiling    # the height to be under now
    double speed      # the most that leaves time to duck
    double free_way   # px before the aim in which its heights fit; infinite if they do all the way
    double lowest     # the height that fits all the way
    double morphing   # seconds that taking the aim's shape will need


cdef int slide(
    const Grid* grid, const Stretch* stretch, const Stance* stance, const Aim* aim, int since_morph
) noexcept nogil:
    cdef int heading = aim.side or side_of(aim.x - stance.x)
    cdef Outlook outlook = look_ahead(stretch, stance, aim, heading)
    cdef Heights heights = heights_now(grid, stance, aim, heading, &outlook)
    cdef double speed = heading * wanted_speed(stretch, stance, aim, heading, &outlook)
    cdef int morph = morph_into(grid, stance, heights), levelling
    if morph == FLATTER and not has_room(grid, stance, NEAR_WALL, NEAR_WALL, -MORPH_STEP):
        return FLATTER if is_turning_over(stance) else flatten_among_walls(grid, stance)
    if is_unsteady(grid, stretch, stance, since_morph):
        levelling = levelling_morph(grid, stance, heights)
        if levelling != NOTHING:
            return levelling
    cdef bint must_brake = side_of(stance.vx) * (stance.vx - speed) > URGENT_ERROR
    if morph != NOTHING and not (must_brake and since_morph < (1 if stance.height > outlook.ceiling else 2)):
        return morph
    return push_towards(stance, speed)


cdef inline double way_to_duck(double distance, double height) noexcept nogil:
    """A tight column is where the tall shape meets the roof. A flatter one meets it sooner."""
    return distance - 0.5 * (width_at(height) - MIN_SIDE)


cdef double ducking_speed(const Stretch* stretch, double x, int side, double height) noexcept nogil:
    cdef int column = nearest_column(stretch, x), last = nearest_column(stretch, x + side * DUCKING_RANGE), tallest
    cdef double speed = INFINITY, lowest = height, way
    while side * (last - column) >= 0:
        tallest = stretch.places[column].tallest
        if tallest < lowest:
            lowest, way = tallest, max(way_to_duck(side * (column * PITCH - x), tallest), 0.0)
            speed = min(speed, way / (MORPH_ALLOWANCE * morph_seconds(height, tallest) + 2 * FRAME_SECONDS))
        column += side
    return speed


cdef inline int flatten_among_walls(const Grid* grid, const Stance* stance) noexcept nogil:
    """A wide shape first backs away from a wall. Between two, it must squeeze from rest and then without a pause.

    A square's first step into a squeeze must be nearly all overlap, or the next tilts it too far. Morphing up and
    down again shifts where the steps fall.
    """
    cdef Span room = room_around(grid, stance, MORPH_STEP)
    cdef double gain = widening(stance), slack = slack_in(room, stance)
    cdef double offset = 0.5 * (room.left + room.right + 1) - stance.x
    if slack > SQUEEZE_STEPS * gain:
        if gain > WIDE_GAIN and 0.5 * slack - fabs(offset) < 0.5 * gain - 1:
            return push_towards(stance, side_of(offset) * CREEPING_SPEED)
    elif slack > 0 and fabs(stance.vx) > SQUEEZING_SPEED:
        return push_towards(stance, 0)
    elif gain <= WIDE_GAIN and 0.25 * gain < slack < gain:
        return TALLER if 0.5 * slack - fabs(offset) > 0.1 else push(side_of(offset))
    return FLATTER


cdef inline Outlook look_ahead(
    const Stretch* stretch, const Stance* stance, const Aim* aim, int heading
) noexcept nogil:
    cdef Outlook outlook = Outlook(ceiling=TOP_HEIGHT, speed=INFINITY, free_way=INFINITY, lowest=TOP_HEIGHT, morphing=0)
    cdef int drift = side_of(stance.vx)
    if heading * (aim.x - stance.x) > -aim.own_ground:
        scan(stretch, stance, aim, heading, aim.x, &outlook)
    if drift != heading or not aim.speed:
        scan(stretch, stance, aim, drift, stance.x + drift * (runway(stance.vx, BRAKING) + GROWING_MARGIN), &outlook)
    if fabs(aim.x - stance.x) > aim.own_ground:
        if nearest_place(stretch, stance.x - heading * GROWING_MARGIN).tallest < aim.heights.low:
            outlook.free_way = min(outlook.free_way, fabs(aim.x - stance.x))
        outlook.ceiling = min(outlook.ceiling, <double>nearest_place(stretch, stance.x).tallest)
    cdef double height = min(stance.height, outlook.lowest)
    if stance.can_morph:
        outlook.morphing = morph_seconds(height, clamp(height, aim.heights.low, aim.heights.high))
    return outlook


cdef void scan(
    const Stretch* stretch, const Stance* stance, const Aim* aim, int side, double end_x, Outlook* outlook
) noexcept nogil:
    """Note each tight place from here to `end_x`."""
    cdef int column = nearest_column(stretch, stance.x), last = nearest_column(stretch, end_x), tallest
    cdef int matters = <int>max(stance.height, aim.heights.low) + 1
    cdef double way, seconds, lowest = stance.height, speed = max(side * stance.vx, 0.0)
    while side * (last - column) >= 0:
        tallest = stretch.places[column].tallest
        if tallest < matters and fabs(column * PITCH - aim.x) > aim.own_ground:
            outlook.lowest = min(outlook.lowest, <double>tallest)
            if tallest < aim.heights.low:
                outlook.free_way = min(outlook.free_way, fabs(column * PITCH - aim.x))
            if tallest < lowest:
                lowest, seconds = tallest, morph_seconds(stance.height, tallest)
                way = way_to_duck(side * (column * PITCH - stance.x), tallest)
                if way < speed * (MORPH_ALLOWANCE * seconds + 4 * stance.stride * FRAME_SECONDS) + MORPH_LEAD:
                    outlook.ceiling = min(outlook.ceiling, lowest)
                if speed * seconds > way > runway(speed, THRUST + FRICTION) - MORPH_LEAD:
                    outlook.speed = min(outlook.speed, max(way / seconds, <double>CREEPING_SPEED))
        column += side


cdef inline Heights heights_now(
    const Grid* grid, const Stance* stance, const Aim* aim, int heading, const Outlook* outlook
) noexcept nogil:
    """It keeps its shape for as long as it can, since a frame that morphs does not push."""
    cdef double way = heading * (aim.x - stance.x), speed = max(heading * stance.vx, 0.0)
    cdef double due = MORPH_ALLOWANCE * (speed * outlook.morphing + runway(aim.least_speed, ACCELERATION)) + MORPH_LEAD
    cdef bint is_low = stance.height < aim.heights.low
    if stance.height > outlook.ceiling:
        return heights_up_to(outlook.ceiling)
    if aim.grows_there and is_low:
        due = aim.own_ground if runway(stance.vx, THRUST) < way + PITCH else 0
    if way < due and (outlook.free_way == INFINITY or stance.height > aim.heights.high):
        return aim.heights
    if is_low and not has_room_beside(grid, stance, heading, GROWING_MARGIN):  # it is too wide to go on
        return heights_up_to(min(outlook.lowest, outlook.ceiling, aim.heights.high))
    if is_low and stance.height < outlook.lowest - GROWING_MARGIN and not aim.grows_there:
        return Heights(low=stance.height, high=min(grown(stance.height, 1), outlook.ceiling))
    return Heights(low=stance.height - MORPH_STEP, high=stance.height)


cdef inline double wanted_speed(
    const Stretch* stretch, const Stance* stance, const Aim* aim, int heading, const Outlook* outlook
) noexcept nogil:
    cdef double way = max(heading * (aim.x - stance.x), 0.0), arrival = aim.speed, speed, room
    cdef double braking = AIR_BRAKING if stretch.ground - stance.bottom > HOP else GROUND_BRAKING
    cdef double coasted = COASTING * outlook.morphing * max(heading * stance.vx, 0.0)
    if outlook.morphing:
        room = min(way_to_duck(outlook.free_way, outlook.lowest), way) + aim.leeway
        arrival = min(arrival, max(room / (MORPH_ALLOWANCE * outlook.morphing), aim.least_speed))
    speed = min(speed_after(arrival, braking, way - coasted), arrival + GAIN * way / stance.stride, outlook.speed)
    if stretch.is_open[heading > 0] and not aim.leaves:
        room = heading * (end_of(stretch, heading) - stance.x) - coasted
        room += SAFE_OVERHANG * min(stance.width, <double>RECTANGLE_SIDE)
        speed = min(speed, max(speed_after(0, braking, room) - PUSH_RESERVE, <double>CREEPING_SPEED))
    return speed


cdef inline bint is_unsteady(
    const Grid* grid, const Stretch* stretch, const Stance* stance, int since_morph
) noexcept nogil:
    """Whether a levelling morph is due. Around each blow it does not wait to see the angle, which no sensor gives."""
    cdef double clearance = stretch.ground - stance.bottom, fall = fabs(stance.vy) * stance.stride * FRAME_SECONDS
    if is_turning_over(stance):
        return True
    if not stance.can_morph:
        return False
    if fabs(stance.vy) > RESTING_SPEED and clearance < 1 + FRAMES_AHEAD * fall:
        return True
    if since_morph < HANGING_PAUSE or clearance > HOP:
        return False
    if stance.x < end_of(stretch, -1) and stretch.is_open[0] or stance.x > end_of(stretch, 1) and stretch.is_open[1]:
        return True
    if nearest_place(stretch, stance.x).tallest < stance.height - FOOT and has_room(grid, stance, 0, 0, 1):
        return True  # over a gap
    return since_morph >= WOBBLING_PAUSE and stance.height > WOBBLY_HEIGHT
