from gfcore_ext.control.cooperative.plan cimport Purpose
from gfcore_ext.control.cooperative.scheduler cimport Scheduler
from gfcore_ext.control.cooperative.situation cimport Situation
from gfcore_ext.control.navigator cimport Leg
from gfcore_ext.graphs.cooperative.move_table cimport MoveTable
from gfcore_ext.graphs.rectangle.moves cimport Moves as SoloMoves


cdef struct Start:  # what a schedule began from, beyond its first label
    SoloMoves falls  # the first of the scheduler's extras, as the rectangle's own controller knows them
    bint is_adrift   # the rectangle is on no ledge, and has no fall to steer


# An empty leg, which one of the next two completes.
cdef void begin_leg(const Situation* now, Leg* leg) noexcept nogil

# Give each character its first move on the way to label `last`. False if neither can make one yet.
cdef bint follow_schedule(Scheduler scheduler, const Start* start, int last, Leg* leg) noexcept nogil
cdef void settle_first(Purpose purpose, bint recovers, Leg* leg) noexcept nogil

cdef void vary_leg(MoveTable table, Leg* leg, int variant) noexcept nogil
