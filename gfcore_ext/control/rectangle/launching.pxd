from libc.stdint cimport uint64_t

from gfcore_ext.control.rectangle.sliding cimport Aim
from gfcore_ext.control.rectangle.stance cimport Stance
from gfcore_ext.control.rectangle.task cimport Task
from gfcore_ext.graphs.rectangle.model cimport RectangleModel

# Choose the speeds and the heights with which a leap, a tip or a drop may begin.
cdef void plan_launch(RectangleModel model, Task* task, const Stance* stance, uint64_t taken) noexcept nogil

# Where to slide to now. It backs off first, if it cannot reach the speed from here.
cdef Aim aim_at_launch(RectangleModel model, Task* task, const Stance* stance, uint64_t taken) noexcept nogil

# Whether it will strike a high step in the next frames. It must be level then, so that its foot strikes first.
cdef bint is_about_to_trip(RectangleModel model, const Task* task, const Stance* stance) noexcept nogil

cdef bint is_launched(RectangleModel model, const Task* task, const Stance* stance) noexcept nogil
