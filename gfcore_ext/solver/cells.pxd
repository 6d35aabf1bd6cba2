# Which states count as alike: in the same cell, the earliest stands for all; in the same region, they share effort.

from libc.math cimport floor
from libc.stdint cimport int64_t, uint64_t

from gfcore_ext.core.random cimport scramble
from gfcore_ext.physics.types cimport CIRCLE, RECTANGLE, Body, Character, State, World
from gfcore_ext.solver.heuristic.landing cimport is_flying
from gfcore_ext.solver.heuristic.estimate cimport Estimate

cdef enum:
    REGIONS = 3

cdef struct CellKeys:
    # Hashes, each of which includes the diamonds taken.
    uint64_t cell
    uint64_t regions[REGIONS]    # the circle's, the rectangle's, and the pair's; 0 for one that the level lacks


cdef inline uint64_t fold(uint64_t hashed, double value, double size) noexcept nogil:
    return (hashed + <uint64_t><int64_t>floor(value / size + 0.5)) * 0x9E3779B97F4A7C15ULL + (hashed >> 29)


cdef inline uint64_t fold_motion(uint64_t hashed, const Body* body, double cell_scale) noexcept nogil:
    hashed = fold(fold(hashed, body.x, 12 * cell_scale), body.y, 12 * cell_scale)
    return fold(fold(hashed, body.vx, 24 * cell_scale), body.vy, 70 * cell_scale)


cdef inline uint64_t fold_form(uint64_t hashed, const Character* rectangle, double cell_scale) noexcept nogil:
    hashed = fold(hashed, rectangle.reach[1] - rectangle.reach[0], 30 * cell_scale)
    return fold(fold(hashed, rectangle.shape.sin * rectangle.shape.cos, 0.2 * cell_scale),
                rectangle.shape.cos < -0.8, 1)


cdef inline CellKeys keys_of(
    const World* world, const State* state, const Estimate* estimate, double cell_scale
) noexcept nogil:
    cdef const Character* circle = &state.characters[CIRCLE]
    cdef const Character* rectangle = &state.characters[RECTANGLE]
    cdef uint64_t seed = scramble(state.taken + 1), region
    cdef CellKeys keys = CellKeys(seed, [0, 0, 0])
    cdef double size = 32 + 32 * cell_scale  # of a region, in pixels
    if world.plays[CIRCLE]:
        keys.cell = fold(fold_motion(keys.cell, &circle.body, cell_scale), circle.body.spin, 2.5 * cell_scale)
        keys.cell = fold(fold(keys.cell, state.airtime < 200, 1), circle.shape.width, 20)
        region = fold(fold(scramble(estimate.taken + 2), estimate.x, size), estimate.y, size)
        keys.regions[0] = fold(fold(region, estimate.vx, 100), is_flying(state), 1) | 1
    if world.plays[RECTANGLE]:
        keys.cell = fold_form(fold_motion(keys.cell, &rectangle.body, cell_scale), rectangle, cell_scale)
        keys.cell = fold(keys.cell, rectangle.body.spin, cell_scale)
        region = fold(fold(seed + 3, rectangle.body.x, size), rectangle.body.y, size)
        keys.regions[1] = fold_form(fold(region, rectangle.body.vx, 120), rectangle, 2.5) | 1
    if world.plays[CIRCLE] and world.plays[RECTANGLE]:
        region = fold(fold(seed + 4, estimate.x, 2 * size), estimate.y, size)
        keys.regions[2] = fold(fold(region, rectangle.body.x, 2 * size), rectangle.body.y, size) | 1
    keys.cell |= 1
    return keys
