"""The solver's kernels, against plain stepping."""

import dataclasses
import random

import pytest

import gfcore
from gfcore import ArgumentError, Level, Obstacle, Simulator, solve
from gfcore.control.navigators import make_navigator
from gfcore.solver import Policy
from gfcore.solver.policy import DEFAULT_POLICY
from gfcore_ext.control.estimator import Estimator
from gfcore_ext.control.navigator import Navigator
from gfcore_ext.control.problem import CompiledProblem
from gfcore_ext.solver.live.planner import LivePlanner
from gfcore_ext.solver.portfolio import Portfolio, digits_of
from gfcore_ext.solver.strategy import Strategy

TRACKS = ("circle", "rectangle", "both")


def search(level, slices, *, navigator=None, **terms):
    """The best run after these slices of work, by the search alone unless it is given a navigator."""
    simulator = Simulator(level)
    portfolio = Portfolio(CompiledProblem(simulator.world, 2**64 - 1, **terms), simulator.start(), True)
    portfolio.seed(bytes(1))
    strategy = Strategy(portfolio, navigator or Navigator(), DEFAULT_POLICY.struct, 0, 0, 10**8)
    for frames in slices:
        strategy.run(frames, 1e9, True)
    moves, taken, *_ = portfolio.best()
    return gfcore.Run(level=level, **dict(zip(("circle", "rectangle"), digits_of(moves), strict=True)), taken=taken)


@pytest.mark.parametrize("seed", range(9))
def test_what_a_search_claims_is_what_plain_stepping_gives(seed):
    rng = random.Random(seed)
    level = gfcore.generate(TRACKS[seed % 3], seed=seed)
    navigator = make_navigator(level, level.track) if seed % 2 else None
    slices = [rng.randint(1, 600) for _ in range(80)]
    run = search(level, slices, navigator=navigator, frame_skip=rng.choice((1, 3, 7)), margin=rng.choice((0, 0, 3)))
    assert run.replay() == run


@pytest.mark.parametrize("track", TRACKS)
def test_the_search_alone_finishes_a_plain_level(track):
    assert search(gfcore.load(track.replace("both", "cooperative"))[2], [80_000]).complete


@pytest.mark.parametrize("offset", range(0, 8, 3))
def test_a_tunnel_that_just_fits_is_found_wherever_the_lattice_falls(offset):
    ground = 700 + offset
    boxes = [Obstacle(40, ground, 1200, 60), Obstacle(500, 40, 300, ground - 40 - 56)]
    assert search(Level(rectangle=(200, 640), diamonds=[(1100, 660)], obstacles=boxes), [40_000]).complete


def test_the_search_takes_first_a_diamond_that_would_be_left_behind():
    level = Level(rectangle=(760, 240), diamonds=[(900, 720), (100, 250)], obstacles=[Obstacle(40, 300, 800, 32)])
    assert search(level, [60_000]).complete


@pytest.mark.parametrize("track", TRACKS)
@pytest.mark.parametrize("frames", [1, 100, 5000, 30_000])
def test_a_budget_in_frames_is_kept(track, frames):
    run = solve(gfcore.generate(track, seed=1), frames=frames, threads=1)
    assert frames <= run.stats["frames"] <= frames + 64


@pytest.mark.parametrize("world", ["circle", "rectangle"])
def test_a_first_run_needs_no_search(world):
    runs = [solve(level, frames=100_000, threads=1, polish=False) for level in gfcore.load(world).values()]
    assert sum(run.complete and run.stats["expanded"] == 0 for run in runs) >= len(runs) - 1


def test_a_budget_too_small_for_a_diamond_gives_the_way_towards_one():
    run = solve(Level(circle=(100, 720), diamonds=[(1200, 720)]), frames=150, threads=1)
    assert run.replay() == run and run.final_state().circle.x > 200


def test_the_time_is_split_three_ways():
    stats = solve(gfcore.load("circle")[2], frames=50_000, threads=1).stats
    parts = [stats[f"{part}_seconds"] for part in ("physics", "heuristic", "bookkeeping")]
    assert min(parts) > 0 and sum(parts) <= stats["seconds"]


@pytest.mark.parametrize("seed", range(6))
def test_any_policy_gives_a_true_run(seed):
    rng = random.Random(seed)

    def extreme(field):
        values = (0.01, 100) if field.name.endswith("scale") else (0, 1, 1e9)
        return (rng.choice(values), rng.choice(values)) if isinstance(field.default, tuple) else rng.choice(values)

    policy = Policy(**{field.name: extreme(field) for field in dataclasses.fields(Policy) if rng.random() < 0.4})
    run = solve(gfcore.generate(TRACKS[seed % 3], seed=seed), 1, frames=8000, threads=1, policy=policy, memory=10**8)
    assert run.replay() == run


@pytest.mark.parametrize("change", [{"jump": -1}, {"seek_g_weight": 0.5}, {"reach_scale": (0, 1)}, {"fit": "1"}])
def test_a_bad_policy_is_named(change):
    with pytest.raises(ArgumentError, match=next(iter(change))):
        Policy(**change)


def test_the_kernels_refuse_what_is_of_another_level():
    simulator, other = (Simulator(gfcore.load("circle")[number]) for number in (2, 3))
    problem = CompiledProblem(simulator.world, 1)
    portfolio = Portfolio(problem, simulator.start(), True)
    for call in (
        lambda: CompiledProblem(simulator.world, 1, circle=False),
        lambda: CompiledProblem(simulator.world, 1, frame_skip=65),
        lambda: CompiledProblem(simulator.world, 1, (False, float("nan"), 0, 1, 1)),
        lambda: Portfolio(problem, other.start(), True),
        lambda: portfolio.best(other.start()),
        lambda: Strategy(portfolio, Navigator(), {}, 0, 0, 0),
        lambda: Estimator(simulator.world, other.start()),
        lambda: LivePlanner(portfolio, Estimator(other.world, other.start()), Navigator(), None, None, 0),
    ):
        with pytest.raises(ValueError):
            call()
