"""The navigator of the two characters: each leg is the first move of each in the best schedule from the present."""

from libc.math cimport fabs, hypot
from libc.stdint cimport uint64_t, uint8_t
from libc.string cimport memset

from gfcore_ext.control.cooperative.controllers cimport is_parked, steer_plan
from gfcore_ext.control.cooperative.feedback cimport TAKEOFF_SLACK, nearest_shape
from gfcore_ext.control.cooperative.legs cimport Start, begin_leg, follow_schedule, settle_first, vary_leg
from gfcore_ext.control.cooperative.plan cimport LAND, SETTLE, plan_of
from gfcore_ext.control.cooperative.scheduler cimport MAX_EXTRAS, NO_LABEL, Label, Scheduler
from gfcore_ext.control.cooperative.situation cimport (
    Rectangle,
    Situation,
    catching_slack,
    forecast,
    is_bound_to_board,
    read_state,
)
from gfcore_ext.control.cooperative.timing cimport BERTH, BOARDING_SECONDS, SETTLING_SECONDS, place_at
from gfcore_ext.control.navigator cimport NO_MOVE, Destination, Leg, LegStatus, Navigator, Request
from gfcore_ext.control.rectangle.driver cimport stretch_under
from gfcore_ext.core.bits cimport low_bits, popcount
from gfcore_ext.core.constants cimport CIRCLE_RADIUS, FLAT_HEIGHT, FRAME_SECONDS, TALL_HEIGHT
from gfcore_ext.graphs.circle.flight cimport Landing
from gfcore_ext.graphs.cooperative.move_table cimport MoveTable
from gfcore_ext.graphs.cooperative.moves cimport RIDE, ROLL, SLIDE, Move, move_from
from gfcore_ext.graphs.cooperative.places cimport (
    LEDGE,
    PLATFORM,
    SEAT,
    Layout,
    Place,
    inside,
    is_seat,
    place_below,
    shapes_at,
)
from gfcore_ext.graphs.cooperative.reachability cimport Reachability
from gfcore_ext.graphs.cooperative.rectangle_moves cimport adopt
from gfcore_ext.graphs.rectangle.dynamics cimport clamp
from gfcore_ext.graphs.rectangle.flight cimport Pose
from gfcore_ext.graphs.rectangle.footing cimport NOWHERE
from gfcore_ext.graphs.rectangle.moves cimport Moves as SoloMoves, find_falls
from gfcore_ext.physics.types cimport CIRCLE, RECTANGLE, State

cdef enum:  # px
    DESTINATION_SLACK = 10  # from where a character can rest
    FOOTING_SLACK = 6       # that the rectangle may be sunk into its ledge
    STRAY_SLACK = 200       # beside a place, from which a tumbling character may reach it

cdef enum:
    LODGED_SPEED = 8  # px/s, below which a rectangle that is on no ledge is lying on something else

cdef enum:  # seconds
    RECOVERY_SECONDS = 5
    UNKNOWN_SECONDS = 7     # for each diamond, when there is no schedule to go by

cdef extern from *:
    const double TUMBLING_LEAN "0.2"  # radians
    const double TUMBLING_SPIN "1.0"  # radians a second
    const double PARKED_SLACK "1.3"   # so that a character that has just parked is not sent to park again


cdef inline bint is_near_below(const Place* place, double x, double y) noexcept nogil:
    return place.y > y and place.left - STRAY_SLACK < x < place.right + STRAY_SLACK


cdef inline bint is_tumbling(const Rectangle* rectangle) noexcept nogil:
    return fabs(rectangle.lean) > TUMBLING_LEAN or fabs(rectangle.spin) > TUMBLING_SPIN


cdef Label root_after(const Situation* now, int place, const Landing* landing) noexcept nogil:
    """The two once the circle has come down."""
    cdef bint riding = is_seat(now.layout, place)
    cdef double speed = landing.vx / (1 + now.airborne)
    cdef Label root
    memset(&root, 0, sizeof(Label))
    root.taken = landing.diamonds
    root.calm = landing.seconds + now.airborne * (BOARDING_SECONDS if riding else SETTLING_SECONDS)
    place_at(&root, CIRCLE, place, landing.x, speed, landing.seconds)
    if riding:
        place_at(&root, RECTANGLE, now.ledge, landing.x, speed, landing.seconds)
    else:
        place_at(&root, RECTANGLE, now.ledge, now.rectangle.x, now.rectangle.vx, 0)
        if now.seat != NOWHERE and fabs(now.top.x - now.rectangle.x) < 2 * BERTH:  # it must let the circle by
            root.clock[RECTANGLE] = now.top.seconds
    return root


cdef bint move_to_rest(const Layout* layout, int index, const Destination* destination, Move* move) noexcept nogil:
    """Write the move that stops at the destination in this place. False if it is not there."""
    cdef const Place* place = &layout.places[index]
    cdef double height = 0, y
    if destination.who == RECTANGLE:
        height = clamp(2 * (place.y - destination.y), FLAT_HEIGHT, TALL_HEIGHT)
        y = place.y - height / 2
    else:
        if place.kind == SEAT:
            height = clamp(place.y - CIRCLE_RADIUS - destination.y, FLAT_HEIGHT, TALL_HEIGHT)
        y = place.y - height - CIRCLE_RADIUS
    cdef int kind = SLIDE if place.kind == LEDGE else RIDE if place.kind == SEAT else ROLL
    move[0] = move_from(index, kind, inside(place, destination.x, TAKEOFF_SLACK), 0, height)
    return hypot(move.x - destination.x, y - destination.y) <= DESTINATION_SLACK and (
        place.kind == PLATFORM or shapes_at(place, move.x) >> nearest_shape(~0, height) & 1
    )


cdef class CooperativeNavigator(Navigator):
    cdef MoveTable table
    cdef Scheduler scheduler
    cdef Start start

    def __cinit__(self, Reachability reachability not None):
        self.table, self.scheduler = reachability.table, Scheduler(reachability)
        self.move_count = self.table.move_count + MAX_EXTRAS

    def spawn(self):
        return CooperativeNavigator(self.scheduler.reachability)

    cdef void vary(self, Leg* leg, int variant) noexcept nogil:
        vary_leg(self.table, leg, variant)

    cdef LegStatus steer(self, Leg* leg, const State* state, uint64_t taken, uint8_t* moves) noexcept nogil:
        return steer_plan(self.table, plan_of(leg), state, taken, moves)

    cdef bint next_leg(self, const State* state, const Request* request, Leg* leg) noexcept nogil:
        cdef const Layout* layout = &self.table.layout
        cdef uint64_t wanted = low_bits(layout.scene.diamond_count) & ~request.taken
        cdef int stretch = stretch_under(self.table.model, state)
        cdef bint is_falling = stretch == NOWHERE
        cdef Situation now
        if request.destination.wanted:
            wanted = 0
        elif not wanted:
            return False
        read_state(self.table, state, &now)
        cdef double foot = now.rectangle.top + now.rectangle.height - FOOTING_SLACK
        forecast(
            &now, place_below(layout, LEDGE, now.rectangle.x, foot) if is_falling else layout.first_ledge + stretch
        )
        self.scheduler.begin(wanted, request)
        self.add_roots(&now, is_falling)
        cdef bint is_placed = self.scheduler.label_count > 0
        if request.destination.wanted and not self.add_goals(&now, &request.destination):
            return False

        cdef int last = self.scheduler.search()
        begin_leg(&now, leg)
        if last != NO_LABEL:
            leg.route_diamonds = self.scheduler.prospects(last) & wanted
            leg.route_frames = self.scheduler.labels[last].cost / FRAME_SECONDS
            if follow_schedule(self.scheduler, &self.start, last, leg):
                return True
        elif not is_placed or self.start.is_adrift:
            leg.route_diamonds = self.hopes(&now) & wanted
            leg.route_frames = (1 + popcount(wanted)) * UNKNOWN_SECONDS / FRAME_SECONDS
            if not (leg.route_diamonds or request.destination.wanted):
                return False
        elif request.destination.wanted or not (now.airborne or is_falling):
            return False
        settle_first(LAND if is_placed and not self.start.is_adrift else SETTLE, is_falling, leg)
        return True

    cdef uint64_t hopes(self, const Situation* now) noexcept nogil:
        """What can be expected of characters in no place: all that can be reached from any places below them."""
        cdef const Layout* layout = now.layout
        cdef uint64_t diamonds = 0
        cdef int circle, ledge
        for ledge in range(layout.first_ledge, layout.place_count):
            if is_near_below(&layout.places[ledge], now.rectangle.x, now.rectangle.y):
                for circle in range(layout.first_seat):
                    if is_near_below(&layout.places[circle], now.circle.x, now.circle.y):
                        diamonds |= self.scheduler.reachability.at(circle, ledge)[0]
        return diamonds

    cdef void add_roots(self, const Situation* now, bint is_falling) noexcept nogil:
        """Start a schedule from each place where the circle can come down."""
        cdef bint can_carry = not is_falling or (now.aboard and not is_tumbling(&now.rectangle))
        self.start.falls.count, self.start.is_adrift = 0, False
        if now.seat != NOWHERE and can_carry and catching_slack(now, now.seat, &now.top) >= 0:
            self.scheduler.add_root(root_after(now, now.seat, &now.top), NO_MOVE)
        if now.platform == NOWHERE or now.room < -TAKEOFF_SLACK or is_bound_to_board(now):
            return
        cdef Label root = root_after(now, now.platform, &now.ground)
        if is_falling:
            self.add_falls(&now.rectangle, root)
        else:
            self.scheduler.add_root(root, NO_MOVE)
        if self.scheduler.label_count:
            return
        # The circle need not wait for the rectangle to find its feet.
        cdef int stretch = self.table.model.footing.stretch_below(now.rectangle.x, now.rectangle.y, STRAY_SLACK)
        self.start.is_adrift = True
        if stretch != NOWHERE:
            place_at(&root, RECTANGLE, now.layout.first_ledge + stretch, now.rectangle.x, 0, RECOVERY_SECONDS)
            if now.ledge != NOWHERE:
                root.places[RECTANGLE] = now.ledge
            self.scheduler.add_root(root, NO_MOVE)

    cdef void add_falls(self, const Rectangle* rectangle, Label root) noexcept nogil:
        """Add the root once for each way of steering the rectangle's fall."""
        cdef SoloMoves* falls = &self.start.falls
        cdef Pose pose = Pose(
            x=rectangle.x, bottom=rectangle.top + rectangle.height, vx=rectangle.vx, vy=rectangle.vy,
            height=rectangle.height,
        )
        cdef Move fall
        cdef int i
        if rectangle.x == self.table.model.start_x and rectangle.y == self.table.model.start_y:
            for i in range(self.table.spans[self.table.layout.place_count].move, self.table.move_count):
                self.scheduler.add_root(root, i)
        elif not is_tumbling(rectangle) and fabs(rectangle.vx) + fabs(rectangle.vy) > LODGED_SPEED:
            find_falls(
                self.table.model.footing, &self.table.model.diamonds, self.scheduler.wanted, NOWHERE, pose, falls
            )
            for i in range(falls.count):
                fall = adopt(&self.table.layout, &falls.items[i], NOWHERE)
                self.scheduler.add_root(root, self.scheduler.add_extra(&fall, False))

    cdef bint add_goals(self, const Situation* now, const Destination* destination) noexcept nogil:
        """Add a move for each place in which the character can rest there. False if none is needed or found."""
        cdef const Layout* layout = now.layout
        cdef bint of_circle = destination.who == CIRCLE, found = False
        cdef Move move
        cdef int i
        for i in range(0 if of_circle else layout.first_seat, layout.first_ledge if of_circle else layout.place_count):
            if move_to_rest(layout, i, destination, &move):
                if is_parked(now, &move, PARKED_SLACK):
                    return False
                self.scheduler.add_extra(&move, True)
                found = True
        return found
