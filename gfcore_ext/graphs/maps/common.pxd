"""What the searches of maps share: cells, distances, and the count of work against a budget."""

from libc.math cimport M_SQRT2
from libc.stdint cimport int32_t, int64_t

from gfcore_ext.core.clock cimport Deadline, deadline_after, deadline_passed, now, raise_if_interrupted

cdef enum:
    MAX_CELLS = 1 << 30  # with the border, so that indices fit 32 bits
    WORK_PER_CLOCK_READING = 256


cdef enum Stop:  # in the order of gfcore.core.stats.Stop
    FINISHED
    OUT_OF_TIME
    OUT_OF_ITERATIONS
    OUT_OF_MEMORY


cdef struct Cell:
    int32_t x
    int32_t y


cdef struct Effort:
    Deadline deadline
    int64_t most_expanded
    int64_t expanded
    int64_t generated
    int64_t work  # cells looked at since the clock was read
    Stop stop


cdef inline double octile(int dx, int dy) noexcept nogil:
    """The length of the shortest way across open ground, for offsets that are not negative."""
    return max(dx, dy) + (M_SQRT2 - 1) * min(dx, dy)


cdef inline int64_t squared_gap(Cell a, Cell b) noexcept nogil:
    cdef int64_t dx = <int64_t>a.x - b.x, dy = <int64_t>a.y - b.y
    return dx * dx + dy * dy


cdef inline int require_size(Py_ssize_t width, Py_ssize_t height) except -1:
    if width < 1 or height < 1 or width + 2 > MAX_CELLS // (height + 2):
        raise ValueError(f"a map must have from 1 to about {MAX_CELLS} cells, not {width} x {height}")
    return 0


cdef inline Effort begin_effort(double seconds, int64_t iterations) noexcept nogil:
    return Effort(
        deadline=deadline_after(seconds), most_expanded=iterations, expanded=0, generated=0,
        work=WORK_PER_CLOCK_READING, stop=FINISHED,
    )


cdef inline bint may_expand(Effort* effort) noexcept nogil:
    """Count one expansion, unless the search must stop."""
    if effort.work >= WORK_PER_CLOCK_READING:
        effort.work = 0
        if deadline_passed(&effort.deadline):
            effort.stop = OUT_OF_TIME
    if effort.stop == FINISHED and effort.expanded >= effort.most_expanded:
        effort.stop = OUT_OF_ITERATIONS
    effort.work += 1
    effort.expanded += effort.stop == FINISHED
    return effort.stop == FINISHED


cdef inline int raise_if_failed(const Effort* effort) except -1:
    raise_if_interrupted(&effort.deadline)
    if effort.stop == OUT_OF_MEMORY:
        raise MemoryError
    return 0


cdef inline tuple counters(const Effort* effort, size_t memory):
    """The fields of a SearchStats."""
    return <int>effort.stop, effort.expanded, effort.generated, 0, 0, memory, now() - effort.deadline.started
