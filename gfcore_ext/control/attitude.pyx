"""A particle filter for the rectangle's angle and spin.

Every particle is played from the last reading to the next. A wrong angle shows as a corner that is pushed out of the
floor, a fall that does not happen or a morph that does not work. Variants of the better particles replace the worse.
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

cdef double MEMORY = 0.85        # the share of its doubt that a particle keeps from one reading to the next
cdef double SPEED_ERROR = 2      # of a true particle, in pixels a second
cdef double PLACE_ERROR = 0.3
cdef double NOVELTY = 0.5        # a new particle must do this much better to lead


cdef int by_doubt(const void* one, const void* other) noexcept nogil:
    cdef float difference = (<const Particle*>one).doubt - (<const Particle*>other).doubt
    return (difference > 0) - (difference < 0)


cdef inline void turn(const World* world, State* state, const Particle* particle) noexcept nogil:
    cdef const Character* own = &state.characters[RECTANGLE]
    cdef Placement placement = Placement(
        own.body.x, own.body.y, own.body.vx, own.body.vy, particle.angle, particle.spin,
        own.shape.width, own.shape.height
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
        self.stepper, self.states = new_stepper(True), <char*>malloc(PARTICLES * world.world.state_size)
        if self.stepper == NULL or self.states == NULL:
            raise MemoryError
        for index in range(PARTICLES):
            self.particles[index] = Particle(rectangle.body.angle, rectangle.body.spin, 0)
            self.jobs[index].state = <State*>(self.states + index * world.world.state_size)

    def __dealloc__(self):
        free(self.stepper)
        free(self.states)

    def refine(
        self, CompiledState before not None, bytes circle not None, bytes rectangle not None,
        CompiledState after not None, double noise,
    ):
        """Turn the rectangle in `after`, which agrees with a reading, to the best particle.

        The move codes led to it from `before`, the last state that was refined. `noise` is in pixels.
        """
        cdef const World* world = &self.owner.world
        cdef const State* start = before.open_in(world)
        cdef State* seen = after.open_in(world)
        cdef Job* job
        cdef int index
        if len(circle) != len(rectangle) or max(circle + rectangle, default=0) > FLATTER or not 0 <= noise < 1e6:
            raise ValueError("the moves or the noise are out of range")
        for index in range(PARTICLES):
            job = &self.jobs[index]
            memcpy(job.state, start, world.state_size)
            turn(world, job.state, &self.particles[index])
            job.circle_moves, job.rectangle_moves, job.stride, job.frames = circle, rectangle, 1, len(circle)
        run_jobs(world, self.stepper, self.jobs, PARTICLES)
        self.renew(&seen.characters[RECTANGLE], self.weigh(&seen.characters[RECTANGLE], noise))
        turn(world, seen, &self.particles[0])

    cdef double weigh(self, const Character* seen, double noise) noexcept nogil:
        """Sort the particles. Returns the error in the speed that the best one foretold."""
        cdef const Character* foretold
        cdef Particle* particle
        cdef double speed, surprise = 0, least = 1e30
        cdef int index
        for index in range(PARTICLES):
            foretold, particle = &self.jobs[index].state.characters[RECTANGLE], &self.particles[index]
            speed = hypot(foretold.body.vx - seen.body.vx, foretold.body.vy - seen.body.vy)
            particle.angle, particle.spin = foretold.body.angle, foretold.body.spin
            particle.doubt = MEMORY * particle.doubt + log1p(squared(speed / SPEED_ERROR)) + log1p(squared(
                hypot(foretold.body.x - seen.body.x, foretold.body.y - seen.body.y) / (PLACE_ERROR + noise)
            ))
            if fabs(foretold.shape.height - seen.shape.height) > 0.5:
                particle.doubt += 10
            if not fabs(particle.doubt) + fabs(particle.angle) + fabs(particle.spin) < 1e6:
                particle[0] = Particle(0, 0, 1e3)
            elif particle.doubt < least:
                least, surprise = particle.doubt, speed
        qsort(self.particles, PARTICLES, sizeof(Particle), by_doubt)
        return surprise

    cdef void renew(self, const Character* seen, double surprise) noexcept nogil:
        cdef Particle* particle
        cdef double scale, doubt = min(<double>self.particles[0].doubt, 30.0)
        cdef int index
        if surprise < 0.5 and doubt < 1:
            return
        for index in range(PARTICLES // 2, PARTICLES):
            particle = &self.particles[index]
            particle[0] = self.particles[random_below(&self.random, 1 + random_below(&self.random, PARTICLES // 2))]
            scale = 0.01 * doubt
            particle.angle += scale * jitter(&self.random)
            particle.spin += (2 * scale + 0.03 * min(surprise, 200.0)) * jitter(&self.random)
            particle.doubt += NOVELTY
        self.particles[PARTICLES - 2] = Particle(seen.body.angle, seen.body.spin, self.particles[0].doubt + NOVELTY)
