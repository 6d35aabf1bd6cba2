# What the controllers read of a state, and which places it has the characters in.

from libc.math cimport M_PI_2, fabs, floor, sqrt

from gfcore_ext.core.constants cimport CIRCLE_RADIUS, GRAVITY
from gfcore_ext.graphs.circle.flight cimport ACCELERATION
from gfcore_ext.graphs.cooperative.moves cimport SLIDE_BRAKING, runway
from gfcore_ext.graphs.cooperative.places cimport (
    LEDGE,
    NOWHERE,
    PLATFORM,
    Layout,
    Place,
    clamp,
    place_below,
    seat_at,
    sign,
)
from gfcore_ext.physics.types cimport CIRCLE, RECTANGLE, Body, Shape, State

cdef enum:
    LOW_BOUNCE = 105  # a circle that will rise no higher than this above a place counts as being there


cdef struct Circle:
    double x, y, vx, vy
    double rim  # spin times radius
    int airtime


cdef struct Rectangle:
    double x, y, vx, vy, spin
    double width, height  # as it lies, whichever side is down
    double lean  # radians from lying on that side
    bint upside_down  # and so unable to morph


cdef struct Poses:
    Circle circle
    Rectangle rectangle


cdef inline Poses poses_of(const State* state) noexcept nogil:
    cdef const Body* circle = &state.characters[CIRCLE].body
    cdef const Body* box = &state.characters[RECTANGLE].body
    cdef const Shape* shape = &state.characters[RECTANGLE].shape
    cdef int turns = <int>clamp(floor(box.angle / M_PI_2 + 0.5), 0, 4)
    cdef double width = shape.height if turns & 1 else shape.width, height = shape.width if turns & 1 else shape.height
    return Poses(
        Circle(circle.x, circle.y, circle.vx, circle.vy, circle.spin * CIRCLE_RADIUS, state.airtime),
        Rectangle(box.x, box.y, box.vx, box.vy, box.spin, width, height, box.angle - turns * M_PI_2, turns == 2),
    )


cdef inline double top_of(const Rectangle* rectangle) noexcept nogil:
    return rectangle.y - rectangle.height / 2


cdef inline double rolling_speed(const Circle* circle, double surface_speed) noexcept nogil:
    """The speed at which the circle rolls once friction has matched it with its spin, now or at the next bounce."""
    return (2 * circle.vx + circle.rim + surface_speed) / 3


cdef inline double impact_speed(const Circle* circle, double surface) noexcept nogil:
    return sqrt(circle.vy * circle.vy + 2 * GRAVITY * max(surface - CIRCLE_RADIUS - circle.y, 0.0))


cdef inline double time_to_land(const Circle* circle, double surface) noexcept nogil:
    return (impact_speed(circle, surface) - circle.vy) / GRAVITY


cdef inline bint is_over_rectangle(const Layout* layout, const Poses* poses) noexcept nogil:
    cdef double top = top_of(&poses.rectangle)
    if fabs(poses.circle.x - poses.rectangle.x) > poses.rectangle.width / 2 + 10 or poses.circle.y > top - 25:
        return False
    cdef int platform = place_below(layout, PLATFORM, poses.circle.x, poses.circle.y)
    return platform == NOWHERE or layout.places[platform].y > top + 2


cdef inline bint stays_on(const Place* place, double x) noexcept nogil:
    return (x >= place.left - 2 or not place.open_left) and (x <= place.right + 2 or not place.open_right)


cdef inline int rectangle_place(const Layout* layout, const Rectangle* rectangle) noexcept nogil:
    """The ledge that the rectangle lies on and can stop on, or NOWHERE."""
    cdef double bottom = rectangle.y + rectangle.height / 2
    if fabs(rectangle.lean) > 0.04 or fabs(rectangle.spin) > 0.25 or fabs(rectangle.vy) > 25:
        return NOWHERE
    cdef int ledge = place_below(layout, LEDGE, rectangle.x, bottom - 6)
    cdef double stop = rectangle.x + sign(rectangle.vx) * runway(rectangle.vx, SLIDE_BRAKING)
    if ledge == NOWHERE or layout.places[ledge].y > bottom + 6 or not stays_on(&layout.places[ledge], stop):
        return NOWHERE
    return ledge


cdef inline int circle_place(const Layout* layout, const Poses* poses, int ledge) noexcept nogil:
    """The place that the circle is on, or is hopping on, and can stay on, or NOWHERE."""
    cdef const Circle* circle = &poses.circle
    cdef const Rectangle* rectangle = &poses.rectangle
    cdef bint riding = is_over_rectangle(layout, poses)
    cdef int place = seat_at(layout, ledge, rectangle.x) if riding else place_below(
        layout, PLATFORM, circle.x, circle.y
    )
    if place == NOWHERE:
        return NOWHERE
    cdef double surface = top_of(rectangle) if riding else layout.places[place].y
    cdef double impact = impact_speed(circle, surface), wait = time_to_land(circle, surface), drift, speed
    if runway(impact, GRAVITY) > LOW_BOUNCE:
        return NOWHERE
    if riding:
        speed = circle.vx - rectangle.vx
        drift = fabs(circle.x - rectangle.x + speed * (wait + 0.2))
        return place if fabs(speed) < 45 and drift < rectangle.width / 2 - 8 else NOWHERE
    speed = rolling_speed(circle, 0)
    drift = circle.x + circle.vx * wait
    if not stays_on(&layout.places[place], drift):
        return NOWHERE
    drift += speed * impact / GRAVITY + sign(speed) * runway(speed, ACCELERATION)
    return place if stays_on(&layout.places[place], drift) else NOWHERE
