# Which states count as alike: in the same cell, the earliest stands for all; in the same region, they share effort.

from libc.math cimport floor
from libc.stdint cimport int64_t, uint64_t

from gfcore_ext.control.problem cimport Problem, achieved
from gfcore_ext.core.constants cimport JUMP_WINDOW
from gfcore_ext.core.random cimport scramble
from gfcore_ext.physics.types cimport CIRCLE, RECTANGLE, Body, Character, Elevator, State, World, elevators_of
from gfcore_ext.solver.heuristic.estimate cimport Estimate
from gfcore_ext.solver.heuristic.landing cimport is_flying

cdef enum:
    PAIR = 2       # after CIRCLE and RECTANGLE, the region of both
    REGIONS = 3

cdef extern from *:  # the sizes of a cell at scale 1, and of a region; in px, px/s and rad/s
    const double CELL_PLACE "12.0"
    const double CELL_VX "24.0"
    const double CELL_VY "70.0"
    const double CELL_CIRCLE_SPIN "2.5"
    const double CELL_DIAMETER "20.0"
    const double CELL_RECTANGLE_SPIN "1.0"
    const double CELL_SHAPE "30.0"
    const double CELL_TILT "0.2"
    const double REGION_PLACE "32.0"  # and as much again for each unit of scale
    const double REGION_CIRCLE_VX "100.0"
    const double REGION_RECTANGLE_VX "120.0"
    const double REGION_FORM_SCALE "2.5"
    const double CELL_ELEVATOR "24.0"
    const double REGION_ELEVATOR "96.0"
    const double UPSIDE_DOWN "-0.8"   # the cosine of the angle

cdef struct CellKeys:
    # Hashes, each of which includes the targets achieved.
    uint64_t cell
    uint64_t regions[REGIONS]    # 0 for one that the problem lacks


cdef inline uint64_t fold(uint64_t hashed, double value, double size) noexcept nogil:
    return (hashed + <uint64_t><int64_t>floor(value / size + 0.5)) * 0x9E3779B97F4A7C15ULL + (hashed >> 29)


cdef inline uint64_t fold_motion(uint64_t hashed, const Body* body, double scale) noexcept nogil:
    hashed = fold(fold(hashed, body.x, CELL_PLACE * scale), body.y, CELL_PLACE * scale)
    return fold(fold(hashed, body.vx, CELL_VX * scale), body.vy, CELL_VY * scale)


cdef inline uint64_t fold_form(uint64_t hashed, const Character* rectangle, double scale) noexcept nogil:
    hashed = fold(hashed, rectangle.reach[1] - rectangle.reach[0], CELL_SHAPE * scale)
    hashed = fold(hashed, rectangle.shape.sin * rectangle.shape.cos, CELL_TILT * scale)
    return fold(hashed, rectangle.shape.cos < UPSIDE_DOWN, 1)


cdef inline uint64_t fold_elevators(
    uint64_t hashed, const World* world, const State* state, double size
) noexcept nogil:
    """So that waiting for one leads somewhere new."""
    cdef const Elevator* elevator
    cdef int index
    for index in range(world.elevator_count):
        elevator = elevators_of(state) + index
        hashed = fold(fold(hashed, elevator.body.x + elevator.body.y, size), elevator.direction, 1)
    return hashed


cdef inline CellKeys keys_of(
    const Problem* problem, const State* state, const Estimate* estimate, double scale
) noexcept nogil:
    cdef const Character* circle = &state.characters[CIRCLE]
    cdef const Character* rectangle = &state.characters[RECTANGLE]
    cdef uint64_t seed = scramble(achieved(problem, state) + 1), region
    cdef CellKeys keys = CellKeys(fold_elevators(seed, problem.world, state, CELL_ELEVATOR * scale), [0, 0, 0])
    cdef uint64_t elevators = fold_elevators(0, problem.world, state, REGION_ELEVATOR)
    cdef double size = REGION_PLACE * (1 + scale)
    if problem.world.plays[CIRCLE]:
        keys.cell = fold(fold_motion(keys.cell, &circle.body, scale), circle.body.spin, CELL_CIRCLE_SPIN * scale)
        keys.cell = fold(fold(keys.cell, state.airtime < JUMP_WINDOW, 1), circle.shape.width, CELL_DIAMETER)
    if problem.world.plays[RECTANGLE]:
        keys.cell = fold_form(fold_motion(keys.cell, &rectangle.body, scale), rectangle, scale)
        keys.cell = fold(keys.cell, rectangle.body.spin, CELL_RECTANGLE_SPIN * scale)
    if problem.controls[CIRCLE]:
        region = fold(fold(scramble(estimate.achieved + 2) + elevators, estimate.x, size), estimate.y, size)
        keys.regions[CIRCLE] = fold(fold(region, estimate.vx, REGION_CIRCLE_VX), is_flying(state), 1) | 1
    if problem.controls[RECTANGLE]:
        region = fold(fold(seed + elevators + 3, rectangle.body.x, size), rectangle.body.y, size)
        region = fold(region, rectangle.body.vx, REGION_RECTANGLE_VX)
        keys.regions[RECTANGLE] = fold_form(region, rectangle, REGION_FORM_SCALE) | 1
    if problem.controls[CIRCLE] and problem.controls[RECTANGLE]:
        region = fold(fold(seed + elevators + 4, estimate.x, 2 * size), estimate.y, size)
        keys.regions[PAIR] = fold(fold(region, rectangle.body.x, 2 * size), rectangle.body.y, size) | 1
    keys.cell |= 1
    return keys
