# The solver's tuned numbers. gfcore.solver.Policy gives their meanings and defaults, and is converted by field name.

from gfcore_ext.core.random cimport Random, random_unit

cdef struct Span:  # from which each search draws its own value
    double low, high

cdef struct Policy:
    double rehearsal_patience, rehearsal_tries, rehearsal_share, compared_routes, route_gain
    double seek_patience, seek_cell_scale, frontier_share
    Span seek_g_weight, seek_visit_penalty
    double rival_share, rival_patience, rival_cell_scale, rival_slack, rival_resume_share
    Span rival_g_weight, rival_visit_penalty
    double polish_gain, polish_width, polish_frames, polish_growth, polish_resume_share
    Span polish_crowding, polish_visit_penalty, polish_cell_scale, polish_reference_weight
    Span reach_scale
    double guided, keep_rolling, keep_sliding, coast, feather, jump, rebound, grow, keep_growing
    double morph, keep_morphing, same_morph, whole_morph, fit, imitate, run_up, keep_running_up


cdef inline bint chance(Random* random, double probability) noexcept nogil:
    return random_unit(random) < probability


cdef inline double draw_evenly(Random* random, Span span) noexcept nogil:
    return span.low + (span.high - span.low) * random_unit(random)


cdef inline double draw_by_ratio(Random* random, Span span) noexcept nogil:
    """Evenly on a logarithmic scale."""
    return span.low * (span.high / span.low) ** random_unit(random) if span.low > 0 else draw_evenly(random, span)
