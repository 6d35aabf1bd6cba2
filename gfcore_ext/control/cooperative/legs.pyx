"""Turns the beginning of a schedule into a leg, and a leg into its variants."""

from libc.math cimport INFINITY, fabs
from libc.stdint cimport uint64_t
from libc.string cimport memset

from gfcore_ext.control.cooperative.feedback cimport DROP_MARGIN
from gfcore_ext.control.cooperative.plan cimport (
    ANYWHERE,
    BOOST_CROSSING,
    BOOST_TILT,
    FOLLOW,
    LAND,
    MAX_OPTIONS,
    NOT_YET,
    NO_HELP,
    PARK,
    SETTLE,
    TOGETHER,
    Plan,
    Purpose,
    plan_of,
)
from gfcore_ext.control.cooperative.scheduler cimport NO_LABEL, Label, Scheduler
from gfcore_ext.control.cooperative.situation cimport Situation, is_level_with
from gfcore_ext.control.cooperative.timing cimport BERTH, is_cornered, lacks_headroom
from gfcore_ext.control.navigator cimport NO_MOVE, Leg
from gfcore_ext.control.rectangle.driver cimport goto_task, move_task, pickup_task, recovery_task
from gfcore_ext.control.rectangle.task cimport VARIANTS, Onward, Task
from gfcore_ext.core.constants cimport DEFAULT_MAX_SECONDS, FLAT_HEIGHT, FRAME_SECONDS, RECTANGLE_SIDE, ROLL_SPEED
from gfcore_ext.graphs.circle.flight cimport ACCELERATION
from gfcore_ext.graphs.cooperative.move_table cimport MoveTable, Span
from gfcore_ext.graphs.cooperative.moves cimport (
    BOOSTED_TILT,
    SLIDE,
    WAIT,
    Move,
    boosting_post,
    direct_way,
    is_boosted,
    is_jump,
    move_cost,
    move_from,
)
from gfcore_ext.graphs.cooperative.places cimport Layout, inside, is_seat
from gfcore_ext.graphs.rectangle.dynamics cimport (
    ACCELERATION as SLIDE_ACCELERATION,
    BRAKING as SLIDE_BRAKING,
    clamp,
    side_of,
)
from gfcore_ext.graphs.rectangle.footing cimport NOWHERE
from gfcore_ext.graphs.rectangle.moves cimport TIP, Move as SoloMove
from gfcore_ext.physics.types cimport CIRCLE, RECTANGLE

cdef enum:
    CIRCLE_VARIANTS = 3
    SETTLING_VARIANTS = 8
    BOOST_TIMINGS = 3
    SETTLING_FRAMES = 700
    SPARE_FRAMES = 400  # beyond twice the time that a leg is expected to take


cdef inline bint needs_circle(const Move* move) noexcept nogil:
    return move.kind < SLIDE or is_boosted(move)


cdef inline bint needs_rectangle(const Layout* layout, const Move* move) noexcept nogil:
    return move.kind >= SLIDE or is_seat(layout, move.source) or is_seat(layout, move.target)


cdef inline bint serves(const Plan* plan, const Move* move) noexcept nogil:
    return move.target == plan.move.target and not plan.diamonds & ~move.diamonds


cdef void begin_leg(const Situation* now, Leg* leg) noexcept nogil:
    cdef Plan* plan = plan_of(leg)
    memset(leg, 0, sizeof(Leg))
    memset(plan.options, NO_MOVE, sizeof(plan.options))
    leg.moves[CIRCLE], leg.moves[RECTANGLE], leg.variants = NO_MOVE, NO_MOVE, CIRCLE_VARIANTS
    plan.move, plan.ledge = move_from(NOWHERE, WAIT, 0, 0, FLAT_HEIGHT), now.ledge
    plan.posts[CIRCLE] = plan.posts[RECTANGLE] = ANYWHERE
    plan.starts[CIRCLE], plan.starts[RECTANGLE] = now.circle.x, now.rectangle.x
    plan.landing_low, plan.landing_high = INFINITY, -INFINITY
    plan.progress.began = plan.progress.takeoff = NOT_YET
    plan.style.first, plan.style.boost_timing = TOGETHER, 1


cdef void settle_first(Purpose purpose, bint recovers, Leg* leg) noexcept nogil:
    cdef Plan* plan = plan_of(leg)
    plan.purpose, plan.deadline, leg.variants = purpose, SETTLING_FRAMES, SETTLING_VARIANTS
    plan.task, plan.progress.busy[RECTANGLE] = recovery_task(), recovers


cdef uint64_t new_diamonds(Scheduler scheduler, const Label* label) noexcept nogil:
    cdef uint64_t before = 0 if label.parent == NO_LABEL else scheduler.labels[label.parent].taken
    return scheduler.move_at(label.move).diamonds & scheduler.wanted & ~before


cdef void list_options(Scheduler scheduler, Plan* plan, double charge) noexcept nogil:
    """For each speed, the cheapest jump that serves as well as the plan's and has failed no more."""
    cdef const Span* span = &scheduler.table.spans[plan.move.source]
    cdef double costs[MAX_OPTIONS]
    cdef const Move* move
    cdef double cost
    cdef int i, gear
    for i in range(span[0].move, span[1].move):
        move = &scheduler.table.moves[i]
        if not is_jump(move) or not serves(plan, move) or scheduler.charges[i] > charge:
            continue
        gear = <int>clamp((move.speed / ROLL_SPEED + 1) * (MAX_OPTIONS // 2) + 0.5, 0, MAX_OPTIONS - 1)
        cost = move_cost(&scheduler.table.layout, move, plan.move.x, plan.move.x)
        cost += fabs(move.landing - plan.planned_landing) / ROLL_SPEED
        if plan.options[gear] == NO_MOVE or cost < costs[gear]:
            plan.options[gear], costs[gear] = i, cost


cdef void give_circle(Scheduler scheduler, const Label* label, Leg* leg) noexcept nogil:
    cdef Plan* plan = plan_of(leg)
    leg.moves[CIRCLE], plan.move = label.move, scheduler.move_at(label.move)[0]
    plan.diamonds, plan.planned_landing = new_diamonds(scheduler, label), label.x[CIRCLE]
    plan.progress.busy[CIRCLE], plan.progress.landing = True, plan.move.landing
    if label.move >= scheduler.table.move_count:
        plan.purpose = PARK
    elif is_jump(&plan.move):
        list_options(scheduler, plan, scheduler.charges[label.move])


cdef void plan_swap(const Layout* layout, const Label* before, const Move* move, Plan* plan) noexcept nogil:
    """With little headroom the circle cannot hop a rectangle that is under way, so they change sides first."""
    if before.places[CIRCLE] != plan.move.source or not is_cornered(layout, before, move):
        return
    if lacks_headroom(layout, before, max(move.height, <double>RECTANGLE_SIDE)):
        plan.side = side_of(move.x - before.x[RECTANGLE])
        plan.posts[CIRCLE] = before.x[RECTANGLE] - plan.side * BERTH
        plan.posts[CIRCLE] = inside(&layout.places[plan.move.source], plan.posts[CIRCLE], DROP_MARGIN)
        plan.posts[RECTANGLE] = before.x[CIRCLE] + plan.side * BERTH


cdef Task boosted_task(const Layout* layout, const Move* move, Plan* plan) noexcept nogil:
    """The rectangle's own controller takes it as far as the take-off, as it would for a tip."""
    cdef SoloMove solo
    memset(&solo, 0, sizeof(SoloMove))
    solo.kind, solo.source, solo.target = TIP, move.source - layout.first_ledge, move.target - layout.first_ledge
    solo.x, solo.speed, solo.fastest, solo.height = move.x, move.speed, fabs(move.speed), move.height
    plan.help = BOOST_TILT if move.kind == BOOSTED_TILT else BOOST_CROSSING
    plan.side = -side_of(move.speed) * (move.kind == BOOSTED_TILT)
    plan.posts[RECTANGLE] = move.x - direct_way(0, move.speed, SLIDE_ACCELERATION)
    return move_task(&solo)


cdef void give_rectangle(Scheduler scheduler, const Start* start, const Label* label, Leg* leg) noexcept nogil:
    cdef const Layout* layout = &scheduler.table.layout
    cdef const Move* move = scheduler.move_at(label.move)
    cdef Plan* plan = plan_of(leg)
    cdef double stop = move.landing + direct_way(move.end_speed, 0, SLIDE_BRAKING)
    leg.moves[RECTANGLE], leg.variants, plan.progress.busy[RECTANGLE] = label.move, VARIANTS, True
    if is_boosted(move):
        plan.task = boosted_task(layout, move, plan)
        return
    if label.parent != NO_LABEL and not plan.progress.busy[CIRCLE]:
        plan_swap(layout, &scheduler.labels[label.parent], move, plan)
    if move.kind == SLIDE:
        plan.task = goto_task(move.source - layout.first_ledge, move.x, move.height)
        if move.origin != NOWHERE:
            plan.task = pickup_task(scheduler.table.model, move.origin)
        return
    if move.origin == NOWHERE:
        plan.task = move_task(&start.falls.items[label.move - scheduler.table.move_count])
    else:
        plan.task = move_task(&scheduler.table.model.moves[move.origin])
    plan.task.diamonds = new_diamonds(scheduler, label)
    if is_level_with(&layout.places[plan.move.source], &layout.places[move.target]):
        plan.landing_low, plan.landing_high = min(move.landing, stop), max(move.landing, stop)


cdef Onward onward_to(Scheduler scheduler, const Label* label) noexcept nogil:
    cdef const Move* move = scheduler.move_at(label.move)
    if move.kind < SLIDE:
        return Onward(known=True, x=label.x[RECTANGLE], speed=0)
    return Onward(known=not is_boosted(move), x=move.x, speed=move.speed)


cdef bint follow_schedule(Scheduler scheduler, const Start* start, int last, Leg* leg) noexcept nogil:
    """A character whose first move needs a partner that has something else to do goes to its post meanwhile."""
    cdef const Layout* layout = &scheduler.table.layout
    cdef const Label* labels = scheduler.labels
    cdef Plan* plan = plan_of(leg)
    cdef int index = last, circle = NO_LABEL, rectangle = NO_LABEL, onward = NO_LABEL
    cdef const Move* move
    cdef double seconds = 0
    while index != NO_LABEL:
        if labels[index].move != NO_MOVE:
            move = scheduler.move_at(labels[index].move)
            if needs_circle(move):
                circle = index
            if needs_rectangle(layout, move):
                rectangle, onward = index, rectangle
        plan.move.source = plan.move.target = labels[index].places[CIRCLE]
        index = labels[index].parent

    if circle != NO_LABEL:
        move = scheduler.move_at(labels[circle].move)
        if is_boosted(move):
            plan.posts[CIRCLE] = boosting_post(move)
        elif (circle == rectangle and not start.is_adrift) or not needs_rectangle(layout, move):
            give_circle(scheduler, &labels[circle], leg)
            seconds = labels[circle].clock[CIRCLE]
        else:
            plan.posts[CIRCLE] = move.x - direct_way(0, move.speed, ACCELERATION)
    if start.is_adrift:
        plan.task, plan.progress.improvises = recovery_task(), plan.progress.busy[CIRCLE]
        plan.progress.busy[RECTANGLE] = plan.progress.improvises
    elif rectangle != NO_LABEL:
        move = scheduler.move_at(labels[rectangle].move)
        if move.kind >= SLIDE and (circle == rectangle or not is_boosted(move)):
            give_rectangle(scheduler, start, &labels[rectangle], leg)
            seconds = max(seconds, <double>labels[rectangle].clock[RECTANGLE])
            if onward != NO_LABEL:
                plan.task.onward = onward_to(scheduler, &labels[onward])
        elif circle != rectangle and move.kind < SLIDE:
            plan.posts[RECTANGLE] = labels[rectangle].x[RECTANGLE]
    plan.deadline = <int>(2 * clamp(seconds, 0, DEFAULT_MAX_SECONDS) / FRAME_SECONDS) + SPARE_FRAMES
    return plan.progress.busy[CIRCLE] or plan.progress.busy[RECTANGLE]


cdef void choose_another(MoveTable table, Plan* plan) noexcept nogil:
    """Replace the circle's move by the cheapest that serves as well at another speed, height or kind of jump."""
    cdef Move former = plan.move
    cdef const Move* move
    cdef double cost, least = INFINITY
    cdef int i
    for i in range(table.spans[former.source].move, table.spans[former.source + 1].move):
        move = &table.moves[i]
        if serves(plan, move) and (
            move.speed != former.speed or move.height != former.height or move.kind != former.kind
        ):
            cost = move_cost(&table.layout, move, plan.starts[CIRCLE], plan.starts[RECTANGLE])
            if cost < least:
                plan.move, least = move[0], cost
    plan.progress.landing, plan.deadline = plan.move.landing, plan.deadline + SPARE_FRAMES


cdef void vary_leg(MoveTable table, Leg* leg, int variant) noexcept nogil:
    """First each in turn and with more care, then the circle from another take-off."""
    cdef Plan* plan = plan_of(leg)
    if variant <= 0:
        return
    plan.task.variant = variant % VARIANTS
    memset(plan.options, NO_MOVE, sizeof(plan.options))
    if plan.purpose == SETTLE or plan.purpose == LAND:
        plan.style.seed = variant
    elif plan.help != NO_HELP:
        plan.style.boost_timing = (1 + (variant + 1) % BOOST_TIMINGS) / 2.0
    else:
        plan.style.careful = variant & 1
        if plan.progress.busy[CIRCLE] and plan.progress.busy[RECTANGLE]:
            plan.style.first, plan.task.variant = (CIRCLE if variant & 1 else RECTANGLE), (variant - 1) % VARIANTS
        if variant >= 2 and plan.progress.busy[CIRCLE] and plan.purpose == FOLLOW:
            choose_another(table, plan)
