"""Traces the circle's jumps and falls with no time steps, finding each contact by conservative advancement."""

from libc.math cimport INFINITY, copysign, cos, fabs, sin, sqrt

from gfcore_ext.core.bits cimport bit
from gfcore_ext.core.constants cimport (
    CHARACTER_RESTITUTION, CIRCLE_FRICTION, DIAMOND_ANGLE, DIAMOND_SIDE, OBSTACLE_FRICTION, OBSTACLE_RESTITUTION,
)
from gfcore_ext.graphs.circle.platforms cimport ARENA_BOTTOM, ARENA_LEFT, ARENA_RIGHT, ARENA_TOP, RADIUS, platform_at

cdef enum:
    MAX_BOUNCES = 6
    MAX_ADVANCES = 16

# The means of the two shapes' coefficients, as the game takes them.
cdef double RESTITUTION = (CHARACTER_RESTITUTION + OBSTACLE_RESTITUTION) / 2
cdef double FRICTION = (CIRCLE_FRICTION + OBSTACLE_FRICTION) / 2
cdef double LEAST_REBOUND = 20  # keeps a circle that rolls round a corner from making endless tiny bounces
cdef double INSTANT = 0.004  # a contact this near in time has been found
cdef double LANDING_SLACK = 5  # px by which a landing may miss its platform
cdef double LANDING_NORMAL = -0.9  # a contact whose normal's y is below this may be a landing
cdef double FOOTHOLD_NORMAL = -0.4  # and below this it surely allows a jump; the game's limit is -0.25
cdef double SIDE_PLAY = 0.05  # px: the circle is a polygon, and so fits a slot that is just as wide as it is
cdef double CORNER_CLEARANCE = 0.5  # px, so that a fall does not begin with a contact
cdef double TINY = 1e-9  # stands for a speed or an acceleration of 0 that would be divided by

# A slow circle rattles down a slot that barely fits it, and comes out falling straight.
cdef double SNUG_SLOT = 88, SNUG_SPEED = 80

# A diamond is a turned square, with its corners just within DIAMOND_REACH of its centre.
cdef double DIAMOND_COS = cos(DIAMOND_ANGLE), DIAMOND_SIN = sin(DIAMOND_ANGLE), DIAMOND_REACH = 0.708 * DIAMOND_SIDE
cdef Box DIAMOND = Box(-0.5 * DIAMOND_SIDE, -0.5 * DIAMOND_SIDE, 0.5 * DIAMOND_SIDE, 0.5 * DIAMOND_SIDE)


cdef struct Arc:
    double x, y, vx, vy, ax, ay


cdef struct Contact:
    double time
    double nx, ny  # the unit normal, pointing at the circle


cdef inline double time_to_close(double gap, double speed, double acceleration) noexcept nogil:
    """When a gap that widens at `speed` and `acceleration` first closes."""
    cdef double discriminant = speed * speed - 2 * acceleration * gap
    if discriminant < 0 or (speed >= 0 and acceleration >= 0):
        return INFINITY
    return 2 * gap / (sqrt(discriminant) - speed) if speed < 0 else (speed + sqrt(discriminant)) / -acceleration


cdef inline bint meets(
    const Arc* arc, double time, const Box* box, double radius, bint hollow, Contact* first
) noexcept nogil:
    """Replace `first` if the circle meets the box sooner, from `time` on. A `hollow` box counts even when left.

    The box lies wholly behind the tangent at its nearest point, so the circle can safely be advanced to that line.
    That is exact for a side, and converges like Newton's method for a corner.
    """
    cdef double x, y, nx, ny, distance, wait
    for _ in range(MAX_ADVANCES):
        x = arc.x + (arc.vx + 0.5 * arc.ax * time) * time
        y = arc.y + (arc.vy + 0.5 * arc.ay * time) * time
        nx = x - min(max(x, box.left), box.right)
        ny = y - min(max(y, box.top), box.bottom)
        distance = sqrt(nx * nx + ny * ny)
        if distance <= (radius if hollow else 0):
            if hollow:
                first.time = time
            return hollow
        nx /= distance
        ny /= distance
        wait = time_to_close(
            max(distance - radius, 0.0),
            (arc.vx + arc.ax * time) * nx + (arc.vy + arc.ay * time) * ny,
            arc.ax * nx + arc.ay * ny,
        )
        time += wait
        if not time < first.time:
            return False
        if wait < INSTANT:
            first[0] = Contact(time, nx, ny)
            return True
    return False


cdef inline Arc arc_of(const Scene* scene, const Motion* motion) noexcept nogil:
    return Arc(x=motion.x, y=motion.y, vx=motion.vx, vy=motion.vy, ax=0, ay=scene.gravity)


cdef inline double height_at(const Arc* arc, double time) noexcept nogil:
    return arc.y + (arc.vy + 0.5 * arc.ay * time) * time


cdef inline double time_to_enter(const Arc* arc, double pace, double end, const Box* box, double reach) noexcept nogil:
    """When the arc enters the box widened by `reach`, if it does before `end`; else infinity. `pace` is 1 / vx."""
    cdef double enter = (box.left - reach + SIDE_PLAY - arc.x) * pace
    cdef double leave = (box.right + reach - SIDE_PLAY - arc.x) * pace
    cdef double top = box.top - reach, bottom = box.bottom + reach, y, squared_speed
    enter, leave = max(min(enter, leave), 0.0), min(max(enter, leave), end)
    y = height_at(arc, enter)
    if not enter <= leave or (y < top and height_at(arc, leave) < top):
        return INFINITY
    if y < top:
        return (sqrt(arc.vy * arc.vy + 2 * arc.ay * (top - arc.y)) - arc.vy) / arc.ay
    if y <= bottom:
        return enter
    squared_speed = arc.vy * arc.vy + 2 * arc.ay * (bottom - arc.y)
    if squared_speed < 0 or arc.vy + arc.ay * enter >= 0:
        return INFINITY
    enter = -(sqrt(squared_speed) + arc.vy) / arc.ay
    return enter if enter <= leave else INFINITY


cdef inline void meet_box(const Arc* arc, double time, const Box* box, Contact* first) noexcept nogil:
    """The circle's bounds reach the box at `time`. That is the contact itself, unless it is beside a corner."""
    cdef double x = arc.x + arc.vx * time, y = height_at(arc, time)
    if time > 0 and box.left <= x <= box.right:
        first[0] = Contact(time, 0, -1 if y < box.top else 1)
    elif time > 0 and box.top <= y <= box.bottom:
        first[0] = Contact(time, -1 if x < box.left else 1, 0)
    else:
        meets(arc, time, box, RADIUS, False, first)


cdef inline double pace_of(const Arc* arc) noexcept nogil:
    return 1 / arc.vx if fabs(arc.vx) > TINY else 1 / TINY


cdef inline Contact first_contact(const Scene* scene, const Arc* arc) noexcept nogil:
    cdef Contact first = Contact(time_to_close(max(ARENA_BOTTOM - RADIUS - arc.y, 0.0), -arc.vy, -arc.ay), 0, -1)
    cdef double pace = pace_of(arc)
    cdef double time = time_to_close(max(arc.y - ARENA_TOP - RADIUS, 0.0), arc.vy, arc.ay)
    cdef int i
    if time < first.time:
        first = Contact(time, 0, 1)
    time = max(((ARENA_RIGHT - RADIUS if pace > 0 else ARENA_LEFT + RADIUS) - arc.x) * pace, 0.0)
    if time < first.time and arc.vx != 0:
        first = Contact(time, -copysign(1, pace), 0)
    for i in range(scene.box_count):
        time = time_to_enter(arc, pace, first.time, &scene.boxes[i], RADIUS)
        if time < first.time:
            meet_box(arc, time, &scene.boxes[i], &first)
    return first


cdef inline double first_touch(
    const Scene* scene, const Arc* arc, double start, double end, Point diamond
) noexcept nogil:
    """When the circle takes the diamond, or infinity."""
    cdef double c = DIAMOND_COS, s = DIAMOND_SIN, x = arc.x - diamond.x, y = arc.y - diamond.y
    cdef Arc turned = Arc(
        x * c + y * s, y * c - x * s, arc.vx * c + arc.vy * s, arc.vy * c - arc.vx * s, arc.ay * s, arc.ay * c
    )
    cdef Contact first = Contact(end, 0, 0)
    return first.time if meets(&turned, start, &DIAMOND, RADIUS - scene.graze, True, &first) else INFINITY


cdef inline uint64_t swept_diamonds(
    const Scene* scene, const Arc* arc, double end, uint64_t taken, double* latest
) noexcept nogil:
    """Add to `taken` the diamonds along the arc, and raise `latest` to the time of each new one."""
    cdef double pace = pace_of(arc), time
    cdef Point diamond
    cdef Box spot
    cdef int i
    for i in range(scene.diamond_count):
        diamond = scene.diamonds[i]
        spot = Box(diamond.x, diamond.y, diamond.x, diamond.y)
        time = time_to_enter(arc, pace, end, &spot, RADIUS + DIAMOND_REACH)
        if time < INFINITY and not taken & bit(i):
            time = first_touch(scene, arc, time, end, diamond)
            if time < INFINITY:
                taken |= bit(i)
                latest[0] = max(latest[0], time)
    return taken


cdef inline void rebound(Motion* motion, const Contact* contact) noexcept nogil:
    """Bounce, with friction trading speed along the surface against spin."""
    cdef double tx = -contact.ny, ty = contact.nx
    cdef double approach = -(motion.vx * contact.nx + motion.vy * contact.ny)
    cdef double push = max(approach + max(RESTITUTION * approach, LEAST_REBOUND), 0.0)
    cdef double grip = (motion.rim - (motion.vx * tx + motion.vy * ty)) / 3
    grip = min(max(grip, -FRICTION * push), FRICTION * push)
    motion.vx += push * contact.nx + grip * tx
    motion.vy += push * contact.ny + grip * ty
    motion.rim -= 2 * grip


cdef inline void fly_on(const Scene* scene, const Arc* arc, double time, Flight* flight) noexcept nogil:
    cdef Landing* landing = &flight.landing
    cdef double latest = -INFINITY
    landing.diamonds = swept_diamonds(scene, arc, time, landing.diamonds, &latest)
    flight.collected = max(flight.collected, landing.seconds + latest)
    landing.x, landing.vx, landing.vy = arc.x + arc.vx * time, arc.vx, arc.vy + arc.ay * time
    landing.seconds += time


cdef inline Flight no_flight_yet(double rim) noexcept nogil:
    return Flight(
        landing=Landing(platform=-1, bounces=0, corners=0, x=0, vx=0, vy=0, seconds=0, diamonds=0), rim=rim, collected=0
    )


cdef inline bint land_or_bounce(
    const Scene* scene, const Arc* arc, const Contact* contact, Motion* motion, Flight* flight
) noexcept nogil:
    """Fly up to the contact. True if it is a landing."""
    cdef Landing* landing = &flight.landing
    fly_on(scene, arc, contact.time, flight)
    motion.x, motion.y, motion.vy = landing.x, height_at(arc, contact.time), landing.vy
    if contact.ny < LANDING_NORMAL:
        landing.platform = platform_at(scene.platforms, scene.platform_count, motion.x, motion.y, LANDING_SLACK)
        if landing.platform >= 0:
            return True
    rebound(motion, contact)
    landing.bounces += 1
    landing.corners += contact.nx != 0 and contact.ny != 0
    return False


cdef inline int note_crossings(
    const Scene* scene, const Arc* arc, double end, const Flight* before, Landing* out, int capacity
) noexcept nogil:
    """Write a landing for each platform that is not solid and that the arc comes down through."""
    cdef const Platform* platform
    cdef double squared_speed, time
    cdef Flight crossing
    cdef int i = scene.platform_count - 1, count = 0
    while i >= 0 and count < capacity and not scene.platforms[i].solid:
        platform = &scene.platforms[i]
        squared_speed = arc.vy * arc.vy + 2 * arc.ay * (platform.y - arc.y)
        if squared_speed > 0:
            time = (sqrt(squared_speed) - arc.vy) / arc.ay
            if 0 < time <= end and platform.left <= arc.x + arc.vx * time <= platform.right:
                crossing = before[0]
                fly_on(scene, arc, time, &crossing)
                out[count] = crossing.landing
                out[count].platform = i
                count += 1
        i -= 1
    return count


cdef int trace_flight(const Scene* scene, Motion motion, Landing* out, int capacity) noexcept nogil:
    cdef Flight flight = no_flight_yet(motion.rim)
    cdef Contact contact
    cdef Arc arc
    cdef int count = 0
    while flight.landing.bounces <= MAX_BOUNCES:
        arc = arc_of(scene, &motion)
        contact = first_contact(scene, &arc)
        count += note_crossings(scene, &arc, contact.time, &flight, out + count, capacity - 1 - count)
        if land_or_bounce(scene, &arc, &contact, &motion, &flight):
            out[count] = flight.landing
            return count + 1
    return count


cdef inline Contact follow(const Scene* scene, Motion* motion, double rim, int max_corners, Flight* out) noexcept nogil:
    """Returns the contact at which it stops."""
    cdef Contact contact
    cdef Arc arc
    out[0] = no_flight_yet(motion.rim)
    while True:
        arc = arc_of(scene, motion)
        contact = first_contact(scene, &arc)
        if out.landing.bounces == 0:
            out.rim = motion.rim = spin_up(motion.rim, rim, contact.time)
        if land_or_bounce(scene, &arc, &contact, motion, out):
            return contact
        if out.landing.bounces > MAX_BOUNCES or out.landing.corners > max_corners:
            return contact


cdef bint trace_steered(const Scene* scene, Motion motion, double rim, int max_corners, Flight* out) noexcept nogil:
    follow(scene, &motion, rim, max_corners, out)
    return out.landing.platform >= 0


cdef bint trace_to_foothold(const Scene* scene, Motion* motion, double rim, Flight* out) noexcept nogil:
    cdef Contact last = follow(scene, motion, rim, 0, out)
    if out.landing.platform >= 0:
        rebound(motion, &last)
        out.landing.bounces += 1
    return last.ny < FOOTHOLD_NORMAL


cdef bint coast(const Scene* scene, Motion* motion, double seconds) noexcept nogil:
    cdef Arc arc = arc_of(scene, motion)
    if not first_contact(scene, &arc).time >= seconds:
        return False
    motion.x, motion.y, motion.vy = arc.x + arc.vx * seconds, height_at(&arc, seconds), arc.vy + arc.ay * seconds
    return True


cdef double next_bounce(const Scene* scene, Motion* motion) noexcept nogil:
    cdef Arc arc = arc_of(scene, motion)
    cdef Contact contact = first_contact(scene, &arc)
    motion.x += arc.vx * contact.time
    motion.y = height_at(&arc, contact.time)
    motion.vy += arc.ay * contact.time
    rebound(motion, &contact)
    return contact.time


cdef Motion jump_from(const Scene* scene, const Platform* platform, double x, double vx) noexcept nogil:
    return Motion(x=x, y=platform.y, vx=vx, vy=-scene.jump_speed, rim=vx)


cdef inline double slot_width(const Scene* scene, double edge, double top, double side) noexcept nogil:
    """The clear width beside a platform's edge, level with its surface."""
    cdef double width = ARENA_RIGHT - edge if side > 0 else edge - ARENA_LEFT, gap
    cdef int i
    for i in range(scene.box_count):
        gap = scene.boxes[i].left - edge if side > 0 else edge - scene.boxes[i].right
        if gap > 0 and scene.boxes[i].top <= top < scene.boxes[i].bottom:
            width = min(width, gap)
    return width


cdef Motion fall_from(const Scene* scene, const Platform* platform, double vx) noexcept nogil:
    cdef double side = copysign(1, vx), edge = platform.right if vx > 0 else platform.left
    cdef double slot = slot_width(scene, edge, platform.y + RADIUS, side)
    if 2 * RADIUS <= slot <= SNUG_SLOT and fabs(vx) <= SNUG_SPEED:
        return Motion(x=edge + side * slot / 2, y=platform.y + RADIUS, vx=0, vy=SNUG_SPEED, rim=0)

    # A slow disc pivots on the corner, gaining speed, until gravity can no longer hold it to the curve.
    cdef double hold = scene.gravity * RADIUS
    cdef double cosine = min((3 * vx * vx / hold + 4) / 7, 1.0), sine = sqrt(1 - cosine * cosine)
    cdef double speed = max(sqrt(hold * cosine), fabs(vx))
    cdef double clear = RADIUS + CORNER_CLEARANCE
    return Motion(
        x=edge + side * clear * sine,
        y=platform.y + RADIUS - clear * cosine,
        vx=side * speed * cosine,
        vy=speed * sine,
        rim=side * speed,
    )


cdef uint64_t rolled_diamonds(const Scene* scene, double y, double start, double end) noexcept nogil:
    cdef Arc arc = Arc(x=start, y=y, vx=end - start, vy=0, ax=0, ay=TINY)
    cdef double latest = 0
    return swept_diamonds(scene, &arc, 1, 0, &latest)


cdef double landing_room(const Scene* scene, const Platform* platform, const Landing* landing) noexcept nogil:
    cdef double speed = fabs(landing.vx), ahead
    if not (platform.open_right if landing.vx > 0 else platform.open_left):
        return ARENA_RIGHT
    ahead = platform.right - landing.x if landing.vx > 0 else landing.x - platform.left
    speed = max(speed - min((speed + TOP_SPEED) / 3, FRICTION * (1 + RESTITUTION) * landing.vy), 0.0)
    return ahead - speed * 2 * RESTITUTION * landing.vy / scene.gravity - run_up(speed)
