"""The two characters' controllers, and the signals between them."""

from libc.math cimport fabs

from gfcore_ext.circle.flight cimport ACCELERATION
from gfcore_ext.circle.platforms cimport RADIUS
from gfcore_ext.cooperative cimport moves
from gfcore_ext.cooperative.moves cimport CARRYING, SLIDE_BRAKING, SLIDING, WAIT
from gfcore_ext.cooperative.places cimport (
    FLAT,
    LEDGE,
    NOWHERE,
    PLATFORM,
    SEAT,
    Place,
    PlaceKind,
    clamp,
    place_below,
    shape_height,
    sign,
)
from gfcore_ext.cooperative.poses cimport (
    Circle,
    Poses,
    Rectangle,
    circle_place,
    is_over_rectangle,
    poses_of,
    rectangle_place,
    rolling_speed,
    time_to_land,
    top_of,
)
from gfcore_ext.cooperative.steering cimport Course, approach, fitting_height, morph, roll, slide, stop_at, stop_on
from gfcore_ext.core.random cimport scramble
from gfcore_ext.physics.types cimport COMPLETE, JUMP, NOTHING, RUNNING, SLIDE_LEFT

cdef enum:
    PATIENCE = 50  # frames without change after which a plan has failed
    SHUFFLE_FRAMES = 24  # for which a random move is held
    TRAVEL_HEIGHT = 62  # low and wide, so that the circle stays on
    BRAKING = 125  # the circle's
    LANDING_BRAKING = 170  # the rectangle's, with some to spare

cdef double FRAME = 0.0105  # seconds of physics


cdef struct Intent:  # what the rectangle wants this frame
    Course course
    double height
    const Place* place  # whose ceilings and walls limit the height; NULL once it has left the ground


cdef inline const Place* place_or_below(const Site* site, int place, PlaceKind kind, double x, double y) noexcept nogil:
    if place == NOWHERE:
        place = place_below(site, kind, x, y)
    return NULL if place == NOWHERE else &site.places[place]


cdef inline bint is_seat(const Site* site, int place) noexcept nogil:
    return place != NOWHERE and site.places[place].kind == SEAT


cdef inline Course rest(const Place* place, double x, double post, double braking) noexcept nogil:
    """Go to `post` or, if it is negative, just stop safely."""
    if post >= 0:
        return stop_at(x, post, braking)
    return stop_on(place, x, braking) if place else stop_at(x, x, braking)


cdef inline double under_circle(const Poses* poses, double speed) noexcept nogil:
    """The speed nearest to the wanted one that keeps the rectangle under its rider."""
    cdef double offset = poses.circle.x - poses.rectangle.x, play = max(poses.rectangle.width / 2 - 24, 8.0) * 0.7
    return clamp(speed, poses.circle.vx + 1.6 * (offset - play), poses.circle.vx + 1.6 * (offset + play))


cdef inline int balance(const Plan* plan, const Poses* poses) noexcept nogil:
    cdef const Rectangle* rectangle = &poses.rectangle
    cdef double offset = rectangle.x + plan.teamwork.perch * rectangle.width / 2 - poses.circle.x
    cdef double wait = time_to_land(&poses.circle, top_of(rectangle))
    offset += (rectangle.vx - poses.circle.vx) * min(wait, 0.4)
    return roll(&poses.circle, rectangle.vx + clamp(2.2 * offset / (1 + 2 * wait), -70, 70), rectangle.vx)


cdef inline bint can_jump(const Plan* plan, const Circle* circle, double surface) noexcept nogil:
    if plan.circle.kind != moves.DOUBLE_JUMP:
        return circle.airtime < 150
    # Only a jump from the ground leaves the second one in hand.
    if plan.teamwork.calm:
        return plan.progress.calm >= plan.teamwork.calm
    return circle.vy > -12 and circle.y + circle.vy * FRAME > surface - RADIUS - (0.2 if circle.airtime > 10 else 2)


cdef inline int take_off(Plan* plan, const Circle* circle) noexcept nogil:
    plan.progress.circle_off, plan.progress.takeoff_y = plan.progress.frame, circle.y
    return roll(circle, plan.circle.speed, 0) if plan.circle.kind == moves.ROLL_OFF else JUMP


cdef inline bint flies(int kind) noexcept nogil:
    return moves.JUMP <= kind <= moves.ROLL_OFF


cdef inline bint is_closing(const Plan* plan, const Course* course, const Rectangle* rectangle) noexcept nogil:
    """Whether it is time to rise. Until then the rectangle stays low, to pass under things and to keep its rider."""
    return course.final and fabs(course.aim - rectangle.x) < 10 + 1.5 * plan.teamwork.lead * fabs(rectangle.vx)


cdef Intent carry(const Site* site, Plan* plan, const Poses* poses) noexcept nogil:
    """Take the circle to its take-off, or across a gap, and rise only at the last moment."""
    cdef const Order* order = &plan.circle
    cdef const Rectangle* rectangle = &poses.rectangle
    cdef double speed = 0 if order.kind == moves.ROLL_OFF else order.speed
    cdef Intent intent
    intent.place = &site.places[plan.goal.circle_from]
    intent.course = approach(rectangle.x, rectangle.vx, order.x, speed, CARRYING, CARRYING, True)
    intent.height = min(order.height, <double>TRAVEL_HEIGHT)
    if is_closing(plan, &intent.course, rectangle):
        if fabs(poses.circle.x - rectangle.x) < 16 or rectangle.height > 110:
            intent.height = order.height
    if order.kind == moves.RIDE_ACROSS and intent.course.arrived:
        plan.progress.rectangle_off = plan.progress.frame
    if plan.progress.rectangle_off != NOT_YET:
        intent.course, intent.place = stop_at(rectangle.x, order.landing, CARRYING), NULL
        if (order.landing - rectangle.x) * speed > 0:
            intent.course.speed = speed
    intent.course.speed = under_circle(poses, intent.course.speed)
    return intent


cdef Intent catch(const Site* site, Plan* plan, const Poses* poses) noexcept nogil:
    """Get under the falling circle, then follow it while it bounces."""
    cdef const Circle* circle = &poses.circle
    cdef const Rectangle* rectangle = &poses.rectangle
    cdef double top = top_of(rectangle), aim = circle.x + circle.vx * time_to_land(circle, top)
    cdef bint above = circle.y < top - RADIUS + 6, planned = flies(plan.circle.kind)
    cdef Intent intent
    intent.place = place_or_below(site, plan.goal.circle_to, LEDGE, rectangle.x, rectangle.y)
    intent.height = plan.circle.end_height if planned else rectangle.height
    if circle.airtime <= 10 and above and circle.y > top - RADIUS - 8 and (circle.vy > -300 or not planned):
        plan.progress.caught |= plan.progress.frame > plan.progress.circle_off + 30 or not planned
    if plan.progress.caught:
        intent.course = rest(intent.place, rectangle.x, -1, CARRYING)
        intent.course.speed = under_circle(poses, intent.course.speed)
        return intent
    if planned and circle.vy < 0:  # a ceiling may yet bend the flight, which the planned landing allows for
        aim = plan.circle.landing if above else plan.rectangle.x if plan.rectangle.x >= 0 else rectangle.x
    if intent.place:
        aim = clamp(aim, intent.place.left - 24 * (not intent.place.open_left), intent.place.right + 24 * (not intent.place.open_right))
    intent.course = stop_at(rectangle.x, aim, LANDING_BRAKING)
    return intent


cdef Intent move_alone(const Site* site, Plan* plan, const Poses* poses) noexcept nogil:
    """Make the rectangle's own move, or wait at its post."""
    cdef const Order* order = &plan.rectangle
    cdef const Rectangle* rectangle = &poses.rectangle
    cdef int since = plan.progress.frame - plan.progress.rectangle_off
    cdef Intent intent
    intent.place = place_or_below(site, plan.goal.rectangle_from, LEDGE, rectangle.x, rectangle.y)
    intent.height = order.height if order.height > 0 else rectangle.height
    if order.kind == WAIT:
        intent.course = rest(intent.place, rectangle.x, order.x, LANDING_BRAKING)
    elif plan.progress.rectangle_off == NOT_YET:
        intent.course = approach(
            rectangle.x, rectangle.vx, order.x, order.speed, SLIDING, SLIDE_BRAKING,
            order.kind != moves.BOOSTED_TILT or fabs(poses.circle.x - plan.circle.x) <= plan.teamwork.slack,
        )
        if order.kind == moves.SLIDE and not is_closing(plan, &intent.course, rectangle):
            intent.height = shape_height(FLAT)
        if intent.course.arrived and order.kind != moves.SLIDE and (order.speed or morph(rectangle, order.height) == NOTHING):
            plan.progress.rectangle_off = plan.progress.frame
    else:
        intent.course = rest(place_or_below(site, plan.goal.rectangle_to, LEDGE, 0, 0), rectangle.x, -1, SLIDE_BRAKING)
        if since < order.push and (order.landing - rectangle.x) * order.speed >= 0:
            intent.course.aim, intent.course.speed = order.landing, order.speed
        intent.place = NULL
        intent.height = order.end_height if order.delay <= since < order.delay + 60 and order.end_height != order.height else rectangle.height
    return intent


cdef inline bint must_hop(const Plan* plan, const Poses* poses, double circle_aim, double rectangle_aim) noexcept nogil:
    """Whether the two are about to meet on their way to swapping sides."""
    cdef const Circle* circle = &poses.circle
    cdef const Rectangle* rectangle = &poses.rectangle
    cdef double side = sign(rectangle.x - circle.x), gap = fabs(rectangle.x - circle.x) - rectangle.width / 2 - RADIUS
    return (
        circle.airtime <= 20
        and side * (circle_aim - rectangle_aim) > 0
        and fabs(circle.y - rectangle.y) < rectangle.height / 2 + RADIUS - 8
        and gap < 12 + plan.teamwork.lead * side * (circle.vx - rectangle.vx)
    )


cdef int circle_alone(const Site* site, Plan* plan, const Poses* poses, const Intent* partner) noexcept nogil:
    """Make the circle's move from a platform, or wait at its post."""
    cdef const Order* order = &plan.circle
    cdef const Circle* circle = &poses.circle
    cdef const Place* place = place_or_below(site, plan.goal.circle_from, PLATFORM, circle.x, circle.y)
    cdef bint boosting = plan.rectangle.kind == moves.BOOSTED_TILT and plan.progress.rectangle_off != NOT_YET
    cdef bint ready = not is_seat(site, plan.goal.circle_to) or fabs(poses.rectangle.x - partner.course.aim) <= plan.teamwork.slack
    cdef Course course
    if order.kind == WAIT:
        course = rest(place, circle.x, order.x, BRAKING)
    else:
        course = approach(circle.x, rolling_speed(circle, 0), order.x, order.speed, ACCELERATION, BRAKING, ready)
    if boosting:
        if plan.progress.frame - plan.progress.rectangle_off == order.delay:
            return JUMP
    elif course.arrived and flies(order.kind) and (order.kind == moves.ROLL_OFF or (place and can_jump(plan, circle, place.y))):
        return take_off(plan, circle)
    elif must_hop(plan, poses, course.aim, partner.course.aim):
        return JUMP
    return roll(circle, course.speed, 0)


cdef int circle_aboard(Plan* plan, const Poses* poses, const Intent* carrier) noexcept nogil:
    cdef const Rectangle* rectangle = &poses.rectangle
    cdef bint ready = carrier.course.arrived and flies(plan.circle.kind) and fabs(rectangle.height - plan.circle.height) < 8
    if ready and (plan.circle.kind == moves.ROLL_OFF or (
        fabs(poses.circle.vx - plan.circle.speed) < 14 and can_jump(plan, &poses.circle, top_of(rectangle))
    )):
        return take_off(plan, &poses.circle)
    return balance(plan, poses)


cdef int circle_in_flight(const Site* site, Plan* plan, const Poses* poses) noexcept nogil:
    cdef const Circle* circle = &poses.circle
    if plan.circle.kind == moves.DOUBLE_JUMP and plan.progress.frame - plan.progress.circle_off == plan.circle.delay:
        return JUMP
    if plan.circle.kind == moves.ROLL_OFF and circle.y < plan.progress.takeoff_y + 12:
        return roll(circle, plan.circle.speed, 0)
    if plan.progress.frame - plan.progress.circle_off < plan.circle.push:
        return NOTHING  # keeps the spin that the planned bounces assume
    if is_seat(site, plan.goal.circle_to):
        return balance(plan, poses) if plan.progress.caught else roll(circle, 0, 0)
    cdef const Place* place = place_or_below(site, plan.goal.circle_to, PLATFORM, circle.x, circle.y)
    return roll(circle, rest(place, circle.x + circle.vx * min(time_to_land(circle, place.y) if place else 0, 1.0), -1, BRAKING).speed, 0)


cdef Controls steer(const Site* site, Plan* plan, const State* state) noexcept nogil:
    cdef Poses poses = poses_of(state)
    cdef bint flown = plan.progress.circle_off != NOT_YET
    cdef Controls controls
    cdef Intent intent
    cdef uint64_t dice
    plan.progress.calm = plan.progress.calm + 1 if poses.circle.airtime <= 30 and fabs(poses.circle.vy) < 15 else 0
    if plan.circle.kind == WAIT and plan.rectangle.kind == WAIT and is_over_rectangle(site, &poses):
        intent = catch(site, plan, &poses)
        controls.circle = balance(plan, &poses)
    elif flown:
        intent = catch(site, plan, &poses) if is_seat(site, plan.goal.circle_to) else move_alone(site, plan, &poses)
        controls.circle = circle_in_flight(site, plan, &poses)
    elif is_seat(site, plan.goal.circle_from):
        intent = carry(site, plan, &poses)
        controls.circle = circle_aboard(plan, &poses, &intent)
    else:
        intent = move_alone(site, plan, &poses)
        controls.circle = circle_alone(site, plan, &poses, &intent)

    if intent.place:
        intent.height = fitting_height(intent.place, &poses.rectangle, intent.course.aim, intent.height)
    cdef int push = slide(&poses.rectangle, intent.course.speed)
    controls.rectangle = morph(&poses.rectangle, intent.height)
    # It cannot do both at once, and a morph may be blocked, so a large error in speed gets every other frame.
    if controls.rectangle == NOTHING or (plan.progress.frame & 1 and fabs(intent.course.speed - poses.rectangle.vx) > 6 and intent.place):
        controls.rectangle = push
    elif is_seat(site, plan.goal.circle_from):
        plan.progress.calm = 0

    if plan.teamwork.shuffle and plan.progress.frame < plan.goal.least_frames:
        dice = scramble(plan.teamwork.shuffle + plan.progress.frame // SHUFFLE_FRAMES)
        controls = Controls(dice & 3, SLIDE_LEFT + (dice >> 2 & 3))
    plan.progress.frame += 1
    return controls


cdef Verdict judge(const Site* site, Plan* plan, const State* state) noexcept nogil:
    if state.status != RUNNING:
        return SUCCEEDED if state.status == COMPLETE else FAILED
    cdef Poses poses = poses_of(state)
    cdef const Goal* goal = &plan.goal
    cdef Progress* progress = &plan.progress
    cdef int ledge = rectangle_place(site, &poses.rectangle), place = circle_place(site, &poses, ledge)
    cdef bint placed = ledge != NOWHERE and place != NOWHERE
    cdef double motion = fabs(poses.circle.vx) + fabs(poses.circle.vy) + fabs(poses.rectangle.vx) + fabs(poses.rectangle.vy)
    cdef bint all_off = (progress.circle_off != NOT_YET or plan.circle.kind == WAIT) and (
        progress.rectangle_off != NOT_YET or plan.rectangle.kind == WAIT
    )
    if progress.frame == 0:
        progress.began_upside_down = poses.rectangle.upside_down
    if progress.frame < goal.least_frames:
        return UNDER_WAY
    if (
        placed
        and goal.circle_to in (place, NOWHERE)
        and goal.rectangle_to in (ledge, NOWHERE)
        and not goal.diamonds & ~state.taken
    ):
        return FAILED if poses.rectangle.upside_down and not progress.began_upside_down else SUCCEEDED
    progress.motionless = progress.motionless + 1 if motion < 8 else 0
    progress.settled = progress.settled + 1 if placed and all_off else 0
    if progress.frame >= goal.most_frames or progress.motionless > 2 * PATIENCE or progress.settled > PATIENCE:
        return FAILED
    return UNDER_WAY
