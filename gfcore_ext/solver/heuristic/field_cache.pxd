# One thread's relaxed models and cost fields, built on demand a step at a time.

from libc.stdint cimport int64_t, uint64_t

from gfcore_ext.control.problem cimport Problem
from gfcore_ext.core.budget cimport Budget
from gfcore_ext.physics.types cimport State
from gfcore_ext.solver.heuristic.cost_field cimport CostField, Wavefront
from gfcore_ext.solver.heuristic.relaxed_model cimport RelaxedModel

cdef enum:
    MODELS = 3           # a model errs one way or the other, so there is a plain, a timid and a bold one
    MAX_FIELDS = 256

cdef struct CachedField:
    uint64_t key         # of its model, character, target and onward field; 0 while it is not complete
    int64_t last_used
    CostField* field

cdef struct FieldCache:  # all zeros, and then a capacity, is an empty one
    RelaxedModel* models[MODELS]
    bint complete[MODELS]
    CachedField entries[MAX_FIELDS]
    int count, capacity  # the least recently used field makes room, so there must be room for all that are in use
    int64_t uses
    Wavefront front
    CachedField* pending  # what the wavefront is working on
    uint64_t pending_key


cdef void clear_cache(FieldCache* cache) noexcept nogil  # and release its memory

# These work until the budget is spent. They return NULL if that comes first, or if memory ran out: ask again later.
cdef const RelaxedModel* find_model(
    FieldCache* cache, const Problem* problem, const State* start, int model, float reach_scale, Budget* budget
) noexcept nogil
cdef const CachedField* find_field(
    FieldCache* cache, const Problem* problem, int model, int who, int target, const CachedField* onward, Budget* budget
) noexcept nogil
