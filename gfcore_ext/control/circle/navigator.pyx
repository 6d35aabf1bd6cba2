"""The circle's navigator. It prices every way to begin from the circle's own state, and lets the router choose one."""

import numpy as np

cimport cython
from libc.math cimport INFINITY, fabs, hypot
from libc.stdint cimport int32_t, uint8_t, uint64_t
from libc.string cimport memset

from gfcore_ext.control.circle.errands cimport (
    ANYWHERE, NO_LEAP, NOWHERE, Aim, Errand, Taste, aim_at, choose_aim, seconds_until,
)
from gfcore_ext.control.circle.rolling cimport Roll, roll_after, seconds_to_pass
from gfcore_ext.control.circle.steering cimport (
    APPROACHING, ESCAPING, FLYING, LAUNCHING, UNSET, VARIANTS, Circle, Phase, Plan, circle_in, roll_of, steer_plan,
    support_of,
)
from gfcore_ext.control.navigator cimport LEG_WORDS, NO_MOVE, Leg, LegStatus, Navigator, Request
from gfcore_ext.control.router cimport Itinerary, Link, Router
from gfcore_ext.core.array cimport Array, array_append, array_free
from gfcore_ext.core.bits cimport low_bits
from gfcore_ext.core.constants cimport AIRTIME_PER_FRAME, FRAME_SECONDS, JUMP_WINDOW, MAX_DIAMONDS
from gfcore_ext.core.platform cimport static_assert
from gfcore_ext.graphs.adjacency cimport Adjacency
from gfcore_ext.graphs.circle.flight cimport TOP_SPEED, Flight, Landing, Motion, Scene, coast, trace_steered
from gfcore_ext.graphs.circle.graph cimport CircleGraph, Edge, Node, first_node, nearest_node, node_at
from gfcore_ext.graphs.circle.leaps cimport Departures, departures_of, leap_at
from gfcore_ext.graphs.circle.moves cimport FALL, JUMP, ROLL, Leap, Risk, add_near_miss, own_risk, risk_for
from gfcore_ext.graphs.circle.platforms cimport Platform
from gfcore_ext.physics.types cimport CIRCLE, NOTHING, RECTANGLE, State

cdef enum:
    ANY_CORNERS = 99
    LAUNCH_STEP = 6  # frames between the moments at which a jump from a hop is tried
    SPINS = 2  # each way, that are tried in a tumble

cdef double SETTLING = 0.0012  # seconds lost in hops, for each px/s of the landing
cdef double LAUNCH_ERROR = 4, ERROR_SECONDS = 2, ROUGHNESS = 5
cdef double JUMP_CLIMB = 300
cdef double RUN_OUT = 160  # px beyond the last diamond at which to stop, so as not to brake for it
cdef double PARKED = 2.5
cdef object NODE_BYTES = np.dtype((np.void, sizeof(Node))), EDGE_BYTES = np.dtype((np.void, sizeof(Edge)))


cdef struct Opening:  # a way to begin, which goes with one of the router's links
    Phase phase
    int delay  # frames before a launch
    Landing landing  # its platform is NOWHERE for a roll to the link's node
    Errand errand


cdef struct Touch:  # a place on the circle's platform at which it first meets a diamond
    double x
    uint64_t diamonds  # all from the circle to here


cdef struct Cursor:  # a place along an itinerary
    int node, edge
    double x  # of the circle, which is near the node
    uint64_t taken


@cython.final
cdef class CircleNavigator(Navigator):
    """Its moves are those of the graph's leaps, and then for each platform the jumps to it from a hop."""

    cdef CircleGraph graph
    cdef Router router
    cdef Array links, openings

    def __cinit__(self, source not None):
        """`source` is a CircleGraph with a platform, or a navigator whose graph to share."""
        static_assert(sizeof(Plan) <= LEG_WORDS * sizeof(uint64_t))
        if isinstance(source, CircleNavigator):
            self.graph, self.router = (<CircleNavigator>source).graph, (<CircleNavigator>source).router.spawn()
        else:
            self.graph, self.router = source, router_for(source)
        self.move_count = self.graph.table.move_count + self.graph.terrain.scene.platform_count

    def __dealloc__(self):
        array_free(&self.links)
        array_free(&self.openings)

    def spawn(self):
        return CircleNavigator(self)

    cdef bint next_leg(self, const State* state, const Request* request, Leg* leg) noexcept nogil:
        cdef const Scene* scene = &self.graph.terrain.scene
        cdef Circle circle = circle_in(state)
        cdef Plan* plan = <Plan*>leg.memory
        cdef uint64_t taken = ~(<uint64_t>0) if request.destination.wanted else request.taken
        cdef int platform = support_of(scene, &circle.motion)
        cdef Roll roll = roll_of(&circle.motion)
        cdef Errand goal = no_errand()
        cdef Itinerary way
        cdef Flight hop
        if request.destination.wanted:
            if request.destination.who != CIRCLE:
                return False
            goal = parking_at(scene, request.destination.x, request.destination.y)
            if platform == goal.platform and fabs(roll.x - goal.aim.x) < PARKED and fabs(roll.speed) < PARKED / 2:
                return False
        elif not low_bits(scene.diamond_count) & ~taken:
            return False
        memset(leg, 0, sizeof(Leg))
        leg.moves[CIRCLE], leg.moves[RECTANGLE], leg.variants = NO_MOVE, NO_MOVE, VARIANTS
        plan.begun = plan.due = plan.took_off = plan.reviewed = UNSET
        plan.errand = plan.following = no_errand()

        self.links.count = self.openings.count = 0
        if platform < 0 and trace_steered(scene, circle.motion, circle.motion.rim, 0, &hop):
            if not (hop.landing.bounces or hop.landing.diamonds & ~taken):
                platform, roll = hop.landing.platform, roll_after(&hop.landing, circle.motion.rim)
        if platform >= 0 and platform == goal.platform:
            plan.errand, plan.phase, plan.parks = goal, APPROACHING, True
            leg.route_frames = seconds_until(self.graph, &goal, &goal.aim, &roll, taken) / FRAME_SECONDS
            return True
        if platform >= 0:
            self.open_from_platform(platform, &roll, taken, request.penalties)
        else:
            self.open_from_flight(&circle.motion, taken)
        if circle.can_jump and circle.motion.vy > -JUMP_CLIMB and (platform < 0 or roll.wait > 0):
            self.open_with_launches(state, &circle.motion, platform, taken, request.penalties)
        if not self.find_way(&goal, taken, request.penalties, &way):
            plan.phase, leg.route_diamonds = ESCAPING, self.router.adjacency.graph.diamonds & ~taken
            leg.route_frames = 1e4
            return platform < 0 and not self.links.count and (leg.route_diamonds != 0 or goal.platform >= 0)

        self.read_plan(&way, &goal, &roll, taken, request.penalties, plan)
        if plan.phase != APPROACHING:
            plan.took_off, plan.due = state.frame, state.frame + plan.due
        leg.moves[CIRCLE], leg.route_diamonds, leg.route_frames = plan.errand.move, way.diamonds, way.cost / FRAME_SECONDS
        return True

    cdef void vary(self, Leg* leg, int variant) noexcept nogil:
        cdef Plan* plan = <Plan*>leg.memory
        if variant > 0:
            plan.variant, plan.aimed = variant, False
            if plan.phase == LAUNCHING:
                plan.due += (variant + 1) // 2 * (2 if variant % 2 else -2)

    cdef LegStatus steer(self, Leg* leg, const State* state, uint64_t taken, uint8_t* moves) noexcept nogil:
        moves[RECTANGLE] = NOTHING
        return steer_plan(self.graph, <Plan*>leg.memory, state, taken, &moves[CIRCLE])

    # Ways to begin

    cdef Opening* open(self, Phase phase, int node, double cost, uint64_t diamonds) noexcept nogil:
        cdef Link* link = <Link*>array_append(&self.links, sizeof(Link))
        cdef Opening* opening = <Opening*>array_append(&self.openings, sizeof(Opening))
        if link == NULL or opening == NULL:
            self.links.count = self.openings.count = 0
            return NULL
        link[0] = Link(node=node, cost=cost, diamonds=diamonds)
        opening.phase, opening.delay, opening.landing.platform, opening.errand = phase, 0, NOWHERE, no_errand()
        return opening

    cdef Opening* open_with_flight(
        self, Phase phase, const Errand* errand, const Flight* flight, const Risk* risk, double cost, uint64_t taken
    ) noexcept nogil:
        cdef const Landing* landing = &flight.landing
        cdef uint64_t gained = (errand.on_foot | landing.diamonds) & ~taken
        cdef int node = nearest_node(self.graph, landing.platform, landing.x)
        cdef bint is_last = gained and not self.router.adjacency.graph.diamonds & ~(taken | gained)
        cost += risk_for(risk, gained, not is_last)
        if is_last:
            cost += flight.collected
        else:
            cost += landing.seconds + SETTLING * landing.vy + fabs(node_at(self.graph, node).x - landing.x) / TOP_SPEED
        cdef Opening* opening = self.open(phase, node, cost, gained)
        if opening != NULL:
            opening.landing, opening.errand = landing[0], errand[0]
            opening.errand.target, opening.errand.in_flight = landing.platform, gained & ~errand.on_foot
        return opening

    cdef int open_with_rolls(
        self, int platform, const Roll* roll, int side, uint64_t taken, Touch* touches
    ) noexcept nogil:
        """Add a roll to each diamond on that side. Lists them too, the nearest first, and returns how many."""
        cdef int count = 0, index = nearest_node(self.graph, platform, roll.x)
        cdef uint64_t gained = 0
        cdef const Node* node
        cdef Opening* opening
        cdef double speed = max(side * roll.least, side * roll.most)
        if not departures_of(&self.graph.table, platform).on_foot & ~taken:
            return 0
        while first_node(self.graph, platform) <= index < first_node(self.graph, platform + 1):
            node = node_at(self.graph, index)
            if side * (node.x - roll.x) >= 0 and node.diamonds & ~(taken | gained):
                gained |= node.diamonds & ~taken
                touches[count] = Touch(x=node.x, diamonds=gained)
                count += 1
                opening = self.open(APPROACHING, index, roll.wait + seconds_to_pass(fabs(node.x - roll.x), speed), gained)
                if opening != NULL:
                    opening.errand.platform, opening.errand.on_foot = platform, gained
                    opening.errand.side, opening.errand.via = side, node.x
            index += side
        return count

    cdef void open_from_platform(
        self, int platform, const Roll* roll, uint64_t taken, const float* penalties
    ) noexcept nogil:
        cdef const Departures* departures = departures_of(&self.graph.table, platform)
        cdef Touch touches[2][MAX_DIAMONDS]
        cdef int counts[2]
        cdef Errand errand = no_errand()
        cdef const Leap* leap
        cdef int index, k, right
        for right in range(2):
            counts[right] = self.open_with_rolls(platform, roll, 2 * right - 1, taken, touches[right])
        errand.platform = platform
        for index in range(departures.first, departures.end):
            leap = leap_at(&self.graph.table, index)
            if leap.flight.landing.platform == platform and not leap.flight.landing.diamonds & ~taken:
                continue
            right = leap.x > roll.x
            errand.move, errand.aim, errand.side, errand.on_foot = leap.move, aim_at(leap, index), 2 * right - 1, 0
            for k in range(counts[right]):
                if errand.side * (leap.x - touches[right][k].x) > 0:
                    errand.via, errand.on_foot = touches[right][k].x, touches[right][k].diamonds
            self.open_with_flight(
                APPROACHING, &errand, &leap.flight, &leap.risk,
                seconds_until(self.graph, &errand, &errand.aim, roll, taken) + penalty(penalties, leap.move), taken,
            )

    cdef void open_from_flight(self, const Motion* motion, uint64_t taken) noexcept nogil:
        """Add the landings that spin can lead to."""
        cdef Errand errand = no_errand()
        cdef Flight flight
        cdef Risk risk
        cdef int k
        errand.aim.kind = FALL
        for k in range(-SPINS, SPINS + 1):
            errand.aim.rim = TOP_SPEED * k / <double>SPINS
            if trace_steered(&self.graph.terrain.scene, motion[0], errand.aim.rim, ANY_CORNERS, &flight):
                risk = own_risk(&self.graph.terrain.scene, &flight.landing)
                self.open_with_flight(FLYING, &errand, &flight, &risk, 0, taken)
                if not flight.landing.bounces:
                    return

    cdef void open_with_launches(
        self, const State* state, const Motion* motion, int platform, uint64_t taken, const float* penalties
    ) noexcept nogil:
        """Add the jumps that can be made in the air, for a short while after each touch."""
        cdef const Scene* scene = &self.graph.terrain.scene
        cdef Errand errand = no_errand()
        cdef Opening* opening
        cdef Motion jump
        cdef Flight flight
        cdef Risk risk
        cdef int delay = 0, k
        errand.platform, errand.aim.kind = platform, JUMP
        while state.airtime + (delay + 1) * AIRTIME_PER_FRAME < JUMP_WINDOW:
            jump = motion[0]
            if not coast(scene, &jump, (delay + 1) * FRAME_SECONDS) and delay:
                return
            jump.vy = -scene.jump_speed
            for k in range(-1, 2):
                errand.aim.rim = k * TOP_SPEED
                if not trace_steered(scene, jump, errand.aim.rim, ANY_CORNERS, &flight):
                    continue
                if flight.landing.platform != platform or flight.landing.diamonds & ~taken:
                    errand.move, risk = self.graph.table.move_count + flight.landing.platform, launch_risk(scene, jump, &flight)
                    opening = self.open_with_flight(
                        LAUNCHING, &errand, &flight, &risk, delay * FRAME_SECONDS + penalty(penalties, errand.move), taken
                    )
                    if opening != NULL:
                        opening.delay = delay
                if not flight.landing.bounces:
                    break
            delay += LAUNCH_STEP

    # The route

    cdef bint find_way(self, const Errand* goal, uint64_t taken, const float* penalties, Itinerary* way) noexcept nogil:
        cdef const Link* links = <const Link*>self.links.items
        if goal.platform == NOWHERE:
            return self.router.route(links, self.links.count, taken, penalties, way)
        cdef int node = nearest_node(self.graph, goal.platform, goal.aim.x)
        cdef Link exit = Link(node=node, cost=fabs(node_at(self.graph, node).x - goal.aim.x) / TOP_SPEED, diamonds=0)
        return self.router.path(links, self.links.count, &exit, 1, penalties, way)

    cdef void read_errand(self, const Itinerary* way, const Errand* goal, Cursor* cursor, Errand* errand) noexcept nogil:
        """Go on with the errand up to the itinerary's next leap, or until it turns back from a diamond."""
        cdef const Node* node = node_at(self.graph, cursor.node)
        cdef const Edge* edge
        cdef int side, index
        errand.platform = node.platform
        while True:
            if node.diamonds & ~cursor.taken:
                side = 1 if node.x > (errand.via if errand.on_foot else cursor.x) else -1
                if errand.on_foot and side != errand.side:
                    errand.aim = stop_at(errand.via)
                    return
                errand.side, errand.via, errand.on_foot = side, node.x, errand.on_foot | node.diamonds & ~cursor.taken
                cursor.taken |= node.diamonds
            if cursor.edge == way.edge_count:
                break
            index = way.edges[cursor.edge]
            edge = <const Edge*>self.graph.edges.items + index
            cursor.node, cursor.edge, node = edge.target, cursor.edge + 1, node_at(self.graph, edge.target)
            if edge.kind != ROLL:
                index = (<const int32_t*>self.graph.edge_leaps.items)[index]
                errand.move, errand.aim = leap_at(&self.graph.table, index).move, aim_at(leap_at(&self.graph.table, index), index)
                errand.target, errand.in_flight, errand.onward = node.platform, edge.diamonds & ~cursor.taken, node.x
                cursor.x, cursor.taken = node.x, cursor.taken | edge.diamonds
                return
        cdef const Platform* platform = &self.graph.terrain.scene.platforms[errand.platform]
        cdef double x = errand.via + errand.side * RUN_OUT if errand.on_foot else cursor.x
        x = min(max(x, platform.left if platform.open_left else x), platform.right if platform.open_right else x)
        errand.aim = stop_at(goal.aim.x if goal.platform == errand.platform else x)

    cdef void read_plan(
        self, const Itinerary* way, const Errand* goal, const Roll* roll, uint64_t taken, const float* penalties,
        Plan* plan,
    ) noexcept nogil:
        cdef const Link* link = <const Link*>self.links.items + way.entry
        cdef const Opening* opening = <const Opening*>self.openings.items + way.entry
        cdef Cursor cursor = Cursor(node=link.node, edge=0, x=opening.landing.x, taken=taken | link.diamonds)
        cdef Errand third = no_errand()
        cdef Errand* errands[3]
        cdef int k
        errands[0], errands[1], errands[2] = &plan.errand, &plan.following, &third
        plan.errand, plan.phase, plan.drifts = opening.errand, opening.phase, opening.phase == FLYING
        plan.rim = plan.errand.aim.rim
        if opening.phase != APPROACHING:
            plan.due = opening.delay
        if opening.landing.platform == NOWHERE:
            self.read_errand(way, goal, &cursor, &plan.errand)
        for k in range(2):
            if errands[k].target == NOWHERE:
                break
            if goal.platform == NOWHERE and not way.diamonds & ~cursor.taken:
                errands[k].target = ANYWHERE
                break
            self.read_errand(way, goal, &cursor, errands[k + 1])
            errands[k].onward = errands[k + 1].via if errands[k + 1].on_foot else errands[k + 1].aim.start
        if plan.phase != APPROACHING:
            return

        cdef Taste taste = Taste(penalties=penalties, caution=1, seed=0, shunned=NO_LEAP)
        cdef const Flight* flight
        cdef Roll landed
        if plan.following.platform != NOWHERE:
            flight = &leap_at(&self.graph.table, plan.errand.aim.leap).flight
            landed = roll_after(&flight.landing, flight.rim)
            choose_aim(self.graph, &plan.following, NULL, &landed, taken | flight.landing.diamonds, &taste)
        choose_aim(self.graph, &plan.errand, &plan.following, roll, taken, &taste)
        plan.aimed = True
        if plan.errand.aim.leap != NO_LEAP:
            plan.errand.move = leap_at(&self.graph.table, plan.errand.aim.leap).move


cdef inline double penalty(const float* penalties, int move) noexcept nogil:
    return penalties[move] if penalties != NULL else 0


cdef inline Aim stop_at(double x) noexcept nogil:
    return Aim(kind=ROLL, leap=NO_LEAP, x=x, vx=0, start=x, rim=0, tail=0)


cdef inline Errand no_errand() noexcept nogil:
    return Errand(
        platform=NOWHERE, target=NOWHERE, move=NO_MOVE, side=1, via=0, onward=0, on_foot=0, in_flight=0, aim=stop_at(0)
    )


cdef Errand parking_at(const Scene* scene, double x, double y) noexcept nogil:
    """The errand that stops at the nearest place where the circle can stand."""
    cdef Errand errand = no_errand()
    cdef double place, least = INFINITY
    cdef int i
    for i in range(scene.platform_count):
        place = min(max(x, scene.platforms[i].left), scene.platforms[i].right)
        if hypot(place - x, scene.platforms[i].y - y) < least:
            least, errand.platform, errand.aim = hypot(place - x, scene.platforms[i].y - y), i, stop_at(place)
    return errand


cdef Risk launch_risk(const Scene* scene, Motion jump, const Flight* flight) noexcept nogil:
    cdef Risk risk = own_risk(scene, &flight.landing), lost
    cdef Motion other = jump
    cdef Flight missed
    cdef int side, k
    for side in range(-1, 2, 2):
        lost = Risk(of_flight=0, of_landing=0, of_fringe=0, fringe=0)
        for k in range(1, 4, 2):
            other.vx = jump.vx + side * k * LAUNCH_ERROR
            trace_steered(scene, other, flight.rim + ROUGHNESS * side * k * LAUNCH_ERROR, ANY_CORNERS, &missed)
            add_near_miss(&risk, &flight.landing, &missed.landing, (k - 0.75) * LAUNCH_ERROR * ERROR_SECONDS, &lost)
    return risk


cdef Router router_for(CircleGraph graph):
    cdef int32_t[:, ::1] moves = np.full((graph.edges.count, 1), NO_MOVE, np.int32)
    cdef int i
    for i in range(graph.edge_leaps.count):
        moves[i, 0] = leap_at(&graph.table, (<const int32_t*>graph.edge_leaps.items)[i]).move
    nodes, edges = graph.records()
    return Router(Adjacency(np.frombuffer(nodes, NODE_BYTES), np.frombuffer(edges, EDGE_BYTES), 0), moves)
