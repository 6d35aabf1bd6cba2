"""Carries out the rectangle's tasks by feedback. A task may begin anywhere on its stretch, at any speed."""

from libc.stdint cimport uint8_t, uint64_t

from gfcore_ext.control.navigator cimport LegStatus
from gfcore_ext.control.rectangle.task cimport Task
from gfcore_ext.graphs.rectangle.model cimport RectangleModel
from gfcore_ext.graphs.rectangle.moves cimport Move
from gfcore_ext.physics.types cimport State


cdef Task move_task(const Move* move) noexcept nogil
cdef Task pickup_task(RectangleModel model, int pickup) noexcept nogil
cdef Task goto_task(int stretch, double x, double height) noexcept nogil  # a height of 0 is any
cdef Task recovery_task() noexcept nogil

# Write this frame's move, unless the task is over. One that has arrived may still be bouncing and sliding.
cdef LegStatus drive(RectangleModel model, Task* task, const State* state, uint64_t taken, uint8_t* move) noexcept nogil

# The stretch on which it stands, hangs or bounces. NOWHERE if it is in flight or wedged.
cdef int stretch_under(RectangleModel model, const State* state) noexcept nogil
