import random

import numpy as np
import pytest

import gfcore
from gfcore import Level, Obstacle, Simulator
from gfcore.solver.solutions import MOST_LINES, ElitePool, Solution
from gfcore_ext.solver.beam import Beam
from gfcore_ext.solver.explorer import Explorer
from gfcore_ext.solver.ghost import Ghost
from gfcore_ext.solver.heuristic.estimate import Heuristic
from gfcore_ext.solver.heuristic.relaxed_model import RelaxedModel
from gfcore_ext.solver.search import PhysicsSearch


def chart_of(level):
    simulator = Simulator(level)
    chart = RelaxedModel(simulator.world, simulator.start(), 1)
    for diamond in range(len(level.diamonds)):
        chart.measure(False, diamond)
        chart.measure(True, diamond)
    return simulator, chart


def guide_of(chart, subgoals):
    guide = Heuristic(chart, subgoals)
    while not guide.build():
        pass
    return guide


@pytest.mark.parametrize("rectangle", [False, True])
@pytest.mark.parametrize("start", [200, 500, 800])
def test_on_open_ground_the_estimate_is_near_the_simulated_time(rectangle, start):
    who = "rectangle" if rectangle else "circle"
    place = (start, 710 if rectangle else 720)
    simulator, chart = chart_of(Level(diamonds=[(1150, 720)], **{who: place}))
    frames = simulator.step(simulator.start(), circle=2, rectangle=6, frames=2000)
    assert chart.leg(rectangle, 0, *place, 0)[0] == pytest.approx(frames, rel=0.2)


def test_falling_is_cheap_and_climbing_back_is_dear():
    _, chart = chart_of(
        Level(rectangle=(200, 250), diamonds=[(200, 250), (1000, 720)], obstacles=[Obstacle(40, 300, 600, 32)])
    )
    assert chart.leg(True, 1, 200, 270, 0)[0] < 600
    assert chart.leg(True, 0, 1000, 730, 0)[0] > 3000


@pytest.mark.parametrize("offset", range(8))
def test_a_tunnel_that_just_fits_is_open_wherever_the_lattice_falls(offset):
    def frames(height):
        ground = 700 + offset
        boxes = [Obstacle(40, ground, 1200, 60), Obstacle(500, 40, 300, ground - 40 - height)]
        _, chart = chart_of(Level(rectangle=(200, 640), diamonds=[(1100, 660)], obstacles=boxes))
        return chart.leg(True, 0, 200, 672, 0)[0]

    assert frames(53) < 600 < 1500 < frames(48)


def test_a_high_diamond_calls_for_a_lift_near_it():
    level = Level(circle=(200, 720), rectangle=(400, 710), diamonds=[(900, 200), (900, 600)])
    _, chart = chart_of(level)
    assert chart.leg(False, 0, 200, 720, 0)[2] == pytest.approx((900, 730), abs=200)
    assert chart.leg(False, 1, 200, 720, 0)[2] is None


@pytest.mark.parametrize("seed", range(6))
def test_what_a_search_claims_is_what_plain_stepping_gives(seed):
    rng = random.Random(seed)
    level = gfcore.generate(("circle", "rectangle", "both")[seed % 3], seed=seed)
    simulator, chart = chart_of(level)
    guide = guide_of(chart, [(index, level.has_rectangle, 100) for index in range(len(level.diamonds))])
    start = simulator.start()
    for attempt in (
        Explorer(guide, start, seed, rng.choice((1, 10**5, 10**7)), 0.3, 30, 1.5, walkers=rng.randint(1, 64)),
        Beam(guide, start, seed, rng.randint(4, 150), 300, 2, 0.3, 0.6),
    ):
        attempt.advance(15_000, 10**6)
        state = simulator.start()
        simulator.run(state, *(np.frombuffer(moves, np.uint8) for moves in attempt.best_moves()))
        assert (state.diamonds, state.frame) == attempt.progress[:2]


def test_even_the_narrowest_beam_keeps_up_with_its_ghost():
    level = gfcore.load("rectangle")[3]
    run = gfcore.solve(level, frames=300_000, threads=1, polish=False)
    simulator, chart = chart_of(level)
    start = simulator.start()
    ghost = Ghost(simulator.world, start, *(bytes(map(int, moves)) for moves in (run.circle, run.rectangle)))
    assert ghost.subgoals[-1][1:] == (True, run.frames)
    beam = Beam(guide_of(chart, ghost.subgoals), start, 0, 4, run.frames, 2, 0, 1, ghost, 0.5)
    beam.advance(10**6, run.frames + 1)
    assert beam.progress[0] == run.diamonds and beam.progress[1] <= run.frames


def test_the_kernels_refuse_what_they_cannot_use():
    level = gfcore.load("circle")[2]
    simulator, chart = chart_of(level)
    start, foreign = simulator.start(), Simulator(gfcore.load("circle")[3]).start()
    guide = guide_of(chart, [(0, False, 0)])
    for call in (
        lambda: RelaxedModel(simulator.world, foreign, 1),
        lambda: RelaxedModel(simulator.world, start, float("nan")),
        lambda: chart.leg(False, 64, 0, 0, 0),
        lambda: chart.lift_leg(0, 0, 0, 0, 0),
        lambda: Heuristic(chart, [(0, False, 0)] * 2),
        lambda: Explorer(Heuristic(chart, [(0, False, 0)]), start, 0, 10**6, 0.3, 30, 1),
        lambda: Explorer(guide, foreign, 0, 10**6, 0.3, 30, 1),
        lambda: Explorer(guide, start, 0, 10**6, 0.3, 30, 1, walkers=65),
        lambda: Beam(guide, start, 0, 0, 100, 1, 1, 1),
        lambda: PhysicsSearch().advance(100, 100),
        lambda: PhysicsSearch().best_moves(),
    ):
        with pytest.raises((ValueError, IndexError)):
            call()
    assert chart.leg(False, 0, float("nan"), float("inf"), 0)[0] > 0


def test_the_pool_keeps_the_best_of_each_family_and_drops_the_worst_families():
    pool = ElitePool(Solution(b"0", b"0", 0))
    for family in range(1, 20):
        for frames in (200 + family, 100 + family, 300):
            pool.add(Solution(bytes(frames), bytes(frames), 2, (0, family)))
    assert sorted(line.frames for line in pool.lines) == list(range(101, 101 + MOST_LINES))
    assert pool.best.frames == 101
