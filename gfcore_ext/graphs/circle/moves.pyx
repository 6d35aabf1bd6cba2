"""Tries jumps and falls over a lattice of places and speeds, and prices them.

Take-offs are tried in rows, along which only the place (of a jump) or the speed (of a fall) changes. A row is sampled
coarsely, and bisected wherever two neighbours end differently. A leap's margin is its distance from such a change.
"""

from libc.math cimport ceil, copysign, fabs, sqrt
from libc.string cimport memset

from gfcore_ext.core.array cimport array_append, array_reserve
from gfcore_ext.core.constants cimport FRAME_SECONDS
from gfcore_ext.graphs.circle.flight cimport (
    ACCELERATION, TOP_SPEED, coast, fall_from, jump_from, landing_room, rolled_diamonds, run_up, trace_steered,
    trace_to_foothold,
)
from gfcore_ext.graphs.circle.platforms cimport RADIUS, Platform

cdef enum:
    MOST_CORNERS = 3  # in a thorough search

cdef double INSET = 3  # take-offs keep this far from a platform's ends
cdef double SLOWEST_FALL = 20
# Near TOP_SPEED the circle skips along on its corners and gains speed slowly, so run-ups grow longer.
cdef double EASY_SPEED = 170, FASTEST = 190, EXCESS_RUN_UP = 0.07
cdef double SMOOTH_SPEED = 60  # above this it is mostly in the air, so that a double jump needs timing
cdef double COARSE_SPACING = 2 * RADIUS  # anything that the circle can hit is wider than this to its centre
cdef double JUMP_SECONDS = 2, FALL_SECONDS = 1  # typical flights, over which an error of speed becomes one of place
cdef double SAFE_ROOM = 25  # px of platform to spare, behind a run-up or beyond a stop
cdef double WORST_SHORTFALL = 4  # in units of SAFE_ROOM
cdef double SAFE_MARGIN = 36  # px of error at take-off that a leap should survive
cdef double BOUNCE_SCATTER = 16  # and more for each bounce, as the circle is a polygon
cdef double SLIGHT_ERROR = 4, GROSS_ERROR = 12  # px/s at take-off, with which a single leap is probed
cdef double ROUGHNESS = 5  # px/s of error in the rim's speed at a bounce, for each of those
cdef double SETTLING = 0.0012  # seconds lost in hops, for each px/s of the landing

# Penalties, in seconds.
cdef double BOUNCE_RISK = 0.1, CORNER_RISK = 2.5, NEAR_MISS_RISK = 1.5, OVERRUN_RISK = 3, EDGE_RISK = 0.5
cdef double DOUBLE_JUMP_RISK = 0.5, TIMING_RISK = 12, LATE_JUMP_RISK = 1.5, BOUNCE_JUMP_RISK = 12


cdef enum Spin:  # until the first bounce
    BACKSPIN = -1
    HELD = 0
    TOPSPIN = 1


cdef struct Charged:  # what nearer errors to one side have already been found to lose
    bint landing, fringe


cdef struct Sample:
    bint traced
    double x, vx
    Flight flight


cdef struct Row:
    const Scene* scene
    int source, kind
    Spin spin
    Effort effort
    uint64_t on_foot
    double x, vx, x_step, vx_step  # the first take-off, and the change to each next one
    double pitch  # a step as px of error at take-off
    int steps
    Sample* samples  # from -1 to steps + 1: the outer two stand for errors beyond the row's ends


cdef bint trace_to_second_jump(const Scene* scene, int kind, Motion* motion, double rim, Flight* out) noexcept nogil:
    cdef double delay = FRAME_SECONDS * (<int>SECOND_JUMP_FRAMES if kind == DOUBLE_JUMP else <int>LATE_JUMP_FRAMES)
    if kind == BOUNCE_JUMP:
        if not trace_to_foothold(scene, motion, rim, out):
            return False
    elif kind == DOUBLE_JUMP or kind == LATE_JUMP:
        memset(out, 0, sizeof(Flight))
    else:
        return False
    if not coast(scene, motion, delay):
        return False
    motion.vy = -scene.jump_speed
    out.landing.seconds += delay
    return True


cdef bint trace_leap(
    const Scene* scene, int kind, Motion motion, double rim, int max_corners, Flight* out
) noexcept nogil:
    cdef Motion second = motion
    cdef Flight first
    if not trace_to_second_jump(scene, kind, &second, rim, &first):
        return trace_steered(scene, motion, rim, max_corners, out)
    cdef bint lands = trace_steered(scene, second, second.rim if first.landing.bounces else rim, max_corners, out)
    out.collected = first.landing.seconds + out.collected if out.landing.diamonds else first.collected
    out.landing.seconds += first.landing.seconds
    out.landing.diamonds |= first.landing.diamonds
    out.landing.bounces += first.landing.bounces
    out.landing.corners += first.landing.corners
    if first.landing.bounces:
        out.rim = first.rim
    return lands


# Risks

cdef inline double shortfall(double room) noexcept nogil:
    return min(max(1 - room / SAFE_ROOM, 0.0), WORST_SHORTFALL)


cdef inline double safe_margin(const Landing* landing) noexcept nogil:
    return SAFE_MARGIN + BOUNCE_SCATTER * min(landing.bounces, 2)


cdef Risk own_risk(const Scene* scene, const Landing* landing) noexcept nogil:
    return Risk(
        of_flight=BOUNCE_RISK * landing.bounces + CORNER_RISK * landing.corners,
        of_landing=OVERRUN_RISK * shortfall(landing_room(scene, &scene.platforms[landing.platform], landing)),
        of_fringe=0,
        fringe=0,
    )


cdef inline void add_near_miss(
    Risk* risk, const Landing* landing, const Landing* other, double margin, Charged* charged
) noexcept nogil:
    """Add the risk that the flight turns out like `other`, which takes an error worth `margin` px at take-off."""
    cdef double nearness = max(1 - margin / safe_margin(landing), 0.0), seconds = NEAR_MISS_RISK * nearness * nearness
    if other.platform != landing.platform and not charged.landing:
        charged.landing = True
        risk.of_landing += seconds
    if landing.diamonds & ~other.diamonds and not charged.fringe:
        charged.fringe = True
        risk.of_fringe += seconds
        risk.fringe |= landing.diamonds & ~other.diamonds


cdef Risk probe_risk(const Scene* scene, int kind, Motion motion, const Flight* flight) noexcept nogil:
    cdef Risk risk = own_risk(scene, &flight.landing)
    cdef const Landing* landing = &flight.landing
    cdef double vx = motion.vx
    cdef Flight far, near
    cdef Charged charged
    cdef int side
    for side in range(-1, 2, 2):
        motion.vx = vx + side * GROSS_ERROR
        trace_leap(scene, kind, motion, flight.rim + side * GROSS_ERROR * ROUGHNESS, ANY_CORNERS, &far)
        if far.landing.platform != landing.platform or landing.diamonds & ~far.landing.diamonds:
            motion.vx, charged = vx + side * SLIGHT_ERROR, Charged(landing=False, fringe=False)
            trace_leap(scene, kind, motion, flight.rim + side * SLIGHT_ERROR * ROUGHNESS, ANY_CORNERS, &near)
            add_near_miss(&risk, landing, &near.landing, SLIGHT_ERROR / 2 * JUMP_SECONDS, &charged)
            add_near_miss(&risk, landing, &far.landing, (SLIGHT_ERROR + GROSS_ERROR) / 2 * JUMP_SECONDS, &charged)
    return risk


cdef double seconds_to_settle(const Landing* landing) noexcept nogil:
    return landing.seconds + SETTLING * landing.vy


# Rows

cdef inline double run_up_to(double speed) noexcept nogil:
    cdef double excess = max(speed - EASY_SPEED, 0.0)
    return run_up(speed) + EXCESS_RUN_UP * excess * excess


cdef inline double fastest_in(double room) noexcept nogil:
    return FASTEST if room >= run_up_to(FASTEST) else min(sqrt(2 * ACCELERATION * max(room, 0.0)), EASY_SPEED)


cdef inline Sample* sample_at(const Row* row, int index) noexcept nogil:
    cdef Sample* sample = &row.samples[index]
    if sample.traced:
        return sample
    cdef const Platform* platform = &row.scene.platforms[row.source]
    cdef int step = min(max(index, 0), row.steps)
    cdef double error = (index - step) * (row.vx_step if begins_with_fall(row.kind) else row.pitch / JUMP_SECONDS)
    sample.traced, sample.x, sample.vx = True, row.x + step * row.x_step, row.vx + step * row.vx_step + error
    cdef Motion motion = (
        fall_from(row.scene, platform, copysign(sample.vx, row.vx)) if begins_with_fall(row.kind)
        else jump_from(row.scene, platform, sample.x, sample.vx)
    )
    cdef double rim = motion.rim if row.spin == HELD else <int>row.spin * copysign(TOP_SPEED, row.vx)
    trace_leap(row.scene, row.kind, motion, rim, MOST_CORNERS if row.effort >= THOROUGH else 0, &sample.flight)
    return sample


cdef inline bint is_useful(const Row* row, const Landing* landing) noexcept nogil:
    return landing.platform >= 0 and (landing.platform != row.source or landing.diamonds & ~row.on_foot != 0)


cdef inline bint may_hide_change(const Row* row, const Landing* one, const Landing* other) noexcept nogil:
    """Whether something of use may begin or end between two samples."""
    if one.platform != other.platform or one.diamonds != other.diamonds:
        return row.effort != QUICK or is_useful(row, one) or is_useful(row, other)
    if row.effort >= THOROUGH:
        return one.corners or other.corners or one.bounces != other.bounces
    return one.platform < 0 and fabs(one.x - other.x) + fabs(one.vy - other.vy) > RADIUS  # two different corners


cdef void bisect(const Row* row, int low, int high) noexcept nogil:
    cdef const Sample* first = sample_at(row, low)
    if may_hide_change(row, &first.flight.landing, &sample_at(row, high).flight.landing) and high - low > 1:
        bisect(row, low, (low + high) // 2)
        bisect(row, (low + high) // 2, high)


cdef inline Risk risk_at(const Row* row, int index) noexcept nogil:
    cdef const Landing* landing = &row.samples[index].flight.landing
    cdef Risk risk = own_risk(row.scene, landing)
    cdef Charged charged
    cdef int side, other, reach = <int>(safe_margin(landing) / row.pitch + 0.5)
    for side in range(-1, 2, 2):
        charged = Charged(landing=False, fringe=False)
        other = index + side
        while -1 <= other <= row.steps + 1 and side * (other - index) <= max(reach, 1):
            if row.samples[other].traced or other < 0 or other > row.steps:
                add_near_miss(
                    &risk, landing, &sample_at(row, other).flight.landing, (side * (other - index) - 0.5) * row.pitch,
                    &charged,
                )
            other += side
    return risk


cdef inline void write_leap(const Row* row, int index, Leap* leap) noexcept nogil:
    cdef const Platform* platform = &row.scene.platforms[row.source]
    cdef const Sample* sample = &row.samples[index]
    cdef double speed = fabs(sample.vx)
    leap.kind, leap.source, leap.x, leap.vx, leap.flight = row.kind, row.source, sample.x, sample.vx, sample.flight
    leap.start = sample.x - copysign(run_up_to(speed), sample.vx)
    leap.risk = risk_at(row, index)
    if platform.open_left if sample.vx > 0 else platform.open_right:
        leap.risk.of_flight += EDGE_RISK * shortfall(
            leap.start - platform.left if sample.vx > 0 else platform.right - leap.start
        )
    if row.kind == DOUBLE_JUMP:
        leap.risk.of_flight += DOUBLE_JUMP_RISK + TIMING_RISK * (speed > SMOOTH_SPEED)
    elif row.kind == LATE_JUMP:
        leap.risk.of_flight += LATE_JUMP_RISK
    elif row.kind == BOUNCE_JUMP:
        leap.risk.of_flight += BOUNCE_JUMP_RISK
    leap.cost = (
        speed / ACCELERATION + run_up(TOP_SPEED - speed) / TOP_SPEED + seconds_to_settle(&leap.flight.landing)
        + risk_for(&leap.risk, leap.flight.landing.diamonds, True)
    )


cdef inline bint is_new(const Row* row, const Landing* landing) noexcept nogil:
    """Whether the flight differs from that with the spin held."""
    return row.spin == HELD or landing.bounces > 0


cdef bint try_spin(const Row* row, Array* leaps) noexcept nogil:
    """Sample the row with its present spin, and keep what is new and of use. True if any flight bounces."""
    cdef double stride = COARSE_SPACING
    if row.effort >= THOROUGH:
        stride = min(stride, row.pitch if row.kind == BOUNCE_JUMP else 2 * row.pitch)
    cdef int index, parts = max(<int>ceil(row.steps * row.pitch / stride), 1)
    cdef const Sample* sample
    cdef Leap* leap
    cdef bint bounces = False
    for index in range(parts):
        bisect(row, row.steps * index // parts, row.steps * (index + 1) // parts)
    for index in range(row.steps + 1):
        sample = &row.samples[index]
        if not sample.traced:
            continue
        bounces |= sample.flight.landing.bounces > 0
        if is_useful(row, &sample.flight.landing) and is_new(row, &sample.flight.landing):
            leap = <Leap*>array_append(leaps, sizeof(Leap))
            if leap != NULL:
                write_leap(row, index, leap)
    return bounces


cdef inline void respin(Row* row, Spin spin) noexcept nogil:
    """Forget the samples that depend on the spin."""
    cdef Sample* sample
    cdef int index
    row.spin = spin
    for index in range(-1, row.steps + 2):
        sample = &row.samples[index]
        sample.traced = spin != HELD and sample.traced and sample.flight.landing.bounces <= (
            0 if row.effort >= THOROUGH else sample.flight.landing.corners
        )


cdef void try_row(Row* row, Array* leaps) noexcept nogil:
    respin(row, HELD)
    if not try_spin(row, leaps):
        return
    if row.effort >= THOROUGH or (row.kind != FALL and row.vx != 0):  # a ceiling takes little speed from backspin
        respin(row, BACKSPIN)
        try_spin(row, leaps)
    if row.effort >= THOROUGH and fabs(row.vx) < EASY_SPEED:
        respin(row, TOPSPIN)
        try_spin(row, leaps)


cdef void try_jumps(Row* row, const Lattice* lattice, double vx, Array* leaps) noexcept nogil:
    cdef const Platform* platform = &row.scene.platforms[row.source]
    cdef double inset = min(INSET, (platform.right - platform.left) / 2), length = max(run_up_to(fabs(vx)), inset)
    cdef double first = platform.left + (length if vx > 0 else inset)
    cdef double width = max(platform.right - (length if vx < 0 else inset) - first, 0.0)
    row.steps = <int>ceil(width / lattice.spacing)
    row.x, row.x_step, row.vx, row.vx_step = first, width / max(row.steps, 1), vx, 0
    row.pitch = max(row.x_step, lattice.spacing / 2) if row.steps else lattice.spacing
    row.kind = JUMP
    try_row(row, leaps)
    if lattice.air_jumps and row.effort >= (CAREFUL if fabs(vx) <= SMOOTH_SPEED else THOROUGH):
        row.kind = DOUBLE_JUMP
        try_row(row, leaps)
    if lattice.air_jumps and row.effort == LAST_RESORT:
        row.kind = BOUNCE_JUMP
        try_row(row, leaps)


cdef void try_falls(Row* row, const Lattice* lattice, int side, Array* leaps) noexcept nogil:
    cdef const Platform* platform = &row.scene.platforms[row.source]
    cdef double span = max(fastest_in(platform.right - platform.left) - SLOWEST_FALL, 0.0)
    row.steps = <int>ceil(span * FALL_SECONDS / lattice.spacing)
    row.kind, row.x, row.x_step = FALL, platform.right if side > 0 else platform.left, 0
    row.vx, row.vx_step = side * SLOWEST_FALL, side * span / max(row.steps, 1)
    row.pitch = max(fabs(row.vx_step) * FALL_SECONDS, lattice.spacing / 2)
    try_row(row, leaps)
    if lattice.air_jumps and row.effort >= CAREFUL:
        row.kind = LATE_JUMP
        try_row(row, leaps)


cdef void find_leaps(
    const Scene* scene, int source, const Lattice* lattice, Effort effort, Array* scratch, Array* leaps
) noexcept nogil:
    cdef const Platform* platform = &scene.platforms[source]
    cdef double width = platform.right - platform.left, fastest = fastest_in(width - INSET), speed
    cdef int k, side
    cdef Row row
    if not array_reserve(scratch, <int>(max(width, FASTEST * FALL_SECONDS) / lattice.spacing) + 4, sizeof(Sample)):
        return
    row.scene, row.source, row.effort, row.samples = scene, source, effort, <Sample*>scratch.items + 1
    row.on_foot = rolled_diamonds(scene, platform.y, platform.left, platform.right)
    try_jumps(&row, lattice, 0, leaps)
    for side in range(-1, 2, 2):
        for k in range(1, lattice.speeds + 1 if fastest else 0):
            speed = <double>TOP_SPEED * k / lattice.speeds
            try_jumps(&row, lattice, side * min(speed, fastest), leaps)
            if speed >= fastest:
                break
        if platform.open_right if side > 0 else platform.open_left:
            try_falls(&row, lattice, side, leaps)
