"""The territory game: a two-player grid contest that has nothing to do with Geometry Friends."""

from gfcore.territory.boards import BOARDS, BoardError
from gfcore.territory.game import MOVES, Ending, Game, Player
from gfcore.territory.match import BOTS, Match, play_match
from gfcore.territory.rivals import AttackBot, RandomBot, SafeBot, WriteupBot
from gfcore.territory.search import AlphaBetaBot, Bot, Decision

__all__ = [
    "BOARDS",
    "BOTS",
    "MOVES",
    "AlphaBetaBot",
    "AttackBot",
    "BoardError",
    "Bot",
    "Decision",
    "Ending",
    "Game",
    "Match",
    "Player",
    "RandomBot",
    "SafeBot",
    "WriteupBot",
    "play_match",
]
