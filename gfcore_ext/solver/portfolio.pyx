"""An algorithm portfolio: each thread follows its own strategy on one problem, and they meet in this elite pool."""

from libc.stdint cimport uint8_t
from libc.stdlib cimport free, malloc
from libc.string cimport memcpy

from gfcore_ext.control.problem cimport is_reached, move_of, progress_of
from gfcore_ext.core.array cimport Array, array_free, empty_array
from gfcore_ext.core.bits cimport popcount
from gfcore_ext.core.platform cimport write_flag
from gfcore_ext.core.threads cimport acquire, free_lock, free_signal, new_lock, new_signal, raise_signal, release
from gfcore_ext.physics.frame cimport advance
from gfcore_ext.physics.states cimport CompiledState
from gfcore_ext.physics.types cimport CIRCLE, RECTANGLE, RUNNING
from gfcore_ext.solver.pool cimport Merit, Solution, best_progress, bytes_of, clear_pool, copy_moves, free_pool, offer

cdef bytes CIRCLE_DIGITS = bytes([ord("0") + (moves & 15) for moves in range(256)])
cdef bytes RECTANGLE_DIGITS = bytes([ord("0") + (moves >> 4) for moves in range(256)])


def packed(str circle not None, str rectangle not None):
    """Equally many digits for each character, as a byte a frame."""
    return bytes([ord(first) & 15 | (ord(second) & 15) << 4 for first, second in zip(circle, rectangle)])


def digits_of(bytes moves not None):
    """The circle's and the rectangle's, as a Run holds them."""
    return moves.translate(CIRCLE_DIGITS).decode("latin-1"), moves.translate(RECTANGLE_DIGITS).decode("latin-1")


cdef class Portfolio:
    def __cinit__(self, CompiledProblem problem not None, CompiledState start not None, bint polish):
        start = start.twin()
        cdef const State* root = start.open_in(problem.problem.world)
        self.lock, self.work = new_lock(), new_signal()
        self.owner, self.root = problem, <State*>malloc(start.size)
        if self.lock == NULL or self.work.lock == NULL or self.root == NULL:
            raise MemoryError
        self.restart(&problem.problem, root, polish)

    def __dealloc__(self):
        free_lock(self.lock)
        free_signal(&self.work)
        free(self.root)
        free_pool(&self.pool)

    cdef void restart(self, const Problem* problem, const State* root, bint polish) noexcept nogil:
        self.problem, self.polish, self.epoch = problem[0], polish, self.epoch + 1
        memcpy(self.root, root, problem.world.state_size)
        clear_pool(&self.pool)
        self.publish()

    cdef void publish(self) noexcept nogil:
        write_flag(&self.version, self.pool.changes)
        raise_signal(&self.work)

    def cancel(self):
        """Make every strategy return as soon as it can, now and from now on."""
        write_flag(&self.cancelled, True)
        raise_signal(&self.work)

    def seed(self, bytes moves not None):
        """Offer a run from the start, a byte a frame. It is cut where it reaches the goal or the level ends."""
        cdef const uint8_t* codes = moves
        cdef int count = 0, most = len(moves)
        cdef State* state = <State*>malloc(self.problem.world.state_size)
        if state == NULL:
            raise MemoryError
        with nogil:
            acquire(self.lock)
            memcpy(state, self.root, self.problem.world.state_size)
            while count < most and state.status == RUNNING and not (count and is_reached(&self.problem, state)):
                advance(self.problem.world, state, move_of(codes[count], CIRCLE), move_of(codes[count], RECTANGLE), 1)
                count += 1
            offer(&self.pool, codes, count, Merit(
                progress=progress_of(&self.problem, state), cost=state.frame, fragility=0, family=0, polish=0,
                taken=state.taken,
            ))
            self.publish()
            release(self.lock)
        free(state)

    def best(self, CompiledState start=None):
        """The best run: its moves, a byte a frame; the diamonds taken; the targets achieved; and its cost.

        None if there is none yet. `start`, a state of this level, is made the one that the run starts from.
        """
        cdef State* root = NULL if start is None else start.claim(self.owner.problem.world)
        cdef const Solution* best = &self.pool.solutions[0]
        cdef Array moves = empty_array()
        cdef Merit merit
        acquire(self.lock)  # nobody holds it for long, or waits for the GIL while holding it
        merit = best.merit
        cdef bint found = self.pool.count and copy_moves(&moves, bytes_of(&best.moves), best.moves.count)
        if root != NULL:
            memcpy(root, self.root, self.problem.world.state_size)
            start.release()
        release(self.lock)
        try:
            return ((<char*>moves.items)[:moves.count], merit.taken, merit.progress, merit.cost) if found else None
        finally:
            array_free(&moves)

    @property
    def is_finished(self):
        """Whether no search can do better, or none is wanted."""
        acquire(self.lock)
        cdef bint is_finished = self.root.status != RUNNING or (
            best_progress(&self.pool) == popcount(self.problem.targets)
            and (not self.polish or self.pool.solutions[0].moves.count <= 1)
        )
        release(self.lock)
        return is_finished
