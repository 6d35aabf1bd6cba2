# Which states count as alike: in the same cell, the earliest stands for all; in the same region, they share effort.

from libc.math cimport floor
from libc.stdint cimport int64_t, uint64_t

from gfcore_ext.core.random cimport scramble
from gfcore_ext.physics.types cimport CIRCLE, RECTANGLE, Body, Character, State, World
from gfcore_ext.solver.heuristic.landing cimport is_flying
from gfcore_ext.solver.heuristic.estimate cimport Outlook

cdef enum:
    REGIONS = 3

cdef struct Marks:
    # Hashes, each of which includes the diamonds taken.
    uint64_t cell
    uint64_t regions[REGIONS]    # the circle's, the rectangle's, and the pair's; 0 for one that the level lacks


cdef inline uint64_t fold(uint64_t hashed, double value, double size) noexcept nogil:
    return (hashed + <uint64_t><int64_t>floor(value / size + 0.5)) * 0x9E3779B97F4A7C15ULL + (hashed >> 29)


cdef inline uint64_t fold_motion(uint64_t hashed, const Body* body, double grain) noexcept nogil:
    hashed = fold(fold(hashed, body.x, 12 * grain), body.y, 12 * grain)
    return fold(fold(hashed, body.vx, 24 * grain), body.vy, 70 * grain)


cdef inline uint64_t fold_form(uint64_t hashed, const Character* rectangle, double grain) noexcept nogil:
    hashed = fold(hashed, rectangle.reach[1] - rectangle.reach[0], 30 * grain)
    return fold(fold(hashed, rectangle.shape.sin * rectangle.shape.cos, 0.2 * grain), rectangle.shape.cos < -0.8, 1)


cdef inline Marks marks_of(
    const World* world, const State* state, const Outlook* outlook, double grain
) noexcept nogil:
    cdef const Character* circle = &state.characters[CIRCLE]
    cdef const Character* rectangle = &state.characters[RECTANGLE]
    cdef uint64_t seed = scramble(state.taken + 1), region
    cdef Marks marks = Marks(seed, [0, 0, 0])
    cdef double size = 32 + 32 * grain  # of a region, in pixels
    if world.plays[CIRCLE]:
        marks.cell = fold(fold_motion(marks.cell, &circle.body, grain), circle.body.spin, 2.5 * grain)
        marks.cell = fold(fold(marks.cell, state.airtime < 200, 1), circle.shape.width, 20)
        region = fold(fold(scramble(outlook.taken + 2), outlook.x, size), outlook.y, size)
        marks.regions[0] = fold(fold(region, outlook.vx, 100), is_flying(state), 1) | 1
    if world.plays[RECTANGLE]:
        marks.cell = fold_form(fold_motion(marks.cell, &rectangle.body, grain), rectangle, grain)
        marks.cell = fold(marks.cell, rectangle.body.spin, grain)
        region = fold(fold(seed + 3, rectangle.body.x, size), rectangle.body.y, size)
        marks.regions[1] = fold_form(fold(region, rectangle.body.vx, 120), rectangle, 2.5) | 1
    if world.plays[CIRCLE] and world.plays[RECTANGLE]:
        region = fold(fold(seed + 4, outlook.x, 2 * size), outlook.y, size)
        marks.regions[2] = fold(fold(region, rectangle.body.x, 2 * size), rectangle.body.y, size) | 1
    marks.cell |= 1
    return marks
