# Time-optimal (bang-bang) control of a circle on a platform, rolling or hopping.
#
# Whatever the ground does, torque changes (2 vx + rim) / 3 at a steady rate, and a contact that grips makes that the
# speed. So the circle is a double integrator whose control is held back from one touch to the next.

from libc.math cimport copysign, fabs, sqrt

from gfcore_ext.core.constants cimport CHARACTER_RESTITUTION, GRAVITY, OBSTACLE_RESTITUTION
from gfcore_ext.graphs.circle.flight cimport ACCELERATION, TOP_SPEED, Landing, run_up, spin_up
from gfcore_ext.graphs.circle.platforms cimport Platform

cdef enum:
    SHORTEST_HOP = 150   # ms: anything shorter counts as rolling
    BISECTIONS = 5
    TEETER = 8           # px beyond a drop from which the circle can still roll back
    SCATTER = 24         # px/s by which a hop of one second may be off, as the circle is a polygon
    OVERRUN_SECONDS = 6  # the price of dropping off the platform


cdef struct Roll:
    # A circle as it will be when it next touches its platform.
    double wait          # seconds until then
    double x
    double speed         # with which it leaves, if its spin stays as it is
    double least, most   # and if it spins as hard as it can, either way
    double hop           # seconds that it then spends in the air


cdef struct Mark:
    # A place to pass at a speed.
    double x, vx
    double leeway        # px beyond x by which it is still worth reaching the speed, rather than backing up


cdef struct Change:
    double x, seconds    # where and when a change of speed is complete


cdef struct Approach:
    double seconds       # until the mark, with penalties for coming near a drop
    double speed         # to leave the next touch with
    double gap           # px to spare before the change to the mark's speed must begin; negative if it is too late


cdef inline Roll rolling_at(double x, double speed) noexcept nogil:
    return Roll(wait=0, x=x, speed=speed, least=speed, most=speed, hop=0)


cdef inline double gripped(double vx, double rim) noexcept nogil:
    return (2 * vx + rim) / 3


cdef inline double rim_to_leave_at(double speed, double vx) noexcept nogil:
    return 3 * speed - 2 * vx


cdef inline double rebound(double speed_or_seconds) noexcept nogil:
    return speed_or_seconds * (CHARACTER_RESTITUTION + OBSTACLE_RESTITUTION) / 2


cdef inline Roll roll_after(const Landing* landing, double rim) noexcept nogil:
    return Roll(
        wait=landing.seconds,
        x=landing.x,
        speed=gripped(landing.vx, rim),
        least=gripped(landing.vx, spin_up(rim, -TOP_SPEED, landing.seconds)),
        most=gripped(landing.vx, spin_up(rim, TOP_SPEED, landing.seconds)),
        hop=2 * rebound(landing.vy) / GRAVITY,
    )


cdef inline Change change_speed(double x, double speed, double hop, double wanted) noexcept nogil:
    cdef double seconds = 0, side = copysign(1, wanted - speed), gain
    while hop > SHORTEST_HOP / 1000.0:
        gain = min(ACCELERATION * hop, (TOP_SPEED - side * speed) / 3)
        x, seconds = x + speed * hop, seconds + hop
        if gain >= side * (wanted - speed):
            return Change(x=x, seconds=seconds)
        speed, hop = speed + side * gain, rebound(hop)
    return Change(
        x=x + side * (run_up(wanted) - run_up(speed)), seconds=seconds + side * (wanted - speed) / ACCELERATION
    )


cdef inline double seconds_to_cover(double distance, double speed) noexcept nogil:
    """By speeding up from `speed`, which may be negative, and slowing down to it again."""
    cdef double peak = sqrt(speed * speed + ACCELERATION * distance)
    if peak <= TOP_SPEED:
        return 2 * (peak - speed) / ACCELERATION
    return 2 * (TOP_SPEED - speed) / ACCELERATION + 2 * (run_up(peak) - run_up(TOP_SPEED)) / TOP_SPEED


cdef inline double seconds_to_pass(double distance, double speed) noexcept nogil:
    """By speeding up from `speed`, with no need to slow down."""
    cdef double peak = sqrt(speed * speed + 2 * ACCELERATION * max(distance, 0.0)), top = min(peak, <double>TOP_SPEED)
    return (top - speed) / ACCELERATION + (run_up(peak) - run_up(top)) / TOP_SPEED


cdef inline double fastest_short_of(
    double mark, double wanted, double x, double hop, double low, double high
) noexcept nogil:
    """The highest speed from `low` to `high` from which the change to `wanted` ends short of the mark; else `low`."""
    cdef double middle = min(max(wanted, low), high)
    if high <= low or change_speed(x, high, hop, wanted).x <= mark:
        return high
    if change_speed(x, middle, hop, wanted).x <= mark:
        low = middle
    elif change_speed(x, low, hop, wanted).x > mark:
        return low
    for _ in range(BISECTIONS):
        middle = (low + high) / 2
        if change_speed(x, middle, hop, wanted).x <= mark:
            low = middle
        else:
            high = middle
    return low


cdef inline double overrun(const Platform* platform, double x, double speed, double hop) noexcept nogil:
    """How far beyond a drop the circle would stop; negative if short of it."""
    if not (platform.open_right if speed > 0 else platform.open_left):
        return -TOP_SPEED
    cdef double stop = change_speed(x, speed, hop, 0).x
    return stop - platform.right if speed > 0 else platform.left - stop


cdef inline double side_of(const Mark* mark, double x) noexcept nogil:
    return copysign(1, mark.vx if mark.vx else mark.x - x)


cdef inline Approach approach(const Roll* roll, const Mark* mark, const Platform* platform) noexcept nogil:
    cdef double side = side_of(mark, roll.x), x = side * roll.x, wanted = side * mark.vx
    cdef double low = min(side * roll.least, side * roll.most), high = max(side * roll.least, side * roll.most)
    cdef double speed = fastest_short_of(side * mark.x, wanted, x, roll.hop, low, high), beyond
    cdef Change change = change_speed(x, speed, roll.hop, wanted)
    cdef double gap = side * mark.x - change.x, seconds = roll.wait + change.seconds
    cdef bint too_late = gap < (-mark.leeway if speed >= 0 else 0)
    if too_late:
        seconds += seconds_to_cover(-gap, -min(speed, wanted))
    elif gap > 0:
        seconds += seconds_to_cover(gap, max(speed, wanted))
    if too_late or speed < 0:
        beyond = overrun(platform, roll.x, side * speed, roll.hop) - TEETER + SCATTER * roll.hop
        if beyond > 0:
            seconds += OVERRUN_SECONDS * min(beyond / (TEETER + 2 * SCATTER * roll.hop), 1 + beyond / TOP_SPEED)
    return Approach(seconds=seconds, speed=side * speed, gap=gap)


cdef inline double safe_speed(const Roll* roll, double speed, const Platform* platform) noexcept nogil:
    """`speed`, or as much of it as lets a hopping circle stop well short of the drop that it would head for."""
    cdef double side = copysign(1, speed)
    cdef double margin = min(2 * SCATTER * roll.hop, (platform.right - platform.left) / 2)
    if overrun(platform, roll.x, speed, roll.hop) <= -margin:
        return speed
    cdef double limit = (platform.right if side > 0 else -platform.left) - margin
    cdef double low = min(side * roll.least, side * roll.most)
    return side * fastest_short_of(limit, 0, side * roll.x, roll.hop, low, fabs(speed))
