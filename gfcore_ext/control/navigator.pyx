"""The base of every track's navigator. By itself it knows no way anywhere, which suits a level that has no graph."""


cdef class Navigator:
    def spawn(self):
        """Another navigator on the same graph, for another thread or another purpose."""
        return Navigator()

    cdef bint next_leg(self, const State* state, const Request* request, Leg* leg) noexcept nogil:
        return False

    cdef void vary(self, Leg* leg, int variant) noexcept nogil:
        pass

    cdef LegStatus steer(self, Leg* leg, const State* state, uint64_t taken, uint8_t* moves) noexcept nogil:
        return FAILED
