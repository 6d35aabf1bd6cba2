"""A particle filter for the rectangle's angle and spin.

Every guess is played from the last reading to the next. A wrong angle shows as a corner that is pushed out of the
floor, a fall that does not happen or a morph that does not work. Variants of the better guesses replace the worse.
"""

from libc.math cimport fabs, hypot, log1p
from libc.stdlib cimport free, malloc, qsort
from libc.string cimport memcpy

from gfcore_ext.core.random cimport random_below, random_unit
from gfcore_ext.physics.batch cimport new_stepper, run_jobs
from gfcore_ext.physics.editing cimport Placement, place
from gfcore_ext.physics.states cimport CompiledState
from gfcore_ext.physics.types cimport FLATTER, RECTANGLE, State, World
from gfcore_ext.control.distance cimport squared

cdef double MEMORY = 0.85        # the share of its doubt that a guess keeps from one reading to the next
cdef double SPEED_ERROR = 2      # of a true guess, in pixels a second
cdef double PLACE_ERROR = 0.3
cdef double NOVELTY = 0.5        # a new guess must do this much better to lead


cdef int by_doubt(const void* one, const void* other) noexcept nogil:
    cdef float difference = (<const Guess*>one).doubt - (<const Guess*>other).doubt
    return (difference > 0) - (difference < 0)


cdef inline void turn(const World* world, State* state, const Guess* guess) noexcept nogil:
    cdef const Character* own = &state.characters[RECTANGLE]
    cdef Placement placement = Placement(
        own.body.x, own.body.y, own.body.vx, own.body.vy, guess.angle, guess.spin, own.shape.width, own.shape.height
    )
    place(world, state, RECTANGLE, &placement)


cdef inline double jitter(Random* random) noexcept nogil:
    """From -1 to 1, and mostly small."""
    return (2 * random_unit(random) - 1) * random_unit(random)


cdef class AttitudeFilter:
    """Starts out sure of the angle and spin in `state`."""

    def __cinit__(self, CompiledWorld world not None, CompiledState state not None, unsigned long long seed):
        cdef const Character* rectangle = &state.open_in(&world.world).characters[RECTANGLE]
        cdef int index
        self.owner, self.random.state = world, seed
        self.stepper, self.states = new_stepper(True), <char*>malloc(GUESSES * world.world.state_size)
        if self.stepper == NULL or self.states == NULL:
            raise MemoryError
        for index in range(GUESSES):
            self.guesses[index] = Guess(rectangle.body.angle, rectangle.body.spin, 0)
            self.jobs[index].state = <State*>(self.states + index * world.world.state_size)

    def __dealloc__(self):
        free(self.stepper)
        free(self.states)

    def refine(
        self, CompiledState before not None, bytes circle not None, bytes rectangle not None,
        CompiledState after not None, double noise,
    ):
        """Turn the rectangle in `after`, which agrees with a reading, to the best guess.

        The move codes led to it from `before`, the last state that was refined. `noise` is in pixels.
        """
        cdef const World* world = &self.owner.world
        cdef const State* start = before.open_in(world)
        cdef State* seen = after.open_in(world)
        cdef Job* job
        cdef int index
        if len(circle) != len(rectangle) or max(circle + rectangle, default=0) > FLATTER or not 0 <= noise < 1e6:
            raise ValueError("the moves or the noise are out of range")
        for index in range(GUESSES):
            job = &self.jobs[index]
            memcpy(job.state, start, world.state_size)
            turn(world, job.state, &self.guesses[index])
            job.circle_moves, job.rectangle_moves, job.stride, job.frames = circle, rectangle, 1, len(circle)
        run_jobs(world, self.stepper, self.jobs, GUESSES)
        self.renew(&seen.characters[RECTANGLE], self.weigh(&seen.characters[RECTANGLE], noise))
        turn(world, seen, &self.guesses[0])

    cdef double weigh(self, const Character* seen, double noise) noexcept nogil:
        """Sort the guesses. Returns the error in the speed that the best one foretold."""
        cdef const Character* foretold
        cdef Guess* guess
        cdef double speed, surprise = 0, least = 1e30
        cdef int index
        for index in range(GUESSES):
            foretold, guess = &self.jobs[index].state.characters[RECTANGLE], &self.guesses[index]
            speed = hypot(foretold.body.vx - seen.body.vx, foretold.body.vy - seen.body.vy)
            guess.angle, guess.spin = foretold.body.angle, foretold.body.spin
            guess.doubt = MEMORY * guess.doubt + log1p(squared(speed / SPEED_ERROR)) + log1p(squared(
                hypot(foretold.body.x - seen.body.x, foretold.body.y - seen.body.y) / (PLACE_ERROR + noise)
            ))
            if fabs(foretold.shape.height - seen.shape.height) > 0.5:
                guess.doubt += 10
            if not fabs(guess.doubt) + fabs(guess.angle) + fabs(guess.spin) < 1e6:
                guess[0] = Guess(0, 0, 1e3)
            elif guess.doubt < least:
                least, surprise = guess.doubt, speed
        qsort(self.guesses, GUESSES, sizeof(Guess), by_doubt)
        return surprise

    cdef void renew(self, const Character* seen, double surprise) noexcept nogil:
        cdef Guess* guess
        cdef double scale, doubt = min(<double>self.guesses[0].doubt, 30.0)
        cdef int index
        if surprise < 0.5 and doubt < 1:
            return
        for index in range(GUESSES // 2, GUESSES):
            guess = &self.guesses[index]
            guess[0] = self.guesses[random_below(&self.random, 1 + random_below(&self.random, GUESSES // 2))]
            scale = 0.01 * doubt
            guess.angle += scale * jitter(&self.random)
            guess.spin += (2 * scale + 0.03 * min(surprise, 200.0)) * jitter(&self.random)
            guess.doubt += NOVELTY
        self.guesses[GUESSES - 2] = Guess(seen.body.angle, seen.body.spin, self.guesses[0].doubt + NOVELTY)
