# The windows within which the ends of the characters' bounds can move and change no order. See broadphase.pyx.
#
# An end's mark is where it is. A resting character's keeps crossing the floor's at random, so the work that follows
# a crossing has no branch that is hard to predict.

from libc.stdint cimport uint16_t, uint64_t

from gfcore_ext.core.constants cimport ARENA_WIDTH
from gfcore_ext.physics.geometry cimport BOTTOM, RIGHT, heading_of, larger, orient, vertex_before
from gfcore_ext.physics.types cimport (
    CIRCLE, CIRCLE_VERTICES, FAR, INNER, NOTCH, ONE, OUTER, RECTANGLE, Character, State, Tables, World, mask_words,
)

cdef extern from "gfcore_ext/physics/collision/ends.h" nogil:
    ctypedef struct Quad "gf_quad":  # a float for each of the four ends
        pass

    ctypedef struct Gaps "gf_gaps":  # for each, the fixed ends on either side
        Quad lows, highs

    const float FARTHEST_MARK "1e38f"  # short of the far ends of an EndpointIndex

    Quad load_pairs "gf_load_pairs" (const float* first, const float* second)
    void store_pairs "gf_store_pairs" (Quad quad, float* first, float* second)
    float item "gf_item" (Quad quad, int index)
    Quad clamp "gf_clamp" (Quad quad, float low, float high)
    bint all_between "gf_all_between" (Quad lows, Quad marks, Quad highs)

    Quad quad_of "gf_quad_of" (float first, float second, float third, float fourth)
    Quad offset "gf_offset" (Quad centre, Quad scale, Quad offsets)
    # A bit for each side of one character whose window holds all from `least` to `most`.
    int sides_within "gf_sides_within" (const float* lows, const float* highs, Quad least, Quad most)

    # How far four points, scaled, lie along a direction.
    Quad project "gf_project" (Quad xs, Quad ys, float scale, float along_x, float along_y)
    # The marks, from the characters' centres and the offsets of the circle's two lowest and two highest vertices.
    Quad place_ends "gf_place_ends" (Quad offsets, float circle, float rectangle, float reach)

    # The gaps above so many fixed ends each; those that the marks' pixels lie in; and whether the marks do too.
    Gaps gaps_at "gf_gaps_at" (const float* values, size_t first, size_t second, size_t third, size_t fourth)
    Gaps guess_gaps "gf_guess_gaps" (const float* values, const uint16_t* pixel_ranks, int last_pixel, Quad marks)
    bint gaps_hold "gf_gaps_hold" (Gaps gaps, Quad marks)
    # Work out the ends' places, and narrow the gaps so that ends of different characters share what is between them.
    void share_gaps "gf_share_gaps" (Gaps* gaps, Quad marks, int notch, uint16_t* places)

cdef struct Poses:
    # What the marks along one axis follow from.
    float circle, angle, cos, sin, width
    float rectangle, reach


cdef inline Quad marks_of(const Tables* tables, Poses poses, int axis) noexcept nogil:
    cdef int high = vertex_before(poses.angle, heading_of(BOTTOM if axis else RIGHT))
    cdef int low = high + CIRCLE_VERTICES // 2 - CIRCLE_VERTICES * (high >= CIRCLE_VERTICES // 2)
    cdef Quad offsets = project(
        load_pairs(tables.circle_x + low, tables.circle_x + high),
        load_pairs(tables.circle_y + low, tables.circle_y + high),
        poses.width, poses.sin if axis else poses.cos, poses.cos if axis else -poses.sin,
    )
    return place_ends(offsets, poses.circle, poses.rectangle, poses.reach)


cdef inline float centre_of(const Character* character, int axis) noexcept nogil:
    return character.body.y if axis else character.body.x


cdef inline Quad find_marks(const Tables* tables, State* state, int axis) noexcept nogil:
    """The rectangle must be oriented."""
    cdef Character* circle = &state.characters[CIRCLE]
    cdef const Character* rectangle = &state.characters[RECTANGLE]
    orient(tables, circle)
    cdef Poses poses = Poses(
        centre_of(circle, axis), circle.body.angle, circle.shape.cos, circle.shape.sin, circle.shape.width,
        centre_of(rectangle, axis), rectangle.reach[axis],
    )
    return marks_of(tables, poses, axis)


cdef inline int sure_sides(const Character* character, float wide, float tall, float inner, float outer) noexcept nogil:
    """A bit for each end that must be in its window, if it is from `inner` to `outer` times a size from the centre."""
    cdef Quad centre = quad_of(character.body.x, character.body.x, character.body.y, character.body.y)
    cdef Quad sizes = quad_of(wide, wide, tall, tall)
    return sides_within(
        character.window_low, character.window_high, offset(centre, sizes, quad_of(-outer, inner, -outer, inner)),
        offset(centre, sizes, quad_of(-inner, outer, -inner, outer)),
    )


cdef inline int unsure_sides(const State* state) noexcept nogil:
    """A bit for each side on which an end may have left its window. This needs no angle of the circle."""
    cdef const Character* circle = &state.characters[CIRCLE]
    cdef const Character* rectangle = &state.characters[RECTANGLE]
    return 0b1111 ^ (
        sure_sides(circle, circle.shape.width, circle.shape.width, INNER, OUTER)
        & sure_sides(rectangle, rectangle.reach[0], rectangle.reach[1], ONE, ONE)
    )


cdef inline bint stays(const State* state, int axis, Quad marks) noexcept nogil:
    cdef const Character* circle = &state.characters[CIRCLE]
    cdef const Character* rectangle = &state.characters[RECTANGLE]
    return all_between(
        load_pairs(&circle.window_low[2 * axis], &rectangle.window_low[2 * axis]), marks,
        load_pairs(&circle.window_high[2 * axis], &rectangle.window_high[2 * axis]),
    )


cdef inline int rank_of(const float* values, float mark, int place) noexcept nogil:
    """How many fixed ends lie below a mark, from the place that it had."""
    cdef int rank = place // (2 * NOTCH)
    while values[rank + 1] < mark:
        rank += 1
    while values[rank] >= mark:
        rank -= 1
    return rank


cdef inline bint open_windows(const World* world, State* state, int axis, Quad marks, uint16_t* places) noexcept nogil:
    """Find the places of the characters' ends, and set the windows around them. False if one of them ties."""
    cdef Character* circle = &state.characters[CIRCLE]
    cdef Character* rectangle = &state.characters[RECTANGLE]
    cdef const uint16_t* before = &state.axes[axis].places[0]
    cdef const float* values = world.endpoints[axis].values
    marks = clamp(marks, -FARTHEST_MARK, FARTHEST_MARK)
    cdef Gaps gaps = guess_gaps(values, world.endpoints[axis].pixel_ranks, ARENA_WIDTH, marks)
    if not gaps_hold(gaps, marks):
        gaps = gaps_at(
            values, rank_of(values, item(marks, 0), before[0]), rank_of(values, item(marks, 1), before[1]),
            rank_of(values, item(marks, 2), before[2]), rank_of(values, item(marks, 3), before[3]),
        )
    share_gaps(&gaps, marks, NOTCH, places)
    store_pairs(gaps.lows, &circle.window_low[2 * axis], &rectangle.window_low[2 * axis])
    store_pairs(gaps.highs, &circle.window_high[2 * axis], &rectangle.window_high[2 * axis])
    cdef bint clear = all_between(gaps.lows, marks, gaps.highs)
    # After a tie, even an end that moves clear changes what the next sort does. So that sort must not be put off.
    rectangle.window_low[2 * axis] = larger(item(gaps.lows, 2), FAR * <float>(1 - 2 * clear))
    return clear


cdef inline bint characters_meet(const State* state) noexcept nogil:
    """Whether their bounds do."""
    cdef const uint16_t* xs = &state.axes[0].places[0]
    cdef const uint16_t* ys = &state.axes[1].places[0]
    return (xs[0] <= xs[3]) & (xs[2] <= xs[1]) & (ys[0] <= ys[3]) & (ys[2] <= ys[1])


cdef inline uint64_t fixed_shapes_met(const World* world, const State* state, int who, int word) noexcept nogil:
    """One word of a mask of those whose bounds meet a character's. Diamonds that are taken count too."""
    cdef uint64_t met = ~(<uint64_t>0)
    cdef const uint16_t* places
    cdef int axis, words = mask_words(world)
    for axis in range(2):
        places = &state.axes[axis].places[2 * who]
        met &= world.endpoints[axis].unfinished[<unsigned int>places[0] // NOTCH * words + word]
        met &= world.endpoints[axis].begun[<unsigned int>places[1] // NOTCH * words + word]
    return met
