"""Keeps cost fields by what they lead to, so that orders with the same ending share them."""

from libc.stdlib cimport calloc, free, malloc
from libc.string cimport memset

from gfcore_ext.core.budget cimport is_spent
from gfcore_ext.core.heap cimport heap_free
from gfcore_ext.core.random cimport scramble
from gfcore_ext.solver.heuristic.cost_field cimport begin_field, continue_field
from gfcore_ext.solver.heuristic.relaxed_model cimport build_model, mark_target


cdef void clear_cache(FieldCache* cache) noexcept nogil:
    cdef int index, capacity = cache.capacity
    for index in range(MODELS):
        if cache.models[index] != NULL:
            free(cache.models[index].ledges)
        free(cache.models[index])
    for index in range(cache.count):
        free(cache.entries[index].field)
    heap_free(&cache.front.heap)
    memset(cache, 0, sizeof(FieldCache))
    cache.capacity = capacity


cdef const RelaxedModel* find_model(
    FieldCache* cache, const Problem* problem, const State* start, int model, float reach_scale, Budget* budget
) noexcept nogil:
    cdef int other
    for other in range(MODELS):  # one that was left half built has lost the wavefront by now, or is about to
        if other != model and cache.models[other] != NULL and not cache.complete[other]:
            free(cache.models[other].ledges)
            free(cache.models[other])
            cache.models[other], cache.front.field = NULL, NULL
    while not cache.complete[model] and not is_spent(budget):
        budget.steps -= 1
        if cache.models[model] == NULL:
            cache.models[model] = <RelaxedModel*>calloc(1, sizeof(RelaxedModel))
        if cache.models[model] == NULL:
            budget.frames = 0
            break
        cache.pending_key = 0
        cache.complete[model] = build_model(cache.models[model], problem, start, reach_scale, &cache.front)
    return cache.models[model] if cache.complete[model] else NULL


cdef CachedField* make_room(FieldCache* cache) noexcept nogil:
    cdef CachedField* oldest = NULL
    cdef int index
    if cache.count < cache.capacity:
        cache.entries[cache.count].field = <CostField*>malloc(sizeof(CostField))
        if cache.entries[cache.count].field == NULL:
            return NULL
        cache.count += 1
        return &cache.entries[cache.count - 1]
    for index in range(cache.count):
        if oldest == NULL or cache.entries[index].last_used < oldest.last_used:
            oldest = &cache.entries[index]
    return oldest


cdef const CachedField* find_field(
    FieldCache* cache, const Problem* problem, int model, int who, int target, const CachedField* onward, Budget* budget
) noexcept nogil:
    cdef const RelaxedModel* relaxed = cache.models[model]
    cdef uint64_t key = scramble((onward.key if onward != NULL else 0) + 1 + who + 2 * (model + MODELS * target)) | 1
    cdef int index
    cache.uses += 1
    for index in range(cache.count):
        if cache.entries[index].key == key:
            cache.entries[index].last_used = cache.uses
            return &cache.entries[index]
    while not is_spent(budget):
        budget.steps -= 1
        if cache.pending_key != key:
            cache.pending, cache.pending_key = make_room(cache), 0
            if cache.pending == NULL:
                budget.frames = 0
                break
            cache.pending.key, cache.pending.last_used, cache.pending_key = 0, 0, key
            mark_target(relaxed, problem, who, target, onward.field if onward != NULL else NULL, cache.pending.field)
            begin_field(&cache.front, &relaxed.lattices[who], &relaxed.paces[who], cache.pending.field)
        elif continue_field(&cache.front):
            cache.pending.key, cache.pending.last_used, cache.pending_key = key, cache.uses, 0
            return cache.pending
    return NULL
