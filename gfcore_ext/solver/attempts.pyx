"""Rehearse the route; explore until the goal is reached; then share the effort between other ways and polishing.

The choice never looks at the budget: a longer one continues the same course, with ever larger searches. No one setting
suits every level, so each attempt draws its own.
"""

from libc.math cimport INFINITY, ceil, sqrt
from libc.stdint cimport INT64_MAX
from libc.string cimport memset

from gfcore_ext.core.bits cimport popcount
from gfcore_ext.core.random cimport random_below, random_bits, random_unit
from gfcore_ext.solver.explorer cimport MAX_WALKERS
from gfcore_ext.solver.policy cimport chance, draw_by_ratio, draw_evenly
from gfcore_ext.solver.pool cimport Solution, agrees, best_progress, bytes_of, copy_moves
from gfcore_ext.solver.search cimport NO_BOUND

cdef enum:
    RUN_UP = 150           # frames: the most that a search at the frontier starts before it
    RIVAL_GRACE = 50       # frames
    SEEK_GROWTH = 4        # patience grows by one frame for each so many simulated
    RIVAL_GROWTH = 20
    PATIENCE_PER_CELL = 4  # sizes an archive, whose tables are slower for being too large
    SEEKS_PER_HALVING = 4  # of the margin, since some target may be within reach only just
    LEAST_MARGIN_SHARE = 8

cdef double FIRST_G_WEIGHT = 0.3, FIRST_VISIT_PENALTY = 35
cdef double RESUME_CHANCE = 0.2, RESUME_PER_TARGET = 0.05, MOST_RESUME_CHANCE = 0.7, RESUME_SKEW = 0.7


cdef inline int64_t frames_spent(const Experience* experience) noexcept nogil:
    return experience.frames[<int>SEEK] + experience.frames[<int>RIVAL] + experience.frames[<int>POLISH]


cdef inline double pace_of(const Experience* experience, const ElitePool* pool) noexcept nogil:
    """The frames simulated for each that a live game has gone on."""
    return (frames_spent(experience) + 1) / <double>pool.committed.count if pool.committed.count else INFINITY


cdef inline int first_start(double pace, const ElitePool* pool, const Solution* solution, double frames) noexcept nogil:
    """The earliest move of a solution from which an attempt of so many frames ends before the game gets there."""
    return pool.committed.count + <int>min(frames / pace, max(solution.moves.count - pool.committed.count, 0) / 2.0)


cdef int rival_bound(const ElitePool* pool, int frame, const Policy* policy) noexcept nogil:
    cdef int cost = pool.solutions[0].merit.cost
    return <int>min(cost + RIVAL_GRACE + policy.rival_slack * max(cost - frame, 0), <double>NO_BOUND)


cdef Purpose choose_purpose(const Experience* experience, bint reached, const Policy* policy) noexcept nogil:
    cdef const int64_t* frames = &experience.frames[0]
    if reached:
        return RIVAL if frames[<int>RIVAL] < policy.rival_share * (frames[<int>RIVAL] + frames[<int>POLISH]) else POLISH
    if experience.rehearses and (
        experience.leads and experience.counts[<int>REHEARSE] == 0
        or frames[<int>REHEARSE] < policy.rehearsal_share * frames_spent(experience)
    ):
        return REHEARSE
    return SEEK


cdef void draw_model(Attempt* attempt, const Policy* policy, Random* random) noexcept nogil:
    attempt.model = max(<int>random_below(random, 4) - 1, 0)
    if attempt.model:
        attempt.reach_scale = policy.reach_scale.low if attempt.model == 1 else policy.reach_scale.high


cdef const Array* plan_seek(
    Attempt* attempt, const Experience* experience, const ElitePool* pool, const Policy* policy, Random* random
) noexcept nogil:
    """Start at the frontier, at the start, or some way along a run that has the most targets."""
    cdef int seeks = experience.counts[<int>SEEK]
    cdef const Solution* solution = &pool.solutions[random_below(random, pool.count)]
    attempt.patience = <int64_t>policy.seek_patience + frames_spent(experience) // SEEK_GROWTH
    attempt.options.cell_scale = policy.seek_cell_scale
    attempt.options.margin /= min(1 << min(seeks // SEEKS_PER_HALVING, 8), <int>LEAST_MARGIN_SHARE)
    if seeks:
        attempt.options.g_weight = draw_evenly(random, policy.seek_g_weight)
        attempt.options.visit_penalty = draw_by_ratio(random, policy.seek_visit_penalty)
        draw_model(attempt, policy, random)
    else:  # fewer walkers go deep sooner, which is what an easy level needs
        attempt.options.g_weight, attempt.options.visit_penalty = FIRST_G_WEIGHT, FIRST_VISIT_PENALTY
        attempt.options.width = MAX_WALKERS // 2
    if experience.has_frontier and agrees(pool, &experience.frontier) and (
        seeks == 0 or chance(random, policy.frontier_share)
    ):
        attempt.skip = experience.frontier.count - (random_below(random, RUN_UP) if seeks else 0)
        return &experience.frontier
    if pool.count == 0:
        return NULL
    # The more targets a run has, the less it pays to achieve them all again.
    if seeks and chance(random, min(RESUME_CHANCE + RESUME_PER_TARGET * solution.merit.progress, MOST_RESUME_CHANCE)):
        attempt.skip, attempt.merit = <int>(solution.moves.count * random_unit(random) ** RESUME_SKEW), solution.merit
    return &solution.moves


cdef const Array* plan_rival(
    Attempt* attempt, const Experience* experience, const ElitePool* pool, const Policy* policy, Random* random
) noexcept nogil:
    cdef const Solution* best = &pool.solutions[0]
    attempt.skip, attempt.merit = first_start(pace_of(experience, pool), pool, best, policy.rival_patience), best.merit
    if chance(random, policy.rival_resume_share):
        attempt.skip += random_below(random, max(best.moves.count - attempt.skip, 0) * 2 // 3 + 1)
    attempt.patience = <int64_t>policy.rival_patience + frames_spent(experience) // RIVAL_GROWTH
    attempt.options.g_weight = draw_evenly(random, policy.rival_g_weight)
    attempt.options.visit_penalty = draw_by_ratio(random, policy.rival_visit_penalty)
    attempt.options.cell_scale = policy.rival_cell_scale
    attempt.options.bound = rival_bound(pool, experience.first_frame + attempt.skip, policy)
    draw_model(attempt, policy, random)
    return &best.moves


cdef const Array* plan_polish(
    Attempt* attempt, const Experience* experience, ElitePool* pool, const Policy* policy, Random* random
) noexcept nogil:
    """Race the solution that is expected to end up best, from the start or from some way along it."""
    cdef Solution* chosen = NULL
    cdef double promise, least = INFINITY, pace = pace_of(experience, pool), unit = max(policy.polish_width, 1.0)
    cdef int index, first = pool.committed.count
    for index in range(pool.count):
        promise = (pool.solutions[index].merit.cost - experience.first_frame - first) * (
            1 - policy.polish_gain * (1 + random_unit(random)) / 2 / (1 + pool.solutions[index].merit.polish)
        )
        if chosen == NULL or promise < least:
            chosen, least = &pool.solutions[index], promise
    chosen.merit.polish += 1
    pool.changes += 1
    first = first_start(pace, pool, chosen, unit * (chosen.moves.count - first))
    cdef int left = max(chosen.moves.count - first, 1)
    attempt.skip = first + (random_below(random, left) if chance(random, policy.polish_resume_share) else 0)
    cdef int horizon = left + first - attempt.skip
    cdef double frames = policy.polish_growth * frames_spent(experience)
    frames = min(frames, policy.polish_frames * chosen.merit.polish)
    attempt.merit, attempt.patience, attempt.options.bound = chosen.merit, INT64_MAX, chosen.merit.cost
    cdef double width = min(unit * ceil((frames + 1) / sqrt(<double>horizon * left) / unit), <double>NO_BOUND)
    attempt.options.width = <int>min(width, pace * (attempt.skip - pool.committed.count + 1) / horizon)
    attempt.options.crowding = draw_by_ratio(random, policy.polish_crowding)
    attempt.options.visit_penalty = draw_evenly(random, policy.polish_visit_penalty)
    attempt.options.cell_scale = draw_evenly(random, policy.polish_cell_scale)
    attempt.options.reference_weight = draw_evenly(random, policy.polish_reference_weight)
    return &chosen.moves


cdef bint choose_attempt(
    Attempt* attempt, Array* path, Experience* experience, ElitePool* pool, const Problem* problem,
    const Policy* policy, Random* random,
) noexcept nogil:
    cdef const Array* moves = NULL
    cdef int64_t risk
    cdef int rehearsals = experience.counts[<int>REHEARSE] + (not experience.leads)
    memset(attempt, 0, sizeof(Attempt))
    cdef bint reached = best_progress(pool) == popcount(problem.targets)
    attempt.purpose = REHEARSE if reached and problem.compares_routes else choose_purpose(experience, reached, policy)
    attempt.reach_scale, attempt.options.seed, attempt.options.margin = 1, random_bits(random), problem.margin
    attempt.options.bound, attempt.options.width = NO_BOUND, MAX_WALKERS
    attempt.tries = <int>min(policy.rehearsal_tries * (1 + (0 if reached else min(rehearsals, 3))), 1e3)
    if attempt.purpose == REHEARSE:
        attempt.route = attempt.options.seed = attempt.options.seed if rehearsals else problem.route
    elif attempt.purpose == SEEK:
        moves = plan_seek(attempt, experience, pool, policy, random)
    elif attempt.purpose == RIVAL:
        moves = plan_rival(attempt, experience, pool, policy, random)
    else:
        moves = plan_polish(attempt, experience, pool, policy, random)
    experience.counts[<int>attempt.purpose] += 1

    if moves == NULL or moves.count < pool.committed.count:
        moves = &pool.committed
    attempt.skip = max(min(attempt.skip - attempt.skip % problem.frame_skip, moves.count), pool.committed.count)
    attempt.options.reference_frame = attempt.skip
    attempt.options.memory = min(attempt.patience // PATIENCE_PER_CELL, 1 << 24) * problem.world.state_size
    if problem.margin > 0 and attempt.merit.cost:  # where on the way a solution's risk lies is not kept
        risk = max(attempt.merit.cost - attempt.merit.fragility - experience.first_frame - moves.count, 0)
        attempt.options.first_risk = risk * attempt.skip // max(moves.count, 1)
    return copy_moves(path, bytes_of(moves), moves.count if attempt.purpose == POLISH else attempt.skip)
