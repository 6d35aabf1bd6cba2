"""The circle's navigator. The router chooses among the ways to begin, and the start of its route becomes a leg."""

import numpy as np

cimport cython
from libc.math cimport INFINITY, fabs, hypot
from libc.stdint cimport int32_t, uint8_t, uint64_t
from libc.string cimport memset

from gfcore_ext.control.circle.errands cimport (
    ANYWHERE, NO_LEAP, NOWHERE, Errand, Taste, aim_at, choose_aims, no_errand, plain_taste, seconds_until, stop_at,
)
from gfcore_ext.control.circle.openings cimport (
    Opening, Openings, open_from_flight, open_from_platform, open_with_launches,
)
from gfcore_ext.control.circle.plan cimport APPROACHING, ESCAPING, FLYING, PARKED, UNSET, Plan
from gfcore_ext.control.circle.rolling cimport Roll, roll_after
from gfcore_ext.control.circle.stance cimport motion_in, roll_of, support_of
from gfcore_ext.control.circle.steering cimport VARIANTS, steer_plan, vary_plan
from gfcore_ext.control.navigator cimport LEG_WORDS, NO_MOVE, Leg, LegStatus, Navigator, Request
from gfcore_ext.control.router cimport Itinerary, Link, Router
from gfcore_ext.core.array cimport array_free
from gfcore_ext.core.bits cimport low_bits
from gfcore_ext.core.constants cimport FRAME_SECONDS
from gfcore_ext.core.platform cimport static_assert
from gfcore_ext.graphs.adjacency cimport Adjacency
from gfcore_ext.graphs.circle.flight cimport TOP_SPEED, Flight, Motion, Scene, trace_steered
from gfcore_ext.graphs.circle.graph cimport CircleGraph, Edge, Node, leap_of_edge, nearest_node, node_at
from gfcore_ext.graphs.circle.leaps cimport leap_at
from gfcore_ext.graphs.circle.moves cimport ROLL, Leap
from gfcore_ext.graphs.circle.platforms cimport Platform
from gfcore_ext.physics.types cimport CIRCLE, NOTHING, RECTANGLE, State

cdef double RUN_OUT = 160  # px beyond the last diamond at which to stop, so as not to brake for it
cdef double LOST_FRAMES = 10_000  # the estimate of a route that must begin with an escape
cdef object NODE_BYTES = np.dtype((np.void, sizeof(Node))), EDGE_BYTES = np.dtype((np.void, sizeof(Edge)))


cdef struct Cursor:  # a place along an itinerary
    const Itinerary* way
    const Errand* goal  # the errand that parks at the destination, if it has a platform
    int node, edge
    double x  # of the circle, which is near the node
    uint64_t taken


@cython.final
cdef class CircleNavigator(Navigator):
    """Its moves are those of the graph's leaps, and then for each platform the jumps to it from a hop."""

    cdef CircleGraph graph
    cdef Router router
    cdef Openings openings

    def __cinit__(self, source not None):
        """`source` is a CircleGraph with a platform, or a navigator whose graph to share."""
        static_assert(sizeof(Plan) <= LEG_WORDS * sizeof(uint64_t))
        if isinstance(source, CircleNavigator):
            self.graph, self.router = (<CircleNavigator>source).graph, (<CircleNavigator>source).router.spawn()
        else:
            self.graph, self.router = source, router_for(source)
        self.move_count = self.graph.table.move_count + self.graph.terrain.scene.platform_count

    def __dealloc__(self):
        array_free(&self.openings.links)
        array_free(&self.openings.openings)

    def spawn(self):
        return CircleNavigator(self)

    cdef bint next_leg(self, const State* state, const Request* request, Leg* leg) noexcept nogil:
        cdef const Scene* scene = &self.graph.terrain.scene
        cdef uint64_t taken = ~(<uint64_t>0) if request.destination.wanted else request.taken
        cdef Errand goal = no_errand()
        cdef Itinerary way
        cdef Roll roll
        if request.destination.wanted and request.destination.who == CIRCLE:
            goal = parking_at(scene, request.destination.x, request.destination.y)
        if goal.platform == NOWHERE and not low_bits(scene.diamond_count) & ~taken:
            return False
        cdef Plan* plan = begin_leg(leg)
        cdef int platform = base_of(scene, state, taken, &roll)
        if platform >= 0 and platform == goal.platform:
            plan.errand, plan.parks = goal, True
            leg.route_frames = seconds_until(self.graph, &goal, &goal.aim, &roll, taken) / FRAME_SECONDS
            return roll.wait > 0 or max(fabs(roll.x - goal.aim.x), 2 * fabs(roll.speed)) >= PARKED

        self.list_openings(state, platform, &roll, taken, request.penalties)
        if not self.find_way(&goal, &way):
            plan.phase, leg.route_diamonds, leg.route_frames = ESCAPING, self.openings.wanted, LOST_FRAMES
            return platform < 0 and not self.openings.links.count and (self.openings.wanted or goal.platform >= 0)
        self.read_plan(&way, &goal, state, &roll, plan)
        leg.moves[CIRCLE], leg.route_diamonds = plan.errand.move, way.diamonds
        leg.route_frames = way.cost / FRAME_SECONDS
        return True

    cdef void vary(self, Leg* leg, int variant) noexcept nogil:
        vary_plan(<Plan*>leg.memory, variant)

    cdef LegStatus steer(self, Leg* leg, const State* state, uint64_t taken, uint8_t* moves) noexcept nogil:
        moves[RECTANGLE] = NOTHING
        return steer_plan(self.graph, <Plan*>leg.memory, state, taken, &moves[CIRCLE])

    cdef void list_openings(
        self, const State* state, int platform, const Roll* roll, uint64_t taken, const float* penalties
    ) noexcept nogil:
        cdef Openings* openings = &self.openings
        openings.taken, openings.penalties = taken, penalties
        openings.wanted = self.router.adjacency.graph.diamonds & ~taken
        openings.links.count = openings.openings.count = 0
        if platform < 0 or roll.wait > 0:
            open_with_launches(self.graph, openings, platform, state)
        if platform < 0:
            open_from_flight(self.graph, openings, state)
        else:
            open_from_platform(self.graph, openings, platform, roll)

    cdef bint find_way(self, const Errand* goal, Itinerary* way) noexcept nogil:
        cdef const Openings* openings = &self.openings
        cdef const Link* links = <const Link*>openings.links.items
        if goal.platform == NOWHERE:
            return self.router.route(links, openings.links.count, openings.taken, openings.penalties, way)
        cdef int node = nearest_node(self.graph, goal.platform, goal.aim.x)
        cdef Link exit = Link(node=node, cost=fabs(node_at(self.graph, node).x - goal.aim.x) / TOP_SPEED, diamonds=0)
        return self.router.path(links, openings.links.count, &exit, 1, openings.penalties, way)

    cdef void read_plan(
        self, const Itinerary* way, const Errand* goal, const State* state, const Roll* roll, Plan* plan
    ) noexcept nogil:
        cdef const Link* link = <const Link*>self.openings.links.items + way.entry
        cdef const Opening* opening = <const Opening*>self.openings.openings.items + way.entry
        cdef uint64_t taken = self.openings.taken
        cdef Cursor cursor = Cursor(
            way=way, goal=goal, node=link.node, edge=0, x=opening.x, taken=taken | link.diamonds
        )
        cdef Taste taste = plain_taste(self.openings.penalties)
        cdef Errand third = no_errand()
        plan.errand, plan.phase, plan.drifts = opening.errand, opening.phase, opening.phase == FLYING
        if plan.errand.target == NOWHERE:
            read_errand(self.graph, &cursor, &plan.errand)
        read_sequel(self.graph, &cursor, &plan.errand, &plan.following)
        read_sequel(self.graph, &cursor, &plan.following, &third)
        if plan.phase != APPROACHING:
            plan.took_off, plan.due, plan.rim = state.frame, state.frame + opening.delay, plan.errand.aim.rim
            return
        choose_aims(self.graph, &plan.errand, &plan.following, roll, taken, &taste)
        plan.aimed = True
        if plan.errand.aim.leap != NO_LEAP:
            plan.errand.move = leap_at(&self.graph.table, plan.errand.aim.leap).move


cdef Router router_for(CircleGraph graph):
    cdef int32_t[:, ::1] moves = np.full((graph.edges.count, 1), NO_MOVE, np.int32)
    cdef int edge
    for edge in range(graph.edge_leaps.count):
        moves[edge, 0] = leap_at(&graph.table, leap_of_edge(graph, edge)).move
    nodes, edges = graph.records()
    return Router(Adjacency(np.frombuffer(nodes, NODE_BYTES), np.frombuffer(edges, EDGE_BYTES), 0), moves)


cdef inline Plan* begin_leg(Leg* leg) noexcept nogil:
    cdef Plan* plan = <Plan*>leg.memory
    memset(leg, 0, sizeof(Leg))
    leg.moves[CIRCLE], leg.moves[RECTANGLE], leg.variants = NO_MOVE, NO_MOVE, VARIANTS
    plan.phase, plan.begun, plan.due, plan.took_off, plan.reviewed = APPROACHING, UNSET, UNSET, UNSET, UNSET
    plan.errand = no_errand()
    plan.following = no_errand()
    return plan


cdef int base_of(const Scene* scene, const State* state, uint64_t taken, Roll* roll) noexcept nogil:
    """The platform that the circle is on, or will come down to with nothing to do on the way, or -1."""
    cdef Motion motion = motion_in(state)
    cdef int platform = support_of(scene, &motion)
    cdef Flight hop
    roll[0] = roll_of(&motion)
    if platform < 0 and trace_steered(scene, motion, motion.rim, 0, &hop):
        if not (hop.landing.bounces or hop.landing.diamonds & ~taken):
            platform, roll[0] = hop.landing.platform, roll_after(&hop.landing, motion.rim)
    return platform


cdef Errand parking_at(const Scene* scene, double x, double y) noexcept nogil:
    """The errand that stops at the nearest place where the circle can stand."""
    cdef Errand errand = no_errand()
    cdef double place, distance, least = INFINITY
    cdef int i
    for i in range(scene.platform_count):
        place = min(max(x, scene.platforms[i].left), scene.platforms[i].right)
        distance = hypot(place - x, scene.platforms[i].y - y)
        if distance < least:
            least, errand.platform, errand.aim = distance, i, stop_at(place)
    return errand


cdef void read_errand(CircleGraph graph, Cursor* cursor, Errand* errand) noexcept nogil:
    """Go on with the errand up to the itinerary's next leap, or until it turns back from a diamond."""
    cdef const Node* node = node_at(graph, cursor.node)
    cdef const Edge* edge
    cdef const Leap* leap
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
        if cursor.edge == cursor.way.edge_count:
            errand.aim = stop_at(last_stop(&graph.terrain.scene, cursor, errand))
            return
        index = cursor.way.edges[cursor.edge]
        edge = <const Edge*>graph.edges.items + index
        cursor.node, cursor.edge, node = edge.target, cursor.edge + 1, node_at(graph, edge.target)
        if edge.kind != ROLL:
            leap = leap_at(&graph.table, leap_of_edge(graph, index))
            errand.move, errand.aim = leap.move, aim_at(leap, leap_of_edge(graph, index))
            errand.target, errand.in_flight = node.platform, edge.diamonds & ~cursor.taken
            cursor.x, cursor.taken = node.x, cursor.taken | edge.diamonds
            return


cdef inline double last_stop(const Scene* scene, const Cursor* cursor, const Errand* errand) noexcept nogil:
    cdef const Platform* platform = &scene.platforms[errand.platform]
    cdef double x = errand.via + errand.side * RUN_OUT if errand.on_foot else cursor.x
    if cursor.goal.platform == errand.platform:
        return cursor.goal.aim.x
    return min(max(x, platform.left if platform.open_left else x), platform.right if platform.open_right else x)


cdef void read_sequel(CircleGraph graph, Cursor* cursor, Errand* errand, Errand* sequel) noexcept nogil:
    """Read the errand that follows the leap of this one, if there is such a leap and the route goes on after it."""
    if errand.target == NOWHERE:
        return
    if cursor.goal.platform == NOWHERE and not cursor.way.diamonds & ~cursor.taken:
        errand.target = ANYWHERE
        return
    read_errand(graph, cursor, sequel)
    errand.onward = sequel.via if sequel.on_foot else sequel.aim.start
