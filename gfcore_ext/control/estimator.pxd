# The whole present state, from sensors that are late, noisy and silent about angles: see estimator.pyx.

from libc.stdint cimport int64_t, uint8_t

from gfcore_ext.control.attitude cimport AttitudeFilter, Noise
from gfcore_ext.control.readings cimport Reading
from gfcore_ext.physics.editing cimport Placement
from gfcore_ext.physics.types cimport State, World
from gfcore_ext.physics.world cimport CompiledWorld

cdef enum:
    HISTORY = 8          # predictions kept; more than the oldest reading's age


cdef class Estimator:
    cdef CompiledWorld owner
    cdef const World* world
    cdef char* states                # a ring, by frame
    cdef uint8_t moves[HISTORY]      # that led to each
    cdef int known                   # how many of them are filled
    cdef int busy                    # a flag
    cdef readonly int frame          # of the present
    cdef readonly bint exact         # every reading so far has been just as predicted
    cdef int streak                  # readings in a row that have
    cdef double surprise             # of the last reading, in px/s
    cdef readonly int age            # of the last reading, where 0 is the freshest
    cdef readonly int64_t frames     # simulated
    cdef int readings, least_age, late_readings
    cdef Noise noise

    cdef AttitudeFilter attitude
    cdef int refined_frame           # to which the filter's particles belong
    cdef int resting[2]              # frames for which each character has not moved up or down
    cdef float sensed_height

    cdef int partner                 # the character whose moves are not told, or -1
    cdef uint8_t partner_move        # what it seems to be doing
    cdef double partner_effort       # from -1, all left, to 1

    cdef State* state_at(self, int age) noexcept nogil       # the present is at 0
    cdef void take_reading(self, const Reading* reading) noexcept nogil
    cdef void predict(self, uint8_t moves) noexcept nogil    # one frame on
    cdef void skip_to(self, int frame) noexcept nogil        # with no prediction
    cdef bint is_as_predicted(self, const Reading* reading) noexcept nogil
    cdef void measure_noise(self, const State* predicted, const Reading* reading) noexcept nogil
    cdef int guess_age(self, const Reading* reading) noexcept nogil
    cdef void note_age(self, int age) noexcept nogil
    cdef void infer_partner(self, const State* predicted, const Reading* reading) noexcept nogil
    cdef void correct(self, State* state, const Reading* reading) noexcept nogil
    cdef void correct_rectangle(self, State* state, Placement* placement) noexcept nogil


cdef Reading parse_reading(const World* world, sensors) except *
cdef int claim(Estimator estimator) except -1  # set its `busy` flag, unless another thread has
