# distutils: define_macros = GF_ALWAYS_INLINE
"""Poses, windows, the pair list and motion, in SIMD lanes."""

from gfcore_ext.core.bits cimport leading_zeros
from gfcore_ext.physics.characters cimport circle_push, rectangle_push
from gfcore_ext.physics.geometry cimport BOTTOM, LEFT, RIGHT, TOP, Point, heading_of, larger, reach_of, turn_by_series
from gfcore_ext.physics.types cimport CIRCLE, INNER, OUTER, TAU, ZERO
from gfcore_ext.physics.wide.lanes cimport LANES, each_lane, keep, lane_bits, pick, unrolled
from gfcore_ext.physics.wide.solver cimport GIVEN_FLOATS
from gfcore_ext.physics.wide.tables cimport (
    ANGLE, FORCE, SLOTS, SPIN, TORQUE, X, Y, Columns, Slot, filled_lanes, flanking_vertices, touching_lanes,
    used_lanes,
)

cdef extern from * nogil:
    """
    GF_DISPATCH(run_watch, watch_lanes)
    GF_DISPATCH(run_order, order_lanes)
    GF_DISPATCH(run_finish, finish_lanes)
    """
    void run_watch(void* wide, int width)
    void run_order(void* wide, int width)
    void run_finish(void* wide, int width)


cdef inline void turn_lane(Wide* wide, int lane) noexcept nogil:
    cdef float angle = wide.block.bodies[0][ANGLE][lane]
    wide.columns.posed_angle[lane] = angle
    angle = keep(angle, ((ZERO <= angle) & (angle <= TAU)) - 1)
    turn_by_series(angle, &wide.columns.cos[lane], &wide.columns.sin[lane])


cdef inline void find_bottom(Wide* wide, const float* unit_xs, const float* unit_ys, int lane) noexcept nogil:
    cdef Point first, second
    flanking_vertices(wide, unit_xs, unit_ys, heading_of(BOTTOM), &first, &second, lane)
    wide.columns.reach[1][lane] = larger(first.y, second.y)


cdef inline void pose_rectangle(Wide* wide, int lane) noexcept nogil:
    cdef Columns* own = &wide.columns
    cdef Point reach
    turn_lane(wide, lane)
    reach = reach_of(own.boxes.width[lane], own.boxes.height[lane], own.cos[lane], own.sin[lane])
    own.reach[0][lane], own.reach[1][lane] = reach.x, reach.y


cdef inline int stays(const Columns* own, int lane, int end, float low, float high) noexcept nogil:
    return (own.window_low[end][lane] < low) & (high < own.window_high[end][lane])


cdef inline void watch_lane(Wide* wide, bint round, bint exact_bottom, int lane) noexcept nogil:
    cdef const Columns* own = &wide.columns
    cdef float x = wide.block.bodies[0][X][lane], y = wide.block.bodies[0][Y][lane]
    cdef float inner_x = own.reach[0][lane], inner_y = own.reach[1][lane]
    cdef float outer_x = inner_x, outer_y = inner_y, least_bottom, most_bottom
    if round:
        inner_x = inner_y = own.boxes.width[lane] * INNER
        outer_x = outer_y = own.boxes.width[lane] * OUTER
    least_bottom, most_bottom = y + inner_y, y + outer_y
    if round and exact_bottom:
        least_bottom = most_bottom = y + own.reach[1][lane]
    cdef int left = stays(own, lane, LEFT, x - outer_x, x - inner_x)
    cdef int across = left & stays(own, lane, RIGHT, x + inner_x, x + outer_x)
    cdef int top = stays(own, lane, TOP, y - outer_y, y - inner_y)
    cdef int bottom = stays(own, lane, BOTTOM, least_bottom, most_bottom)
    wide.crossed[0][lane], wide.crossed[1][lane] = across - 1, (top & bottom) - 1


cdef inline void pose_turned(Wide* wide, int width, int lanes) noexcept nogil:
    cdef int lane, turned = False
    for lane in range(lanes):
        turned |= wide.columns.posed_angle[lane] != wide.block.bodies[0][ANGLE][lane]
    if turned and wide.who == CIRCLE:  # a parked character never turns
        each_lane(width, 0, lanes, turn_lane, wide)
    elif turned:
        each_lane(width, 0, lanes, pose_rectangle, wide)


cdef inline void watch_lanes "watch_lanes" (void* data, int width) noexcept nogil:
    cdef Wide* wide = <Wide*>data
    cdef int touching = filled_lanes(wide, 0)  # a circle in flight is seldom close to the edge of a window
    pose_turned(wide, width, used_lanes(wide))
    if wide.who == CIRCLE:
        each_lane(width, 0, touching, find_bottom, wide, &wide.tables.circle_x[0], &wide.tables.circle_y[0])
        each_lane(width, 0, touching, watch_lane, wide, <bint>True, <bint>True)
        each_lane(width, touching, used_lanes(wide), watch_lane, wide, <bint>True, <bint>False)
    else:
        each_lane(width, 0, used_lanes(wide), watch_lane, wide, <bint>False, <bint>True)


cdef void watch_windows(Wide* wide) noexcept nogil:
    run_watch(wide, wide.block.width)


cdef inline void swap_field(Wide* wide, int index, int lane, int field) noexcept nogil:
    cdef float first = wide.block.contacts[index][field][lane], second = wide.block.contacts[index + 2][field][lane]
    wide.block.contacts[index][field][lane] = pick(wide.swapped[lane], second, first)
    wide.block.contacts[index + 2][field][lane] = pick(wide.swapped[lane], first, second)


cdef inline void swap_contact(Wide* wide, bint impulses_only, int lane, int index) noexcept nogil:
    cdef int change = (wide.found[index][lane] ^ wide.found[index + 2][lane]) & wide.swapped[lane]
    wide.found[index][lane] ^= change
    wide.found[index + 2][lane] ^= change
    if impulses_only:
        unrolled(2, swap_field, wide, index, lane)
    else:
        unrolled(GIVEN_FLOATS, swap_field, wide, index, lane)


cdef inline void put_older_first(Wide* wide, int lane) noexcept nogil:
    cdef const Slot* slots = wide.columns.slots
    cdef int second_is_older = slots[1].listed_at[lane] - slots[0].listed_at[lane]
    wide.swapped[lane] = ((second_is_older | wide.found[0][lane]) & ~wide.found[2][lane]) >> 31
    unrolled(2, swap_contact, wide, <bint>False, lane)


cdef inline void swap_back(Wide* wide, int lane) noexcept nogil:
    unrolled(2, swap_contact, wide, <bint>True, lane)


cdef inline void order_lanes "order_lanes" (void* wide, int width) noexcept nogil:
    each_lane(width, 0, filled_lanes(<Wide*>wide, 1), put_older_first, <Wide*>wide)


cdef void order_contacts(Wide* wide) noexcept nogil:
    cdef uint64_t lanes = 0
    cdef int contact
    if wide.filled[1]:
        run_order(wide, wide.block.width)
    for contact in range(2 * SLOTS - 1, -1, -1):
        lanes |= touching_lanes(wide, contact)
        wide.block.extents[contact] = LANES - leading_zeros(lanes) if lanes else 0


cdef inline void keep_contact(Wide* wide, int slot, int lane, int index) noexcept nogil:
    cdef Slot* pair = &wide.columns.slots[slot]
    pair.feature_ids[index][lane] = wide.found[2 * slot + index][lane]
    pair.impulses[index][0][lane] = wide.block.contacts[2 * slot + index][0][lane]
    pair.impulses[index][1][lane] = wide.block.contacts[2 * slot + index][1][lane]


cdef inline void keep_pair(Wide* wide, int slot, int lane) noexcept nogil:
    unrolled(2, keep_contact, wide, slot, lane)


cdef inline void wrap_and_push(Wide* wide, bint round, int lane) noexcept nogil:
    cdef float angle = wide.block.bodies[0][ANGLE][lane]
    cdef float turned = angle - (TAU if angle > TAU else -TAU if angle <= ZERO else ZERO)
    cdef int wrapped = (ZERO < turned) & (turned <= TAU)
    wide.block.bodies[0][ANGLE][lane], wide.fallback[0][lane] = (turned if wrapped else angle), wrapped - 1
    if round:
        wide.block.bodies[0][TORQUE][lane] = circle_push(wide.columns.held[lane], wide.block.bodies[0][SPIN][lane])
    else:
        wide.block.bodies[0][FORCE][lane] = rectangle_push(wide.columns.held[lane])


cdef inline void finish_lanes "finish_lanes" (void* data, int width) noexcept nogil:
    cdef Wide* wide = <Wide*>data
    cdef int slot
    each_lane(width, 0, filled_lanes(wide, 1), swap_back, wide)
    for slot in range(SLOTS):
        each_lane(width, 0, filled_lanes(wide, slot), keep_pair, wide, slot)
    if wide.who == CIRCLE:
        each_lane(width, 0, used_lanes(wide), wrap_and_push, wide, <bint>True)
    else:
        each_lane(width, 0, used_lanes(wide), wrap_and_push, wide, <bint>False)


cdef uint64_t finish_substep(Wide* wide) noexcept nogil:
    run_finish(wide, wide.block.width)
    return lane_bits(wide.fallback[0], used_lanes(wide))
