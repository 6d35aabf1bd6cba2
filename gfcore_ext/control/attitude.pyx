"""A particle filter for the rectangle's angle and spin.

Every particle is played from the last reading to the next. A wrong angle shows as a corner that is pushed out of the
floor, a fall that does not happen or a morph that does not work. Variants of the better particles replace the worse.
"""

from libc.math cimport fabs, hypot, log1p
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy

from gfcore_ext.control.snapshot cimport squared
from gfcore_ext.core.random cimport random_below, random_unit
from gfcore_ext.physics.batch cimport new_stepper, run_jobs
from gfcore_ext.physics.editing cimport Placement, place
from gfcore_ext.physics.types cimport RECTANGLE, World

cdef double MEMORY = 0.85          # the share of its error that a particle keeps from one reading to the next
cdef double SPEED_ERROR = 2        # of a true particle, in px/s
cdef double PLACE_ERROR = 0.3      # and in px
cdef double WRONG_SHAPE = 10       # the error of a morph that should not have worked, or should have
cdef double HOPELESS = 1000
cdef double NOVELTY = 0.5          # a new particle must do this much better to lead
cdef double ANGLE_PER_ERROR = 0.01, SPIN_PER_ERROR = 0.02, SPIN_PER_SURPRISE = 0.03  # how widely new ones are spread,
cdef double MOST_ERROR = 30, MOST_SURPRISE = 200                                     # within these limits


cdef void turn(const World* world, State* state, float angle, float spin) noexcept nogil:
    cdef const Character* own = &state.characters[RECTANGLE]
    cdef Placement placement = Placement(
        x=own.body.x, y=own.body.y, vx=own.body.vx, vy=own.body.vy, angle=angle, spin=spin, width=own.shape.width,
        height=own.shape.height,
    )
    place(world, state, RECTANGLE, &placement)


cdef inline double jitter(Random* random) noexcept nogil:
    """From -1 to 1, and mostly small."""
    return (2 * random_unit(random) - 1) * random_unit(random)


cdef class AttitudeFilter:
    def __cinit__(self, CompiledWorld world not None):
        cdef int index
        self.owner, self.stepper = world, new_stepper(True)
        self.states = <char*>calloc(PARTICLES, world.world.state_size)
        if self.stepper == NULL or self.states == NULL:
            raise MemoryError
        for index in range(PARTICLES):
            self.jobs[index].state = <State*>(self.states + index * world.world.state_size)

    def __dealloc__(self):
        free(self.stepper)
        free(self.states)

    cdef void reset(self, const State* state) noexcept nogil:
        cdef int index
        for index in range(PARTICLES):
            self.particles[index] = Particle(
                angle=state.characters[RECTANGLE].body.angle, spin=state.characters[RECTANGLE].body.spin, error=0
            )

    cdef void refine(
        self, const State* before, const uint8_t* circle, const uint8_t* rectangle, int frames, State* after,
        Noise noise,
    ) noexcept nogil:
        cdef const World* world = &self.owner.world
        cdef Job* job
        cdef int index
        for index in range(PARTICLES):
            job = &self.jobs[index]
            memcpy(job.state, before, world.state_size)
            turn(world, job.state, self.particles[index].angle, self.particles[index].spin)
            job.circle_moves, job.rectangle_moves, job.stride, job.frames = circle, rectangle, 1, frames
        run_jobs(world, self.stepper, self.jobs, PARTICLES)
        self.resample(&after.characters[RECTANGLE], self.weigh(&after.characters[RECTANGLE], noise))
        turn(world, after, self.particles[0].angle, self.particles[0].spin)

    cdef double weigh(self, const Character* seen, Noise noise) noexcept nogil:
        """Sort the particles. Returns the error in the speed that the best one predicted."""
        cdef const Character* predicted
        cdef Particle particle
        cdef double speed, distance, surprise = 0
        cdef int index, rank
        for index in range(PARTICLES):
            predicted, particle = &self.jobs[index].state.characters[RECTANGLE], self.particles[index]
            speed = hypot(predicted.body.vx - seen.body.vx, predicted.body.vy - seen.body.vy)
            distance = hypot(predicted.body.x - seen.body.x, predicted.body.y - seen.body.y)
            particle.angle, particle.spin = predicted.body.angle, predicted.body.spin
            particle.error = (
                MEMORY * particle.error + log1p(squared(speed / (SPEED_ERROR + noise.speed)))
                + log1p(squared(distance / (PLACE_ERROR + noise.place)))
                + WRONG_SHAPE * (fabs(predicted.shape.height - seen.shape.height) > 0.5)
            )
            if not fabs(particle.error) + fabs(particle.angle) + fabs(particle.spin) < HOPELESS:
                particle = Particle(angle=0, spin=0, error=HOPELESS)
            rank = index
            while rank and particle.error < self.particles[rank - 1].error:
                self.particles[rank], rank = self.particles[rank - 1], rank - 1
            self.particles[rank] = particle
            surprise = speed if rank == 0 else surprise
        return surprise

    cdef void resample(self, const Character* seen, double surprise) noexcept nogil:
        cdef Particle* particle
        cdef double error = min(<double>self.particles[0].error, MOST_ERROR)
        cdef int index
        if not surprise >= SPEED_ERROR / 4 and error < 1:
            return
        surprise = surprise if surprise < MOST_SURPRISE else MOST_SURPRISE
        for index in range(PARTICLES // 2, PARTICLES):
            particle = &self.particles[index]
            particle[0] = self.particles[random_below(&self.random, 1 + random_below(&self.random, PARTICLES // 2))]
            particle.angle += ANGLE_PER_ERROR * error * jitter(&self.random)
            particle.spin += (SPIN_PER_ERROR * error + SPIN_PER_SURPRISE * surprise) * jitter(&self.random)
            particle.error += NOVELTY
        self.particles[PARTICLES - 1] = Particle(
            angle=seen.body.angle, spin=seen.body.spin, error=self.particles[0].error + NOVELTY
        )
