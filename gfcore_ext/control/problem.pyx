"""A problem that Python has stated, checked so that the kernels can trust it."""

from libc.math cimport isfinite


cdef class CompiledProblem:
    """`destination` is None, or replaces `diamonds`: (whether it is the rectangle's, x, y, within, speed)."""

    def __cinit__(
        self, CompiledWorld world not None, uint64_t diamonds, destination=None, *,
        bint circle=True, bint rectangle=True, int frame_skip=1, double margin=0, bint window=False,
    ):
        cdef Problem* problem = &self.problem
        cdef bint of_rectangle
        self.owner, problem.world, problem.targets = world, &world.world, diamonds & world.world.all_diamonds
        problem.controls[CIRCLE] = circle and world.world.plays[CIRCLE]
        problem.controls[RECTANGLE] = rectangle and world.world.plays[RECTANGLE]
        problem.frame_skip, problem.margin, problem.window = frame_skip, margin, window
        if destination is not None:
            of_rectangle, problem.destination.x, problem.destination.y, problem.within, problem.speed = destination
            problem.destination.wanted, problem.destination.who, problem.targets = True, of_rectangle, 1
        if not (problem.controls[CIRCLE] or problem.controls[RECTANGLE]):
            raise ValueError("no character that plays is controlled")
        if not (1 <= frame_skip <= MAX_FRAME_SKIP and 0 <= margin <= 100):
            raise ValueError("the frame skip or the margin is out of range")
        if not isfinite(problem.destination.x + problem.destination.y + problem.within + problem.speed):
            raise ValueError("the destination must be finite")
