import copy
import pickle
import textwrap

import pytest

from gfcore.core.errors import ArgumentError, FileError
from gfcore.territory import BOARDS, BoardError, Ending, Game
from gfcore_ext.territory.rules import Board
from tests.territory.reference import TERRITORY, TRAIL, PlainGame, random_game


def game_on(text, moves="", **options):
    game = Game(textwrap.dedent(text), **options)
    game.play(moves)
    return game


def test_random_games_match_the_plain_rules_move_for_move():
    endings = set()
    for seed in range(1200):
        for game in random_game(seed):
            plain = plain.after(game.moves[-1]) if game.moves else PlainGame.like(game)  # noqa: F821
            assert str(game) == str(plain), seed
            assert game.safe_moves() == plain.safe_moves()
            counts = [(plain.count(TERRITORY[player]), plain.count(TRAIL[player])) for player in (0, 1)]
            assert [player[1:] for player in game.players] == counts
            assert (game.ending and game.ending.name) == plain.ending
        assert plain.winner in (None, game.winner)
        endings.add(game.ending)
    assert endings >= set(Ending) - {Ending.ROUND_LIMIT}


def test_standard_boards():
    assert [(len(game.rows), len(game.rows[0]), game.walkers) for game in map(Game, BOARDS)] == [
        (13, 13, []),
        (13, 13, [(6, 6)]),
        (31, 38, [(15, 19)]),
    ]
    assert Game("large").players == [((1, 1), 1, 0), ((29, 36), 1, 0)]


def test_a_loop_takes_opposing_cells_and_removes_walkers_but_not_walls():
    game = game_on(
        """
        ###########
        #X****    #
        #XOW#*    #
        #X1***    #
        #        2#
        #         #
        ###########""",
        "L",
    )
    assert game.rows[1:4] == ["#XXXXX    #", "#XXX#X    #", "#1XXXX    #"]
    assert game.walkers == []


def test_walls_do_not_close_a_loop_and_diagonal_gaps_leak():
    game = game_on(
        """
        ##########
        # *  X   #
        #X1 X X  #
        #    X  2#
        #        #
        ##########""",
        "L",
    )
    assert game.rows[1:4] == ["# X  X   #", "#1X X X  #", "#    X  2#"]


def test_walkers_move_after_the_second_mover_and_bounce():
    game = game_on("######\n#1  2#\n#W   #\n#    #\n######", "L", first=1)
    assert game.walkers == [(2, 1)]
    game.play("R")
    assert game.walkers == [(3, 2)]
    game.play("RL")
    assert game.walkers == [(2, 3)]


def test_a_player_at_home_can_be_hit_by_the_opponent_and_by_a_walker():
    assert game_on("#####\n#12 #\n#####", "R").ending is Ending.HIT
    game = game_on("#######\n#W  X1#\n#  2  #\n#     #\n#######".replace("  2 ", " O2 "), "LL")
    assert (game.ending, game.winner) == (Ending.WALKER, 0)


def test_after_500_rounds_size_decides_and_then_a_seeded_coin():
    moves = "RLLR" * 250
    assert game_on("##########\n#1X   OO2#\n##########", moves).winner == 1
    ties = [game_on("##########\n#1X    O2#\n##########", moves, seed=seed) for seed in range(8)]
    assert {game.ending for game in ties} == {Ending.ROUND_LIMIT}
    assert {game.winner for game in ties} == {0, 1}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n\n", "line 1: there is no board"),
        ("####\n#12#\n###", "line 3: this row has 3 cells, but the first has 4"),
        ("\n####\n#1?#\n####", r"line 3: unknown character '\?' in column 3"),
        ("####\n#12#\n## #", "line 3: the outer wall has a gap in column 3"),
        ("####\n 12#\n####", "line 2: the outer wall has a gap in column 1"),
        ("####\n#12#\n#2 #\n####", "line 3: player 2 appears a second time"),
        ("####\n#1 #\n####", "line 3: the board ends with no player 2"),
        ("#" * 65 + "\n#", "line 1: a board has at most 64 rows"),
        ("####\n#12#\n" + "####\n" * 63, "line 65: a board has at most 64 rows"),
        ("####\n#12#\n" + "#WW#\n" * 9 + "####", "line 11: a board has at most 16 walkers"),
    ],
)
def test_a_bad_board_names_the_line_and_the_cause(text, message):
    with pytest.raises(BoardError, match=message):
        Game(text)


def test_boards_come_from_files(tmp_path):
    path = tmp_path / "board.txt"
    with pytest.raises(FileError, match=r"board\.txt: cannot read"):
        Game(path)
    path.write_bytes(b"#####\r\n#1 2#\r\n#####\r\n")
    assert str(Game(path)) == "#####\n#1 2#\n#####"
    path.write_bytes(b"#####\n#1\xff2#\n#####")
    with pytest.raises(BoardError, match=r"board\.txt: line 2: unknown character"):
        Game(path)


@pytest.mark.parametrize("moves", ["RLx", "RLUD", None, ["R"]])
def test_refused_moves_leave_the_game_alone(moves):
    game = Game()
    with pytest.raises(ArgumentError):
        game.play(moves)
    assert (str(game), game.moves) == (BOARDS["empty"], "")


def test_copies_pickles_and_files_are_independent_twins(tmp_path):
    game = Game("small", first=1, seed=5)
    game.play("LRUDR")
    game.save(tmp_path / "game.json")
    before = str(game)
    for twin in (game.copy(), copy.deepcopy(game), pickle.loads(pickle.dumps(game)), Game.load(tmp_path / "game.json")):
        assert (str(twin), twin.mover, twin.seed) == (before, 0, 5)
        twin.play("L")
        assert str(game) == before != str(twin)


@pytest.mark.parametrize(("old", "new"), [('"version": 1', '"version": 2'), ("RL", "UU"), ("1  ", "   "), ("{", "[")])
def test_a_damaged_game_file_is_refused(tmp_path, old, new):
    path = tmp_path / "game.json"
    game_on("empty", "RL").save(path)
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(FileError, match=r"game\.json: "):
        Game.load(path)


@pytest.mark.parametrize(
    "arguments",
    [(), (None, 4, 0), (b"", 0, 0), (b"#####12#####", -4, 0), (b"#####12#####", 4, 2), (b"#### 12#####", 4, 0)],
)
def test_the_kernel_guards_itself(arguments):
    with pytest.raises((TypeError, ValueError)):
        Board.__new__(Board, *arguments)
