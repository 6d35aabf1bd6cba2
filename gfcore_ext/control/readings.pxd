# What the sensors give, and how a predicted character is corrected towards it.

from libc.math cimport M_PI_2, fabs, rint
from libc.stdint cimport uint64_t

from gfcore_ext.control.attitude cimport Noise
from gfcore_ext.core.constants cimport ARENA_BOTTOM, RECTANGLE_AREA
from gfcore_ext.physics.editing cimport Placement
from gfcore_ext.physics.types cimport CIRCLE, FIRST_DIAMOND, RECTANGLE, Character, Shape, State, World, first_elevator

cdef extern from *:
    const double PLACE_GAIN "0.2"       # the share of a noisy reading's surprise that is believed
    const double SPEED_GAIN "0.3"
    const double OUTLIER "4.0"          # times the typical noise: a larger surprise is a real change, believed in full
    const double SAME_HEIGHT "0.01"     # px: a reading this close to the rectangle's height is that height, rounded
    const double RESTING_SPEED "3.0"    # px/s: vertical speeds below which a character is taken to rest,
    const double ROLLING_SPEED "20.0"   # or the circle to roll
    const double CONTACT_GAP "2.0"      # px
    const double SKID "0.6"             # rad/s between a circle's spin and that of rolling, above which it skids
    const double ROLLING_GAIN "0.6"
    const double SKIDDING_GAIN "0.03"

cdef struct Sensed:
    float x, y, vx, vy
    float height                        # the circle's is its diameter

cdef struct Reading:
    Sensed characters[2]
    uint64_t taken


cdef inline float blend(float predicted, float sensed, float noise, float gain) noexcept nogil:
    return predicted + gain * (sensed - predicted) if fabs(sensed - predicted) < OUTLIER * noise else sensed


cdef inline Placement corrected(const Character* predicted, const Sensed* sensed, int who, Noise noise) noexcept nogil:
    """With the predicted angle and spin."""
    cdef Placement placement = Placement(
        x=blend(predicted.body.x, sensed.x, noise.place, PLACE_GAIN),
        y=blend(predicted.body.y, sensed.y, noise.place, PLACE_GAIN),
        vx=blend(predicted.body.vx, sensed.vx, noise.speed, SPEED_GAIN),
        vy=blend(predicted.body.vy, sensed.vy, noise.speed, SPEED_GAIN),
        angle=predicted.body.angle, spin=predicted.body.spin,
        width=predicted.shape.width, height=predicted.shape.height,
    )
    # Noise must not lift a resting character off the ground, or press it in.
    if fabs(placement.vy) < RESTING_SPEED:
        placement.y = blend(predicted.body.y, sensed.y, noise.place, PLACE_GAIN / 10)
    if fabs(sensed.height - placement.height) > SAME_HEIGHT:
        placement.height = sensed.height
        placement.width = sensed.height if who == CIRCLE else RECTANGLE_AREA / sensed.height
    return placement


cdef inline float rolling_spin(const Placement* circle, const Character* rectangle) noexcept nogil:
    """The spin of a circle on the ground, which its speed gives away unless it skids."""
    cdef double above = rectangle.body.y - circle.y - circle.height / 2
    cdef double aside = fabs(circle.x - rectangle.body.x)
    cdef bint rides = aside < rectangle.reach[0] and 0 < above < rectangle.reach[1] + CONTACT_GAP
    cdef double slip = (circle.vx - (rectangle.body.vx if rides else 0)) / (circle.height / 2) - circle.spin
    return circle.spin + slip * (ROLLING_GAIN if fabs(slip) < SKID else SKIDDING_GAIN)


cdef inline float resting_angle(const World* world, const Placement* rectangle) noexcept nogil:
    """The nearest quarter turn at which the rectangle would lie on the surface below it; else its own angle."""
    cdef double top, ground = ARENA_BOTTOM, nearest = rint(rectangle.angle / M_PI_2), turns = nearest
    cdef const Shape* box
    cdef int number
    for number in range(FIRST_DIAMOND + world.diamond_count, first_elevator(world)):
        box = &world.shapes[number]
        top = box.y - box.height / 2
        if box.blocks >> RECTANGLE & 1 and fabs(box.x - rectangle.x) <= box.width / 2 and rectangle.y < top < ground:
            ground = top
    for _ in range(2):
        if fabs((rectangle.width if <int>turns & 1 else rectangle.height) / 2 - (ground - rectangle.y)) < CONTACT_GAP:
            return turns * M_PI_2
        turns += 1 if rectangle.angle > nearest * M_PI_2 else -1
    return rectangle.angle


cdef inline double surprise_of(
    const World* world, const State* state, const Reading* reading, double per_pixel
) noexcept nogil:
    """In px/s, with the sizes, and with the places at a weight."""
    cdef const Character* character
    cdef const Sensed* sensed
    cdef double total = 0
    cdef int who
    for who in range(2):
        if world.plays[who]:
            character = &state.characters[who]
            sensed = &reading.characters[who]
            total += fabs(character.body.vx - sensed.vx) + fabs(character.body.vy - sensed.vy)
            total += fabs(character.shape.height - sensed.height)
            total += per_pixel * (fabs(character.body.x - sensed.x) + fabs(character.body.y - sensed.y))
    return total
