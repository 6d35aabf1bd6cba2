import numpy as np
import pytest

from gfcore.interop.rl import CharacterEnv, PairEnv
from gfcore.levels import Level, Obstacle, generate
from gfcore.physics import Simulator
from gfcore_ext.rl import stepping
from gfcore_ext.rl.observation import Observer

WALLS = [Obstacle(0, 0, 40, 800), Obstacle(1240, 0, 40, 800), Obstacle(0, 0, 1280, 40), Obstacle(0, 760, 1280, 40)]
SAMPLE_Y, SAMPLE_X = np.mgrid[4:800:8, 4:1280:8]


def figure(state, character):
    body = getattr(state, character)
    if character == "circle":
        return body, 0.0, 2 * body.radius, 2 * body.radius
    return body, body.angle, body.width, body.height


def body_values(state, character):
    body, angle, width, height = figure(state, character)
    place = [body.x / 640 - 1, body.y / 400 - 1, body.vx / 500, body.vy / 500]
    return [*place, np.cos(angle), np.sin(angle), body.spin / 10, width / 200, height / 200]


def boxes(level, character):
    solid = [box for box in (*WALLS, *level.obstacles) if box.blocks in (character, "both")]
    return [(*box.center, box.width / 2, box.height / 2) for box in solid]


def diamonds_left(level, state):
    return [diamond for index, diamond in enumerate(level.diamonds) if not state.taken >> index & 1]


def plain_vector(level, state, character, partner):
    body, left = getattr(state, character), diamonds_left(level, state)
    nearest = sorted(left, key=lambda diamond: np.hypot(diamond[0] - body.x, diamond[1] - body.y))[:4]
    offsets = [value for x, y in nearest for value in ((x - body.x) / 1280, (y - body.y) / 800, 1)]
    angles, steps = np.arange(16)[:, None] * np.pi / 8, np.arange(0, 1280.1, 0.25)
    xs, ys = body.x + steps * np.cos(angles), body.y + steps * np.sin(angles)
    hit = np.any([(abs(xs - x) <= w) & (abs(ys - y) <= h) for x, y, w, h in boxes(level, character)], axis=0)
    rays = np.where(hit.any(axis=1), steps[hit.argmax(axis=1)] / 1280, 1)
    clock = [1 - state.frame / (100 * level.time_limit), len(left) / len(level.diamonds)]
    values = [*body_values(state, character), *clock, *offsets, *[0] * (12 - len(offsets)), *rays]
    return np.clip([*values, *body_values(state, partner)], -1, 1)


def coverage(inside):
    return inside.reshape(25, 4, 40, 4).sum(axis=(1, 3)) * 16


def character_coverage(state, character):
    body, angle, width, height = figure(state, character)
    offset = (SAMPLE_X - body.x + 1j * (SAMPLE_Y - body.y)) * np.exp(-1j * angle)
    if character == "circle":
        return coverage(abs(offset) < width / 2)
    return coverage((abs(offset.real) <= width / 2) & (abs(offset.imag) <= height / 2))


def plain_grid(level, state, character, partner):
    terrain = sum(
        coverage((abs(SAMPLE_X - x) <= w) & (abs(SAMPLE_Y - y) <= h)) for x, y, w, h in boxes(level, character)
    )
    diamonds = np.zeros((25, 40))
    for x, y in diamonds_left(level, state):
        diamonds[int(y // 32), int(x // 32)] = 255
    return np.dstack(
        [terrain, diamonds, character_coverage(state, character), character_coverage(state, partner)]
    ).clip(0, 255)


@pytest.mark.parametrize(("kind", "plain", "tolerance"), [("vector", plain_vector, 3e-4), ("grid", plain_grid, 0)])
def test_observations_match_plain_ones(kind, plain, tolerance):
    for seed in range(12):
        level = generate("both", seed=seed, diamonds=1 + seed, coloured=0.6)
        env, random = PairEnv(levels=level, observation=kind, frame_skip=45), np.random.default_rng(seed)
        simulator = Simulator(level)
        state = simulator.start()
        env.reset()
        for circle, rectangle in random.integers(1, 5, size=(12, 2)).tolist():
            if not state.done:
                seen = env.step({"circle": circle, "rectangle": rectangle})[0]
                simulator.step(state, circle, rectangle + 4, 45)
        for character, partner in (("circle", "rectangle"), ("rectangle", "circle")):
            np.testing.assert_allclose(seen[character], plain(level, state, character, partner), atol=tolerance)


@pytest.mark.parametrize("kind", ["vector", "grid"])
def test_a_lone_character_sees_the_same_without_the_partner(kind):
    level = generate("both", seed=3)
    paired = PairEnv(levels=level, observation=kind).reset()[0]["rectangle"]
    alone = CharacterEnv("rectangle", levels=level, observation=kind).reset()[0]
    assert (alone == paired[..., : alone.shape[-1]]).all()


@pytest.mark.parametrize("value", [np.nan, np.inf, -1e30])
def test_wild_rows_stay_inside_the_spaces(value):
    world = Simulator(Level(circle=(300, 700), diamonds=[(-900, 5000)])).world
    vector, grid = np.zeros(48, np.float32), np.zeros(4002, np.uint8)
    Observer(world, True, True, False).write(np.full(16, value, np.float32), 0, -5, vector.view(np.uint8))
    Observer(world, True, True, True).write(np.full(16, value, np.float32), 2**63, 0, grid[1:-1])
    assert (abs(vector) <= 1).all()
    assert grid[0] == grid[-1] == 0


def test_the_kernels_guard_themselves():
    simulator, other = (Simulator(generate("circle", seed=seed)) for seed in (0, 1))
    observer, state = Observer(simulator.world, False, False, False), simulator.start()
    sound = {
        "observers": [observer],
        "states": [state],
        "chosen": np.zeros(1, np.intp),
        "moves": np.zeros(1, np.uint8),
        "frames": 1,
        "observations": np.zeros((1, 156), np.uint8),
        "progress": np.zeros((1, 3), np.int64),
    }
    faults = [
        *((name, None) for name in sound),
        *(("observers", observers) for observers in ([], [None], [state])),
        *(("states", states) for states in ([], [None], [other.start()], [type(state)()])),
        *(("chosen", np.array(chosen, np.intp)) for chosen in ([1], [-1], [0, 0])),
        ("moves", np.full(1, 9, np.uint8)),
        ("frames", -1),
        ("observations", np.zeros((1, 155), np.uint8)),
        ("progress", np.zeros((1, 2), np.int64)),
    ]
    for name, value in faults:
        with pytest.raises((TypeError, ValueError)):
            stepping.step(**{**sound, name: value})
    stepping.step(**sound)
    assert state.frame == 1
    with pytest.raises(ValueError, match="room for 156 bytes"):
        observer.write(state.row(), 0, 0, np.zeros(3, np.uint8))
    with pytest.raises(TypeError):
        Observer.__new__(Observer)
