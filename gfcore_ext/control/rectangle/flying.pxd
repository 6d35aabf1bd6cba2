from libc.stdint cimport uint64_t

from gfcore_ext.control.rectangle.stance cimport Stance
from gfcore_ext.control.rectangle.task cimport Task
from gfcore_ext.graphs.rectangle.model cimport RectangleModel

# Choose the speed and the shape in which to leave the task's ledge. False if no flight reaches its target.
cdef bint plan_leap(RectangleModel model, Task* task, const Stance* stance, uint64_t taken) noexcept nogil

# Choose the waypoints from here on. False, and the old ones stay, if no flight reaches the target.
cdef bint plan_flight(RectangleModel model, Task* task, const Stance* stance, uint64_t taken) noexcept nogil

# This frame's move in the air. It plans again when it is off course.
cdef int fly(RectangleModel model, Task* task, const Stance* stance, uint64_t taken) noexcept nogil
