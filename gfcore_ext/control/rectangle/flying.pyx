"""Model-predictive control of a flight: the model's search finds the cheapest, and feedback tracks its arcs."""

from libc.math cimport INFINITY, fabs
from libc.string cimport memcpy

from gfcore_ext.control.rectangle.stance cimport (
    FRAMES_AHEAD, TOUCH, Heights, has_room, has_room_beside, heights_around, is_turning_over, levelling_morph,
    morph_into, push_towards,
)
from gfcore_ext.control.rectangle.task cimport VARIANTS, Onward
from gfcore_ext.core.bits cimport popcount
from gfcore_ext.core.constants cimport FRAME_SECONDS, MORPH_STEP
from gfcore_ext.graphs.grid cimport Grid
from gfcore_ext.graphs.rectangle.dynamics cimport (
    ACCELERATION, BRAKING, FRICTION, THRUST, clamp, fall_seconds, morph_seconds, runway, side_of, slide_seconds,
    speed_after, width_at,
)
from gfcore_ext.graphs.rectangle.flight cimport RISK_AVERSION, Flight, FlightSearch, Pose, Waypoint, search_flights
from gfcore_ext.graphs.rectangle.footing cimport TOP_HEIGHT
from gfcore_ext.graphs.rectangle.moves cimport search_leaps, search_leaps_near
from gfcore_ext.physics.types cimport NOTHING

cdef enum:
    MISSED_DIAMOND = 100   # seconds
    OUT_OF_REACH = 10      # seconds, for a flight that cannot stop or a speed that cannot be braked to
    FEW_DIAMONDS = 2
    FASTEST_LEAP = 480     # px/s
    SPEED_SHORTFALL = 20   # px/s below the chosen speed, with which it still leaps
    GAIN = 4               # px/s for each pixel off course
    COURSE_ERROR = 10      # px off course, and
    SPEED_ERROR = 40       # px/s, at which it plans again,
    REPLANNING_PAUSE = 10  # but not within so many frames
    SCRAPING_PAUSE = 3     # frames between levelling morphs beside a wall
    BLIND_PAUSE = 16       # and in open air, in case it has been set turning unseen,
    STRAINING_THRUST = 160  # unless it needs more px/s² than this

cdef double RUN_UP_SHARE = 0.92  # of the way to a ledge, in which it is free to push


cdef struct Launch:
    double cost, speed, height


cdef struct Choice:
    const Task* task
    const Stance* stance
    uint64_t wanted
    Flight best
    double cost
    int count                  # of the launches, which go from the cheapest up
    Launch launches[VARIANTS]


cdef double cost_of(const Choice* choice, const Flight* flight) noexcept nogil:
    cdef const Onward* onward = &choice.task.onward
    cdef double risk = flight.risk + min(flight.stopping_risk, <double>OUT_OF_REACH), speed
    cdef int missed = popcount(choice.wanted & ~flight.diamonds), side = side_of(onward.speed)
    cdef double cost = flight.seconds + RISK_AVERSION * risk + MISSED_DIAMOND * missed
    if not onward.known:
        return cost
    speed = speed_after(max(side * flight.end.vx, 0.0), ACCELERATION, side * (onward.x - flight.end.x))
    return cost + slide_seconds(flight.end.x, flight.end.vx, onward.x, side * min(fabs(onward.speed), speed))


cdef void keep_flight(void* context, const Flight* flight) noexcept nogil:
    cdef Choice* choice = <Choice*>context
    cdef double cost = cost_of(choice, flight)
    if cost < choice.cost:
        choice.cost, choice.best = cost, flight[0]


cdef void keep_launch(void* context, const Flight* flight) noexcept nogil:
    """Rank it, in place of any dearer flight from the same launch."""
    cdef Choice* choice = <Choice*>context
    cdef Launch launch = Launch(
        cost=cost_of(choice, flight) + approach_cost(choice.stance, choice.task.x, &flight.start),
        speed=flight.start.vx,
        height=flight.start.height,
    )
    cdef int place = 0
    while place < choice.count and (
        choice.launches[place].speed != launch.speed or choice.launches[place].height != launch.height
    ):
        place += 1
    if place == choice.count < VARIANTS:
        choice.count += 1
    else:
        place = min(place, VARIANTS - 1)
        if choice.launches[place].cost <= launch.cost:
            return
    while place > 0 and choice.launches[place - 1].cost > launch.cost:
        choice.launches[place] = choice.launches[place - 1]
        place -= 1
    choice.launches[place] = launch


cdef inline double approach_cost(const Stance* stance, double ledge, const Pose* launch) noexcept nogil:
    """The seconds until its tail leaves the ledge."""
    cdef int side = side_of(launch.vx)
    cdef double speed = max(side * stance.vx, 0.0), wanted = fabs(launch.vx), way = side * (ledge - stance.x)
    cdef double hanging = 0.5 * width_at(launch.height), morphing = morph_seconds(stance.height, launch.height)
    cdef double braking = runway(speed, THRUST + FRICTION) - runway(wanted, THRUST + FRICTION) + speed * morphing
    if speed > wanted + SPEED_SHORTFALL and braking > way + 0.5 * hanging or speed * morphing > way + hanging:
        return OUT_OF_REACH + (braking - way) / OUT_OF_REACH
    if way < 0 and fabs(speed - wanted) < SPEED_ERROR + SPEED_SHORTFALL / 2:
        return morphing + max(hanging + way, 0.0) / wanted
    speed = clamp(speed_after(speed, ACCELERATION, way), wanted - SPEED_SHORTFALL, wanted)
    return morphing + hanging / wanted + slide_seconds(stance.x, stance.vx, ledge, side * speed)


cdef inline FlightSearch search_for(
    RectangleModel model, Choice* choice, const Task* task, const Stance* stance, uint64_t taken
) noexcept nogil:
    choice.task, choice.stance, choice.wanted = task, stance, task.diamonds & ~taken
    choice.cost, choice.count = INFINITY, 0
    return FlightSearch(
        diamonds=&model.diamonds,
        wanted=choice.wanted,
        target=task.target,
        visit=keep_flight,
        context=choice,
        nearby=0,
        arcs_left=0,
    )


cdef bint plan_leap(RectangleModel model, Task* task, const Stance* stance, uint64_t taken) noexcept nogil:
    cdef Choice choice
    cdef FlightSearch search = search_for(model, &choice, task, stance, taken)
    cdef int side = side_of(task.speed)
    cdef double way = side * (task.x - stance.x) + (runway(stance.vx, BRAKING) if side * stance.vx < 0 else 0)
    cdef double own_speed = speed_after(max(side * stance.vx, 0.0), ACCELERATION, RUN_UP_SHARE * way)
    search.visit, task.plan_age = keep_launch, 0
    if popcount(choice.wanted) <= FEW_DIAMONDS:
        search_leaps(model.footing, &search, task.stretch, side, min(own_speed, <double>FASTEST_LEAP))
    elif task.frames <= 1:  # the search would be long, and few launches take so many
        search_leaps_near(model.footing, &search, task.stretch, side, task.height, fabs(task.speed))
    while choice.count > 1 and choice.launches[choice.count - 1].cost > choice.launches[0].cost + 0.5 * MISSED_DIAMOND:
        choice.count -= 1
    if not choice.count:
        return False
    cdef Launch launch = choice.launches[task.variant % choice.count]
    task.speed, task.height, task.top_speed = launch.speed, launch.height, fabs(launch.speed)
    task.least_speed = task.top_speed - SPEED_SHORTFALL
    return True


cdef bint plan_flight(RectangleModel model, Task* task, const Stance* stance, uint64_t taken) noexcept nogil:
    cdef Choice choice
    cdef FlightSearch search = search_for(model, &choice, task, stance, taken)
    cdef Pose pose = Pose(x=stance.x, bottom=stance.bottom, vx=stance.vx, vy=stance.vy, height=stance.height)
    task.plan_age = 0
    search_flights(model.footing, &search, pose, stance.can_morph)
    if choice.cost == INFINITY or (choice.cost >= MISSED_DIAMOND and task.waypoint_count and choice.wanted):
        return False
    task.waypoint, task.waypoint_count = 0, choice.best.count
    memcpy(task.waypoints, choice.best.waypoints, choice.best.count * sizeof(Waypoint))
    return True


cdef int fly(RectangleModel model, Task* task, const Stance* stance, uint64_t taken) noexcept nogil:
    cdef const Grid* grid = &model.footing.field.grid
    cdef Pose course = course_of(task, stance)
    if task.plan_age >= REPLANNING_PAUSE and (
        fabs(course.x - stance.x) > COURSE_ERROR or fabs(course.vx - stance.vx) > SPEED_ERROR or not task.waypoint_count
    ):
        plan_flight(model, task, stance, taken)
        course = course_of(task, stance)
    cdef Heights heights = heights_around(course.height, TOP_HEIGHT)
    heights.low -= MORPH_STEP
    cdef int morph = morph_into(grid, stance, heights), side
    if is_turning_over(stance) or stance.can_morph and is_about_to_strike(model, task, stance):
        return levelling_morph(grid, stance, heights)
    if morph != NOTHING:
        return morph
    cdef double speed = course.vx + GAIN * (course.x - stance.x)
    side = side_of(speed - stance.vx)
    if not has_room_beside(grid, stance, side, 1):
        return NOTHING  # a wall's friction would turn it
    return push_towards(stance, speed)


cdef inline Pose course_of(Task* task, const Stance* stance) noexcept nogil:
    """Where it should be at its present height. With no plan, that is wherever it is."""
    cdef Pose course = Pose(x=stance.x, bottom=stance.bottom, vx=stance.vx, vy=stance.vy, height=stance.height)
    if not task.waypoint_count:
        return course
    while task.waypoint < task.waypoint_count - 1 and stance.vy > 0 and (
        stance.bottom >= task.waypoints[task.waypoint].bottom
    ):
        task.waypoint += 1
    cdef const Waypoint* waypoint = task.waypoints + task.waypoint
    cdef double lowering = 0.5 * max(stance.height - waypoint.height - MORPH_STEP, 0.0)
    cdef double seconds = fall_seconds(waypoint.bottom - stance.bottom - lowering, stance.vy)
    course.x = waypoint.x - (waypoint.vx - 0.5 * waypoint.thrust * seconds) * seconds
    course.vx, course.height = waypoint.vx - waypoint.thrust * seconds, waypoint.height
    if task.waypoint + 1 < task.waypoint_count and not waypoint.thrust and not waypoint.vx:
        # In a shaft, with a wider shape to follow: every step that fits now saves a frame then.
        course.height = min(course.height, <double>waypoint[1].height)
    return course


cdef inline bint is_about_to_strike(RectangleModel model, const Task* task, const Stance* stance) noexcept nogil:
    """A blow turns it by degrees a frame, so the morphs must begin before it."""
    cdef double ahead = FRAMES_AHEAD * stance.stride * FRAME_SECONDS, reach = 1 + ahead * fabs(stance.vx)
    cdef int since_morph = task.reflexes.since_morph
    if stance.bottom + ahead * stance.vy >= model.footing.stretches[task.target].ground:
        return True
    if since_morph < SCRAPING_PAUSE and fabs(stance.vx) < SPEED_ERROR:
        return False
    if since_morph >= BLIND_PAUSE and fabs(task.waypoints[task.waypoint].thrust) < STRAINING_THRUST:
        return True
    return not has_room(
        &model.footing.field.grid, stance, reach if stance.vx < 0 else 0, reach if stance.vx > 0 else 0, -TOUCH
    )
