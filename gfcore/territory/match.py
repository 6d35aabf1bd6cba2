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
class _Seat:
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
    A bot is one of BOTS, or a function from a seed to a new Bot. "gfcore" thinks for `move_seconds`, or until it has
    visited `move_nodes` nodes. The referee allows every bot the rules' one second, or `move_seconds` if that is more.
    """
    if isinstance(bots, str) or not isinstance(bots, Sequence) or len(bots) != 2:
        raise ArgumentError(f"a match needs two bots, not {bots!r}")
    move_seconds = real_number("move_seconds", move_seconds, 0)
    move_nodes = None if move_nodes is None else whole_number("move_nodes", move_nodes, 1)
    opening_plies = 2 * whole_number("opening_rounds", opening_rounds, 0, 500)
    seats = [_Seat(_maker(bot, move_seconds, move_nodes), max(move_seconds, RULE_SECONDS)) for bot in bots]
    text, seeds = Game(board).board, random.Random(whole_number("seed", seed))

    played = []
    for number in range(whole_number("games", games, 1)):
        swapped = number // 2 % 2  # a walker sets off towards player 2, so the corners are not equal
        game = Game(text, first=number % 2 ^ swapped, seed=seeds.getrandbits(32))
        _play(game, seats[::-1] if swapped else seats, opening_plies)
        played.append(game)
        if on_game:
            on_game(game)
    return Match(
        bots=tuple(bot if isinstance(bot, str) else getattr(bot, "__name__", "custom") for bot in bots),
        wins=tuple(seat.wins for seat in seats),
        depth=tuple(statistics.median(seat.depths) if seat.depths else None for seat in seats),
        nodes_per_second=tuple(seat.nodes / seat.search_seconds if seat.depths else None for seat in seats),
        slowest_move=tuple(seat.slowest for seat in seats),
        faults=tuple(seat.faults for seat in seats),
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


def _play(game: Game, seats: list[_Seat], opening_plies: int) -> None:
    chance = random.Random(game.seed)
    opener = RandomBot(chance.getrandbits(32))
    bots = [seat.make_bot(chance.getrandbits(32)) for seat in seats]
    while not game.ending:
        if len(game.moves) < opening_plies:
            game.play(opener.decide(game).move)
        else:
            game.play(seats[game.mover].ask(bots[game.mover], game, chance))
    for player, seat in enumerate(seats):
        seat.wins += game.winner == player
