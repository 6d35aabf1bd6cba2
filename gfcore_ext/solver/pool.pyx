"""An elite pool: the best run of each family. There are several, as a rough run on a better way is slow at first."""

from libc.string cimport memcmp, memcpy

from gfcore_ext.core.array cimport array_extend, array_free


cdef bint add_moves(Array* moves, const uint8_t* source, int count) noexcept nogil:
    cdef void* added = array_extend(moves, max(count, 0), 1)
    if added != NULL and count > 0:
        memcpy(added, source, count)
    return added != NULL


cdef bint copy_moves(Array* moves, const uint8_t* source, int count) noexcept nogil:
    cdef int before = moves.count
    moves.count = 0
    if add_moves(moves, source, count):
        return True
    moves.count = before
    return False


cdef void free_pool(ElitePool* pool) noexcept nogil:
    cdef int index
    for index in range(MAX_SOLUTIONS):
        array_free(&pool.solutions[index].moves)
    array_free(&pool.committed)


cdef void clear_pool(ElitePool* pool) noexcept nogil:
    pool.count = pool.committed.count = 0
    pool.changes += 1


cdef inline bint begins_alike(const ElitePool* pool, const uint8_t* moves, int count, int first) noexcept nogil:
    count = min(count, pool.committed.count) - first
    return count <= 0 or memcmp(moves + first, bytes_of(&pool.committed) + first, count) == 0


cdef bint agrees(const ElitePool* pool, const Array* moves) noexcept nogil:
    return begins_alike(pool, bytes_of(moves), moves.count, 0)


cdef inline void swap(Solution* one, Solution* other) noexcept nogil:
    one[0], other[0] = other[0], one[0]


cdef void offer(ElitePool* pool, const uint8_t* moves, int count, Merit merit) noexcept nogil:
    cdef Solution* solutions = pool.solutions
    cdef int index = 0, kept = pool.count if merit.progress == best_progress(pool) else 0
    if merit.progress < best_progress(pool) or not begins_alike(pool, moves, count, 0):
        return
    while index < kept and solutions[index].merit.family != merit.family:
        index += 1
    if index < kept:
        pool.changes += merit.polish > solutions[index].merit.polish
        merit.polish = solutions[index].merit.polish = max(merit.polish, solutions[index].merit.polish)
    index = min(index, MAX_SOLUTIONS - 1)
    if index < kept and solutions[index].merit.cost <= merit.cost:
        return
    if not copy_moves(&solutions[index].moves, moves, count):
        return
    solutions[index].merit, pool.count, pool.changes = merit, max(kept, index + 1), pool.changes + 1
    while index and solutions[index].merit.cost < solutions[index - 1].merit.cost:
        swap(&solutions[index], &solutions[index - 1])
        index -= 1


cdef void commit(ElitePool* pool, const uint8_t* moves, int count) noexcept nogil:
    cdef int index, kept = 0, first = pool.committed.count
    if count <= 0:
        return
    if not add_moves(&pool.committed, moves, count):
        pool.count = 0
    for index in range(pool.count):
        if begins_alike(pool, bytes_of(&pool.solutions[index].moves), pool.solutions[index].moves.count, first):
            swap(&pool.solutions[kept], &pool.solutions[index])
            kept += 1
    pool.count, pool.changes = kept, pool.changes + 1


cdef void merge(ElitePool* pool, const ElitePool* other) noexcept nogil:
    cdef const Solution* solution
    cdef int index
    if other.committed.count > pool.committed.count:
        commit(pool, bytes_of(&other.committed) + pool.committed.count, other.committed.count - pool.committed.count)
    for index in range(other.count):
        solution = &other.solutions[index]
        offer(pool, bytes_of(&solution.moves), solution.moves.count, solution.merit)
