# What the searches share: stepping candidates in lanes, remembering how each was reached, and keeping the best.

from libc.stdint cimport int32_t, int64_t, uint8_t

from gfcore_ext.core.random cimport Random
from gfcore_ext.physics.batch cimport Job, Stepper
from gfcore_ext.physics.types cimport State, World
from gfcore_ext.solver.actions cimport STRIDE, Action
from gfcore_ext.solver.cells cimport CellKeys
from gfcore_ext.solver.ghost cimport Ghost
from gfcore_ext.solver.heuristic.estimate cimport Heuristic, Estimate

cdef enum:
    MAX_WAVE = 128         # candidates stepped in one call
    ROOT = -1
    EFFORT_CELL = 16       # pixels
    EFFORT_COLUMNS = 80
    EFFORT_ROWS = 50

cdef struct Step:
    int32_t before         # the step that led here, or ROOT
    uint8_t moves[STRIDE]  # the circle's in the low four bits, the rectangle's in the high

cdef struct Candidate:
    State* state
    Step step              # how it was reached
    Action action          # what that step was drawn from
    int places[2]          # the ghost's frame that each character is most like
    bint faithful          # it has done just what the ghost did
    int32_t recorded       # the index of that step, once it is in the trail
    bint alive             # still running, and early enough to beat the bound
    Estimate estimate
    CellKeys keys


cdef class PhysicsSearch:
    cdef Heuristic guide
    cdef Ghost ghost                     # may be None
    cdef double reference_weight                  # the ghost's share in an estimate
    cdef const World* world
    cdef Random random
    cdef double cell_scale                    # scales the cells
    cdef int bound                       # only a finish before this frame is wanted
    cdef int first_frame
    cdef bint busy, over
    cdef Stepper* stepper
    cdef Job jobs[MAX_WAVE]
    cdef uint8_t moves[MAX_WAVE][2][STRIDE]
    cdef Step* trail
    cdef int trail_count, trail_capacity
    cdef Step best_step
    cdef int best_diamonds, best_frame
    cdef int64_t frames, expanded
    cdef int64_t effort[EFFORT_ROWS * EFFORT_COLUMNS]

    cdef int begin(self, Heuristic guide, State* start, seed, size_t trail_capacity) except -1
    cdef void appraise(self, Candidate* candidate) noexcept nogil
    cdef void record(self, Candidate* candidate) noexcept nogil
    # Make `child` a copy of `parent`, which must be recorded and may be the same, with an action still to play.
    # A `steady` child just holds its parent's directions.
    cdef void branch(self, const Candidate* parent, Candidate* child, bint steady) noexcept nogil
    # Replace one character's moves by the ghost's, from its frame `first`.
    cdef void imitate(self, Candidate* child, int who, int first) noexcept nogil
    cdef void play_wave(self, Candidate* candidates, int count) noexcept nogil
    # One wave of the search. Sets `over` when there is no more to do.
    cdef void work(self) noexcept nogil
