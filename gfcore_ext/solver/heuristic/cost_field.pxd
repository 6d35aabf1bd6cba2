# Estimated frames from every point of a lattice to a goal. They steer the searches, and never forbid anything.

from libc.math cimport fabs, sqrt
from libc.stdint cimport int16_t, uint8_t, uint16_t

from gfcore_ext.core.constants cimport FRAME_SECONDS
from gfcore_ext.core.heap cimport Heap
from gfcore_ext.solver.heuristic.lattice cimport COLUMNS, NO_POINT, POINTS, ROWS, SPACING, Lattice, along

cdef enum:
    CLIFF = 10               # frames: neighbouring points that differ by more lie on different ways
    UNREACHED = 1000000

cdef struct Pace:
    float top_speed, acceleration, braking   # sideways, in pixels and seconds
    float up, down                           # frames for a step of the lattice
    float takeoff                            # frames lost by leaving the ground upwards
    bint wants_a_step                        # the partner may help where this character would have to float

cdef struct Way:
    # The best way on from one point.
    float frames       # if it set off at top speed
    int16_t run        # signed lattice steps before it stops, turns back or ends
    uint16_t end       # where it reaches the nearest goal
    uint16_t lift      # where the partner is wanted, for the first part that cannot be done alone, or NO_POINT
    uint8_t stops      # the run ends at rest
    uint8_t carried    # the circle needs that lift before it next touches the ground
    uint8_t limits[2]  # the next that the way puts on the rectangle's width or height, in pixels, or 0
    uint8_t to_limit   # steps until then

cdef struct CostField:
    Way ways[POINTS]

cdef struct Wavefront:
    # Dijkstra's algorithm in progress. All zeros is an idle one; release its heap with heap_free.
    Heap heap
    const Lattice* lattice
    const Pace* pace
    CostField* field   # NULL when idle
    float farthest


cdef inline Way way_at(int end, float frames) noexcept nogil:
    return Way(frames, 0, end, NO_POINT, False, False, [0, 0], 0)


cdef void clear_field(CostField* field) noexcept nogil

# Work out every way, given those at the goals: begin, and then go on until that returns True.
# If memory runs out, the points not yet reached count as walled off.
cdef void begin_field(Wavefront* front, const Lattice* lattice, const Pace* pace, CostField* field) noexcept nogil
cdef bint continue_field(Wavefront* front) noexcept nogil


cdef inline double run_seconds(const Pace* pace, double length, double speed, bint stops) noexcept nogil:
    """The least time to cover `length` from `speed`, which is negative if it points the wrong way."""
    cdef double gain = pace.acceleration, loss = pace.braking, seconds = 0, peak, covered
    if speed < 0:
        seconds, length, speed = -speed / loss, length + speed * speed / (2 * loss), 0
    if stops and speed * speed > 2 * loss * length:  # it will overshoot, though a wall may help
        return sqrt(2 * length / loss) + (speed - sqrt(2 * loss * length)) / loss
    peak = sqrt((2 * gain * length + speed * speed) * (loss / (gain + loss) if stops else 1))
    peak = max(min(peak, <double>pace.top_speed), speed, 1e-3)
    covered = (peak * peak - speed * speed) / (2 * gain) + stops * peak * peak / (2 * loss)
    return seconds + (peak - speed) / gain + stops * peak / loss + (length - covered) / peak


cdef inline float delay(const Pace* pace, double run, double velocity, bint stops) noexcept nogil:
    """The frames lost on a run of so many pixels, by starting at `velocity` and not at top speed."""
    cdef double speed = -velocity if run < 0 else velocity
    if run == 0:
        return stops * fabs(speed) / pace.braking / FRAME_SECONDS
    return (run_seconds(pace, fabs(run), speed, stops) - fabs(run) / pace.top_speed) / FRAME_SECONDS


cdef inline float frames_from(const Pace* pace, const Way* way, float velocity) noexcept nogil:
    return way.frames + delay(pace, way.run * SPACING, velocity, way.stops)


cdef inline float frames_at(const Pace* pace, const CostField* field, float x, float y, float velocity) noexcept nogil:
    """Blends the four points around a place, so that a pixel's progress shows."""
    cdef float across = along(x, COLUMNS), down = along(y, ROWS), least = UNREACHED
    cdef float frames[4]
    cdef int column = <int>across, row = <int>down, corner
    for corner in range(4):
        frames[corner] = frames_from(pace, &field.ways[(row + corner // 2) * COLUMNS + column + corner % 2], velocity)
        least = min(least, frames[corner])
    for corner in range(4):  # one across a cliff says nothing about this place
        frames[corner] = min(frames[corner], least + CLIFF)
    across, down = across - column, down - row
    frames[0] += (frames[1] - frames[0]) * across
    frames[2] += (frames[3] - frames[2]) * across
    return frames[0] + (frames[2] - frames[0]) * down
