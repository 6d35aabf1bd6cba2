"""The rectangle's navigator. Its graph has a node for the end of each move and pickup, so costs know the speed."""

cimport cython
from libc.math cimport INFINITY, fabs, hypot
from libc.stdint cimport int32_t, uint8_t, uint64_t

import numpy as np

from gfcore_ext.control.navigator cimport NO_MOVE, Leg, LegStatus, Navigator, Request
from gfcore_ext.control.rectangle.driver cimport (
    drive, goto_task, move_task, pickup_task, recovery_task, stretch_under,
)
from gfcore_ext.control.rectangle.stance cimport Stance, stance_of
from gfcore_ext.control.rectangle.task cimport VARIANTS, Onward, Task, onward_speed
from gfcore_ext.control.router cimport Itinerary, Link, Router
from gfcore_ext.core.array cimport Array, array_append, array_free
from gfcore_ext.core.bits cimport bit
from gfcore_ext.core.constants cimport FRAME_SECONDS, MIN_SIDE, RECTANGLE_SIDE
from gfcore_ext.graphs.adjacency cimport Adjacency, Edge, Node
from gfcore_ext.graphs.rectangle.dynamics cimport (
    ACCELERATION, BRAKING, clamp, morph_seconds, runway, side_of, slide_seconds, speed_after,
)
from gfcore_ext.graphs.rectangle.flight cimport Pose
from gfcore_ext.graphs.rectangle.footing cimport NOWHERE, PITCH, SHAPES, Place, Stretch, end_of, height_of, nearest_place
from gfcore_ext.graphs.rectangle.model cimport Pickup, RectangleModel
from gfcore_ext.graphs.rectangle.moves cimport DROP, LEAP, Move, Moves, find_falls
from gfcore_ext.physics.types cimport CIRCLE, RECTANGLE, State

cdef enum:
    BLAMED_MOVES = 4     # of an edge: its own, and the first pickups that it passes
    MAX_STOPS = 8        # that a leg looks ahead to
    PASSING_SPEED = 300  # px/s at the last diamond
    FALL_PENALTY = 20    # seconds, at most: a fall that has begun cannot be banned
    OVERSHOOT = 8        # seconds, for a way that it cannot brake for before a ledge
    NEAR_ENOUGH = 4      # px from a destination
    RECOVERY_SECONDS = 2

cdef double RISK_AVERSION = 1.5
cdef double MISS_SECONDS = 10  # for each pixel by which a stretch misses a destination

EDGE = np.dtype([("source", "i4"), ("target", "i4"), ("cost", "f8"), ("diamonds", "u8")])
NODE = np.dtype([("x", "f8"), ("y", "f8"), ("diamonds", "u8")])


cdef struct Origin:  # where a slide begins
    int stretch
    double x, speed


cdef struct Stop:  # a task that is coming up
    int node
    double x


cdef struct Agenda:
    int count
    Stop stops[MAX_STOPS]
    uint64_t taken  # after them


# Nodes are numbered like the navigator's moves: the model's moves, then its pickups. One more stands for any landing.

cdef inline const Pickup* pickup_at(RectangleModel model, int node) noexcept nogil:
    return model.pickups + (node - model.n_moves) if node >= model.n_moves else NULL


cdef inline Origin origin_at(RectangleModel model, int node) noexcept nogil:
    cdef const Pickup* pickup = pickup_at(model, node)
    if pickup != NULL:
        return Origin(stretch=pickup.stretch, x=pickup.x, speed=0)
    return Origin(stretch=model.moves[node].target, x=model.moves[node].landing_x, speed=model.moves[node].landing_speed)


cdef inline double x_of(RectangleModel model, int node) noexcept nogil:
    return model.moves[node].x if node < model.n_moves else pickup_at(model, node).x


cdef inline int task_count(RectangleModel model, int stretch) noexcept nogil:
    cdef int moves = model.first_move[stretch + 1] - model.first_move[stretch]
    return moves + model.first_pickup[stretch + 1] - model.first_pickup[stretch]


cdef inline int task_node(RectangleModel model, int stretch, int index) noexcept nogil:
    cdef int moves = model.first_move[stretch + 1] - model.first_move[stretch]
    return model.first_move[stretch] + index if index < moves else model.n_moves + model.first_pickup[stretch] + index - moves


cdef inline bint is_passed(const Pickup* pickup, double x, double other_x) noexcept nogil:
    return not pickup.risk and min(x, other_x) - 2 * PITCH <= pickup.x <= max(x, other_x) + 2 * PITCH


cdef Link link_to(RectangleModel model, const Origin* origin, int node, uint64_t taken, int32_t* blamed) noexcept nogil:
    """Slide to a node's task, past any diamonds on the way, and do it. `blamed` gets BLAMED_MOVES numbers."""
    cdef Link link = Link(node=node, cost=0, diamonds=0)
    cdef const Pickup* pickup = pickup_at(model, node)
    cdef const Move* move = NULL
    cdef const Stretch* stretch = model.footing.stretches + origin.stretch
    cdef double x = x_of(model, node), speed
    cdef int index, side, count = 1
    if pickup != NULL:
        link.cost = slide_seconds(origin.x, origin.speed, x, 0) + RISK_AVERSION * pickup.risk + growing_cost(pickup)
        link.diamonds = bit(pickup.diamond)
    else:
        move, side = model.moves + node, side_of(model.moves[node].speed)
        speed = speed_after(max(side * origin.speed, 0.0), ACCELERATION, side * (x - origin.x))
        link.cost = slide_seconds(origin.x, origin.speed, x, side * clamp(speed, fabs(move.speed), move.fastest))
        link.cost += move.seconds + RISK_AVERSION * move.risk
        link.diamonds = move.diamonds
    side = side_of(origin.speed)
    if stretch.is_open[side > 0] and runway(origin.speed, BRAKING) > side * (end_of(stretch, side) - origin.x) + 20:
        if pickup != NULL or move.kind == DROP or side * move.speed < 0:
            link.cost += OVERSHOOT
    for index in range(BLAMED_MOVES):
        blamed[index] = NO_MOVE if index else node
    for index in range(model.first_pickup[origin.stretch], model.first_pickup[origin.stretch + 1]):
        pickup = model.pickups + index
        if is_passed(pickup, origin.x, x) and not (taken | link.diamonds) & bit(pickup.diamond):
            link.cost += 0.5 * growing_cost(pickup)
            link.diamonds |= bit(pickup.diamond)
            if count < BLAMED_MOVES:
                blamed[count] = model.n_moves + index
                count += 1
    return link


cdef inline double growing_cost(const Pickup* pickup) noexcept nogil:
    return morph_seconds(RECTANGLE_SIDE, max(pickup.least_height, <double>RECTANGLE_SIDE))


cdef Router router_for(RectangleModel model):
    cdef int node, index, stretch, count = 0, n_nodes = model.n_moves + model.n_pickups
    cdef Origin origin
    cdef Link link
    for node in range(model.first_move[0], n_nodes):
        count += task_count(model, origin_at(model, node).stretch)
    edges, blamed = np.zeros(count + 1, EDGE), np.full((count + 1, BLAMED_MOVES), NO_MOVE, np.int32)
    cdef uint8_t[::1] edge_bytes = edges.view(np.uint8)
    cdef int32_t[:, ::1] blamed_rows = blamed
    cdef Edge* edge = <Edge*>&edge_bytes[0]
    with nogil:
        count = 0
        for node in range(model.first_move[0], n_nodes):
            origin = origin_at(model, node)
            for index in range(task_count(model, origin.stretch)):
                link = link_to(model, &origin, task_node(model, origin.stretch, index), 0, &blamed_rows[count, 0])
                if link.node != node or node < model.n_moves:
                    edge[count] = Edge(source=node, target=link.node, cost=link.cost, diamonds=link.diamonds)
                    count += 1
    return Router(Adjacency(np.zeros(n_nodes + 1, NODE), edges[:count], 0), blamed[:count] if count else None)


@cython.final
cdef class RectangleNavigator(Navigator):
    """Plans and steers for the rectangle alone."""

    cdef RectangleModel model
    cdef Router router
    cdef Array entries, entry_falls, exits  # of Link, of int, of Link
    cdef Moves falls

    def __cinit__(self, RectangleModel model not None, RectangleNavigator original=None):
        if original is not None and original.model is not model:
            raise ValueError("the original navigator is of another model")
        self.model = model
        self.router = router_for(model) if original is None else original.router.spawn()
        self.move_count = model.n_moves + model.n_pickups + model.footing.n_stretches  # a fall's is its target's

    def __dealloc__(self):
        array_free(&self.entries)
        array_free(&self.entry_falls)
        array_free(&self.exits)

    def spawn(self):
        """Another navigator on the same graph, for another thread or another purpose."""
        return RectangleNavigator(self.model, self)

    cdef void vary(self, Leg* leg, int variant) noexcept nogil:
        (<Task*>leg.memory).variant = variant % VARIANTS

    cdef LegStatus steer(self, Leg* leg, const State* state, uint64_t taken, uint8_t* moves) noexcept nogil:
        moves[CIRCLE] = 0
        return drive(self.model, <Task*>leg.memory, state, taken, moves + RECTANGLE)

    cdef bint next_leg(self, const State* state, const Request* request, Leg* leg) noexcept nogil:
        cdef Stance stance = stance_of(state, 1)
        cdef Origin origin = Origin(stretch=stretch_under(self.model, state), x=stance.x, speed=stance.vx)
        cdef Task* task = <Task*>leg.memory
        if request.destination.wanted and request.destination.who != RECTANGLE:
            return False
        leg.moves[CIRCLE], leg.moves[RECTANGLE], leg.variants = NO_MOVE, NO_MOVE, VARIANTS
        if origin.stretch != NOWHERE:
            return self.leg_from(&origin, &stance, request, leg)
        if self.falling_leg(&stance, request, leg):
            return True
        # It is wedged or tumbling. Hope for the best of the stretches beside and below it.
        cdef int slack
        for slack in range(PITCH, 320, 48):
            origin = Origin(self.model.footing.stretch_below(stance.x, stance.bottom - stance.height, slack), stance.x, 0)
            if origin.stretch != NOWHERE and self.leg_from(&origin, &stance, request, leg):
                task[0], leg.moves[RECTANGLE], leg.variants = recovery_task(), NO_MOVE, 2
                leg.route_frames += RECOVERY_SECONDS / FRAME_SECONDS
                return True
        return False

    cdef bint leg_from(self, const Origin* origin, const Stance* stance, const Request* request, Leg* leg) noexcept nogil:
        cdef Itinerary itinerary
        cdef Agenda agenda
        cdef Task* task = <Task*>leg.memory
        cdef double staying = INFINITY
        self.entries.count = self.entry_falls.count = 0
        self.add_entries(origin, request, -1, 0, 0)
        cdef bint found = self.search(request, &itinerary)
        if request.destination.wanted:
            staying = self.parking_cost(origin, request, task)
            if not found or staying <= itinerary.cost:
                leg.route_diamonds, leg.route_frames = 0, slide_seconds(origin.x, origin.speed, task.x, 0) / FRAME_SECONDS
                return hypot(task.x - stance.x, 0.5 * (task.height - stance.height)) > NEAR_ENOUGH or (
                    hypot(stance.vx, stance.vy) > NEAR_ENOUGH
                )
        if not found:
            return False
        self.fill_agenda(origin, request.taken, &itinerary, &agenda)
        cdef int node = agenda.stops[0].node
        if node < self.model.n_moves:
            task[0] = move_task(self.model.moves + node)
            task.diamonds &= ~request.taken if not request.destination.wanted else 0
        else:
            task[0] = pickup_task(self.model, node - self.model.n_moves)
        task.onward = self.onward_from(&agenda, 1, origin_at(self.model, node).x)
        if request.destination.wanted and not task.onward.known:
            task.onward = Onward(known=True, x=request.destination.x, speed=0)
        leg.moves[RECTANGLE], leg.route_diamonds, leg.route_frames = node, itinerary.diamonds, itinerary.cost / FRAME_SECONDS
        return True

    cdef bint falling_leg(self, const Stance* stance, const Request* request, Leg* leg) noexcept nogil:
        cdef Pose pose = Pose(x=stance.x, bottom=stance.bottom, vx=stance.vx, vy=stance.vy, height=stance.height)
        cdef uint64_t wanted = 0 if request.destination.wanted else ~request.taken
        cdef int index, first_fall = self.model.n_moves + self.model.n_pickups
        cdef const Move* fall
        cdef Origin origin
        cdef Itinerary itinerary
        cdef Agenda agenda
        cdef Task* task = <Task*>leg.memory
        cdef double cost
        self.falls.count = self.entries.count = self.entry_falls.count = 0
        if fabs(stance.tilt) < 0.2 or fabs(stance.vy) > 100:
            find_falls(self.model.footing, &self.model.diamonds, wanted, NOWHERE, pose, &self.falls)
        for index in range(self.falls.count):
            fall = self.falls.items + index
            origin = Origin(stretch=fall.target, x=fall.landing_x, speed=fall.landing_speed)
            cost = fall.seconds + RISK_AVERSION * fall.risk
            if request.penalties != NULL:
                cost += min(request.penalties[first_fall + fall.target], <float>FALL_PENALTY)
            self.add_entries(&origin, request, index, cost, fall.diamonds)
            if request.destination.wanted:
                cost += self.parking_cost(&origin, request, task)
            self.add_entry(Link(node=first_fall, cost=cost, diamonds=fall.diamonds), index)
        if not self.search(request, &itinerary):
            return False
        fall = self.falls.items + (<int*>self.entry_falls.items)[itinerary.entry]
        origin = Origin(stretch=fall.target, x=fall.landing_x, speed=fall.landing_speed)
        self.fill_agenda(&origin, request.taken | fall.diamonds, &itinerary, &agenda)
        task[0] = move_task(fall)
        task.onward = self.onward_from(&agenda, 0, fall.landing_x)
        leg.moves[RECTANGLE], leg.variants = first_fall + fall.target, 1
        leg.route_diamonds, leg.route_frames = itinerary.diamonds, itinerary.cost / FRAME_SECONDS
        return True

    cdef void add_entry(self, Link link, int fall) noexcept nogil:
        cdef int* number = <int*>array_append(&self.entry_falls, sizeof(int))
        cdef Link* entry = <Link*>array_append(&self.entries, sizeof(Link)) if number != NULL else NULL
        if entry != NULL:
            entry[0], number[0] = link, fall
        self.entry_falls.count = self.entries.count

    cdef void add_entries(
        self, const Origin* origin, const Request* request, int fall, double cost, uint64_t diamonds
    ) noexcept nogil:
        cdef uint64_t taken = ~<uint64_t>0 if request.destination.wanted else request.taken | diamonds
        cdef int32_t blamed[BLAMED_MOVES]
        cdef int index, node, move
        cdef Link link
        for index in range(task_count(self.model, origin.stretch)):
            node = task_node(self.model, origin.stretch, index)
            if node >= self.model.n_moves and taken & bit(pickup_at(self.model, node).diamond):
                continue
            link = link_to(self.model, origin, node, taken, blamed)
            link.cost, link.diamonds = link.cost + cost, link.diamonds | diamonds
            for move in blamed:
                if move != NO_MOVE and request.penalties != NULL:
                    link.cost += request.penalties[move]
            self.add_entry(link, fall)

    cdef bint search(self, const Request* request, Itinerary* itinerary) noexcept nogil:
        cdef const Link* entries = <Link*>self.entries.items
        cdef int node
        cdef Origin origin
        cdef Link* way_out
        cdef Task parking
        if not request.destination.wanted:
            return self.router.route(entries, self.entries.count, request.taken, request.penalties, itinerary)
        self.exits.count = 0
        for node in range(self.model.first_move[0], self.model.n_moves + 1):
            way_out = <Link*>array_append(&self.exits, sizeof(Link))
            if way_out == NULL:
                return False
            way_out[0] = Link(node=self.model.n_moves + self.model.n_pickups, cost=0, diamonds=0)
            if node < self.model.n_moves:
                origin = origin_at(self.model, node)
                way_out[0] = Link(node=node, cost=self.parking_cost(&origin, request, &parking), diamonds=0)
        return self.router.path(
            entries, self.entries.count, <Link*>self.exits.items, self.exits.count, request.penalties, itinerary
        )

    cdef double parking_cost(self, const Origin* origin, const Request* request, Task* task) noexcept nogil:
        """Of coming to rest as near to the destination as this stretch allows, and the task that does."""
        cdef const Stretch* stretch = self.model.footing.stretches + origin.stretch
        cdef double x = clamp(request.destination.x, end_of(stretch, -1) + PITCH * stretch.is_open[0], end_of(stretch, 1) - PITCH * stretch.is_open[1])
        cdef const Place* place = nearest_place(stretch, x)
        cdef int flattest = 0
        while flattest < SHAPES - 1 and not place.shapes >> flattest & 1:
            flattest += 1
        cdef double height = clamp(2 * (stretch.ground - request.destination.y), height_of(flattest), min(<int>place.tallest, 194))
        cdef double miss = hypot(x - request.destination.x, stretch.ground - 0.5 * height - request.destination.y)
        task[0] = goto_task(origin.stretch, x, height)
        return slide_seconds(origin.x, origin.speed, x, 0) + MISS_SECONDS * clamp(miss - NEAR_ENOUGH, 0, 1e4)

    cdef void fill_agenda(
        self, const Origin* origin, uint64_t taken, const Itinerary* itinerary, Agenda* agenda
    ) noexcept nogil:
        """List the route's first tasks, with the pickups that its edges pass."""
        cdef const Link* entry = <Link*>self.entries.items + itinerary.entry
        cdef const Edge* edge
        cdef Origin start = origin[0]
        cdef int index, node = entry.node
        agenda.count, agenda.taken = 0, taken if itinerary.exit < 0 else ~<uint64_t>0
        if node == self.model.n_moves + self.model.n_pickups:
            return
        self.add_stops(&start, node, agenda)
        for index in range(min(itinerary.edge_count, <int>MAX_STOPS)):
            edge = self.router.adjacency.graph.edges + itinerary.edges[index]
            start = origin_at(self.model, edge.source)
            self.add_stops(&start, edge.target, agenda)

    cdef void add_stops(self, const Origin* origin, int node, Agenda* agenda) noexcept nogil:
        cdef double x = x_of(self.model, node)
        cdef int index, first, side = side_of(x - origin.x)
        cdef const Pickup* pickup
        if node < self.model.n_moves:
            agenda.taken |= self.model.moves[node].diamonds
        while agenda.count < MAX_STOPS:
            first = node
            for index in range(self.model.first_pickup[origin.stretch], self.model.first_pickup[origin.stretch + 1]):
                pickup = self.model.pickups + index
                if is_passed(pickup, origin.x, x) and not agenda.taken & bit(pickup.diamond):
                    if first == node or side * (pickup.x - x_of(self.model, first)) < 0:
                        first = self.model.n_moves + index
            pickup = pickup_at(self.model, first)
            if pickup == NULL or not agenda.taken & bit(pickup.diamond) or not agenda.count:
                agenda.stops[agenda.count] = Stop(node=first, x=x_of(self.model, first))
                agenda.count += 1
            if pickup != NULL:
                agenda.taken |= bit(pickup.diamond)
            if first == node:
                return

    cdef Onward onward_from(self, const Agenda* agenda, int index, double x) noexcept nogil:
        """The agenda's stop, as seen from x, with the speed that those after it allow."""
        if index >= agenda.count:
            return Onward(known=False, x=0, speed=0)
        cdef Stop stop = agenda.stops[index]
        cdef const Move* move
        cdef int side = side_of(stop.x - x)
        if stop.node < self.model.n_moves:
            move = self.model.moves + stop.node
            return Onward(known=True, x=stop.x, speed=side_of(move.speed) * move.fastest)
        cdef Onward after = self.onward_from(agenda, index + 1, stop.x)
        cdef const Stretch* stretch = self.model.footing.stretches + pickup_at(self.model, stop.node).stretch
        cdef double speed = onward_speed(&after, stop.x, side) if after.known else PASSING_SPEED
        if not after.known and stretch.is_open[side > 0]:
            speed = min(speed, speed_after(0, 0.7 * BRAKING, side * (end_of(stretch, side) - stop.x)))
        return Onward(known=True, x=stop.x, speed=side * speed)
