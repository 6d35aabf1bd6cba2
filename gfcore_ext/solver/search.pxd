# What the searches of the physics share: see search.pyx.

from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t

from gfcore_ext.control.problem cimport MAX_FRAME_SKIP, Problem
from gfcore_ext.control.trajectory cimport Trajectory
from gfcore_ext.core.array cimport Array
from gfcore_ext.core.budget cimport Budget
from gfcore_ext.core.random cimport Random
from gfcore_ext.physics.batch cimport Job, Stepper
from gfcore_ext.physics.types cimport State
from gfcore_ext.solver.actions cimport STRIDE, Action
from gfcore_ext.solver.cells cimport CellKeys
from gfcore_ext.solver.effort cimport Effort
from gfcore_ext.solver.heuristic.estimate cimport Estimate, Heuristic
from gfcore_ext.solver.policy cimport Policy
from gfcore_ext.solver.robustness cimport MAX_WAVE, RobustnessCheck

cdef enum:
    ROOT = -1
    NO_BOUND = 1 << 30

cdef struct SearchOptions:
    uint64_t seed
    size_t memory             # bytes
    int width                 # of the explorer: its walkers; of the beam: the children in a layer
    int first_risk            # charged for the way to the start
    int bound                 # only a finish that costs less is wanted
    double margin             # px; see Problem
    double g_weight           # of the frames spent, against those to go
    double visit_penalty      # frames that each try adds to its region
    double crowding           # frames that each better child in its region adds to a child of the beam
    double cell_scale
    double reference_weight   # the reference trajectory's share in an estimate
    int reference_frame       # the frame of the reference at which the search starts

cdef struct SearchContext:  # all of it outlives the search
    const Problem* problem
    const Policy* policy
    const Heuristic* heuristic
    Effort* effort

cdef struct Step:
    int32_t before            # the step that led here, or ROOT
    uint8_t moves[STRIDE]     # for each slot

cdef struct Candidate:
    State* state
    Step step                 # how it was reached
    int32_t recorded          # the index of that step, once it is in the trail
    Action action             # what that step was drawn from
    int risk                  # frames charged on the way. Its cost is these and the state's own.
    int places[2]             # the reference's frame that each character is most like
    bint faithful             # it has done just what the reference did
    bint alive                # running, not rejected, and cheap enough to beat the bound
    Estimate estimate
    CellKeys keys


cdef class PhysicsSearch:
    cdef SearchContext context
    cdef SearchOptions options
    cdef Trajectory reference            # may be None
    cdef RobustnessCheck robustness
    cdef Random random
    cdef int slots, stride               # a stride is so many moves, each held for the frame skip; and its frames
    cdef int first_frame
    cdef bint over

    cdef Candidate* wave                 # those that are played next, side by side
    cdef int wave_size, played
    cdef double frames_per_candidate, seconds_per_frame   # running means, by which a wave is fitted to a budget
    cdef Stepper* stepper
    cdef Job jobs[MAX_WAVE]
    cdef uint8_t moves[MAX_WAVE][2][MAX_FRAME_SKIP]
    cdef Array origins                   # the states that the jobs began in, if a finish may fall within a stride

    cdef Array trail                     # of Step
    cdef int trail_limit
    cdef Step best_step
    cdef Array best_state
    cdef int best_progress, best_cost, best_frames

    # False if memory ran out. A subclass then sets up its own part, with `make_root`.
    cdef bint start(self, const SearchContext* context, const SearchOptions* options, const State* state) noexcept nogil
    cdef void step(self, Budget* budget) noexcept nogil      # play as much of a wave as fits
    cdef bint add_best_moves(self, Array* moves) noexcept nogil

    cdef void plan_wave(self) noexcept nogil                 # set `wave` and `wave_size`, or `over`
    cdef void end_wave(self) noexcept nogil

    cdef void make_root(self, Candidate* root, const State* state) noexcept nogil
    # Make `child` a copy of `parent`, which must be recorded and may be the same, with an action still to play.
    # A `steady` child just holds its parent's directions.
    cdef void branch(self, const Candidate* parent, Candidate* child, bint steady) noexcept nogil
    # Replace one character's moves by the reference's, from its frame `first`.
    cdef void imitate(self, Candidate* child, int who, int first) noexcept nogil
    cdef void record(self, Candidate* candidate) noexcept nogil
    cdef int64_t simulate(self, Candidate* candidates, int count) noexcept nogil
    cdef void stop_at_goal(self, int index) noexcept nogil
    cdef void judge(self, Candidate* candidate) noexcept nogil
    cdef void appraise(self, Candidate* candidate) noexcept nogil


cdef inline int cost_of(const Candidate* candidate) noexcept nogil:
    return candidate.state.frame + candidate.risk


cdef inline State* state_in(const Array* bytes, const Problem* problem, size_t index) noexcept nogil:
    return <State*>(<char*>bytes.items + index * problem.world.state_size)
