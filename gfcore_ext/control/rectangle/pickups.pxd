from gfcore_ext.control.rectangle.sliding cimport Aim
from gfcore_ext.control.rectangle.stance cimport Stance
from gfcore_ext.control.rectangle.task cimport Task
from gfcore_ext.graphs.rectangle.model cimport RectangleModel

# Choose the shape that is quickest from here, and the places between which it touches the diamond.
cdef void plan_pickup(RectangleModel model, Task* task, const Stance* stance) noexcept nogil

# Where to slide to now. It plans again if it has passed the diamond or cannot reach it.
cdef Aim aim_at_diamond(RectangleModel model, Task* task, const Stance* stance) noexcept nogil
