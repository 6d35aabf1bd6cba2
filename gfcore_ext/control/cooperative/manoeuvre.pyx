"""A plan in progress, for Python: to play a frame at a time, or to rehearse on the simulator."""

from gfcore_ext.control.cooperative.controllers cimport (
    FAILED,
    NOT_YET,
    SUCCEEDED,
    UNDER_WAY,
    Controls,
    Goal,
    Order,
    Plan,
    Progress,
    Teamwork,
    Verdict,
    judge,
    steer,
)
from gfcore_ext.control.cooperative.poses cimport Poses, circle_place, poses_of, rectangle_place
from gfcore_ext.graphs.cooperative.move_table cimport MoveTable
from gfcore_ext.graphs.cooperative.moves cimport BOOSTED_TILT, WAIT
from gfcore_ext.graphs.cooperative.places cimport NOWHERE
from gfcore_ext.physics.frame cimport advance
from gfcore_ext.physics.states cimport CompiledState
from gfcore_ext.physics.types cimport State
from gfcore_ext.physics.world cimport CompiledWorld


cdef Order as_order(fields) except *:
    cdef Order order
    order.kind, order.x, order.speed, order.height, order.landing, order.end_height, order.delay, order.push = fields
    if not WAIT <= order.kind <= BOOSTED_TILT:
        raise ValueError(f"no move is of kind {order.kind}")
    return order


cdef class Manoeuvre:
    """The two characters' orders, their teamwork and their goal, each as a tuple of its struct's fields."""

    def __cinit__(self, MoveTable table not None, circle=None, rectangle=None, teamwork=None, goal=None):
        cdef Teamwork* team = &self.plan.teamwork
        cdef Goal* aim = &self.plan.goal
        self.table = table
        self.plan.progress = Progress(
            frame=0, circle_off=NOT_YET, rectangle_off=NOT_YET, motionless=0, settled=0, calm=0,
            caught=False, began_upside_down=False, takeoff_y=0,
        )
        aim[0] = Goal(NOWHERE, NOWHERE, NOWHERE, NOWHERE, 0, 0, 0)
        if goal is None:
            return
        self.plan.circle, self.plan.rectangle = as_order(circle), as_order(rectangle)
        team.slack, team.lead, team.perch, team.calm, team.seed = teamwork
        aim.circle_from, aim.rectangle_from, aim.circle_to, aim.rectangle_to = goal[:4]
        aim.diamonds, aim.least_frames, aim.most_frames = goal[4:]
        for place in (aim.circle_from, aim.rectangle_from, aim.circle_to, aim.rectangle_to):
            if not NOWHERE <= place < table.layout.place_count:
                raise IndexError(f"no place {place}")

    def copy(self):
        cdef Manoeuvre twin = Manoeuvre(self.table)
        twin.plan, twin.verdict, twin.judged = self.plan, self.verdict, self.judged
        return twin

    def is_over(self, CompiledState state not None):
        """Whether the plan has succeeded or failed by this state."""
        if not self.judged:
            self.verdict, self.judged = judge(&self.table.layout, &self.plan, state.open()), True
        return self.verdict != UNDER_WAY

    def steer(self, CompiledState state not None):
        """This frame's moves: the circle's, then the rectangle's."""
        self.is_over(state)
        cdef Controls controls = steer(&self.table.layout, &self.plan, state.open())
        self.judged = False
        return controls.circle, controls.rectangle

    def rehearse(self, CompiledWorld world not None, CompiledState state not None, int frames):
        """Play on, changing `state`, until the plan is over or for `frames` frames. Returns how many were played."""
        cdef State* data = state.open_in(&world.world)
        cdef Plan plan
        cdef Verdict verdict
        cdef Controls controls
        cdef int played = 0
        self.is_over(state)
        plan, verdict, state.busy = self.plan, self.verdict, True
        with nogil:
            while verdict == UNDER_WAY and played < frames:
                controls = steer(&self.table.layout, &plan, data)
                advance(&world.world, data, controls.circle, controls.rectangle, 1)
                verdict = judge(&self.table.layout, &plan, data)
                played += 1
        self.plan, self.verdict, state.busy = plan, verdict, False
        return played

    @property
    def succeeded(self):
        return self.verdict == SUCCEEDED

    @property
    def failed(self):
        return self.verdict == FAILED

    @property
    def committed(self):
        """Whether either character has taken off."""
        return self.plan.progress.circle_off != NOT_YET or self.plan.progress.rectangle_off != NOT_YET


def locate(MoveTable table not None, CompiledState state not None):
    """The places where the circle and the rectangle are and can stay, with -1 for none."""
    cdef Poses poses = poses_of(state.open())
    cdef int ledge = rectangle_place(&table.layout, &poses.rectangle)
    return circle_place(&table.layout, &poses, ledge), ledge
