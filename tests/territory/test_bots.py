import itertools
import json
import pickle

import pytest

from gfcore.cli import run
from gfcore.core.errors import ArgumentError
from gfcore.territory import AlphaBetaBot, AttackBot, Decision, Ending, Game, RandomBot, SafeBot, WriteupBot, play_match
from gfcore_ext.territory import writeup
from gfcore_ext.territory.alphabeta import Searcher
from tests.territory.reference import STEPS, PlainGame, alphabeta, minimax, random_game


def positions(count, every=9):
    games = (game for seed in itertools.count() for game in random_game(seed) if not game.ending)
    return (game.copy() for game in itertools.islice(games, 0, count * every, every))


def test_the_value_and_the_move_are_those_of_plain_minimax():
    bot = AlphaBetaBot(None, depth=4)
    for game in positions(60):
        plain, decision = PlainGame.like(game), bot.decide(game)
        assert decision.value == minimax(plain, 4) == -minimax(plain.after(decision.move), 3)


def test_deeper_values_survive_a_table_that_is_tiny_or_reused():
    bots = [AlphaBetaBot(None, depth=7, table_bits=bits) for bits in (0, 4, 16)]
    for game in positions(25, every=1):
        assert [bot.decide(game).value for bot in bots] == [alphabeta(PlainGame.like(game), 7)[0]] * 3


def test_the_table_changes_no_value_at_depth_12():
    with_table, without = AlphaBetaBot(None, depth=12), AlphaBetaBot(None, depth=12, table_bits=0)
    for game in positions(150, every=2):
        assert with_table.decide(game).value == without.decide(game).value


def test_walkers_move_inside_the_search():
    board = "#########\n#{}      #\n#       #\n#X**1   #\n#XXXX  2#\n#########"
    assert AlphaBetaBot(None, depth=4).decide(Game(board.format(" "))).move != "D"
    assert AlphaBetaBot(None, depth=4).decide(Game(board.format("W"))).move == "D"


def test_limits_stop_the_search_with_a_sound_move():
    game = Game("large")
    assert AlphaBetaBot(0).decide(game)[:2] in [("D", 1), ("R", 1)]
    assert 5000 <= AlphaBetaBot(None, nodes=5000).decide(game).nodes < 5100
    assert 1 <= AlphaBetaBot(0.01).decide(game).depth < 100


def writeup_minimax(game, me, depth):
    if game.ending:
        return 100_000 if game.winner == me else -100_000
    if depth:
        values = [writeup_minimax(game.after(move, walkers_move=False), me, depth - 1) for move in game.safe_moves()]
        return max(values, default=-100_000) if game.mover == me else min(values, default=100_000)
    text = str(game)
    rows = text.split("\n")
    around = [[rows[row + down][column + right] for down, right in STEPS.values()] for row, column in game.heads]
    threats = ("*."[1 - me] in around[me]) - ("*."[me] in around[1 - me])
    badly_placed = around[me].count("XO"[me]) in (0, 4)
    return 3 * text.count("XO"[me]) + text.count("*."[me]) + 100 * threats - 20 * badly_placed


def test_the_writeup_search_is_minimax_over_its_own_evaluation():
    for game in positions(60):
        assert writeup.search(game.core, 4)[1] == writeup_minimax(PlainGame.like(game), game.mover, 4)


def test_the_writeup_bot_opens_with_a_run_and_keeps_its_special_cases():
    game = play_match(["writeup", "safe"], games=1, opening_rounds=0).games[0]
    assert game.moves[:32:2] == "DDDDDDDRUUUUUUUL"
    settled = "########\n#XXX   #\n#XX1{}#\n#     O#\n########"
    assert WriteupBot().decide(Game(settled.format("2  "))) == Decision("R")
    assert WriteupBot().decide(Game(settled.format(" 2 "))).depth == 1
    assert WriteupBot().decide(Game(settled.format("W 2"))).depth == 1
    assert WriteupBot().decide(Game(settled.format("  2"))).depth == 6


def test_the_baselines_play_as_described():
    assert RandomBot().decide(Game("#####\n#1#2#\n#####")).move == "U"
    assert {RandomBot(seed).decide(Game()).move for seed in range(20)} == {"D", "R"}
    assert AttackBot().decide(Game("######\n#1  2#\n#....#\n######")).move == "D"
    game = play_match(["attack", "safe"], games=1, opening_rounds=0, board="large").games[0]
    assert game.moves[:4:2] in ("DU", "RL")
    assert game.moves[1:8:2] in ("ULDR", "LURD")
    assert SafeBot().decide(Game("#######\n#X1X  #\n#XXX 2#\n#######")).move == "R"


@pytest.mark.parametrize("rival", ["random", "attack", "safe", "writeup"])
def test_our_bot_wins_even_on_few_nodes(rival):
    match = play_match(["gfcore", rival], games=6, board="small", move_nodes=10_000, move_seconds=60)
    assert match.wins[0] >= 5
    assert match.faults == (0, 0)


def test_matches_repeat_and_alternate_the_first_move():
    one, same, other = (play_match(["safe", "gfcore"], games=4, move_nodes=300, seed=seed) for seed in (1, 1, 2))
    assert [game.moves for game in one.games] == [game.moves for game in same.games]
    assert [game.moves[:4] for game in one.games] != [game.moves[:4] for game in other.games]
    assert [game.first for game in one.games] == [0, 1, 1, 0]  # the bots swap corners after two games
    assert one.depth[0] is None


def test_the_referee_replaces_late_raising_and_invalid_moves(monkeypatch):
    class Broken:
        def __init__(self, seed):
            pass

        def decide(self, game):
            return 1 / 0

    class Invalid(Broken):
        def decide(self, game):
            return Decision("north")

    match = play_match([Broken, "safe"], games=1, opening_rounds=0)
    assert (match.games[0].moves, match.games[0].ending, match.faults) == ("U", Ending.WALL, (1, 0))
    assert play_match([Invalid, "safe"], games=1, opening_rounds=0).faults[0] >= 1
    monkeypatch.setattr("gfcore.territory.match.time.perf_counter", itertools.count(0, 2).__next__)
    assert play_match(["safe", "safe"], games=1, opening_rounds=0).games[0].moves == "U"


@pytest.mark.parametrize(
    "call",
    [
        lambda: AlphaBetaBot(None),
        lambda: AlphaBetaBot(float("nan")),
        lambda: AlphaBetaBot(depth=101),
        lambda: AlphaBetaBot().decide(None),
        lambda: SafeBot().decide("empty"),
        lambda: play_match(["gfcore"]),
        lambda: play_match(["gfcore", "nobody"]),
        lambda: play_match(games=0),
        lambda: play_match(move_seconds=-1),
    ],
)
def test_bad_arguments_are_refused(call):
    with pytest.raises(ArgumentError):
        call()


def test_the_kernels_guard_themselves():
    over = Game()
    over.play("U")
    for board, depth in [(None, 1), (over.core, 1), (Game().core, 101), (Game().core, 0)]:
        with pytest.raises((TypeError, ValueError)):
            Searcher(4).run(board, 1.0, depth, 100)
        with pytest.raises((TypeError, ValueError)):
            writeup.search(board, depth)


def test_the_command_reports_saves_and_replays(tmp_path, capsys):
    words = ["territory", "--bots", "random", "gfcore", "--games", "2", "--move-nodes", "2000", "--move-seconds", "9"]
    assert run([*words, "--json", "--save", str(tmp_path / "game.json")]) == 0
    report = json.loads(capsys.readouterr().out)
    assert report["wins"] == [0, 2]
    assert report["depth"][1] >= 1
    assert run(["territory", "--replay", str(tmp_path / "game.json")]) == 0
    replayed = capsys.readouterr().out
    assert "player 2 wins" in replayed
    assert run([*words, "--show"]) == 0
    assert capsys.readouterr().out.startswith(replayed)
    assert run(["territory", "--board", str(tmp_path / "game.json")]) == 2
    assert "game.json: line 1: unknown character '{'" in capsys.readouterr().err


def test_a_pickled_bot_keeps_its_table():
    game, bot = Game("small"), AlphaBetaBot(None, nodes=3000, table_bits=10)
    first = bot.decide(game)
    assert pickle.loads(pickle.dumps(bot)).decide(game) == bot.decide(game) != first
