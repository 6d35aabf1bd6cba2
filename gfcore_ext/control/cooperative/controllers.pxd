# Carries out one pair of moves by feedback, so that the same plan serves in a rehearsal and in the game.

from libc.stdint cimport uint64_t

from gfcore_ext.graphs.cooperative.places cimport Layout
from gfcore_ext.physics.types cimport State

cdef enum Verdict:
    UNDER_WAY
    SUCCEEDED
    FAILED

cdef enum:
    NOT_YET = -1


cdef struct Order:  # one character's part; mirrored, with the fields' meanings, by gfcore.agents.ucm.orders.Order
    int kind
    double x, speed, height, landing, end_height
    int delay, push


cdef struct Teamwork:  # likewise
    double slack, lead, perch
    int calm
    uint64_t seed


cdef struct Goal:  # likewise
    int circle_from, rectangle_from, circle_to, rectangle_to
    uint64_t diamonds
    int least_frames, most_frames


cdef struct Progress:
    int frame  # since the plan began
    int circle_off, rectangle_off  # the frame of each take-off, or NOT_YET
    int motionless, settled  # frames for which nothing has moved, and for which both have been in some place
    int calm  # frames for which the circle has lain still on something
    bint caught  # the circle has come down on the rectangle
    bint began_upside_down
    double takeoff_y


cdef struct Plan:
    Order circle, rectangle
    Teamwork teamwork
    Goal goal
    Progress progress


cdef struct Controls:
    int circle, rectangle


# Call each once a frame, in this order. Both update the plan's progress.
cdef Verdict judge(const Layout* layout, Plan* plan, const State* state) noexcept nogil
cdef Controls steer(const Layout* layout, Plan* plan, const State* state) noexcept nogil
