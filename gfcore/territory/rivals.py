"""The bots that ours is measured against: the course's three baselines, and the write-up's."""

import random
from collections import deque
from collections.abc import Iterable

from gfcore.core.checks import whole_number
from gfcore.territory.game import MOVES, Cell, Game
from gfcore.territory.search import Decision, require_unfinished
from gfcore_ext.territory import writeup

STEPS = dict(zip(MOVES, ((-1, 0), (1, 0), (0, -1), (0, 1)), strict=True))
BACK = dict(zip(MOVES, "DURL", strict=True))
TURNS = {"U": "LR", "D": "LR", "L": "UD", "R": "UD"}


def after(cell: Cell, move: str) -> Cell:
    return cell[0] + STEPS[move][0], cell[1] + STEPS[move][1]


def distance(cell: Cell, targets: Iterable[Cell]) -> float:
    return min((abs(cell[0] - row) + abs(cell[1] - column) for row, column in targets), default=float("inf"))


class View:
    """The text board as the mover reads it."""

    def __init__(self, game: Game) -> None:
        require_unfinished(game)
        self.rows = game.rows
        self.me, self.opponent = game.players[game.mover], game.players[1 - game.mover]
        self.territory, self.trail = "XO"[game.mover], "*."[game.mover]
        self.opposing_territory, self.opposing_trail = "OX"[game.mover], ".*"[game.mover]
        self.safe_moves = game.safe_moves()

    def __getitem__(self, cell: Cell) -> str:
        return self.rows[cell[0]][cell[1]]

    def find(self, mark: str) -> list[Cell]:
        rows = ((row, text) for row, text in enumerate(self.rows) if mark in text)
        return [(row, column) for row, text in rows for column, shown in enumerate(text) if shown == mark]

    def is_open(self, cell: Cell) -> bool:
        return self[cell] in (" ", self.territory, self.opposing_territory, self.opposing_trail)

    def way_to(self, mark: str, moves: Iterable[str] = MOVES) -> str:
        """The shortest open way to a cell that shows `mark`, or "". Ties go by the order of `moves`."""
        ways, queue = {self.me.cell: ""}, deque([self.me.cell])
        while queue:
            cell = queue.popleft()
            for move in moves:
                if (neighbour := after(cell, move)) not in ways and self.is_open(neighbour):
                    ways[neighbour] = ways[cell] + move
                    if self[neighbour] == mark:
                        return ways[neighbour]
                    queue.append(neighbour)
        return ""


class RandomBot:
    """Any safe move."""

    def __init__(self, seed: int = 0) -> None:
        self._random = random.Random(whole_number("seed", seed))

    def decide(self, game: Game) -> Decision:
        view = View(game)
        return Decision(self._choose(view) or self._random.choice(view.safe_moves or ["U"]))

    def _choose(self, view: View) -> str:
        return ""

    def _shuffled(self, moves: Iterable[str]) -> list[str]:
        return sorted(moves, key=lambda _: self._random.random())


class AttackBot(RandomBot):
    """Grows by one cell out and straight back, towards the opponent or their trail, and cuts a trail when it can."""

    TRAIL_RANGE = 5

    def _choose(self, view: View) -> str:
        here, trail = view.me.cell, view.find(view.opposing_trail)
        for move in MOVES:
            if after(here, move) in trail:
                return move
        if view.me.trail:
            return view.way_to(view.territory)[:1]
        targets = trail if distance(here, trail) <= self.TRAIL_RANGE else [view.opponent.cell]
        return min(self._shuffled(view.safe_moves), key=lambda move: distance(after(here, move), targets), default="")


class SafeBot(RandomBot):
    """Walks to the nearest empty cell, makes a loop of four steps there, and repeats. It ignores threats."""

    _plan = ""

    def _choose(self, view: View) -> str:
        if self._plan[:1] not in view.safe_moves:
            self._plan = self._new_plan(view)
        move, self._plan = self._plan[:1], self._plan[1:]
        return move

    def _new_plan(self, view: View) -> str:
        way = view.way_to(view.territory if view.me.trail else " ", self._shuffled(MOVES))
        if view.me.trail or len(way) != 1:
            return way[:1]
        for turn in self._shuffled(TURNS[way]):
            beside = after(view.me.cell, turn)
            if view.is_open(beside) and view.is_open(after(beside, way)):
                return way + turn + BACK[way] + BACK[turn]
        return way


class WriteupBot:
    """Alpha-beta to depth 6 with the write-up's evaluation, special cases and scripted opening."""

    DEPTH = 6
    OPENING_RUNS = 7, 6  # the cells in the opening's straight run, for the first mover and for the second

    def __init__(self) -> None:
        self._script: str | None = None

    def decide(self, game: Game) -> Decision:
        view = View(game)
        for move in MOVES:
            if after(view.me.cell, move) == view.opponent.cell:
                return Decision(move)
        if self._script is None:
            self._script = self._opening(game, view)
        if self._script[:1] in view.safe_moves and distance(view.me.cell, [view.opponent.cell]) > 2:
            move, self._script = self._script[0], self._script[1:]
            return Decision(move)
        self._script = ""
        depth = 1 if self._in_danger(game, view) else self.DEPTH
        direction, value, nodes = writeup.search(game.core, depth)
        return Decision(MOVES[direction], depth, value, nodes)

    def _in_danger(self, game: Game, view: View) -> bool:
        trail = view.find(view.trail)
        return (
            distance(view.opponent.cell, trail) <= 1
            or (game.mover == game.first and distance(view.me.cell, [view.opponent.cell]) <= 2)
            or any(
                max(abs(row - walker_row), abs(column - walker_column)) <= 1
                for walker_row, walker_column in game.walkers
                for row, column in (view.me.cell, *trail)
            )
        )

    def _opening(self, game: Game, view: View) -> str:
        """The longest straight run that gets home again. The write-up fitted one to each board; we rehearse instead."""
        if view.me.territory > 4:  # more than a few random first moves can claim
            return ""
        longest = self.OPENING_RUNS[game.mover != game.first] - view.me.trail
        runs = (move * length for length in range(max(longest, 1), 0, -1) for move in view.safe_moves)
        return next(filter(None, (_there_and_back(game.copy(), run) for run in runs)), "")


def _there_and_back(game: Game, run: str) -> str:
    """The mover's moves along `run` and by the shortest way home, or "" if they die. The opponent plays greedily."""
    me, script = game.mover, ""
    while not game.ending:
        view = View(game)
        if game.mover != me:
            game.play(MOVES[writeup.search(game.core, 2)[0]])
        elif move := run[len(script) :][:1] or (view.way_to(view.territory)[:1] if view.me.trail else ""):
            game.play(move)
            script += move
        else:
            break
    return script if game.winner in (None, me) else ""
