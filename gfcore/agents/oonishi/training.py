"""The paper's two learning loops, in Numba, playing the compiled simulator on an empty floor."""

import numpy as np
from numpy.typing import NDArray

import gfcore.physics.jit  # noqa: F401  (teaches Numba the simulator's types)
from gfcore.agents.oonishi.table import OFFSET_STEP, REACH, SHAPE, SPEED_STEP, TARGET_STEP, Table
from gfcore.core.checks import whole_number
from gfcore.core.jit import jitted
from gfcore.graphs.circle import TOP_SPEED
from gfcore.levels import Level
from gfcore.physics import Move, Simulator, State
from gfcore_ext.core.constants import FRAME_SECONDS

EMPTY_FLOOR = Level(circle=(640, 720), diamonds=((80, 80),))  # without a diamond the level would end at once
ROAM = 500  # an episode ends this far from the middle, short of the walls

JUMP_FRAMES = 270
JUMPS, SAMPLES_PER_JUMP, DESCENT_RATE = 40, 2000, 0.02

STEPS = 150_000
HELD_FRAMES = 4
ARRIVAL_REWARD, STEP_REWARD, DISCOUNT = 200.0, -1.0, 0.995
FIRST_RATE, LAST_RATE = 0.5, 0.01
OFFSET_TOLERANCE, SPEED_TOLERANCE = 3.0, 8.0
EXPLORATION = 0.1  # the chance of rolling the other way
CHASE_END, CHASE_RANGE = 0.02, 1.3  # the chance of a new speed to chase, and its limit in units of TOP_SPEED


def train(seed: int = 0, steps: int = STEPS) -> Table:
    """Fit the jump, and learn to reach a place at a speed from `steps` actions. A seed always gives the same table."""
    random = np.random.default_rng(whole_number("seed", seed))
    steps = whole_number("steps", steps, 1)
    simulator = Simulator(EMPTY_FLOOR)
    resting = simulator.start()
    simulator.step(resting, frames=100)
    jump_speed, gravity = fit_jump(simulator, resting, random)
    values = learn_values(simulator, resting, random, steps)
    return Table(gravity, jump_speed, values[:, 1] > values[:, 0])


@jitted
def fit_jump(simulator: Simulator, resting: State, random: np.random.Generator) -> tuple[float, float]:
    """Stochastic gradient descent on the squared error of height = speed * t - gravity * t**2 / 2."""
    speed = gravity = 0.0
    heights = np.empty(JUMP_FRAMES)
    state = resting.copy()
    for _ in range(JUMPS):
        state.restore(resting)
        simulator.step(state, circle=Move.ROLL_RIGHT, frames=int(random.integers(1, 50)))
        simulator.step(state, circle=Move.JUMP)
        ground = state.circle.y
        for frame in range(JUMP_FRAMES):
            heights[frame] = ground - state.circle.y
            simulator.step(state)
        for frame in random.integers(0, JUMP_FRAMES, SAMPLES_PER_JUMP):
            t = frame * FRAME_SECONDS
            error = speed * t - gravity * t * t / 2 - heights[frame]
            speed -= DESCENT_RATE * error * t
            gravity += DESCENT_RATE * error * t * t / 2
    return speed, gravity


@jitted
def learn_values(simulator: Simulator, resting: State, random: np.random.Generator, steps: int) -> NDArray[np.float32]:
    """Q-learning. Returns action values by speed, action (backward, forward), offset and target speed."""
    values = np.zeros((SHAPE[0], 2, SHAPE[1], SHAPE[2]), np.float32)
    state = resting.copy()
    wanted = 0.0
    for step in range(steps):
        if state.done or abs(state.circle.x - resting.circle.x) > ROAM:
            state.restore(resting)
        before = state.circle
        # Chasing one random speed after another visits the fast states, which a random walk would seldom reach.
        if abs(before.vx - wanted) < SPEED_STEP or random.random() < CHASE_END:
            wanted = random.uniform(-CHASE_RANGE, CHASE_RANGE) * TOP_SPEED
        forward = int((before.vx < wanted) != (random.random() < EXPLORATION))
        simulator.step(state, circle=Move.ROLL_RIGHT if forward else Move.ROLL_LEFT, frames=HELD_FRAMES)
        after = state.circle

        rate = FIRST_RATE * (LAST_RATE / FIRST_RATE) ** (step / steps)
        within_cell = random.uniform(-0.5, 0.5) * OFFSET_STEP
        _update(values, before.vx, forward, after.x - before.x, after.vx, within_cell, rate)
        _update(values, -before.vx, 1 - forward, before.x - after.x, -after.vx, within_cell, rate)
    return values


@jitted
def _update(
    values: NDArray[np.float32], speed: float, action: int, moved: float, new_speed: float, within: float, rate: float
) -> None:
    """Learn from one step for every offset and target speed at once: the floor is the same wherever the target is."""
    learned, later = values[_speed_cell(speed), action], values[_speed_cell(new_speed)]
    shift = round((within + moved) / OFFSET_STEP)
    for cell in range(SHAPE[1]):
        offset = cell * OFFSET_STEP - REACH + within
        passes = abs(offset + moved / 2) <= abs(moved) / 2 + OFFSET_TOLERANCE
        new_cell = min(max(cell + shift, 0), SHAPE[1] - 1)
        for target in range(SHAPE[2]):
            if passes and abs(new_speed - target * TARGET_STEP) <= SPEED_TOLERANCE:
                worth = ARRIVAL_REWARD
            else:
                worth = STEP_REWARD + DISCOUNT * max(later[0, new_cell, target], later[1, new_cell, target])
            learned[cell, target] += rate * (worth - learned[cell, target])


@jitted
def _speed_cell(speed: float) -> int:
    return min(max(round((speed + TOP_SPEED) / SPEED_STEP), 0), SHAPE[0] - 1)
