"""The flight of a rectangle that stays level, integrated in fixed steps against the occupancy grid."""

from libc.math cimport fabs

from gfcore_ext.core.bits cimport bit
from gfcore_ext.core.constants cimport GRAVITY
from gfcore_ext.graphs.grid cimport Band, Box, Grid, band_at, box_is_free, pixel, span_is_free
from gfcore_ext.graphs.rectangle.footing cimport SQUARE, Place, body, half_width, height_of, touches

cdef double STEP = 0.05  # seconds; short enough that no step is longer than the thinnest shape is wide
cdef double THREADING_SPEED = 30  # any faster sideways, and it cannot be steered through a narrow gap


cdef int fly(Footing footing, const Diamonds* diamonds, Flight flight, Landing* landings) noexcept nogil:
    cdef const Grid* grid = &footing.field.grid
    cdef const Band* band = band_at(grid, pixel(flight.bottom) - 1) + 1
    cdef int count = 0, reach = half_width(flight.shape)
    cdef double seconds = 0
    cdef uint64_t taken = 0
    cdef bint is_down
    cdef Place place
    if not box_is_free(grid, body(flight.shape, pixel(flight.x), pixel(flight.bottom))):
        return 0
    while True:  # the last band is solid
        taken |= touched(diamonds, &flight)
        seconds += STEP
        drift(grid, &flight)
        flight.bottom += (flight.vy + 0.5 * GRAVITY * STEP) * STEP
        flight.vy += GRAVITY * STEP
        while band.top <= flight.bottom:
            is_down = not span_is_free(grid, band, pixel(flight.x) - reach, pixel(flight.x) + reach - 1)
            place = footing.place_at(flight.x, band.top)
            if place.stretch >= 0 and (is_down or can_spread(grid, &flight, band.top)) and count < MAX_LANDINGS:
                landings[count] = Landing(place.stretch, flight.x, flight.vx, seconds, taken)
                count += 1
            if is_down or (place.stretch >= 0 and fabs(flight.vx) > THREADING_SPEED):
                return count
            band += 1


cdef inline bint can_spread(const Grid* grid, const Flight* flight, int ground) noexcept nogil:
    """Whether it is clear of what it fell through in time to flatten."""
    cdef Box room = body(SQUARE, pixel(flight.x), ground)
    room.top = ground - height_of(flight.shape) - 16
    return box_is_free(grid, room)


cdef inline void drift(const Grid* grid, Flight* flight) noexcept nogil:
    """Move sideways for a step, unless a wall is in the way."""
    cdef double gain = flight.steer * THRUST * STEP
    cdef double x = flight.x + (flight.vx + 0.5 * gain) * STEP
    if box_is_free(grid, body(flight.shape, pixel(x), pixel(flight.bottom))):
        flight.x, flight.vx = x, flight.vx + gain
    else:
        flight.vx = 0


cdef inline uint64_t touched(const Diamonds* diamonds, const Flight* flight) noexcept nogil:
    cdef uint64_t found = 0
    cdef int i
    for i in range(diamonds.count):
        if touches(flight.shape, flight.x, flight.bottom, diamonds.x[i], diamonds.y[i]):
            found |= bit(i)
    return found
