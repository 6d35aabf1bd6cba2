"""One arc of a flight, under constant thrust, cast against the grid's bands in closed form."""

from libc.math cimport INFINITY, fabs, sqrt

from gfcore_ext.core.constants cimport GRAVITY
from gfcore_ext.graphs.grid cimport Band, Grid, Span, band_at, pixel, run_from
from gfcore_ext.graphs.rectangle.dynamics cimport THRUST, fall_seconds, width_at
from gfcore_ext.graphs.rectangle.flight cimport Pose

cdef enum Ending:
    IN_THE_AIR, ON_GROUND, AT_WALL, INSIDE_WALL

cdef enum:
    TRACKING_ERROR = 14  # px by which a controller may be off its course
    PUSH_ERROR = 28      # and by which a push may take it off, each second, if it has no thrust to spare
    TRACKING_RISK = 1    # seconds, for passing with nothing to spare
    PUSH_RISK = 2
    HARD_IMPACT = 230    # px/s into a wall, above which it is sent spinning


cdef struct Impact:
    Ending ending
    double seconds
    double risk       # of clipping a corner on the way
    const Band* band  # whose top it lands on, or in which it meets a wall
    int side          # of the wall


cdef inline Pose pose_after(const Pose* pose, double thrust, double seconds) noexcept nogil:
    return Pose(
        x=pose.x + (pose.vx + 0.5 * thrust * seconds) * seconds,
        bottom=pose.bottom + (pose.vy + 0.5 * GRAVITY * seconds) * seconds,
        vx=pose.vx + thrust * seconds,
        vy=pose.vy + GRAVITY * seconds,
        height=pose.height,
    )


cdef inline double risk_of_passing(double slack, double escape, double seconds) noexcept nogil:
    """With `slack` px to spare, `seconds` into a flight that already steers clear at `escape` px/s²."""
    cdef double off_course = max(1 - slack / TRACKING_ERROR, 0.0)
    cdef double margin = slack + 0.2 * (THRUST - escape) * seconds * seconds
    cdef double pushed = max(1 - margin / (TRACKING_ERROR + PUSH_ERROR * seconds), 0.0)
    return TRACKING_RISK * off_course * off_course + PUSH_RISK * pushed * pushed


cdef inline double risk_of_impact(double speed) noexcept nogil:
    return 1.2 * (speed / HARD_IMPACT) * (speed / HARD_IMPACT)


cdef inline double seconds_to_cover(double distance, double speed, double thrust) noexcept nogil:
    """Infinite if it turns back first."""
    distance = max(distance, 0.01)
    cdef double square = speed * speed + 2 * thrust * distance
    if square < 0 or speed + sqrt(square) <= 0:
        return INFINITY
    return 2 * distance / (speed + sqrt(square))


cdef inline Impact cast(const Grid* grid, const Pose* pose, double thrust, double horizon, double aloft) noexcept nogil:
    """What the arc meets first, within `horizon` seconds. It has been `aloft` for some already."""
    cdef Impact impact = Impact(ending=IN_THE_AIR, seconds=horizon, risk=0, band=NULL, side=0)
    cdef double reach = 0.5 * width_at(pose.height), enter, leave, hit, left, right
    cdef const Band* band = band_at(grid, pixel(min(pose.bottom - pose.height + 3, pose.bottom - 1)))
    cdef const Span* above = NULL
    cdef const Span* run
    cdef Pose there
    cdef int side
    while True:  # the last band is solid
        enter = fall_seconds(band.top - pose.bottom, pose.vy) if band.top >= pose.bottom else 0
        if enter >= impact.seconds:
            return impact
        there = pose_after(pose, thrust, enter)
        run = run_from(grid, band, pixel(there.x))
        left, right = there.x - reach - run.left, run.right + 1 - there.x - reach
        if band.top < pose.bottom or above == NULL:
            if run.left > min(there.x, run.right):
                return Impact(ending=INSIDE_WALL, seconds=0, risk=0, band=band, side=0)
        elif min(left, right) < -0.5:
            return Impact(ending=ON_GROUND, seconds=enter, risk=impact.risk, band=band, side=0)
        else:
            if run.left > above.left:
                impact.risk += risk_of_passing(left, thrust, aloft + enter)
            if run.right < above.right:
                impact.risk += risk_of_passing(right, -thrust, aloft + enter)
        leave = min(fall_seconds(band.bottom + 1 + pose.height - pose.bottom, pose.vy), impact.seconds)
        if min(left, right) < (fabs(there.vx) + 0.5 * fabs(thrust) * (leave - enter)) * (leave - enter):
            for side in range(-1, 2, 2):
                hit = enter + seconds_to_cover(right if side > 0 else left, side * there.vx, side * thrust)
                if hit < leave:
                    leave = hit
                    impact.ending, impact.seconds, impact.band, impact.side = AT_WALL, hit, band, side
        above = run
        band += 1
