"""The rectangle's navigator: it joins any state to the task graph, and makes a leg of the best route's first task."""

cimport cython
from libc.math cimport fabs, hypot
from libc.stdint cimport int32_t, uint8_t, uint64_t

from gfcore_ext.control.navigator cimport NO_MOVE, Destination, Leg, LegStatus, Navigator, Request
from gfcore_ext.control.rectangle.agenda cimport AGENDA_LENGTH, Agenda, add_edge, onward_from
from gfcore_ext.control.rectangle.driver cimport drive, goto_task, move_task, pickup_task, recovery_task
from gfcore_ext.control.rectangle.stance cimport Stance, stance_of
from gfcore_ext.control.rectangle.support cimport STANDING_TILT, support_of
from gfcore_ext.control.rectangle.task cimport VARIANTS, Onward, Task
from gfcore_ext.control.rectangle.task_graph cimport (
    BLAMED_MOVES, Origin, landing_node, link_to, origin_at, pickup_at, router_for, task_count, task_node,
)
from gfcore_ext.control.router cimport Itinerary, Link, Router
from gfcore_ext.core.array cimport Array, array_append, array_free
from gfcore_ext.core.bits cimport bit
from gfcore_ext.core.constants cimport FLAT_HEIGHT, FRAME_SECONDS, TALL_HEIGHT
from gfcore_ext.graphs.adjacency cimport Edge
from gfcore_ext.graphs.grid cimport Grid, Span, band_at, pixel, run_from
from gfcore_ext.graphs.rectangle.dynamics cimport clamp, slide_seconds, width_at
from gfcore_ext.graphs.rectangle.flight cimport RISK_AVERSION, Pose
from gfcore_ext.graphs.rectangle.footing cimport NOWHERE, PITCH, Stretch, end_of, nearest_place
from gfcore_ext.graphs.rectangle.model cimport RectangleModel
from gfcore_ext.graphs.rectangle.moves cimport Move, Moves, find_falls
from gfcore_ext.physics.types cimport CIRCLE, RECTANGLE, State

cdef enum:
    FALL_PENALTY = 20     # seconds, at most: a fall that has begun cannot be banned
    RECOVERY_SECONDS = 2
    MISS_SECONDS = 10     # for each pixel by which a stretch misses a destination
    NEAR_ENOUGH = 4       # px and px/s, of a destination
    TUMBLING_SPEED = 100  # px/s up or down, at which a tilted rectangle is in flight and not wedged
    SEARCH_RADIUS = 320   # px to either side of a wedged rectangle, in which it may end up

cdef uint64_t ALL = ~<uint64_t>0


@cython.final
cdef class RectangleNavigator(Navigator):
    """Plans and steers for the rectangle alone."""

    cdef RectangleModel model
    cdef Router router
    cdef Array entries, exits  # of Link
    cdef Array entry_falls     # of int: the fall that each entry begins with, if any
    cdef Moves falls

    def __cinit__(self, RectangleModel model not None, RectangleNavigator original=None):
        if original is not None and original.model is not model:
            raise ValueError("the original navigator is of another model")
        self.model = model
        self.router = router_for(model) if original is None else original.router.spawn()
        self.move_count = landing_node(model) + model.footing.n_stretches  # a fall is blamed by its target

    def __dealloc__(self):
        array_free(&self.entries)
        array_free(&self.entry_falls)
        array_free(&self.exits)

    def spawn(self):
        """Another navigator on the same graph, for another thread or another purpose."""
        return RectangleNavigator(self.model, self)

    cdef void vary(self, Leg* leg, int variant) noexcept nogil:
        task_of(leg).variant = variant % VARIANTS

    cdef LegStatus steer(self, Leg* leg, const State* state, uint64_t taken, uint8_t* moves) noexcept nogil:
        moves[CIRCLE] = 0
        return drive(self.model, task_of(leg), state, taken, moves + RECTANGLE)

    cdef bint next_leg(self, const State* state, const Request* request, Leg* leg) noexcept nogil:
        cdef Stance stance = stance_of(state, 1)
        cdef Origin origin = Origin(stretch=support_of(self.model.footing, &stance), x=stance.x, speed=stance.vx)
        if request.destination.wanted and request.destination.who != RECTANGLE:
            return False
        leg.moves[CIRCLE], leg.moves[RECTANGLE], leg.variants = NO_MOVE, NO_MOVE, VARIANTS
        if origin.stretch != NOWHERE:
            return self.standing_leg(&origin, &stance, request, leg)
        return self.falling_leg(&stance, request, leg) or self.recovering_leg(&stance, request, leg)

    cdef bint standing_leg(
        self, const Origin* origin, const Stance* stance, const Request* request, Leg* leg
    ) noexcept nogil:
        cdef Task* task = task_of(leg)
        cdef Itinerary itinerary
        self.entries.count = self.entry_falls.count = 0
        self.add_entries(origin, request, NULL, 0)
        cdef bint found = self.search(request, &itinerary)
        if request.destination.wanted:
            if parking_cost(self.model, origin, &request.destination, task) <= itinerary.cost or not found:
                leg.route_diamonds = 0
                leg.route_frames = slide_seconds(origin.x, origin.speed, task.x, 0) / FRAME_SECONDS
                return NEAR_ENOUGH < max(
                    hypot(task.x - stance.x, 0.5 * (task.height - stance.height)), hypot(stance.vx, stance.vy)
                )
        if not found:
            return False
        cdef Agenda agenda = self.agenda_of(&itinerary, origin, unwanted(request))
        cdef int node = agenda.nodes[0]
        if node < self.model.n_moves:
            task[0] = move_task(self.model.moves + node)
            task.diamonds &= ~unwanted(request)
        else:
            task[0] = pickup_task(self.model, node - self.model.n_moves)
        task.onward = onward_from(self.model, &agenda, 1, origin_at(self.model, node).x)
        describe(leg, node, &itinerary, request)
        return True

    cdef bint falling_leg(self, const Stance* stance, const Request* request, Leg* leg) noexcept nogil:
        cdef Pose pose = Pose(x=stance.x, bottom=stance.bottom, vx=stance.vx, vy=stance.vy, height=stance.height)
        cdef const Move* fall
        cdef Itinerary itinerary
        self.falls.count = self.entries.count = self.entry_falls.count = 0
        if 1000 * fabs(stance.tilt) < STANDING_TILT or fabs(stance.vy) > TUMBLING_SPEED:
            find_falls(self.model.footing, &self.model.diamonds, ~unwanted(request), NOWHERE, pose, &self.falls)
        for fall in self.falls.items[:self.falls.count]:
            self.add_fall(fall, request)
        if not self.search(request, &itinerary):
            return False
        fall = self.falls.items + (<int*>self.entry_falls.items)[itinerary.entry]
        cdef Origin origin = Origin(stretch=fall.target, x=fall.landing_x, speed=fall.landing_speed)
        cdef Agenda agenda = self.agenda_of(&itinerary, &origin, unwanted(request) | fall.diamonds)
        task_of(leg)[0], leg.variants = move_task(fall), 1
        task_of(leg).onward = onward_from(self.model, &agenda, 0, fall.landing_x)
        describe(leg, landing_node(self.model) + fall.target, &itinerary, request)
        return True

    cdef bint recovering_leg(self, const Stance* stance, const Request* request, Leg* leg) noexcept nogil:
        """It is wedged or tumbling. The route is that of the nearest stretch below it that leads anywhere."""
        cdef Origin origin = Origin(stretch=NOWHERE, x=stance.x, speed=0)
        cdef int stretch
        cdef double slack = PITCH
        while slack < SEARCH_RADIUS:
            stretch, slack = self.model.footing.stretch_below(stance.x, stance.bottom - stance.height, slack), 4 * slack
            if stretch == origin.stretch:
                continue
            origin.stretch = stretch
            if self.standing_leg(&origin, stance, request, leg):
                task_of(leg)[0], leg.moves[RECTANGLE], leg.variants = recovery_task(), NO_MOVE, 2
                leg.route_frames += RECOVERY_SECONDS / FRAME_SECONDS
                return True
        return False

    cdef void add_fall(self, const Move* fall, const Request* request) noexcept nogil:
        cdef Origin origin = Origin(stretch=fall.target, x=fall.landing_x, speed=fall.landing_speed)
        cdef double cost = fall.seconds + RISK_AVERSION * fall.risk
        cdef Task parking
        if request.penalties != NULL:
            cost += min(request.penalties[landing_node(self.model) + fall.target], <float>FALL_PENALTY)
        self.add_entries(&origin, request, fall, cost)
        if request.destination.wanted:
            cost += parking_cost(self.model, &origin, &request.destination, &parking)
        self.add_entry(Link(node=landing_node(self.model), cost=cost, diamonds=fall.diamonds), fall)

    cdef void add_entries(
        self, const Origin* origin, const Request* request, const Move* fall, double cost
    ) noexcept nogil:
        """One for each task of the origin's stretch, which `fall`, unless it is NULL, leads to at this cost."""
        cdef uint64_t diamonds = 0 if fall == NULL else fall.diamonds, taken = unwanted(request) | diamonds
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

    cdef void add_entry(self, Link link, const Move* fall) noexcept nogil:
        cdef int* number = <int*>array_append(&self.entry_falls, sizeof(int))
        cdef Link* entry = <Link*>array_append(&self.entries, sizeof(Link)) if number != NULL else NULL
        if entry != NULL:
            entry[0], number[0] = link, 0 if fall == NULL else fall - self.falls.items
        self.entry_falls.count = self.entries.count

    cdef bint search(self, const Request* request, Itinerary* itinerary) noexcept nogil:
        cdef const Link* entries = <Link*>self.entries.items
        cdef int node
        cdef Origin origin
        cdef Link* way_out
        cdef Task parking
        itinerary.cost = 0
        if not request.destination.wanted:
            return self.router.route(entries, self.entries.count, request.taken, request.penalties, itinerary)
        self.exits.count = 0
        for node in range(self.model.first_move[0], self.model.n_moves + 1):
            way_out = <Link*>array_append(&self.exits, sizeof(Link))
            if way_out == NULL:
                return False
            way_out[0] = Link(node=landing_node(self.model), cost=0, diamonds=0)  # whose entries pay for parking
            if node < self.model.n_moves:
                origin = origin_at(self.model, node)
                way_out.node, way_out.cost = node, parking_cost(self.model, &origin, &request.destination, &parking)
        return self.router.path(
            entries, self.entries.count, <Link*>self.exits.items, self.exits.count, request.penalties, itinerary
        )

    cdef Agenda agenda_of(self, const Itinerary* itinerary, const Origin* origin, uint64_t taken) noexcept nogil:
        cdef int index, node = (<Link*>self.entries.items)[itinerary.entry].node
        cdef const Edge* edge
        cdef Origin start
        cdef Agenda agenda
        agenda.count, agenda.taken = 0, taken
        if node != landing_node(self.model):
            add_edge(self.model, &agenda, origin.stretch, origin.x, node)
        for index in range(min(itinerary.edge_count, <int>AGENDA_LENGTH)):
            edge = self.router.adjacency.graph.edges + itinerary.edges[index]
            start = origin_at(self.model, edge.source)
            add_edge(self.model, &agenda, start.stretch, start.x, edge.target)
        return agenda


cdef inline Task* task_of(Leg* leg) noexcept nogil:
    return <Task*>leg.memory


cdef inline uint64_t unwanted(const Request* request) noexcept nogil:
    return ALL if request.destination.wanted else request.taken


cdef inline void describe(Leg* leg, int move, const Itinerary* itinerary, const Request* request) noexcept nogil:
    leg.moves[RECTANGLE], leg.route_diamonds = move, itinerary.diamonds
    leg.route_frames = itinerary.cost / FRAME_SECONDS
    if request.destination.wanted and not task_of(leg).onward.known:
        task_of(leg).onward = Onward(known=True, x=request.destination.x, speed=0)


cdef double parking_cost(
    RectangleModel model, const Origin* origin, const Destination* destination, Task* task
) noexcept nogil:
    """Of coming to rest as near to the destination as the origin's stretch allows. It writes the task that does."""
    cdef const Stretch* stretch = model.footing.stretches + origin.stretch
    cdef double x = clamp(
        destination.x, end_of(stretch, -1) + PITCH * stretch.is_open[0], end_of(stretch, 1) - PITCH * stretch.is_open[1]
    )
    cdef const Grid* grid = &model.footing.field.grid
    cdef const Span* room = run_from(grid, band_at(grid, stretch.ground - 1), pixel(x))
    cdef double lowest = width_at(clamp(2 * min(x - room.left, room.right + 1 - x), FLAT_HEIGHT, TALL_HEIGHT))
    cdef double tallest = min(<int>nearest_place(stretch, x).tallest, <int>TALL_HEIGHT)
    cdef double height = clamp(2 * (stretch.ground - destination.y), lowest, tallest)
    cdef double miss = hypot(x - destination.x, stretch.ground - 0.5 * height - destination.y)
    task[0] = goto_task(origin.stretch, x, height)
    return slide_seconds(origin.x, origin.speed, x, 0) + MISS_SECONDS * clamp(miss - NEAR_ENOUGH, 0, 1e4)
