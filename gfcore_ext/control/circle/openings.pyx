"""Prices each first move exactly, momentum included. The graph, whose leaps start from rest, prices the others."""

from libc.math cimport fabs

from gfcore_ext.control.circle.errands cimport aim_at, no_errand, penalty_of, seconds_until
from gfcore_ext.control.circle.plan cimport APPROACHING, FLYING, LAUNCHING
from gfcore_ext.control.circle.rolling cimport seconds_to_pass
from gfcore_ext.control.circle.stance cimport can_jump, has_jumped, motion_in
from gfcore_ext.control.router cimport Link
from gfcore_ext.core.array cimport array_append
from gfcore_ext.core.constants cimport FRAME_SECONDS, MAX_DIAMONDS
from gfcore_ext.graphs.circle.flight cimport TOP_SPEED, Flight, Landing, Motion, Scene, coast, trace_steered
from gfcore_ext.graphs.circle.graph cimport Node, first_node, nearest_node, node_at
from gfcore_ext.graphs.circle.leaps cimport Departures, departures_of, leap_at
from gfcore_ext.graphs.circle.moves cimport (
    ANY_CORNERS, FALL, JUMP, Leap, Risk, own_risk, probe_risk, risk_for, seconds_to_settle,
)

cdef enum:
    LAUNCH_STEP = 6  # frames between the moments at which a jump from a hop is tried
    SPINS = 2  # each way, that are tried in a tumble
    RIVALS = 6  # the latest links, with which a new one is compared


cdef struct Touch:  # a place on the circle's platform at which it first meets a diamond
    double x
    uint64_t diamonds  # all from the circle to here


cdef inline Opening opening_in(Phase phase, double x) noexcept nogil:
    cdef Opening opening
    opening.phase, opening.delay, opening.x, opening.errand = phase, 0, x, no_errand()
    return opening


cdef inline bint is_outdone(CircleGraph graph, const Openings* out, const Link* link) noexcept nogil:
    """Whether a recent link and a roll achieve as much for less. Most are, and the router is quicker without them."""
    cdef const Link* links = <const Link*>out.links.items
    cdef const Node* node = node_at(graph, link.node)
    cdef const Node* other
    cdef int i
    for i in range(out.links.count - 1, max(out.links.count - RIVALS, 0) - 1, -1):
        other = node_at(graph, links[i].node)
        if other.platform == node.platform and not link.diamonds & ~links[i].diamonds:
            if links[i].cost + fabs(other.x - node.x) / TOP_SPEED < link.cost:
                return True
    return False


cdef inline void add_opening(Openings* out, Link link, const Opening* opening) noexcept nogil:
    cdef Link* new_link = <Link*>array_append(&out.links, sizeof(Link))
    cdef Opening* new_opening = <Opening*>array_append(&out.openings, sizeof(Opening))
    if new_link == NULL or new_opening == NULL:
        out.links.count = out.openings.count = 0
    else:
        new_link[0], new_opening[0] = link, opening[0]


cdef inline void add_flight(
    CircleGraph graph, Openings* out, Opening* opening, const Flight* flight, const Risk* risk, double wait
) noexcept nogil:
    cdef const Landing* landing = &flight.landing
    cdef Errand* errand = &opening.errand
    cdef uint64_t gained = (errand.on_foot | landing.diamonds) & ~out.taken
    cdef bint is_last = gained and not out.wanted & ~gained
    cdef Link link = Link(node=nearest_node(graph, landing.platform, landing.x), cost=wait, diamonds=gained)
    link.cost += penalty_of(out.penalties, errand.move)
    link.cost += risk_for(risk, gained, not is_last)
    if is_last:
        link.cost += flight.collected
    else:
        link.cost += seconds_to_settle(landing) + fabs(node_at(graph, link.node).x - landing.x) / TOP_SPEED
    if not is_outdone(graph, out, &link):
        opening.x, errand.target, errand.in_flight = landing.x, landing.platform, gained & ~errand.on_foot
        add_opening(out, link, opening)


cdef int open_with_rolls(
    CircleGraph graph, Openings* out, int platform, const Roll* roll, int side, Touch* touches
) noexcept nogil:
    """Add a roll to each diamond on that side. Lists them too, the nearest first, and returns how many."""
    cdef Opening opening = opening_in(APPROACHING, roll.x)
    cdef Errand* errand = &opening.errand
    cdef int count = 0, index = nearest_node(graph, platform, roll.x)
    cdef double speed = max(side * roll.least, side * roll.most), seconds
    cdef const Node* node
    errand.platform, errand.side = platform, side
    while first_node(graph, platform) <= index < first_node(graph, platform + 1):
        node = node_at(graph, index)
        if side * (node.x - roll.x) >= 0 and node.diamonds & ~(out.taken | errand.on_foot):
            errand.via, errand.on_foot = node.x, errand.on_foot | node.diamonds & ~out.taken
            seconds = roll.wait + seconds_to_pass(fabs(node.x - roll.x), speed)
            add_opening(out, Link(node=index, cost=seconds, diamonds=errand.on_foot), &opening)
            touches[count] = Touch(x=node.x, diamonds=errand.on_foot)
            count += 1
        index += side
    return count


cdef void open_from_platform(CircleGraph graph, Openings* out, int platform, const Roll* roll) noexcept nogil:
    cdef const Departures* departures = departures_of(&graph.table, platform)
    cdef Opening opening = opening_in(APPROACHING, 0)
    cdef Errand* errand = &opening.errand
    cdef Touch touches[2][MAX_DIAMONDS]
    cdef int counts[2]
    cdef const Leap* leap
    cdef double wait
    cdef int index, k, right
    for right in range(2):
        counts[right] = open_with_rolls(graph, out, platform, roll, 2 * right - 1, touches[right])
    errand.platform = platform
    for index in range(departures.first, departures.end):
        leap = leap_at(&graph.table, index)
        if leap.flight.landing.platform == platform and not leap.flight.landing.diamonds & ~out.taken:
            continue
        right = leap.x > roll.x
        errand.move, errand.aim, errand.side, errand.on_foot = leap.move, aim_at(leap, index), 2 * right - 1, 0
        errand.aim.risk = risk_for(&leap.risk, ~out.taken, True)
        for k in range(counts[right]):
            if errand.side * (leap.x - touches[right][k].x) > 0:
                errand.via, errand.on_foot = touches[right][k].x, touches[right][k].diamonds
        wait = seconds_until(graph, errand, &errand.aim, roll, out.taken)
        add_flight(graph, out, &opening, &leap.flight, &leap.risk, wait)


cdef void open_from_flight(CircleGraph graph, Openings* out, const State* state) noexcept nogil:
    cdef const Scene* scene = &graph.terrain.scene
    cdef Opening opening = opening_in(FLYING, 0)
    cdef Flight flight
    cdef Risk risk
    cdef int k
    opening.errand.aim.kind = FALL
    for k in range(-SPINS, SPINS + 1):
        opening.errand.aim.rim = TOP_SPEED * k / <double>SPINS
        if trace_steered(scene, motion_in(state), opening.errand.aim.rim, ANY_CORNERS, &flight):
            risk = own_risk(scene, &flight.landing)
            add_flight(graph, out, &opening, &flight, &risk, 0)
            if not flight.landing.bounces:
                return


cdef void open_with_launches(CircleGraph graph, Openings* out, int platform, const State* state) noexcept nogil:
    cdef const Scene* scene = &graph.terrain.scene
    cdef Opening opening = opening_in(LAUNCHING, 0)
    cdef Errand* errand = &opening.errand
    cdef Motion jump = motion_in(state)
    cdef Flight flight
    cdef Risk risk
    cdef int k
    errand.platform, errand.aim.kind = platform, JUMP
    if has_jumped(&jump):
        return
    while can_jump(state, opening.delay):
        jump = motion_in(state)
        if not coast(scene, &jump, (opening.delay + 1) * FRAME_SECONDS) and opening.delay:
            return
        jump.vy = -scene.jump_speed
        for k in range(-1, 2):
            errand.aim.rim = k * TOP_SPEED
            if not trace_steered(scene, jump, errand.aim.rim, ANY_CORNERS, &flight):
                continue
            if flight.landing.platform != platform or flight.landing.diamonds & ~out.taken:
                errand.move = graph.table.move_count + flight.landing.platform
                risk = probe_risk(scene, JUMP, jump, &flight)
                add_flight(graph, out, &opening, &flight, &risk, opening.delay * FRAME_SECONDS)
            if not flight.landing.bounces:
                break
        opening.delay += LAUNCH_STEP
