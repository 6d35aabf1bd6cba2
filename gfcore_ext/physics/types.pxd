# Public header: the data of the simulation, whose rules are in docs/physics.md.
#
# A World is a level, built once and shared. A State is one moment of it, flat so that memcpy copies it. Lengths are
# pixels, y grows downwards, and every real number is a float32.

from libc.stdint cimport int16_t, int32_t, uint8_t, uint16_t, uint32_t, uint64_t

from gfcore_ext.core.constants cimport CIRCLE_RADIUS, MAX_DIAMONDS, MAX_ELEVATORS, MAX_OBSTACLES, MAX_RADIUS
from gfcore_ext.core.constants cimport SUBSTEPS  # no-cython-lint

# Cython widens a literal beside a float to a double, which would change the bits.
cdef extern from *:
    const float ZERO "0.0f"
    const float QUARTER "0.25f"
    const float HALF "0.5f"
    const float ONE "1.0f"
    const float DT "((float)GF_SUBSTEP_SECONDS)"
    const float FAR "3e38f"
    const float TAU "6.28318531f"
    # At any angle, each end of the circle's bounds lies between these shares of its width from its centre.
    const float INNER "0.4989f"
    const float OUTER "0.50001f"

cdef enum:
    LAYOUT = 1             # of a State. Saved runs hold its bytes, so a change needs a new number and a converter
    ROW_SIZE = 16          # floats in a row of a trace
    MIN_PAIRS = 16         # a state has room for one pair a shape, within these limits
    MAX_PAIRS = 96
    MIN_RADIUS = CIRCLE_RADIUS
    RADII = MAX_RADIUS - CIRCLE_RADIUS + 1
    BOX_VERTICES = 16
    CIRCLE_VERTICES = 50
    MOVING_ENDS = 4        # the ends numbered below this are the characters'
    NOTCH = 4              # places between one fixed end and the next: see EndpointIndex
    ROW_DIAMONDS = 24      # bits of `taken` that a float32 holds

cdef enum:                 # shape numbers; the obstacles follow the diamonds, and the elevators come last
    CIRCLE = 0
    RECTANGLE = 1
    FIRST_WALL = 2
    FIRST_DIAMOND = 6
    MAX_SHAPES = FIRST_DIAMOND + MAX_DIAMONDS + MAX_OBSTACLES + MAX_ELEVATORS

cdef enum:                 # the game's own move codes
    NOTHING, ROLL_LEFT, ROLL_RIGHT, JUMP, GROW, SLIDE_LEFT, SLIDE_RIGHT, TALLER, FLATTER

cdef enum:                 # an elevator's direction. Each differs from its opposite in the lowest bit
    GOING_DOWN, GOING_UP, GOING_LEFT, GOING_RIGHT, NEVER_STARTS

cdef enum:                 # State.status; only a RUNNING state changes when stepped
    RUNNING, COMPLETE, TIME_UP, DIVERGED, OVERFLOWED


cdef struct Grid:
    # Signed distances, sampled in the shape's own frame.
    float low_x, low_y
    float min_x, min_y, max_x, max_y    # only points strictly inside these can touch
    float cell, per_cell
    int32_t first_node                  # in World.nodes; negative if they are worked out on demand: see box_cell
    int32_t columns

cdef struct Shape:
    float x, y, cos, sin
    float width, height                 # what scales the unit outline: a box's sides, or twice the circle's radius
    float slack                         # more than rounding can move a point of it; culling errs by this much
    float friction, restitution
    int32_t blocks                      # bit CIRCLE, bit RECTANGLE
    Grid grid

cdef struct Body:
    # All that the contact solver reads of a character. It writes the first eight.
    float x, y, vx, vy, angle, spin
    float force, torque                 # used up by the next substep
    float weight, inverse_mass, inverse_inertia

cdef struct Character:
    Body body
    Shape shape                         # placed lazily: see geometry.pose
    float posed_angle                   # the angle that shape.cos and shape.sin belong to
    float reach[2]                      # half the size of the rectangle's bounds at posed_angle
    # While each end of its bounds (left, right, top, bottom) stays strictly inside its window, no order changes.
    float window_low[4]
    float window_high[4]
    int32_t held                        # direction: -1, 0 or 1
    int32_t remade                      # it has changed size, and so is younger than every fixed shape

cdef struct Pair:
    # Two shapes in contact, or a spare record that remembers two that were.
    uint16_t key                        # 2 * other shape + character; the two characters are 2 * CIRCLE + RECTANGLE
    uint16_t blanks                     # of a spare: how many blank records lie on top of it
    uint16_t count
    uint8_t feature_ids[2]              # of the contacts: each one's place in the game's sequence of tests
    float impulses[2][2]                # for each contact: normal, tangent

cdef struct Elevator:
    Body body
    int32_t direction                   # one of the codes above; it changes when the elevator turns round
    int32_t returning                   # it is heading for its start

cdef struct Axis:
    # Bookkeeping for one sorted list of ends. An end's number is 2 * shape + (1 if it is the high one).
    uint16_t places[4]                  # of the characters' ends: see EndpointIndex
    uint16_t slots[4]                   # where those ends stand in the list
    uint32_t sorted_at                  # the list is as the sort of this substep left it; later sorts are owed
    uint16_t disturbed                  # the list was edited, so the next sort cannot be put off
    uint16_t unsorted                   # its fixed ends are still in the order of age

cdef struct State:
    # Flat and free of pointers: World.state_size bytes, of which this is the head. Three arrays follow it:
    # records (pairs from the front, spares from the back), the keys of shapes whose bounds meet, and the ends.
    # Any elevators come last.
    uint32_t layout                     # LAYOUT
    int32_t frame                       # frames finished
    uint64_t fingerprint                # of the level
    uint64_t taken                      # bit i: diamond i
    int32_t shape_count                 # elevators included
    int16_t diamond_count, elevator_count
    int32_t status
    uint32_t clock                      # substeps begun
    int32_t airtime
    uint8_t grounded, wedged, blocked, circle_is_younger
    uint16_t pair_count, spare_count, near_count, end_count
    Character characters[2]
    Axis axes[2]

cdef struct Tables:
    # What is the same in every level.
    double turns[258][2]                # sine and cosine of each 256th of a turn
    float box_x[16]                     # unit outlines; the circle's goes on past a turn, so that windows need not wrap
    float box_y[16]
    float circle_x[64]
    float circle_y[64]

cdef struct EndpointIndex:
    # The fixed ends along one axis. A value's notch is twice the number of them below it, plus 1 if it ties with one.
    # Its place is NOTCH times that, plus, between two fixed ends, the number of the characters' ends below it.
    float* values                       # sorted, with a far one before and after
    uint16_t* numbers                   # in the same order
    uint16_t* places                    # by end number
    uint16_t* pixel_ranks               # for each whole number from 0 to ARENA_WIDTH, how many are not above it
    uint64_t* begun                     # for each notch, a bit for each shape whose low end is not above it
    uint64_t* unfinished                # and for each whose high end is not below it

ctypedef EndpointIndex Ruler            # its first name

cdef struct ElevatorPath:
    float centres[2][2]                 # x and y, at its start and at its far end
    int32_t direction                   # at the start
    int32_t diamonds_needed             # it waits until so many are taken
    bint repeats                        # it turns round at each end

cdef struct World:
    # A level, ready to simulate. Threads share it: only the sort cache, which has locks, changes once it is built.
    uint64_t fingerprint
    uint64_t all_diamonds
    int32_t shape_count, diamond_count
    int32_t elevator_count              # they are the last shapes, placed at their starts: see elevators_of
    int32_t frame_limit                 # the number of the last frame, counting from 1
    int32_t state_size
    bint plays[2]
    bint endless                        # taking every diamond does not end the level
    Shape* shapes                       # by shape number; the characters' entries are unused
    ElevatorPath* paths
    float* ends[2]                      # for each axis, by end number
    EndpointIndex endpoints[2]
    char* sort_cache                    # of collision/sort_cache.pyx
    float* nodes                        # of the distance grids
    Grid circle_grids[RADII]            # by radius - CIRCLE_RADIUS
    Tables tables

cdef struct Contact:
    # One point of contact as the solver sees it. Its normal points at the pair's character.
    float normal_impulse, tangent_impulse, bias_impulse
    float x, y, normal_x, normal_y, depth, friction, restitution
    float signs[2]                      # how an impulse acts on each character: 1, -1, or 0 for not at all
    float circle_is_older
    float arm_x[2]                      # the rest is set by contact_solver.prepare
    float arm_y[2]
    float normal_mass, tangent_mass, bias, rebound

cdef struct Contacts:
    # A substep's contacts, in the order of the pair list.
    int counts[2]                       # of each character; when joint, all are the circle's
    bint joint                          # the characters touch, and must be solved together
    Contact points[2][2 * MAX_PAIRS]
    float* homes[2][2 * MAX_PAIRS]      # where in the state each contact's two impulses are kept


cdef inline int pair_capacity(int shape_count) noexcept nogil:
    return min(max(shape_count, <int>MIN_PAIRS), <int>MAX_PAIRS)


cdef inline int state_size(int shape_count) noexcept nogil:
    """Without elevators. A multiple of 16, so that states can lie side by side in an array."""
    return (sizeof(State) + pair_capacity(shape_count) * sizeof(Pair) + 6 * shape_count * sizeof(uint16_t) + 15) & ~15


cdef inline int bytes_of(const State* state) noexcept nogil:
    """The same as its world's state_size."""
    return (state_size(state.shape_count) + state.elevator_count * sizeof(Elevator) + 15) & ~15


cdef inline Elevator* elevators_of(const State* state) noexcept nogil:
    """Elevator i is shape first_elevator(world) + i, which gives its size and whom it blocks."""
    return <Elevator*>(<char*>state + state_size(state.shape_count))


cdef inline int first_elevator(const World* world) noexcept nogil:
    """The shapes from FIRST_WALL to before this one never move."""
    return world.shape_count - world.elevator_count


cdef inline Pair* pairs_of(const State* state) noexcept nogil:
    return <Pair*>(state + 1)


cdef inline uint16_t* near_of(const State* state) noexcept nogil:
    return <uint16_t*>(pairs_of(state) + pair_capacity(state.shape_count))


cdef inline uint16_t* ends_of(const State* state, int axis) noexcept nogil:
    return near_of(state) + 2 * state.shape_count * (1 + axis)


cdef inline bint is_diamond(const World* world, int shape) noexcept nogil:
    return <unsigned int>(shape - FIRST_DIAMOND) < <unsigned int>world.diamond_count


cdef inline bint is_among(const World* world, int shape, uint64_t diamonds) noexcept nogil:
    return is_diamond(world, shape) and diamonds >> (shape - FIRST_DIAMOND) & 1


cdef inline int shape_of_age(int age) noexcept nogil:
    """At the start of a level the walls are the oldest, and then the characters."""
    return age + FIRST_WALL if age < 4 else age - 4 if age < FIRST_DIAMOND else age


cdef inline int mask_words(const World* world) noexcept nogil:
    """The length of a mask with a bit for each shape."""
    return (world.shape_count + 63) >> 6


cdef inline int radius_of(const State* state) noexcept nogil:
    return <int>(state.characters[CIRCLE].shape.width * HALF)


cdef inline void write_row(const State* state, float* row) noexcept nogil:
    """The state as a row of a trace. A float32 holds only the first ROW_DIAMONDS of the diamonds taken."""
    cdef const Body* circle = &state.characters[CIRCLE].body
    cdef const Body* rectangle = &state.characters[RECTANGLE].body
    row[0] = <float>(state.taken & ((1 << ROW_DIAMONDS) - 1))
    row[1], row[2], row[3], row[4], row[5], row[6] = circle.x, circle.y, circle.vx, circle.vy, circle.angle, circle.spin
    row[7] = state.characters[CIRCLE].shape.width * HALF
    row[8], row[9], row[10], row[11] = rectangle.x, rectangle.y, rectangle.vx, rectangle.vy
    row[12], row[13] = rectangle.angle, rectangle.spin
    row[14], row[15] = state.characters[RECTANGLE].shape.width, state.characters[RECTANGLE].shape.height
