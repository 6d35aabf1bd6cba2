"""Seeded matches between two bots."""

import random
import statistics
import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from gfcore.core.checks import real_number, whole_number
from gfcore.core.errors import ArgumentError
from gfcore.core.files import StrPath
from gfcore.territory.game import MOVES, Game
from gfcore.territory.rivals import AttackBot, RandomBot, SafeBot, WriteupBot
from gfcore.territory.search import AlphaBetaBot, Bot, Decision
from gfcore_ext.territory.rules import LIMITS

BOTS = ("gfcore", "writeup", "random", "attack", "safe")
RULE_SECONDS = 1.0  # what the rules allow a move

BotMaker = Callable[[int], Bot]  # takes a seed


@dataclass(frozen=True)
class Match:
    """What came of a match. Each pair is in the order of `bots`."""

    bots: tuple[str, ...]
    wins: tuple[int, ...]
    depth: tuple[float | None, ...]  # the median over the moves that were searched
    nodes_per_second: tuple[float | None, ...]
    slowest_move: tuple[float, ...]  # seconds
    faults: tuple[int, ...]  # moves that the referee replaced: too late, raised or invalid
    endings: dict[str, int]
    games: tuple[Game, ...] = field(repr=False)


@dataclass
class _Side:
    """Referees one side of a match, and keeps its figures."""

    make_bot: BotMaker
    limit: float
    depths: list[int] = field(default_factory=list)
    nodes: int = 0
    search_seconds: float = 0.0
    slowest: float = 0.0
    faults: int = 0
    wins: int = 0

    def ask(self, bot: Bot, game: Game, chance: random.Random) -> str:
        view, started = game.copy(), time.perf_counter()
        try:
            decision = bot.decide(view)
        except Exception:
            self.faults += 1
            return "U"
        seconds = time.perf_counter() - started
        self.slowest = max(self.slowest, seconds)
        if seconds > self.limit or not isinstance(decision, Decision) or decision.move not in MOVES:
            self.faults += 1
            return "U" if seconds > self.limit else chance.choice(MOVES)
        if decision.depth:
            self.depths.append(decision.depth)
            self.nodes += decision.nodes
            self.search_seconds += seconds
        return decision.move


def play_match(
    bots: Sequence[str | BotMaker] = ("gfcore", "writeup"),
    *,
    games: int = 10,
    board: StrPath = "empty",
    move_seconds: float = RULE_SECONDS,
    move_nodes: int | None = None,
    opening_rounds: int = 2,
    seed: int = 0,
    on_game: Callable[[Game], object] | None = None,
) -> Match:
    """Play `games` games, each opened by `opening_rounds` rounds of random safe moves.

    The bots take turns to move first, and swap corners after every second game.

    Args:
        bots: Two of BOTS, or functions from a seed to a new Bot.
        games: How many to play.
        board: A standard board's name, a board's text, or a path.
        move_seconds: How long "gfcore" thinks. The referee allows every bot the rules' one second, or this if more.
        move_nodes: A limit on the nodes that "gfcore" visits for a move.
        opening_rounds: Of random safe moves.
        seed: For the openings, the bots and the ties.
        on_game: Called with each finished game.

    Returns:
        The wins, the search statistics and the games.

    Raises:
        ArgumentError: A bot is unknown, or a number is out of range.
        BoardError: The board is malformed.

    Example:
        >>> from gfcore.territory import play_match
        >>> sum(play_match(("safe", "random"), games=2).wins)
        2
    """
    if isinstance(bots, str) or not isinstance(bots, Sequence) or len(bots) != 2:
        raise ArgumentError(f"a match needs two bots, not {bots!r}")
    move_seconds = real_number("move_seconds", move_seconds, 0)
    move_nodes = None if move_nodes is None else whole_number("move_nodes", move_nodes, 1)
    opening_plies = 2 * whole_number("opening_rounds", opening_rounds, 0, LIMITS["rounds"])
    sides = [_Side(_maker(bot, move_seconds, move_nodes), max(move_seconds, RULE_SECONDS)) for bot in bots]
    text, seeds = Game(board).board, random.Random(whole_number("seed", seed))

    played = []
    for number in range(whole_number("games", games, 1)):
        swapped = number // 2 % 2  # a walker sets off towards player 2, so the corners are not equal
        game = Game(text, first=number % 2 ^ swapped, seed=seeds.getrandbits(32))
        _play(game, sides[::-1] if swapped else sides, opening_plies)
        played.append(game)
        if on_game:
            on_game(game)
    return Match(
        bots=tuple(bot if isinstance(bot, str) else getattr(bot, "__name__", "custom") for bot in bots),
        wins=tuple(side.wins for side in sides),
        depth=tuple(statistics.median(side.depths) if side.depths else None for side in sides),
        nodes_per_second=tuple(side.nodes / side.search_seconds if side.depths else None for side in sides),
        slowest_move=tuple(side.slowest for side in sides),
        faults=tuple(side.faults for side in sides),
        endings=dict(Counter(game.ending.name.lower() for game in played if game.ending).most_common()),
        games=tuple(played),
    )


def _maker(bot: str | BotMaker, seconds: float, nodes: int | None) -> BotMaker:
    makers: dict[str, BotMaker] = {
        "gfcore": lambda seed: AlphaBetaBot(seconds, nodes=nodes),
        "writeup": lambda seed: WriteupBot(),
        "random": RandomBot,
        "attack": AttackBot,
        "safe": SafeBot,
    }
    if callable(bot):
        return bot
    if not isinstance(bot, str) or bot not in makers:
        raise ArgumentError(f"unknown bot {bot!r}; choose from {', '.join(BOTS)}")
    return makers[bot]


def _play(game: Game, sides: list[_Side], opening_plies: int) -> None:
    chance = random.Random(game.seed)
    opener = RandomBot(chance.getrandbits(32))
    bots = [side.make_bot(chance.getrandbits(32)) for side in sides]
    while not game.ending:
        if len(game.moves) < opening_plies:
            game.play(opener.decide(game).move)
        else:
            game.play(sides[game.mover].ask(bots[game.mover], game, chance))
    for player, side in enumerate(sides):
        side.wins += game.winner == player
