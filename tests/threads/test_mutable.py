"""What changes serves threads in turn, or refuses the second."""

import contextlib
import functools
import random

import numpy as np
import pytest

import gfcore
from gfcore import ArgumentError, Level, Move, Simulator, Workspace
from gfcore.control.navigators import make_navigator
from gfcore.control.tracker import Tracker
from gfcore.solver.policy import DEFAULT_POLICY
from gfcore.territory import Game
from gfcore_ext.agents.ucm import Team
from gfcore_ext.control.problem import CompiledProblem
from gfcore_ext.control.router import Router
from gfcore_ext.rl import stepping
from gfcore_ext.rl.observation import VECTOR_LENGTH, Observer
from gfcore_ext.solver.portfolio import Portfolio
from gfcore_ext.solver.strategy import Strategy
from gfcore_ext.territory.alphabeta import Searcher
from tests.physics.referee.scenes import OUT_OF_REACH
from tests.threads.racing import race, successes, while_changing

ROUNDS = 1000
PAIR = gfcore.load("cooperative")[2]


def assert_as_if_alone(calls, rounds=ROUNDS, refusal="another thread"):
    expected = [[call()] * rounds for call in calls]
    assert race(*(functools.partial(successes, call, rounds, refusal) for call in calls)) == expected


def problem_of(simulator):
    return CompiledProblem(simulator.world, 2**64 - 1)


def test_a_workspace():
    workspace, graphs = Workspace(), [gfcore.build_graph(gfcore.load("rectangle")[number]) for number in (1, 8)]
    calls = [functools.partial(gfcore.find_route, graph, workspace=workspace) for graph in graphs]
    assert_as_if_alone(calls, refusal="in use")


def test_a_router():
    router = Router(gfcore.build_graph(gfcore.load("rectangle")[8]).adjacency)
    assert_as_if_alone([functools.partial(router.find, [(0, 0.0, 0)], taken=taken) for taken in (0, 0b11111)])


def test_a_tracker():
    simulator = Simulator(Level(circle=(200, 720), diamonds=[OUT_OF_REACH]))
    tracker, state = Tracker(simulator), simulator.start()

    def advance_and_read():
        for _ in range(ROUNDS):
            successes(lambda: tracker.advance(Move.ROLL_RIGHT), 1)
            with contextlib.suppress(ArgumentError):
                assert tracker.state.frame > 0

    race(advance_and_read, advance_and_read)
    simulator.step(state, Move.ROLL_RIGHT, frames=2 * ROUNDS)
    assert tracker.state == state


def test_a_team():
    simulator = Simulator(PAIR)
    shared, alone = (Team(problem_of(simulator), make_navigator(PAIR, "both"), 20) for _ in range(2))
    first, second = race(*[lambda: successes(lambda: shared.act(simulator.start(), False), ROUNDS)] * 2)
    assert sorted(first + second) == sorted(alone.act(simulator.start(), False) for _ in range(2 * ROUNDS))
    assert shared.frames == alone.frames


def test_strategies_that_are_given_one_navigator():
    simulator, navigator = Simulator(PAIR), make_navigator(PAIR, "both")

    def search():
        portfolio = Portfolio(problem_of(simulator), simulator.start(), True)
        Strategy(portfolio, navigator, DEFAULT_POLICY.struct, 0, 0, 10**7).run(1000, 1e9, True)
        return portfolio.best()

    assert_as_if_alone([search, search], rounds=30)


def test_a_planner_that_is_read_and_redirected_while_it_plays():
    level = gfcore.load("circle")[1]
    world = Simulator(level)
    state = world.start()

    def play():
        while not state.done:
            world.step(state, *planner.act(world.sense(state)))

    def interfere():
        planner.goal = None
        return planner.plan

    with gfcore.Planner(level, threads=1, frames=200) as planner:
        _, plans = race(play, lambda: successes(interfere, 30))
    assert state.status is gfcore.Status.COMPLETE
    assert all(plan.replay().taken == plan.taken for plan in plans if plan)


def test_the_threads_of_a_vector_environment_take_each_share_once():
    pytest.importorskip("gymnasium")
    from gfcore.interop.rl import CharacterVectorEnv

    one, many = (CharacterVectorEnv(256, frame_skip=16, threads=threads) for threads in (1, 8))
    assert np.array_equal(one.reset(seed=0)[0], many.reset(seed=0)[0])
    for actions in np.random.default_rng(0).integers(5, size=(10, 256)):
        assert np.array_equal(one.step(actions)[0], many.step(actions)[0])
    many.close()


def test_environments_whose_states_are_replaced_while_they_are_observed():
    simulator = Simulator(PAIR)
    observers, states = [Observer(simulator.world, False, False, False)], [simulator.start()]
    slots, moves, progress = np.zeros(1, np.intp), np.zeros(1, np.uint8), np.zeros((1, 3), np.int64)
    seen = np.zeros((1, VECTOR_LENGTH), np.float32)

    def observe():
        stepping.step(observers, states, slots, moves, 0, seen.view(np.uint8), progress)
        return seen.tobytes()

    def replace():
        states[0] = simulator.start()

    assert set(while_changing(replace, observe, 20 * ROUNDS)) == {observe()}


def test_a_territory_searcher():
    searcher, games = Searcher(0), [Game("small"), Game("large")]  # a table of one entry remembers nothing of use
    calls = [lambda game=game: searcher.run(game.core, 1e9, 2, 10**9)[1:3] for game in games]
    assert_as_if_alone(calls, refusal="already searching")


def test_a_territory_board():
    rng, game, moves = random.Random(0), Game("large"), []
    board, positions = game.core.copy(), {game.core.cells()}
    while not board.ending and board.safe_moves():
        moves.append(rng.choice(board.safe_moves()))
        board.play(moves[-1])
        positions.add(board.cells())
    boards = [board]

    def play_again():
        boards[0] = game.core.copy()
        for move in moves:
            boards[0].play(move)

    assert set(while_changing(play_again, lambda: boards[0].copy().cells(), 10 * ROUNDS)) <= positions
