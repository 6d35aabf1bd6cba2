"""Follows a run by playing its moves on the simulator, and corrects the result when a reading disagrees.

A reading's age is found by comparing it with the last few predictions. While the speeds agree to the last bit, so does
everything else, and noise in the places does not touch the estimate. Otherwise the prediction of that age is moved
towards the reading, by a fixed gain, and the moves since then are played again.
"""

from libc.math cimport M_PI, fabs, isfinite, remainder, rint
from libc.stdint cimport uint64_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy

from gfcore_ext.control.attitude cimport PARTICLES
from gfcore_ext.control.problem cimport move_of, pack
from gfcore_ext.control.readings cimport (
    OUTLIER, RESTING_SPEED, ROLLING_SPEED, SAME_HEIGHT, Sensed, corrected, resting_angle, rolling_spin, surprise_of,
)
from gfcore_ext.core.constants cimport AIRTIME_PER_FRAME, CIRCLE_RADIUS, MAX_RADIUS, MAX_SENSOR_LAG
from gfcore_ext.core.platform cimport swap_flag, write_flag
from gfcore_ext.physics.editing cimport place, set_progress
from gfcore_ext.physics.frame cimport advance
from gfcore_ext.physics.states cimport CompiledState
from gfcore_ext.physics.types cimport (
    CIRCLE, FLATTER, NOTHING, RECTANGLE, ROLL_LEFT, ROLL_RIGHT, SLIDE_LEFT, SLIDE_RIGHT, TALLER, TIME_UP, Body,
)

cdef enum:
    CALIBRATION = 20         # readings so near the known start that they show the sensors' least lag
    MAX_LATE_READINGS = 4
    GROUNDED_FRAMES = 4      # without vertical speed, which is longer than the top of a jump
    RESTING_FRAMES = 8
    TOUCHING_AIRTIME = 2 * AIRTIME_PER_FRAME
    LARGEST = 1_000_000      # of any number in a reading
    LONGEST_SIDE = 10_000

cdef double PER_PIXEL = 0.3        # the surprise of a pixel, when a reading's age is guessed
cdef double AGE_COST = 1           # and the surprise that a reading must be spared to be taken for a frame older
cdef double NOISE_SMOOTHING = 0.03
cdef double LEAST_NOISE = 0.05, MOST_FIRST_NOISE = 5
cdef double UPRIGHT = 0.02, STILL = 0.05, CALM = 1.5  # rad, rad/s and px/s of surprise that need no filter
cdef double EFFORT_PER_SPEED = 0.3  # how much a surprise of 1 px/s says of the partner's push


cdef Reading parse_reading(const World* world, sensors) except *:
    cdef Reading reading
    cdef Sensed* sensed
    cdef int who
    circle, rectangle, taken = sensors
    for who in range(2):
        sensed, given = &reading.characters[who], circle if who == CIRCLE else rectangle
        sensed.x, sensed.y, sensed.vx, sensed.vy, sensed.height = given
        if who == CIRCLE and isfinite(sensed.height):
            sensed.height = 2 * rint(sensed.height)
        if world.plays[who] and not (
            fabs(sensed.x) + fabs(sensed.y) + fabs(sensed.vx) + fabs(sensed.vy) < LARGEST and (
                2 * CIRCLE_RADIUS <= sensed.height <= 2 * MAX_RADIUS if who == CIRCLE
                else 1 <= sensed.height <= LONGEST_SIDE
            )
        ):
            raise ValueError(f"the {'rectangle' if who else 'circle'} cannot be as {given!r} says")
    reading.taken = <uint64_t>taken & world.all_diamonds
    return reading


cdef class Estimator:
    """Starts out sure of `start`. `partner` is 0 or 1 for a character whose moves `advance` is not told, or -1."""

    def __cinit__(self, CompiledWorld world not None, CompiledState start not None, int partner=-1):
        start = start.twin()
        cdef const State* state = start.open_in(&world.world)
        self.owner, self.world, self.states = world, &world.world, <char*>calloc(HISTORY, world.world.state_size)
        if self.states == NULL:
            raise MemoryError
        self.frame, self.known, self.exact, self.least_age = state.frame, 1, True, MAX_SENSOR_LAG - 1
        self.attitude, self.refined_frame = AttitudeFilter(world), -HISTORY
        self.partner = partner if 0 <= partner < 2 and world.world.plays[partner] else -1
        self.sensed_height = state.characters[RECTANGLE].shape.height
        memcpy(self.state_at(0), state, world.world.state_size)

    def __dealloc__(self):
        free(self.states)

    cdef State* state_at(self, int age) noexcept nogil:
        return <State*>(self.states + <size_t>((self.frame - age) & (HISTORY - 1)) * self.world.state_size)

    cdef void predict(self, uint8_t moves) noexcept nogil:
        if self.frame >= self.world.frame_limit:
            return
        if self.partner >= 0:
            moves = pack(moves & 15, self.partner_move) if self.partner else pack(self.partner_move, moves >> 4)
        self.frame, self.known, self.frames = self.frame + 1, min(self.known + 1, <int>HISTORY), self.frames + 1
        self.moves[self.frame & (HISTORY - 1)] = moves
        memcpy(self.state_at(0), self.state_at(1), self.world.state_size)
        advance(self.world, self.state_at(0), move_of(moves, CIRCLE), move_of(moves, RECTANGLE), 1)

    cdef void skip_to(self, int frame) noexcept nogil:
        cdef const State* present = self.state_at(0)
        self.frame, self.known = min(frame, self.world.frame_limit), 1
        if present != self.state_at(0):
            memcpy(self.state_at(0), present, self.world.state_size)
        set_progress(self.world, self.state_at(0), self.state_at(0).taken, self.frame)

    cdef void take_reading(self, const Reading* reading) noexcept nogil:
        cdef int age, newer
        cdef uint8_t moves
        if self.readings == 0:
            self.measure_noise(self.state_at(0), reading)
        self.readings += self.readings <= CALIBRATION
        if self.is_as_predicted(reading):
            self.streak, self.surprise = self.streak + 1, 0
            self.sensed_height = reading.characters[RECTANGLE].height
            return
        age = self.guess_age(reading)
        self.exact, self.streak, self.surprise = False, 0, surprise_of(self.world, self.state_at(age), reading, 0)
        self.note_age(age)
        self.measure_noise(self.state_at(age), reading)
        if self.partner >= 0:
            self.infer_partner(self.state_at(age), reading)
        self.correct(self.state_at(age), reading)
        for newer in range(age - 1, -1, -1):
            moves = self.moves[(self.frame - newer) & (HISTORY - 1)]
            memcpy(self.state_at(newer), self.state_at(newer + 1), self.world.state_size)
            advance(self.world, self.state_at(newer), move_of(moves, CIRCLE), move_of(moves, RECTANGLE), 1)
        self.frames += age

    cdef bint is_as_predicted(self, const Reading* reading) noexcept nogil:
        cdef int age
        for age in range(min(self.known, <int>MAX_SENSOR_LAG)):
            if self.state_at(age).taken == reading.taken and (
                surprise_of(self.world, self.state_at(age), reading, self.noise.place == 0) == 0
            ):
                self.note_age(age)
                return True
        return False

    cdef void measure_noise(self, const State* predicted, const Reading* reading) noexcept nogil:
        """The start is known, so whatever else the first reading shows is noise. Later ones refine its size."""
        cdef double speed = 0, distance = 0, count = 2 * (self.world.plays[CIRCLE] + self.world.plays[RECTANGLE])
        cdef const Body* body
        cdef const Sensed* sensed
        cdef int who
        for who in range(2):
            body = &predicted.characters[who].body
            sensed = &reading.characters[who]
            if self.world.plays[who]:
                speed += (fabs(body.vx - sensed.vx) + fabs(body.vy - sensed.vy)) / count
                distance += (fabs(body.x - sensed.x) + fabs(body.y - sensed.y)) / count
        self.noise.speed = next_noise(self.noise.speed, speed, self.readings)
        self.noise.place = next_noise(self.noise.place, distance, self.readings)

    cdef int guess_age(self, const Reading* reading) noexcept nogil:
        cdef int least = min(self.least_age if self.readings > CALIBRATION else 0, self.known - 1), age, best = least
        cdef double cost, lowest = 0
        for age in range(least, min(self.known, <int>MAX_SENSOR_LAG)):
            cost = surprise_of(self.world, self.state_at(age), reading, PER_PIXEL)
            cost += (AGE_COST + OUTLIER * self.noise.speed) * age
            if age == least or cost < lowest:
                best, lowest = age, cost
        # Once a reading is taken for older than it is, the estimate runs ahead and every later one looks old too.
        return max(best - 1, least) if self.late_readings >= MAX_LATE_READINGS else best

    cdef void note_age(self, int age) noexcept nogil:
        self.age = age
        if MAX_SENSOR_LAG < self.readings <= CALIBRATION:
            self.least_age = min(self.least_age, age)
        self.late_readings = self.late_readings + 1 if age > self.least_age else 0

    cdef void infer_partner(self, const State* predicted, const Reading* reading) noexcept nogil:
        cdef const Sensed* sensed = &reading.characters[self.partner]
        cdef double push = EFFORT_PER_SPEED * (sensed.vx - predicted.characters[self.partner].body.vx)
        cdef int left = SLIDE_LEFT if self.partner else ROLL_LEFT, right = SLIDE_RIGHT if self.partner else ROLL_RIGHT
        self.partner_effort = max(min(self.partner_effort + push / (1 + self.noise.speed), 1.0), -1.0)
        self.partner_move = NOTHING if fabs(self.partner_effort) < 0.5 else left if self.partner_effort < 0 else right
        if self.partner == RECTANGLE and fabs(sensed.height - self.sensed_height) > SAME_HEIGHT:
            self.partner_move = TALLER if sensed.height > self.sensed_height else FLATTER

    cdef void correct(self, State* state, const Reading* reading) noexcept nogil:
        cdef Placement placement
        cdef int who
        if state.status > TIME_UP:  # the simulator has given up where the world has not
            memcpy(state, self.owner.first, self.world.state_size)
        set_progress(self.world, state, reading.taken, self.frame - self.age)
        for who in range(2):
            if not self.world.plays[who]:
                continue
            placement = corrected(&state.characters[who], &reading.characters[who], who, self.noise)
            self.resting[who] = self.resting[who] + 1 if fabs(placement.vy) < RESTING_SPEED else 0
            if who == RECTANGLE:
                self.correct_rectangle(state, &placement)
                continue
            if self.resting[CIRCLE] >= GROUNDED_FRAMES:
                state.airtime = min(state.airtime, <int>AIRTIME_PER_FRAME)
            if state.airtime <= TOUCHING_AIRTIME and fabs(placement.vy) < ROLLING_SPEED:
                placement.spin = rolling_spin(&placement, &state.characters[RECTANGLE])
            place(self.world, state, CIRCLE, &placement)

    cdef void correct_rectangle(self, State* state, Placement* placement) noexcept nogil:
        cdef int frame, frames = state.frame - self.refined_frame
        cdef bint morphed = fabs(placement.height - self.sensed_height) > SAME_HEIGHT
        cdef bint rests = self.resting[RECTANGLE] >= RESTING_FRAMES
        cdef float angle = resting_angle(self.world, placement) if rests else placement.angle
        cdef bint is_known = morphed or fabs(angle - placement.angle) > 2 * UPRIGHT
        cdef uint8_t both
        cdef uint8_t moves[2][HISTORY]
        if is_known:  # every morph leaves it upright
            placement.angle, placement.spin = 0 if morphed else angle, 0
        is_known |= (
            fabs(remainder(placement.angle, M_PI / 2)) < UPRIGHT and fabs(placement.spin) < STILL
            and fabs(placement.vy - state.characters[RECTANGLE].body.vy) < CALM
        )
        place(self.world, state, RECTANGLE, placement)
        if is_known or not 0 <= frames < self.known - self.age:
            self.attitude.reset(state)
        elif frames:
            for frame in range(frames):
                both = self.moves[(self.refined_frame + 1 + frame) & (HISTORY - 1)]
                moves[CIRCLE][frame], moves[RECTANGLE][frame] = move_of(both, CIRCLE), move_of(both, RECTANGLE)
            self.attitude.refine(
                self.state_at(self.age + frames), moves[CIRCLE], moves[RECTANGLE], frames, state, self.noise
            )
            self.frames += PARTICLES * frames
        self.refined_frame, self.sensed_height = state.frame, placement.height

    def observe(self, sensors):
        cdef Reading reading = parse_reading(self.world, sensors)
        claim(self)
        self.take_reading(&reading)
        write_flag(&self.busy, False)

    def advance(self, int circle, int rectangle):
        if not (0 <= circle <= FLATTER and 0 <= rectangle <= FLATTER):
            raise ValueError("moves are from 0 to 8")
        claim(self)
        self.predict(pack(circle, rectangle))
        write_flag(&self.busy, False)

    def copy_to(self, CompiledState state not None):
        """Make a state of this level the estimate of the present."""
        claim(self)
        try:
            memcpy(state.claim(self.world), self.state_at(0), self.world.state_size)
            state.release()
        finally:
            write_flag(&self.busy, False)

    def inherit(self, Estimator other not None):
        """Take over what another has learnt of the sensors and of the world."""
        claim(self)
        self.exact, self.streak, self.noise = other.exact, other.streak, other.noise
        self.readings, self.least_age = other.readings, other.least_age
        write_flag(&self.busy, False)


cdef int claim(Estimator estimator) except -1:
    if swap_flag(&estimator.busy, True):
        raise ValueError("the estimator is at work in another thread")
    return 0


cdef inline float next_noise(float noise, double error, int readings) noexcept nogil:
    if readings == 0:
        return min(max(2 * error, LEAST_NOISE), MOST_FIRST_NOISE) if error else 0
    return max(noise + NOISE_SMOOTHING * (min(error, OUTLIER * noise) - noise), LEAST_NOISE) if noise else 0
