"""The navigator of the two characters: each leg is the first move of each in the best schedule from the present."""

from libc.math cimport INFINITY, fabs, hypot
from libc.stdint cimport uint64_t, uint8_t
from libc.string cimport memset

from gfcore_ext.control.cooperative.controllers cimport is_parked, steer_plan
from gfcore_ext.control.cooperative.feedback cimport DROP_MARGIN, TAKEOFF_SLACK, nearest_shape
from gfcore_ext.control.cooperative.plan cimport (
    ANYWHERE,
    FOLLOW,
    LAND,
    MAX_OPTIONS,
    NOT_YET,
    PARK,
    SETTLE,
    TOGETHER,
    Plan,
    Purpose,
)
from gfcore_ext.control.cooperative.scheduler cimport MAX_EXTRAS, NO_LABEL, Label, Reachability, Scheduler
from gfcore_ext.control.cooperative.situation cimport (
    Rectangle,
    Situation,
    catching_slack,
    forecast,
    is_bound_to_board,
    is_level_with,
    read_state,
)
from gfcore_ext.control.cooperative.timing cimport (
    BERTH,
    BOARDING_SECONDS,
    SETTLING_SECONDS,
    is_cornered,
    lacks_headroom,
    place_at,
)
from gfcore_ext.control.navigator cimport NO_MOVE, Destination, Leg, LegStatus, Navigator, Request
from gfcore_ext.control.rectangle.driver cimport goto_task, move_task, pickup_task, recovery_task, stretch_under
from gfcore_ext.control.rectangle.task cimport VARIANTS, Onward
from gfcore_ext.core.bits cimport low_bits, popcount
from gfcore_ext.core.constants cimport (
    CIRCLE_RADIUS,
    DEFAULT_MAX_SECONDS,
    FLAT_HEIGHT,
    FRAME_SECONDS,
    RECTANGLE_SIDE,
    ROLL_SPEED,
    TALL_HEIGHT,
)
from gfcore_ext.core.platform cimport static_assert
from gfcore_ext.graphs.circle.flight cimport ACCELERATION
from gfcore_ext.graphs.cooperative.move_table cimport MoveTable
from gfcore_ext.graphs.cooperative.moves cimport (
    BOOSTED_TILT,
    RIDE,
    ROLL,
    SLIDE,
    WAIT,
    Move,
    boosting_post,
    is_jump,
    move_cost,
    move_from,
)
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
from gfcore_ext.graphs.cooperative.rectangle_moves cimport adopt
from gfcore_ext.graphs.rectangle.dynamics cimport (
    ACCELERATION as SLIDE_ACCELERATION,
    BRAKING as SLIDE_BRAKING,
    clamp,
    runway,
    side_of,
)
from gfcore_ext.graphs.rectangle.flight cimport Pose
from gfcore_ext.graphs.rectangle.footing cimport NOWHERE
from gfcore_ext.graphs.rectangle.moves cimport TIP, Move as SoloMove, Moves as SoloMoves, find_falls
from gfcore_ext.physics.types cimport CIRCLE, RECTANGLE, State

cdef enum:
    CIRCLE_VARIANTS = 3
    BOOST_VARIANTS = 6
    SETTLING_VARIANTS = 16
    SETTLING_FRAMES = 700
    SPARE_FRAMES = 400      # beyond twice the time that a leg is expected to take
    DESTINATION_SLACK = 10  # px from where a character can rest
    FOOTING_SLACK = 6       # px that the rectangle may be sunk into its ledge
    STRAY_SLACK = 200       # px beside a ledge, from which a tumbling rectangle may reach it
    RECOVERY_SECONDS = 2

cdef extern from *:
    const double TUMBLING_LEAN "0.2"  # radians
    const double TUMBLING_SPIN "1.0"  # radians a second
    const double BOOST_LEAN "0.6"     # radians
    const double PARKED_SLACK "1.3"   # so that a character that has just parked is not sent to park again


cdef inline Plan* plan_of(Leg* leg) noexcept nogil:
    static_assert(sizeof(Plan) <= sizeof(leg.memory))
    return <Plan*>leg.memory


cdef inline bint serves(const Plan* plan, const Move* move) noexcept nogil:
    return move.target == plan.move.target and not plan.diamonds & ~move.diamonds


cdef inline bint needs_circle(const Move* move) noexcept nogil:
    return move.kind < SLIDE or move.kind == BOOSTED_TILT


cdef inline bint needs_rectangle(const Layout* layout, const Move* move) noexcept nogil:
    return move.kind >= SLIDE or is_seat(layout, move.source) or is_seat(layout, move.target)


cdef class CooperativeNavigator(Navigator):
    cdef MoveTable table
    cdef Scheduler scheduler
    cdef bint is_adrift  # the rectangle is on no ledge, and has no fall to steer
    cdef SoloMoves falls  # the first of the scheduler's extras, as the rectangle's own controller knows them

    def __cinit__(self, Reachability reachability not None):
        self.table, self.scheduler = reachability.table, Scheduler(reachability)
        self.move_count = self.table.move_count + MAX_EXTRAS

    def spawn(self):
        return CooperativeNavigator(self.scheduler.reachability)

    cdef bint next_leg(self, const State* state, const Request* request, Leg* leg) noexcept nogil:
        cdef const Layout* layout = &self.table.layout
        cdef uint64_t wanted = 0 if request.destination.wanted else low_bits(layout.scene.diamond_count) & ~request.taken
        cdef int stretch = stretch_under(self.table.model, state), ledge = layout.first_ledge + stretch
        cdef Situation now
        if not (wanted or request.destination.wanted):
            return False
        read_state(self.table, state, &now)
        if stretch == NOWHERE:
            ledge = place_below(
                layout, LEDGE, now.rectangle.x, now.rectangle.y + now.rectangle.height / 2 - FOOTING_SLACK
            )
        forecast(&now, ledge)
        self.scheduler.begin(wanted, request.penalties)
        self.add_roots(&now, stretch == NOWHERE)
        cdef bint is_placed = self.scheduler.label_count > 0
        if request.destination.wanted and not self.add_goals(&now, &request.destination):
            return False
        cdef int last = self.scheduler.search()
        memset(leg, 0, sizeof(Leg))
        self.begin_plan(&now, leg)
        if last != NO_LABEL:
            leg.route_diamonds = self.scheduler.prospects(last) & wanted
            leg.route_frames = self.scheduler.labels[last].cost / FRAME_SECONDS
            if self.follow(last, leg):
                return True
        elif not is_placed:
            leg.route_diamonds, leg.route_frames = self.hopes(&now) & wanted, SETTLING_FRAMES * (1 + popcount(wanted))
        elif not now.airborne and stretch != NOWHERE:
            return False
        self.settle(leg, LAND if is_placed and not self.is_adrift else SETTLE, stretch == NOWHERE)
        return True

    cdef uint64_t hopes(self, const Situation* now) noexcept nogil:
        """What can be expected of characters in no place: all that can be reached from any places below them."""
        cdef const Layout* layout = now.layout
        cdef uint64_t diamonds = 0
        cdef int circle, ledge
        for ledge in range(layout.first_ledge, layout.place_count):
            for circle in range(layout.first_seat):
                if is_near_below(&layout.places[circle], now.circle.x, now.circle.y) and (
                    is_near_below(&layout.places[ledge], now.rectangle.x, now.rectangle.y)
                ):
                    diamonds |= self.scheduler.reachability.at(circle, ledge)[0]
        return diamonds

    cdef void add_roots(self, const Situation* now, bint is_falling) noexcept nogil:
        """Start a schedule from each place where the circle can come down, with each fall that the rectangle has."""
        cdef const Rectangle* rectangle = &now.rectangle
        cdef Label root
        cdef Move fall
        cdef int i
        self.falls.count = 0
        cdef bint is_tumbling = fabs(rectangle.lean) > TUMBLING_LEAN or fabs(rectangle.spin) > TUMBLING_SPIN
        self.is_adrift = False
        memset(&root, 0, sizeof(Label))
        if now.seat != NOWHERE and catching_slack(now, now.seat, &now.top) >= 0 and (
            not is_falling or now.aboard and not is_tumbling
        ):
            place_at(&root, RECTANGLE, now.ledge, now.top.x, now.top.vx / (1 + now.airborne), now.top.seconds)
            place_at(&root, CIRCLE, now.seat, now.top.x, now.top.vx / (1 + now.airborne), now.top.seconds)
            root.taken, root.calm = now.top.diamonds, now.top.seconds + BOARDING_SECONDS * now.airborne
            self.scheduler.add_root(root, NO_MOVE)
        if now.platform == NOWHERE or now.room < -TAKEOFF_SLACK or is_bound_to_board(now):
            return
        place_at(&root, RECTANGLE, now.ledge, rectangle.x, rectangle.vx, 0)
        if now.seat != NOWHERE and fabs(now.top.x - rectangle.x) < 2 * BERTH:  # it must let the circle by
            root.clock[RECTANGLE] = now.top.seconds
        place_at(&root, CIRCLE, now.platform, now.ground.x, now.ground.vx / (1 + now.airborne), now.ground.seconds)
        root.taken, root.calm = now.ground.diamonds, now.ground.seconds + SETTLING_SECONDS * now.airborne
        if not is_falling:
            self.scheduler.add_root(root, NO_MOVE)
        elif rectangle.x == self.table.model.start_x and rectangle.y == self.table.model.start_y:
            for i in range(self.table.spans[now.layout.place_count].move, self.table.move_count):
                self.scheduler.add_root(root, i)
        elif not is_tumbling:
            find_falls(
                self.table.model.footing, &self.table.model.diamonds, self.scheduler.wanted, NOWHERE,
                Pose(rectangle.x, rectangle.y + rectangle.height / 2, rectangle.vx, rectangle.vy, rectangle.height),
                &self.falls,
            )
            for i in range(self.falls.count):
                fall = adopt(now.layout, &self.falls.items[i], NOWHERE)
                self.scheduler.add_root(root, self.scheduler.add_extra(&fall, False))
        if not self.scheduler.label_count:  # the circle need not wait for the rectangle to find its feet
            place_at(&root, RECTANGLE, self.likeliest_ledge(now), rectangle.x, 0, RECOVERY_SECONDS)
            self.is_adrift = True
            if root.places[RECTANGLE] != NOWHERE:
                self.scheduler.add_root(root, NO_MOVE)

    cdef int likeliest_ledge(self, const Situation* now) noexcept nogil:
        cdef int stretch = self.table.model.footing.stretch_below(now.rectangle.x, now.rectangle.y, STRAY_SLACK)
        return now.ledge if now.ledge != NOWHERE or stretch == NOWHERE else now.layout.first_ledge + stretch

    cdef bint add_goals(self, const Situation* now, const Destination* destination) noexcept nogil:
        """Add a move for each place in which the character can rest there. False if it does so already."""
        cdef const Place* place
        cdef double height, miss
        cdef Move move
        cdef int i
        for i in range(now.layout.first_seat * (destination.who == RECTANGLE), now.layout.place_count):
            place = &now.layout.places[i]
            if destination.who == RECTANGLE:
                height = clamp(2 * (place.y - destination.y), FLAT_HEIGHT, TALL_HEIGHT)
                miss = place.y - height / 2 - destination.y
            elif place.kind == LEDGE:
                break
            else:
                height = clamp(place.y - CIRCLE_RADIUS - destination.y, FLAT_HEIGHT, TALL_HEIGHT) * (place.kind == SEAT)
                miss = place.y - CIRCLE_RADIUS - height - destination.y
            move = move_from(i, SLIDE if place.kind == LEDGE else RIDE if place.kind == SEAT else ROLL, 0, 0, height)
            move.x = move.landing = inside(place, destination.x, TAKEOFF_SLACK)
            if not hypot(miss, move.x - destination.x) <= DESTINATION_SLACK:
                continue
            if place.kind != PLATFORM and not shapes_at(place, move.x) >> nearest_shape(~0, height) & 1:
                continue
            if is_parked(now, &move, PARKED_SLACK):
                return False
            self.scheduler.add_extra(&move, True)
        return True

    cdef void begin_plan(self, const Situation* now, Leg* leg) noexcept nogil:
        cdef Plan* plan = plan_of(leg)
        leg.moves[CIRCLE], leg.moves[RECTANGLE], leg.variants = NO_MOVE, NO_MOVE, CIRCLE_VARIANTS
        plan.move, plan.ledge = move_from(NOWHERE, WAIT, 0, 0, FLAT_HEIGHT), now.ledge
        memset(plan.options, NO_MOVE, sizeof(plan.options))
        plan.posts[CIRCLE] = plan.posts[RECTANGLE] = ANYWHERE
        plan.starts[CIRCLE], plan.starts[RECTANGLE] = now.circle.x, now.rectangle.x
        plan.progress.began = plan.progress.takeoff = NOT_YET
        plan.style.first, plan.style.boost_lean = TOGETHER, BOOST_LEAN
        plan.landing_low, plan.landing_high = INFINITY, -INFINITY

    cdef void settle(self, Leg* leg, Purpose purpose, bint recovers) noexcept nogil:
        cdef Plan* plan = plan_of(leg)
        plan.purpose, plan.deadline, leg.variants = purpose, SETTLING_FRAMES, SETTLING_VARIANTS
        plan.task, plan.progress.busy[RECTANGLE] = recovery_task(), recovers

    cdef bint follow(self, int last, Leg* leg) noexcept nogil:
        """Give each character its first move. One whose partner has something else to do first goes to its post."""
        cdef const Layout* layout = &self.table.layout
        cdef const Label* labels = self.scheduler.labels
        cdef Plan* plan = plan_of(leg)
        cdef int index = last, circle = NO_LABEL, rectangle = NO_LABEL, onward = NO_LABEL
        cdef const Move* move
        cdef double seconds = 0
        while index != NO_LABEL:
            if labels[index].move != NO_MOVE:
                move = self.scheduler.move_at(labels[index].move)
                circle = index if needs_circle(move) else circle
                if needs_rectangle(layout, move):
                    rectangle, onward = index, rectangle
            plan.move.source = plan.move.target = labels[index].places[CIRCLE]
            index = labels[index].parent
        if circle != NO_LABEL:
            move = self.scheduler.move_at(labels[circle].move)
            if move.kind == BOOSTED_TILT:
                plan.posts[CIRCLE] = boosting_post(move)
            elif circle == rectangle and not self.is_adrift or not needs_rectangle(layout, move):
                self.give_circle(&labels[circle], leg)
                seconds = labels[circle].clock[CIRCLE]
            else:
                plan.posts[CIRCLE] = move.x - side_of(move.speed) * runway(move.speed, ACCELERATION)
        if self.is_adrift:
            if not plan.progress.busy[CIRCLE]:
                return False
            plan.task, plan.progress.busy[RECTANGLE], plan.progress.improvises = recovery_task(), True, True
        elif rectangle != NO_LABEL:
            move = self.scheduler.move_at(labels[rectangle].move)
            if move.kind >= SLIDE and (circle == rectangle or not needs_circle(move)):
                self.give_rectangle(&labels[rectangle], leg)
                if onward != NO_LABEL:
                    plan.task.onward = self.onward_to(&labels[onward])
                seconds = max(seconds, <double>labels[rectangle].clock[RECTANGLE])
            elif circle != rectangle and move.kind < SLIDE:
                plan.posts[RECTANGLE] = labels[rectangle].x[RECTANGLE]
        plan.deadline = <int>(2 * min(seconds, <double>DEFAULT_MAX_SECONDS) / FRAME_SECONDS) + SPARE_FRAMES
        return plan.progress.busy[CIRCLE] or plan.progress.busy[RECTANGLE]

    cdef Onward onward_to(self, const Label* label) noexcept nogil:
        cdef const Move* move = self.scheduler.move_at(label.move)
        if move.kind < SLIDE:
            return Onward(known=True, x=label.x[RECTANGLE], speed=0)
        return Onward(known=move.kind != BOOSTED_TILT, x=move.x, speed=move.speed)

    cdef uint64_t new_diamonds(self, const Label* label) noexcept nogil:
        cdef uint64_t before = 0 if label.parent == NO_LABEL else self.scheduler.labels[label.parent].taken
        return self.scheduler.move_at(label.move).diamonds & self.scheduler.wanted & ~before

    cdef void give_circle(self, const Label* label, Leg* leg) noexcept nogil:
        cdef Plan* plan = plan_of(leg)
        leg.moves[CIRCLE], plan.move, plan.diamonds = label.move, self.scheduler.move_at(label.move)[0], self.new_diamonds(label)
        plan.progress.busy[CIRCLE], plan.progress.landing = True, plan.move.landing
        if label.move >= self.table.move_count:
            plan.purpose = PARK
        elif is_jump(&plan.move):
            plan.planned_landing = label.x[CIRCLE]
            self.list_options(plan, self.scheduler.charges[label.move])

    cdef void list_options(self, Plan* plan, double charge) noexcept nogil:
        """For each speed, the cheapest jump that serves as well as the plan's and has failed no more."""
        cdef double costs[MAX_OPTIONS]
        cdef const Move* move
        cdef double cost
        cdef int i, gear
        for i in range(self.table.spans[plan.move.source].move, self.table.spans[plan.move.source + 1].move):
            move = &self.table.moves[i]
            if not is_jump(move) or not serves(plan, move) or self.scheduler.charges[i] > charge:
                continue
            gear = <int>clamp((move.speed / ROLL_SPEED + 1) * (MAX_OPTIONS // 2) + 0.5, 0, MAX_OPTIONS - 1)
            cost = move_cost(&self.table.layout, move, plan.move.x, plan.move.x)
            cost += fabs(move.landing - plan.planned_landing) / ROLL_SPEED
            if plan.options[gear] == NO_MOVE or cost < costs[gear]:
                plan.options[gear], costs[gear] = i, cost

    cdef void plan_swap(self, const Label* before, const Move* move, Plan* plan) noexcept nogil:
        """With little headroom the circle cannot hop a rectangle that is under way, so they change sides first."""
        cdef const Layout* layout = &self.table.layout
        if before.places[CIRCLE] != plan.move.source or not is_cornered(layout, before, move):
            return
        if lacks_headroom(layout, before, max(move.height, <double>RECTANGLE_SIDE)):
            plan.side = side_of(move.x - before.x[RECTANGLE])
            plan.posts[CIRCLE] = inside(
                &layout.places[plan.move.source], before.x[RECTANGLE] - plan.side * BERTH, DROP_MARGIN
            )
            plan.posts[RECTANGLE] = before.x[CIRCLE] + plan.side * BERTH

    cdef void give_rectangle(self, const Label* label, Leg* leg) noexcept nogil:
        cdef const Move* move = self.scheduler.move_at(label.move)
        cdef int first_ledge = self.table.layout.first_ledge
        cdef Plan* plan = plan_of(leg)
        cdef SoloMove solo
        cdef double stop
        leg.moves[RECTANGLE], leg.variants, plan.progress.busy[RECTANGLE] = label.move, VARIANTS, True
        if label.parent != NO_LABEL and move.kind != BOOSTED_TILT and not plan.progress.busy[CIRCLE]:
            self.plan_swap(&self.scheduler.labels[label.parent], move, plan)
        if move.kind == SLIDE and move.origin == NOWHERE:
            plan.task = goto_task(move.source - first_ledge, move.x, move.height)
            return
        if move.kind == SLIDE:
            plan.task = pickup_task(self.table.model, move.origin)
            return
        if move.kind == BOOSTED_TILT:
            solo = SoloMove(
                kind=TIP, source=move.source - first_ledge, target=move.target - first_ledge, x=move.x, speed=move.speed,
                height=move.height, landing_x=move.landing, landing_speed=0, fastest=fabs(move.speed), seconds=move.seconds, risk=0, diamonds=0,
            )
            leg.variants, plan.boosts, plan.side = BOOST_VARIANTS, True, -side_of(move.speed)
            plan.posts[RECTANGLE] = move.x - side_of(move.speed) * runway(move.speed, SLIDE_ACCELERATION)
        elif move.origin == NOWHERE:
            solo = self.falls.items[label.move - self.table.move_count]
        else:
            solo = self.table.model.moves[move.origin]
        if not plan.boosts and is_level_with(
            &self.table.layout.places[plan.move.source], &self.table.layout.places[move.target]
        ):
            stop = move.landing + side_of(move.end_speed) * runway(move.end_speed, SLIDE_BRAKING)
            plan.landing_low, plan.landing_high = min(move.landing, stop), max(move.landing, stop)
        solo.diamonds = self.new_diamonds(label)
        plan.task = move_task(&solo)

    cdef void vary(self, Leg* leg, int variant) noexcept nogil:
        """First each in turn and with more care, then the circle from another take-off."""
        cdef Plan* plan = plan_of(leg)
        if variant <= 0:
            return
        plan.task.variant = variant % VARIANTS
        memset(plan.options, NO_MOVE, sizeof(plan.options))
        if plan.purpose == SETTLE or plan.purpose == LAND:
            plan.style.seed = variant
        elif plan.boosts:
            plan.style.boost_lean = BOOST_LEAN * (1 + (variant + 1) % 3) / 2
        else:
            plan.style.careful = variant & 1
            if plan.progress.busy[CIRCLE] and plan.progress.busy[RECTANGLE]:
                plan.style.first, plan.task.variant = (CIRCLE if variant & 1 else RECTANGLE), (variant - 1) % VARIANTS
            if variant >= 2 and plan.progress.busy[CIRCLE] and plan.purpose == FOLLOW:
                self.choose_another(plan)

    cdef void choose_another(self, Plan* plan) noexcept nogil:
        """Replace the circle's move by the cheapest that serves as well at another speed, height or kind of jump."""
        cdef Move former = plan.move
        cdef const Move* move
        cdef double cost, least = INFINITY
        cdef int i
        for i in range(self.table.spans[former.source].move, self.table.spans[former.source + 1].move):
            move = &self.table.moves[i]
            if not serves(plan, move) or (
                move.speed == former.speed and move.height == former.height and move.kind == former.kind
            ):
                continue
            cost = move_cost(&self.table.layout, move, plan.starts[CIRCLE], plan.starts[RECTANGLE])
            if cost < least:
                plan.move, least = move[0], cost
        plan.progress.landing, plan.deadline = plan.move.landing, plan.deadline + SPARE_FRAMES

    cdef LegStatus steer(self, Leg* leg, const State* state, uint64_t taken, uint8_t* moves) noexcept nogil:
        return steer_plan(self.table, plan_of(leg), state, taken, moves)


cdef inline bint is_near_below(const Place* place, double x, double y) noexcept nogil:
    return place.y > y and place.left - 2 * RECTANGLE_SIDE < x < place.right + 2 * RECTANGLE_SIDE
