# What the solver and the planner ask of a track's graph and feedback controllers.
#
# A navigator cuts a route into legs, and steers each leg by feedback from the state. It never simulates, so the same
# leg serves in a rehearsal on the simulator and in a world that differs from it. It reads the characters' motion and
# the circle's airtime from a state, but the diamonds only from `taken`: a caller hides the ones that it does not want.

from libc.stdint cimport int32_t, uint8_t, uint64_t

from gfcore_ext.physics.types cimport State

cdef enum:
    NO_MOVE = -1
    LEG_WORDS = 64

cdef enum LegStatus:
    UNDER_WAY
    ARRIVED   # where the route goes on from, with the leg's diamonds
    FAILED    # it has ended elsewhere, is stuck or is overdue; every leg ends in a bounded number of frames

cdef struct Destination:
    # A place for one character's centre to come to rest.
    bint wanted
    int who
    float x, y

cdef struct Request:
    uint64_t taken            # diamonds that are gone or not wanted
    Destination destination   # if wanted, it takes the place of the diamonds
    const float* penalties    # seconds added to the cost of each of the navigator's moves; infinity bans one
    int frame_skip            # frames for which each move will be held

cdef struct Leg:
    # Flat and free of pointers, so that a copy is a checkpoint, and one thread can hand it to another.
    int32_t moves[2]          # what to penalise if it fails: for each character, a move's number or NO_MOVE
    int32_t variants          # how many ways of carrying it out `vary` knows, at least 1
    uint64_t route_diamonds   # all that the route expects to take from here
    float route_frames        # and how long it expects to need
    uint64_t memory[LEG_WORDS]  # the controller's own: each navigator lays a struct over it


cdef class Navigator:
    # One thread uses it at a time. `spawn()` makes another that shares its graph.
    cdef readonly int move_count

    # The first leg of the best route from any state, in flight or tumbling too. False if nothing can be gained.
    # The work is bounded by a count, and is tens of microseconds on an ordinary level.
    cdef bint next_leg(self, const State* state, const Request* request, Leg* leg) noexcept nogil

    # Choose how a leg that has not begun is carried out. Variant 0, the default, is the likeliest to work in a world
    # that differs from the simulator. Later ones, in order of promise, are for when a rehearsal fails.
    cdef void vary(self, Leg* leg, int variant) noexcept nogil

    # Write this frame's two moves, unless the leg is over. Called once a frame, in well under a microsecond.
    cdef LegStatus steer(self, Leg* leg, const State* state, uint64_t taken, uint8_t* moves) noexcept nogil
