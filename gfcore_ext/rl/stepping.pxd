"""One step of many environments."""

from libc.stdint cimport int64_t, uint8_t

from gfcore_ext.physics.types cimport State
from gfcore_ext.rl.observation cimport View

cdef enum:  # the columns of `progress`
    DIAMONDS_TAKEN, FRAME, STATUS, PROGRESS_SIZE

cdef struct Task:  # one environment's share of a step
    const View* view
    State* state
    uint8_t move
    uint8_t* observation
    int64_t* progress
