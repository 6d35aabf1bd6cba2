"""Estimates of the frames to go, from a chain of cost fields along one order of the targets."""

from libc.math cimport fabs
from libc.string cimport memcpy

from gfcore_ext.control.problem cimport achieved
from gfcore_ext.control.trajectory cimport Waypoint, waypoint_at
from gfcore_ext.core.bits cimport bit, lowest_bit
from gfcore_ext.core.constants cimport FLAT_HEIGHT, FRAMES_PER_SECOND
from gfcore_ext.physics.types cimport CIRCLE, FLATTER, NOTHING, RECTANGLE, ROW_SIZE, TALLER, Body, write_row
from gfcore_ext.solver.heuristic.cost_field cimport UNREACHED, Way, frames_at
from gfcore_ext.solver.heuristic.field_cache cimport CachedField, find_field
from gfcore_ext.solver.heuristic.landing cimport Landing, forecast
from gfcore_ext.solver.heuristic.lattice cimport FREE, NO_POINT, point_at, x_of, y_of
from gfcore_ext.solver.heuristic.relaxed_model cimport MOUNTING, frames_to_lift

cdef enum:
    PER_TARGET = 40       # frames, so that achieving one never looks worse than hovering beside it
    LONGEST_SAVING = 150  # frames, for a target that is achieved out of turn
    NOTICE = 40           # lattice steps before a narrow place, within which the rectangle's shape counts
    CLEARANCE = 4         # px that the rectangle should be thinner than a gap

cdef float FRAMES_PER_EXCESS = 0.6  # for each pixel by which the rectangle is too thick
cdef float FLIGHT_WEIGHT = 0.9      # a little under 1, since a field underrates the jumps still to come
cdef float SLACK_WEIGHT = 0.7       # of the character with time to spare, so that it still gets on with its work
cdef float FALL_SECONDS = 0.1       # how far ahead the rectangle's fall is counted


cdef void take_order(Heuristic* heuristic, const Order* order) noexcept nogil:
    memcpy(heuristic.subgoals, &order.subgoals[0], order.count * sizeof(Subgoal))
    heuristic.count = order.count


cdef void take_order_of(Heuristic* heuristic, Trajectory trajectory, int first_frame) noexcept nogil:
    cdef const Waypoint* last = waypoint_at(trajectory, trajectory.length)
    cdef uint64_t left = last.achieved & ~waypoint_at(trajectory, first_frame).achieved
    cdef Subgoal* subgoals = heuristic.subgoals
    cdef int index, target
    heuristic.count = 0
    while left:
        target, left, index = lowest_bit(left), left & (left - 1), heuristic.count
        while index and trajectory.achieved_at[subgoals[index - 1].target] > trajectory.achieved_at[target]:
            subgoals[index], index = subgoals[index - 1], index - 1
        subgoals[index] = Subgoal(target=target, who=last.takes[RECTANGLE] & bit(target) != 0, frames=0)
        heuristic.count += 1


cdef bint link_fields(
    Heuristic* heuristic, const Problem* problem, FieldCache* cache, int model, Budget* budget
) noexcept nogil:
    cdef const CachedField* onward[2]
    cdef int index, who
    onward[CIRCLE] = onward[RECTANGLE] = NULL
    heuristic.model, heuristic.own[CIRCLE], heuristic.own[RECTANGLE] = cache.models[model], 0, 0
    for index in range(heuristic.count - 1, -1, -1):
        who = heuristic.subgoals[index].who
        onward[who] = find_field(cache, problem, model, who, heuristic.subgoals[index].target, onward[who], budget)
        if onward[who] == NULL:
            return False
        heuristic.fields[index] = onward[who].field
        heuristic.own[who] |= bit(heuristic.subgoals[index].target)
    return True


cdef inline int sign_of(float value) noexcept nogil:
    return (value > 0) - (value < 0)


cdef inline float misfit(const State* state, const Way* way, int* morph) noexcept nogil:
    """The frames that the rectangle is from a shape that fits the next narrow place. Sets the move that would help."""
    cdef int axis = way.limits[1] != 0, limit = max(way.limits[axis], FLAT_HEIGHT + CLEARANCE + 1)
    cdef float excess = 2 * state.characters[RECTANGLE].reach[axis] + CLEARANCE - limit
    if way.limits[axis] == 0 or way.to_limit >= NOTICE or not excess > 0:
        return 0
    morph[0] = FLATTER if axis else TALLER
    return FRAMES_PER_EXCESS * excess


cdef inline float ask(UserHeuristic user, const State* state) noexcept nogil:
    cdef float row[ROW_SIZE]
    write_row(state, row)
    return FRAMES_PER_SECOND * user(row, state.taken)


cdef float tour(
    const Heuristic* heuristic, int who, uint64_t done, float x, float y, float velocity, int* first
) noexcept nogil:
    """One character's frames to go. `first` gets its next subgoal, or the number of subgoals."""
    cdef float frames = 0
    cdef int index
    cdef const Subgoal* subgoal
    first[0] = heuristic.count
    for index in range(heuristic.count):
        subgoal = &heuristic.subgoals[index]
        if subgoal.who != who:
            continue
        if done & bit(subgoal.target):
            if first[0] < index:
                frames -= min(subgoal.frames / 2, <float>LONGEST_SAVING)
            continue
        frames += PER_TARGET
        if first[0] == heuristic.count:
            first[0] = index
            frames += frames_at(&heuristic.model.paces[who], heuristic.fields[index], x, y, velocity)
    return frames


cdef Estimate estimate_of(const Heuristic* heuristic, const Problem* problem, const State* state) noexcept nogil:
    cdef const RelaxedModel* model = heuristic.model
    cdef const Body* rectangle = &state.characters[RECTANGLE].body
    cdef Landing landing = Landing(x=0, y=0, vx=0, frames=0, taken=achieved(problem, state), riding=False)
    cdef Estimate estimate
    cdef float frames[2]
    cdef int first[2]
    cdef const Way* way
    cdef float x = rectangle.x, y = rectangle.y + rectangle.vy * FALL_SECONDS
    if problem.world.plays[CIRCLE]:
        landing = forecast(
            problem.world, &model.lattices[CIRCLE], state, landing.taken,
            0 if problem.destination.wanted else problem.targets, heuristic.own[CIRCLE],
        )
    if not model.lattices[RECTANGLE].flags[point_at(x, y)] & FREE:
        y = rectangle.y
    estimate = Estimate(
        frames=0, headings=[0, 0], morph=NOTHING, x=landing.x, y=landing.y, vx=landing.vx, achieved=landing.taken
    )
    frames[CIRCLE] = tour(heuristic, CIRCLE, landing.taken, landing.x, landing.y, landing.vx, &first[CIRCLE])
    frames[CIRCLE] += FLIGHT_WEIGHT * landing.frames
    frames[RECTANGLE] = tour(heuristic, RECTANGLE, landing.taken, x, y, rectangle.vx, &first[RECTANGLE])

    # Whichever character's subgoal comes first may call on the other for help.
    if first[RECTANGLE] < heuristic.count:
        way = &heuristic.fields[first[RECTANGLE]].ways[point_at(x, y)]
        estimate.headings[RECTANGLE] = sign_of(way.run)
        frames[RECTANGLE] += misfit(state, way, &estimate.morph)
        if way.lift != NO_POINT and first[RECTANGLE] < first[CIRCLE]:
            frames[CIRCLE] += (fabs(x_of(way.lift) - landing.x) + fabs(y_of(way.lift) - landing.y)) / 2
    if first[CIRCLE] < heuristic.count:
        way = &heuristic.fields[first[CIRCLE]].ways[point_at(landing.x, landing.y)]
        estimate.headings[CIRCLE] = sign_of(way.run)
        if way.lift != NO_POINT and not landing.riding:
            frames[CIRCLE] += MOUNTING
        if way.lift != NO_POINT and first[CIRCLE] < first[RECTANGLE]:
            frames[RECTANGLE] += frames_to_lift(model, way.lift, x, y, rectangle.vx)
            estimate.headings[RECTANGLE] = sign_of(x_of(way.lift) - x)

    estimate.frames = max(frames[0], frames[1]) + SLACK_WEIGHT * min(frames[0], frames[1])
    if heuristic.user != NULL:
        estimate.frames = ask(heuristic.user, state)
    if not -UNREACHED < estimate.frames < UNREACHED:
        estimate.frames = UNREACHED
    return estimate
