"""Monte Carlo tree search with UCT, and the value function of Kim et al. (2014) and Fischer (2015)."""

from gfcore_ext.search.context cimport Search


cdef void mcts(Search* search) noexcept nogil
