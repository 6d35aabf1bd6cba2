"""The solver's searches, made wary."""

from gfcore_ext.core.bits cimport popcount
from gfcore_ext.physics.types cimport COMPLETE, RUNNING, TIME_UP, State
from gfcore_ext.solver.search cimport PhysicsSearch, Candidate, Step


cdef RobustnessCheck accept(PhysicsSearch attempt, RobustnessCheck caution):
    if attempt.busy or attempt.world == NULL or caution.world != attempt.world or caution.taken:
        raise ValueError("the search is not ready, or the caution is of another level or another search")
    caution.taken = True
    return caution


cdef void play_warily(PhysicsSearch attempt, RobustnessCheck caution, Candidate* candidates, int count) noexcept nogil:
    """Play a wave, and choose the best run again once the caution has charged and refused what it will."""
    cdef Step best = attempt.best_step
    cdef int diamonds = attempt.best_diamonds, frame = attempt.best_frame, bound = attempt.bound, index
    cdef const State* state
    if caution is None:
        PhysicsSearch.play_wave(attempt, candidates, count)
        return
    for index in range(count):
        caution.note_start(index, candidates[index].state)
    PhysicsSearch.play_wave(attempt, candidates, count)
    attempt.frames += caution.vet(attempt.stepper, attempt.jobs, count, bound)
    for index in range(count):
        state = candidates[index].state
        if state.status <= TIME_UP and (popcount(state.taken) - diamonds or frame - state.frame) > 0:
            best, diamonds, frame = candidates[index].step, popcount(state.taken), state.frame
        if state.status == COMPLETE:
            bound = min(bound, state.frame)
        candidates[index].alive &= state.status == RUNNING and state.frame + 1 < bound
    attempt.best_step, attempt.best_diamonds, attempt.best_frame, attempt.bound = best, diamonds, frame, bound


cdef class WaryExplorer(Explorer):
    def heed(self, RobustnessCheck caution not None):
        self.caution = accept(self, caution)

    cdef void play_wave(self, Candidate* candidates, int count) noexcept nogil:
        play_warily(self, self.caution, candidates, count)


cdef class WaryBeam(Beam):
    def heed(self, RobustnessCheck caution not None):
        self.caution = accept(self, caution)

    cdef void play_wave(self, Candidate* candidates, int count) noexcept nogil:
        cdef int index
        play_warily(self, self.caution, candidates, count)
        for index in range(count):  # a layer's clocks differ by their charges
            candidates[index].estimate.frames += 0.7 * candidates[index].state.frame
