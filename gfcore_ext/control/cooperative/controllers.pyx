"""The two characters' controllers, and the signals between them."""

from libc.math cimport fabs, hypot
from libc.stdint cimport uint64_t

from gfcore_ext.control.cooperative.feedback cimport (
    Setpoint,
    approach,
    fitting_height,
    morph,
    roll,
    slide,
    stop_at,
    stop_on,
)
from gfcore_ext.control.cooperative.poses cimport (
    Circle,
    Poses,
    Rectangle,
    circle_place,
    is_over_rectangle,
    poses_of,
    rectangle_place,
    rolling_speed,
    stays_on,
    time_to_land,
    top_of,
)
from gfcore_ext.core.constants cimport CIRCLE_RADIUS, FRAME_SECONDS
from gfcore_ext.core.random cimport scramble
from gfcore_ext.graphs.circle.flight cimport ACCELERATION
from gfcore_ext.graphs.cooperative cimport moves
from gfcore_ext.graphs.cooperative.moves cimport CARRYING, SLIDE_BRAKING, SLIDING, WAIT, runway
from gfcore_ext.graphs.cooperative.places cimport (
    FLAT,
    LEDGE,
    NOWHERE,
    PLATFORM,
    SEAT,
    Layout,
    Place,
    PlaceKind,
    clamp,
    place_below,
    shape_height,
    sign,
)
from gfcore_ext.physics.types cimport COMPLETE, JUMP, NOTHING, RUNNING, SLIDE_LEFT

cdef enum:
    ANY = -1
    PATIENCE = 50  # frames without change after which a plan has failed
    RANDOM_MOVE_FRAMES = 24  # for which a random move is held
    TRAVEL_HEIGHT = 62  # low and wide, so that the circle stays on
    LEAST_FLIGHT = 30  # frames; a touch before then belongs to the take-off
    MORPH_FRAMES = 60  # enough to go from any shape to any other
    BRAKING = 125  # the circle's
    LANDING_BRAKING = 170  # the rectangle's, with some to spare


cdef struct Intent:  # what the rectangle wants this frame
    Setpoint setpoint
    double height
    const Place* place  # whose ceilings and walls limit the height; NULL once it has left the ground


cdef inline const Place* place_or_below(
    const Layout* layout, int place, PlaceKind kind, double x, double y
) noexcept nogil:
    if place == NOWHERE:
        place = place_below(layout, kind, x, y)
    return NULL if place == NOWHERE else &layout.places[place]


cdef inline bint is_seat(const Layout* layout, int place) noexcept nogil:
    return place != NOWHERE and layout.places[place].kind == SEAT


cdef inline Setpoint rest(const Place* place, double x, double post, double braking) noexcept nogil:
    """Go to `post` or, if it is ANY, just stop safely."""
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


cdef inline bint can_take_off(const Plan* plan, const Circle* circle, double surface) noexcept nogil:
    if plan.circle.kind != moves.DOUBLE_JUMP:
        return plan.circle.kind == moves.ROLL_OFF or (plan.circle.kind == moves.JUMP and circle.airtime < 150)
    # Only a jump from the ground leaves the second one in hand.
    if plan.teamwork.calm:
        return plan.progress.calm >= plan.teamwork.calm
    return circle.vy > -12 and circle.y + circle.vy * FRAME_SECONDS > surface - CIRCLE_RADIUS - (
        0.2 if circle.airtime > 10 else 2
    )


cdef inline int take_off(Plan* plan, const Circle* circle) noexcept nogil:
    plan.progress.circle_off, plan.progress.takeoff_y = plan.progress.frame, circle.y
    return roll(circle, plan.circle.speed, 0) if plan.circle.kind == moves.ROLL_OFF else JUMP


cdef inline bint is_closing(const Plan* plan, const Order* order, const Rectangle* rectangle) noexcept nogil:
    """Whether it is time to rise. Until then the rectangle stays low, to pass under things and to keep its rider."""
    cdef double warning = 1.5 * plan.teamwork.lead * fabs(rectangle.vx)
    return fabs(order.x - rectangle.x) < 10 + runway(order.speed, CARRYING) + warning


cdef Intent carry(const Layout* layout, Plan* plan, const Poses* poses) noexcept nogil:
    """Take the circle to its take-off, or across a gap, and rise only at the last moment."""
    cdef const Order* order = &plan.circle
    cdef const Rectangle* rectangle = &poses.rectangle
    cdef double speed = 0 if order.kind == moves.ROLL_OFF else order.speed
    cdef Intent intent
    intent.place = &layout.places[plan.goal.circle_from]
    intent.setpoint = approach(rectangle.x, rectangle.vx, order.x, speed, CARRYING, CARRYING, True)
    intent.height = min(order.height, <double>TRAVEL_HEIGHT)
    if is_closing(plan, order, rectangle):
        if fabs(poses.circle.x - rectangle.x) < 16 or rectangle.height > 110:
            intent.height = order.height
    if order.kind == moves.RIDE_ACROSS and intent.setpoint.arrived:
        plan.progress.rectangle_off = plan.progress.frame
    if plan.progress.rectangle_off != NOT_YET:
        intent.setpoint, intent.place = stop_at(rectangle.x, order.landing, CARRYING), NULL
        if (order.landing - rectangle.x) * speed > 0:
            intent.setpoint.speed = speed
    intent.setpoint.speed = under_circle(poses, intent.setpoint.speed)
    return intent


cdef Intent catch(const Layout* layout, Plan* plan, const Poses* poses) noexcept nogil:
    """Get under the falling circle, then follow it while it bounces."""
    cdef const Circle* circle = &poses.circle
    cdef const Rectangle* rectangle = &poses.rectangle
    cdef double top = top_of(rectangle), aim = circle.x + circle.vx * time_to_land(circle, top)
    cdef bint above = circle.y < top - CIRCLE_RADIUS + 6, planned = plan.progress.circle_off != NOT_YET
    cdef Intent intent
    intent.place = place_or_below(layout, plan.goal.circle_to, LEDGE, rectangle.x, rectangle.y)
    intent.height = plan.circle.end_height if planned else rectangle.height
    if circle.airtime <= 10 and above and circle.y > top - CIRCLE_RADIUS - 8:
        plan.progress.caught |= not planned or plan.progress.frame > plan.progress.circle_off + LEAST_FLIGHT
    if plan.progress.caught:
        intent.setpoint = rest(intent.place, rectangle.x, ANY, CARRYING)
        intent.setpoint.speed = under_circle(poses, intent.setpoint.speed)
        return intent
    if planned and circle.vy < 0:  # a ceiling may yet bend the flight, which the planned landing allows for
        aim = plan.circle.landing if above else plan.rectangle.x if plan.rectangle.x >= 0 else rectangle.x
    if intent.place and not stays_on(intent.place, aim):
        aim = clamp(aim, intent.place.left, intent.place.right)
    intent.setpoint = stop_at(rectangle.x, aim, LANDING_BRAKING)
    return intent


cdef Intent follow_through(const Layout* layout, const Plan* plan, const Rectangle* rectangle) noexcept nogil:
    """After the rectangle's take-off: keep the speed for a while, morph if that is planned, and then stop."""
    cdef const Order* order = &plan.rectangle
    cdef const Place* target = place_or_below(layout, plan.goal.rectangle_to, LEDGE, rectangle.x, rectangle.y)
    cdef int since = plan.progress.frame - plan.progress.rectangle_off
    cdef Intent intent
    intent.setpoint, intent.height, intent.place = rest(target, rectangle.x, ANY, SLIDE_BRAKING), rectangle.height, NULL
    if since < order.push and (order.landing - rectangle.x) * order.speed >= 0:
        intent.setpoint.aim, intent.setpoint.speed = order.landing, order.speed
    if order.end_height != order.height and since >= order.delay and since - order.delay < MORPH_FRAMES:
        intent.height = order.end_height
    return intent


cdef Intent move_alone(const Layout* layout, Plan* plan, const Poses* poses) noexcept nogil:
    """Make the rectangle's own move, or wait at its post."""
    cdef const Order* order = &plan.rectangle
    cdef const Rectangle* rectangle = &poses.rectangle
    cdef bint ready = order.kind != moves.BOOSTED_TILT or fabs(poses.circle.x - plan.circle.x) <= plan.teamwork.slack
    cdef Intent intent
    if plan.progress.rectangle_off != NOT_YET:
        return follow_through(layout, plan, rectangle)
    intent.place = place_or_below(layout, plan.goal.rectangle_from, LEDGE, rectangle.x, rectangle.y)
    intent.height = order.height if order.height > 0 else rectangle.height
    if order.kind == WAIT:
        intent.setpoint = rest(intent.place, rectangle.x, order.x, LANDING_BRAKING)
        return intent
    intent.setpoint = approach(rectangle.x, rectangle.vx, order.x, order.speed, SLIDING, SLIDE_BRAKING, ready)
    if order.kind == moves.SLIDE:
        if not is_closing(plan, order, rectangle):
            intent.height = shape_height(FLAT)
    elif intent.setpoint.arrived and (order.speed or morph(rectangle, order.height) == NOTHING):
        plan.progress.rectangle_off = plan.progress.frame
    return intent


cdef inline bint must_hop(const Plan* plan, const Poses* poses, double circle_aim, double rectangle_aim) noexcept nogil:
    """Whether the two are about to meet on their way to swapping sides."""
    cdef const Circle* circle = &poses.circle
    cdef const Rectangle* rectangle = &poses.rectangle
    cdef double side = sign(rectangle.x - circle.x)
    cdef double gap = fabs(rectangle.x - circle.x) - rectangle.width / 2 - CIRCLE_RADIUS
    return (
        circle.airtime <= 20
        and side * (circle_aim - rectangle_aim) > 0
        and fabs(circle.y - rectangle.y) < rectangle.height / 2 + CIRCLE_RADIUS - 8
        and gap < 12 + plan.teamwork.lead * side * (circle.vx - rectangle.vx)
    )


cdef int circle_alone(const Layout* layout, Plan* plan, const Poses* poses, const Intent* partner) noexcept nogil:
    """Make the circle's move from a platform, boost the rectangle's tilt, or wait at its post."""
    cdef const Order* order = &plan.circle
    cdef const Circle* circle = &poses.circle
    cdef const Place* place = place_or_below(layout, plan.goal.circle_from, PLATFORM, circle.x, circle.y)
    cdef bint needs_catcher = is_seat(layout, plan.goal.circle_to)
    cdef bint ready = not needs_catcher or fabs(poses.rectangle.x - partner.setpoint.aim) <= plan.teamwork.slack
    cdef Setpoint setpoint
    if order.kind == WAIT:
        setpoint = rest(place, circle.x, order.x, BRAKING)
    else:
        setpoint = approach(circle.x, rolling_speed(circle, 0), order.x, order.speed, ACCELERATION, BRAKING, ready)
    if plan.rectangle.kind == moves.BOOSTED_TILT and plan.progress.rectangle_off != NOT_YET:
        if plan.progress.frame - plan.progress.rectangle_off == order.delay:
            return JUMP
    elif setpoint.arrived and place and can_take_off(plan, circle, place.y):
        return take_off(plan, circle)
    elif must_hop(plan, poses, setpoint.aim, partner.setpoint.aim):
        return JUMP
    return roll(circle, setpoint.speed, 0)


cdef int circle_aboard(Plan* plan, const Poses* poses, const Intent* carrier) noexcept nogil:
    """Balance, until the rectangle signals that it is at the take-off and in shape."""
    cdef const Rectangle* rectangle = &poses.rectangle
    cdef bint ready = carrier.setpoint.arrived and fabs(rectangle.height - plan.circle.height) < 8
    cdef bint at_speed = plan.circle.kind == moves.ROLL_OFF or fabs(poses.circle.vx - plan.circle.speed) < 14
    if ready and at_speed and can_take_off(plan, &poses.circle, top_of(rectangle)):
        return take_off(plan, &poses.circle)
    return balance(plan, poses)


cdef int circle_in_flight(const Layout* layout, const Plan* plan, const Poses* poses) noexcept nogil:
    cdef const Circle* circle = &poses.circle
    cdef int since = plan.progress.frame - plan.progress.circle_off
    if plan.circle.kind == moves.DOUBLE_JUMP and since == plan.circle.delay:
        return JUMP
    if plan.circle.kind == moves.ROLL_OFF and circle.y < plan.progress.takeoff_y + 12:
        return roll(circle, plan.circle.speed, 0)
    if since < plan.circle.push:
        return NOTHING  # keeps the spin that the planned bounces assume
    if is_seat(layout, plan.goal.circle_to):
        return balance(plan, poses) if plan.progress.caught else roll(circle, 0, 0)
    cdef const Place* place = place_or_below(layout, plan.goal.circle_to, PLATFORM, circle.x, circle.y)
    cdef double wait = min(time_to_land(circle, place.y), 1.0) if place else 0
    return roll(circle, rest(place, circle.x + circle.vx * wait, ANY, BRAKING).speed, 0)


cdef int pursue(const Layout* layout, Plan* plan, const Rectangle* rectangle, Intent intent) noexcept nogil:
    """The rectangle cannot slide and morph at once, and a morph may be blocked, so the two take turns."""
    if intent.place:
        intent.height = fitting_height(intent.place, rectangle, intent.setpoint.aim, intent.height)
    cdef int change = morph(rectangle, intent.height)
    cdef bint off_pace = intent.place != NULL and fabs(intent.setpoint.speed - rectangle.vx) > 6
    if change == NOTHING or (off_pace and plan.progress.frame & 1):
        return slide(rectangle, intent.setpoint.speed)
    if is_seat(layout, plan.goal.circle_from):
        plan.progress.calm = 0
    return change


cdef Controls steer(const Layout* layout, Plan* plan, const State* state) noexcept nogil:
    cdef Poses poses = poses_of(state)
    cdef Progress* progress = &plan.progress
    cdef Controls controls
    cdef Intent intent
    cdef uint64_t rng
    progress.calm = progress.calm + 1 if poses.circle.airtime <= 30 and fabs(poses.circle.vy) < 15 else 0
    if plan.teamwork.seed and progress.frame < plan.goal.least_frames:
        rng = scramble(plan.teamwork.seed + progress.frame // RANDOM_MOVE_FRAMES)
        progress.frame += 1
        return Controls(rng & 3, SLIDE_LEFT + (rng >> 2 & 3))

    if plan.circle.kind == WAIT and plan.rectangle.kind == WAIT and is_over_rectangle(layout, &poses):
        intent = catch(layout, plan, &poses)
        controls.circle = balance(plan, &poses)
    elif progress.circle_off != NOT_YET:
        if is_seat(layout, plan.goal.circle_to):
            intent = catch(layout, plan, &poses)
        else:
            intent = move_alone(layout, plan, &poses)
        controls.circle = circle_in_flight(layout, plan, &poses)
    elif is_seat(layout, plan.goal.circle_from):
        intent = carry(layout, plan, &poses)
        controls.circle = circle_aboard(plan, &poses, &intent)
    else:
        intent = move_alone(layout, plan, &poses)
        controls.circle = circle_alone(layout, plan, &poses, &intent)
    controls.rectangle = pursue(layout, plan, &poses.rectangle, intent)
    progress.frame += 1
    return controls


cdef Verdict judge(const Layout* layout, Plan* plan, const State* state) noexcept nogil:
    if state.status != RUNNING:
        return SUCCEEDED if state.status == COMPLETE else FAILED
    cdef Poses poses = poses_of(state)
    cdef const Goal* goal = &plan.goal
    cdef Progress* progress = &plan.progress
    cdef int ledge = rectangle_place(layout, &poses.rectangle), place = circle_place(layout, &poses, ledge)
    cdef bint placed = ledge != NOWHERE and place != NOWHERE
    cdef double motion = hypot(poses.circle.vx, poses.circle.vy) + hypot(poses.rectangle.vx, poses.rectangle.vy)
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
