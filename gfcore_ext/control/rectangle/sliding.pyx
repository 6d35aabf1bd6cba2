"""Slides along a stretch by bang-bang control on a braking curve, and morphs in time for roofs, gaps and the aim."""

from libc.math cimport INFINITY, fabs

from gfcore_ext.control.rectangle.stance cimport (
    grown, has_room, heights_up_to, is_turning_over, levelling_morph, morph_into, push_towards,
)
from gfcore_ext.core.constants cimport FRAME_SECONDS, MIN_SIDE, MORPH_STEP, RECTANGLE_SIDE
from gfcore_ext.graphs.rectangle.dynamics cimport (
    ACCELERATION, BRAKING, FRICTION, THRUST, morph_seconds, runway, side_of, speed_after, width_at,
)
from gfcore_ext.graphs.rectangle.footing cimport HIGH_HEIGHT, PITCH, TOP_HEIGHT, end_of, nearest_column, nearest_place
from gfcore_ext.physics.types cimport FLATTER, NOTHING

cdef enum:
    AIR_BRAKING = 190      # px/s², between bounces
    GAIN = 7               # px/s for each pixel still to go, when closing in on a place
    CREEPING_SPEED = 40
    PUSH_RESERVE = 45      # px/s that may be added to its speed without sending it over a ledge
    URGENT_ERROR = 18      # px/s too fast, beyond which braking shares the frames with morphing
    BOUNCING_SPEED = 35    # px/s up or down
    MORPH_LEAD = 20        # px by which a morph should be done early
    WIDE_HEIGHT = 84       # px, below which a morph widens it so much that a wall can wedge it
    GROWING_MARGIN = 8     # px that it must be clear of a tight place, so that it does not morph to and fro
    HANGING_PAUSE = 2      # frames between levelling morphs, when it hangs over an edge
    WOBBLING_PAUSE = 40    # and when it is tall

cdef double MORPH_ALLOWANCE = 1.25  # times the least that a morph can take


cdef struct Outlook:  # what lies between the rectangle and its aim
    double ceiling     # the height to be under now
    double speed       # the most that leaves time to duck
    double free_way    # px before the aim in which its heights fit; infinite if they do all the way
    double lowest      # the height that fits all the way


cdef int slide(
    const Grid* grid, const Stretch* stretch, const Stance* stance, const Aim* aim, int since_morph
) noexcept nogil:
    cdef int heading = aim.side or side_of(aim.x - stance.x)
    cdef Outlook outlook = look_ahead(stretch, stance, aim, heading)
    cdef double arrival_height = min(stance.height, outlook.lowest), morphing = 0
    if not aim.heights.low <= arrival_height <= aim.heights.high:
        morphing = morph_seconds(arrival_height, min(max(arrival_height, aim.heights.low), aim.heights.high))
    cdef Heights heights = heights_now(grid, stance, aim, heading, &outlook, morphing)
    cdef double speed = heading * wanted_speed(stretch, stance, aim, heading, &outlook, morphing)
    cdef int morph = morph_into(grid, stance, heights)
    cdef int side
    cdef bint must_brake = side_of(stance.vx) * (stance.vx - speed) > URGENT_ERROR
    if morph == FLATTER and stance.height < WIDE_HEIGHT and not is_turning_over(stance):
        side = side_with_room(grid, stance)
        if side:
            return push_towards(stance, side * CREEPING_SPEED)
    if is_unsteady(grid, stretch, stance, since_morph) and levelling_morph(grid, stance, heights) != NOTHING:
        return levelling_morph(grid, stance, heights)
    if morph != NOTHING and not (must_brake and since_morph < (1 if stance.height > outlook.ceiling else 2)):
        return morph
    return push_towards(stance, speed)


cdef inline int side_with_room(const Grid* grid, const Stance* stance) noexcept nogil:
    """The way to make room for flattening, if a wall is too close on one side only. Otherwise 0."""
    cdef double gain = width_at(stance.height - MORPH_STEP) - stance.width
    if has_room(grid, stance, 0.5 * gain - 1, 0.5 * gain - 1, -MORPH_STEP):
        return 0
    return has_room(grid, stance, -2, 2 * gain, -MORPH_STEP) - <int>has_room(grid, stance, 2 * gain, -2, -MORPH_STEP)


cdef inline Outlook look_ahead(const Stretch* stretch, const Stance* stance, const Aim* aim, int heading) noexcept nogil:
    cdef Outlook outlook = Outlook(ceiling=TOP_HEIGHT, speed=INFINITY, free_way=INFINITY, lowest=TOP_HEIGHT)
    cdef int drift = side_of(stance.vx)
    cdef double stop = stance.x + drift * (runway(stance.vx, BRAKING) + GROWING_MARGIN)
    if heading * (aim.x - stance.x) > -aim.own_ground:
        scan(stretch, stance, aim, heading, aim.x, &outlook)
    if drift != heading or not aim.speed:
        scan(stretch, stance, aim, drift, stop, &outlook)
    if fabs(aim.x - stance.x) > aim.own_ground:
        if nearest_place(stretch, stance.x - heading * GROWING_MARGIN).tallest < aim.heights.low:
            outlook.free_way = min(outlook.free_way, fabs(aim.x - stance.x))
        outlook.ceiling = min(outlook.ceiling, <double>nearest_place(stretch, stance.x).tallest)
    return outlook


cdef void scan(
    const Stretch* stretch, const Stance* stance, const Aim* aim, int side, double end_x, Outlook* outlook
) noexcept nogil:
    """Note each tight place from here to `end_x`."""
    cdef int column = nearest_column(stretch, stance.x), last = nearest_column(stretch, end_x), tallest
    cdef int lowest = <int>stance.height + 1, matters = max(lowest, <int>aim.heights.low + 1)
    cdef double way, seconds, speed = max(side * stance.vx, 0.0)
    while side * (last - column) >= 0:
        tallest = stretch.places[column].tallest
        if tallest < matters and fabs(column * PITCH - aim.x) > aim.own_ground:
            outlook.lowest = min(outlook.lowest, <double>tallest)
            if tallest < aim.heights.low:
                outlook.free_way = min(outlook.free_way, fabs(column * PITCH - aim.x))
            if tallest < lowest and tallest < stance.height:
                way, seconds = side * (column * PITCH - stance.x), morph_seconds(stance.height, tallest)
                way -= 0.5 * (width_at(tallest) - MIN_SIDE)  # the tall shape comes closer to a roof than a flatter one
                lowest = tallest
                if way < MORPH_ALLOWANCE * speed * seconds + 0.05 * speed + MORPH_LEAD:
                    outlook.ceiling = min(outlook.ceiling, <double>tallest)
                if speed * seconds > way > runway(speed, THRUST + FRICTION) - MORPH_LEAD:
                    outlook.speed = min(outlook.speed, max(way / seconds, <double>CREEPING_SPEED))
        column += side


cdef inline Heights heights_now(
    const Grid* grid, const Stance* stance, const Aim* aim, int heading, const Outlook* outlook, double morphing
) noexcept nogil:
    """It keeps its shape for as long as it can, since a frame that morphs does not push. A run-up is made in shape."""
    cdef double way = heading * (aim.x - stance.x), speed = max(heading * stance.vx, 0.0)
    cdef double due = MORPH_ALLOWANCE * (speed * morphing + runway(aim.least_speed, ACCELERATION)) + MORPH_LEAD
    if stance.height > outlook.ceiling:
        return heights_up_to(outlook.ceiling)
    if way < due and (outlook.free_way == INFINITY or stance.height > aim.heights.high):
        return aim.heights
    if stance.height < aim.heights.low and not has_room(grid, stance, 8 if heading < 0 else -2, 8 if heading > 0 else -2, -2):  # too wide to go on
        return heights_up_to(min(outlook.lowest, outlook.ceiling, aim.heights.high))
    if stance.height < min(aim.heights.low, outlook.lowest - 8):
        return Heights(low=stance.height, high=min(grown(stance.height, 1), outlook.ceiling))
    return Heights(low=stance.height - MORPH_STEP, high=stance.height)


cdef inline double wanted_speed(
    const Stretch* stretch, const Stance* stance, const Aim* aim, int heading, const Outlook* outlook, double morphing
) noexcept nogil:
    cdef double way = max(heading * (aim.x - stance.x), 0.0), arrival = aim.speed, speed, to_end
    cdef double braking = AIR_BRAKING if stretch.ground - stance.bottom > 3 else BRAKING
    if morphing > 0 and stance.can_morph:
        arrival = min(arrival, max(min(outlook.free_way, way) / (MORPH_ALLOWANCE * morphing), aim.least_speed))
    speed = speed_after(arrival, braking, way - 0.75 * morphing * max(heading * stance.vx, 0.0))
    speed = min(speed, arrival + GAIN * way / stance.stride, outlook.speed)
    if stretch.is_open[heading > 0] and not aim.leaves:
        to_end = heading * (end_of(stretch, heading) - stance.x) + 0.2 * min(stance.width, <double>RECTANGLE_SIDE)
        speed = min(speed, max(speed_after(0, braking, to_end) - PUSH_RESERVE, <double>CREEPING_SPEED))
    return speed


cdef inline bint is_unsteady(
    const Grid* grid, const Stretch* stretch, const Stance* stance, int since_morph
) noexcept nogil:
    """Whether a levelling morph is due. Around each blow it does not wait to see the angle, which no sensor gives."""
    cdef double clearance = stretch.ground - stance.bottom, ahead = 2.5 * stance.stride * FRAME_SECONDS
    if is_turning_over(stance):
        return True
    if not stance.can_morph:
        return False
    if fabs(stance.vy) > BOUNCING_SPEED and clearance < 1 + ahead * fabs(stance.vy):
        return True
    if since_morph < HANGING_PAUSE or clearance > 3:
        return False
    if not end_of(stretch, -1) + PITCH <= stance.x <= end_of(stretch, 1) - PITCH:
        if stretch.is_open[2 * stance.x > end_of(stretch, -1) + end_of(stretch, 1)]:
            return True
    if nearest_place(stretch, stance.x).tallest < stance.height - 8 and has_room(grid, stance, 0, 0, 2):
        return True  # over a gap
    return since_morph >= WOBBLING_PAUSE and stance.height > HIGH_HEIGHT + 20
