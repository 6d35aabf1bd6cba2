from libc.stdint cimport uint64_t, uint8_t

from gfcore_ext.control.cooperative.plan cimport Plan
from gfcore_ext.control.cooperative.situation cimport Situation
from gfcore_ext.control.navigator cimport LegStatus
from gfcore_ext.graphs.cooperative.move_table cimport MoveTable
from gfcore_ext.graphs.cooperative.moves cimport Move
from gfcore_ext.physics.types cimport State


# Write this frame's two moves, unless the plan is over.
cdef LegStatus steer_plan(
    MoveTable table, Plan* plan, const State* state, uint64_t taken, uint8_t* moves
) noexcept nogil

# Whether a ROLL, RIDE or SLIDE has come to rest at its x and height. `slack` multiplies the tolerances.
cdef bint is_parked(const Situation* now, const Move* move, double slack) noexcept nogil
