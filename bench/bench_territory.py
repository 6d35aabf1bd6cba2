"""The territory bot's depth in a second, and its speed against the same search in Python and NumPy."""

import statistics
import time

import pytest

from gfcore.territory import AlphaBetaBot, Game, play_match
from tests.territory.reference import PlainGame, alphabeta

SPEED, DEPTH = "territory: time a node, mid-game on 13 x 13", "territory: one-second moves, mid-game on 13 x 13"


@pytest.fixture(scope="module")
def middles():
    """The position after 25 rounds of games against the write-up's bot that go on for at least 20 more."""
    positions = []
    for board in ("empty", "small"):
        games = play_match(games=12, board=board, move_nodes=5000).games
        for played in [game for game in games if len(game.moves) >= 90][:4]:
            positions.append(Game(board, first=played.first))
            positions[-1].play(played.moves[:50])
    return positions


def test_python_and_numpy(benchmark, record, middles):
    games = [PlainGame.like(game) for game in middles]
    nodes = benchmark.pedantic(lambda: sum(alphabeta(game, 7)[1] for game in games), rounds=3)
    record(SPEED, "alpha-beta in Python and NumPy", per=nodes, peer=True)


def test_compiled(benchmark, record, middles):
    nodes = benchmark.pedantic(
        lambda: sum(AlphaBetaBot(None, nodes=500_000).decide(game).nodes for game in middles), rounds=3
    )
    record(SPEED, "AlphaBetaBot", per=nodes, target="100x")


def test_depth_in_one_second(note, middles):
    depths, seconds = [], []
    for game in middles:
        bot, started = AlphaBetaBot(1.0), time.perf_counter()
        depths.append(bot.decide(game).depth)
        seconds.append(time.perf_counter() - started)
    note(DEPTH, "median depth", f"{statistics.median(depths):g} plies", target="16")
    note(DEPTH, "slowest move", f"{max(seconds):.3f} s", target="under 1 s")
