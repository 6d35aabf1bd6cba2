"""Lets a search work on a game that does not wait for it.

The planner promises the moves of the next few frames, and the search starts where they end. Solutions that disagree
with a promise leave the pool, so any that is left can be played from the present, for as long as the world keeps in
step with the simulator.
"""

from gfcore_ext.core.array cimport array_free
from gfcore_ext.core.platform cimport read_flag
from gfcore_ext.core.threads cimport acquire, release
from gfcore_ext.solver.pool cimport Solution, add_moves, bytes_of, commit, copy_moves, offer


cdef class Timeline:
    def __cinit__(self, Portfolio portfolio not None):
        self.portfolio, self.first_frame, self.in_step = portfolio, portfolio.root.frame, True
        self.best.progress = self.seen_version = -1

    def __dealloc__(self):
        array_free(&self.moves)
        array_free(&self.best_moves)

    cdef void restart(self, const Problem* problem, const State* root, bint polish) noexcept nogil:
        acquire(self.portfolio.lock)
        self.portfolio.restart(problem, root, polish)
        release(self.portfolio.lock)
        self.first_frame, self.moves.count, self.in_step, self.best.progress = root.frame, 0, True, -1

    cdef void promise(self, int frame, const uint8_t* moves, int count) noexcept nogil:
        cdef int index, known = last_frame(self) - frame
        self.in_step &= frame >= self.first_frame and known >= 0
        for index in range(min(known, count)):
            self.in_step &= moves_at(self, frame + index) == moves[index]
        if self.in_step and count > known:
            self.in_step = add_moves(&self.moves, moves + known, count - known)
            acquire(self.portfolio.lock)
            commit(&self.portfolio.pool, moves + known, count - known)
            self.portfolio.publish()
            release(self.portfolio.lock)

    cdef void look(self) noexcept nogil:
        cdef const Solution* best = &self.portfolio.pool.solutions[0]
        if self.seen_version == read_flag(&self.portfolio.version):
            return
        acquire(self.portfolio.lock)
        self.seen_version, self.best = self.portfolio.version, best.merit
        if self.portfolio.pool.count == 0 or not copy_moves(&self.best_moves, bytes_of(&best.moves), best.moves.count):
            self.best.progress = -1
        release(self.portfolio.lock)

    cdef bint promise_best(self, int frames) noexcept nogil:
        cdef int known = self.moves.count
        self.look()
        frames = min(frames, self.best_moves.count - known)
        if self.best.progress < 0 or frames <= 0:
            return False
        self.promise(last_frame(self), bytes_of(&self.best_moves) + known, frames)
        acquire(self.portfolio.lock)  # a better solution may have pushed this one out meanwhile
        offer(&self.portfolio.pool, bytes_of(&self.best_moves), self.best_moves.count, self.best)
        self.portfolio.publish()
        release(self.portfolio.lock)
        return self.in_step
