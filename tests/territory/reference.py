"""The territory game in plain Python and NumPy, written from the rules with no bitboards and no shortcuts."""

import copy
import random
from dataclasses import dataclass

import numpy as np

from gfcore.territory import BOARDS, Game

STEPS = {"U": (-1, 0), "D": (1, 0), "L": (0, -1), "R": (0, 1)}
EMPTY, WALL = ord(" "), ord("#")
TERRITORY, TRAIL = tuple(b"XO"), tuple(b"*.")
WIN = 1_000_000


@dataclass
class PlainGame:
    grid: np.ndarray  # characters, without the players and the walkers
    heads: list
    walkers: list  # row, column, down, right
    goal: int
    mover: int
    ply: int = 0
    searcher: int = 0  # who was to move when the search began
    ending: str | None = None
    winner: int | None = None  # None after a tie too

    @classmethod
    def like(cls, game):
        grid = np.array([list(row.encode()) for row in game.board.split("\n")], np.uint8)
        heads = [tuple(np.argwhere(grid == mark)[0].tolist()) for mark in b"12"]
        walkers = [(row, column, 1, 1) for row, column in np.argwhere(grid == ord("W")).tolist()]
        goal = (int(np.count_nonzero(grid != WALL)) - len(walkers) + 1) // 2
        grid[grid == ord("W")] = EMPTY
        for player, head in enumerate(heads):
            grid[head] = TRAIL[player] if TRAIL[player] in grid else TERRITORY[player]
        plain = cls(grid, heads, walkers, goal, game.first)
        for move in game.moves:
            plain = plain.after(move)
        plain.searcher = plain.mover
        return plain

    def count(self, mark):
        return int(np.count_nonzero(self.grid == mark))

    def target(self, move):
        (row, column), (down, right) = self.heads[self.mover], STEPS[move]
        return row + down, column + right

    def crashes(self, move):
        return self.grid[self.target(move)] in (WALL, TRAIL[self.mover])

    def safe_moves(self):
        return [move for move in STEPS if not self.crashes(move) and self.target(move) not in self.heads]

    def after(self, move, walkers_move=True):
        game = copy.copy(self)
        game.grid, game.heads, game.walkers = self.grid.copy(), list(self.heads), list(self.walkers)
        game.ply, game.mover = self.ply + 1, 1 - self.mover
        game.step(self.mover, self.target(move))
        if walkers_move and game.ply % 2 == 0 and not game.ending:
            game.move_walkers()
            if game.ply == 1000 and not game.ending:
                game.end_by_size("ROUND_LIMIT")
        return game

    def step(self, me, cell):
        other, mark = 1 - me, self.grid[cell]
        if mark == WALL:
            self.ending, self.winner = "WALL", other
        elif mark == TRAIL[me]:
            self.ending, self.winner = "OWN_TRAIL", other
        elif cell == self.heads[other]:
            self.ending, self.winner = "HIT", me
        elif mark == TRAIL[other]:
            self.ending, self.winner = "CUT", me
        elif any(walker[:2] == cell for walker in self.walkers):
            self.ending, self.winner = "ONTO_WALKER", other
        elif mark == TERRITORY[me]:
            self.heads[me] = cell
            if TRAIL[me] in self.grid:
                self.capture(me)
            if not self.ending and self.count(TERRITORY[me]) >= self.goal:
                self.ending, self.winner = "MAJORITY", me
        else:
            self.heads[me], self.grid[cell] = cell, TRAIL[me]

    def capture(self, me):
        self.grid[self.grid == TRAIL[me]] = TERRITORY[me]
        free = self.grid != TERRITORY[me]
        reached, count = self.grid == WALL, 0
        reached[1:-1, 1:-1] = False
        while count != (count := np.count_nonzero(reached)):
            tall = reached[:-2] | reached[1:-1] | reached[2:]
            reached[1:-1, 1:-1] = (tall[:, :-2] | tall[:, 1:-1] | tall[:, 2:]) & free[1:-1, 1:-1]
        self.grid[~reached & (self.grid != WALL)] = TERRITORY[me]
        self.walkers = [walker for walker in self.walkers if reached[walker[:2]]]
        if not reached[self.heads[1 - me]]:
            self.ending, self.winner = "ENCLOSED", me

    def deflects(self, cell):
        if any(walker[:2] == cell for walker in self.walkers):
            return True
        return cell not in self.heads and self.grid[cell] in (WALL, *TERRITORY)

    def move_walkers(self):
        killed = set()
        for index, (row, column, down, right) in enumerate(self.walkers):
            vertical, horizontal = self.deflects((row + down, column)), self.deflects((row, column + right))
            if vertical or horizontal:
                down, right = -down if vertical else down, -right if horizontal else right
            elif self.deflects((row + down, column + right)):
                down, right = -down, -right
            target = row + down, column + right
            victims = {
                player for player in (0, 1) if target == self.heads[player] or self.grid[target] == TRAIL[player]
            }
            killed |= victims
            self.walkers[index] = (*((row, column) if victims or self.deflects(target) else target), down, right)
        if len(killed) == 2:
            self.end_by_size("BOTH_KILLED")
        elif killed:
            self.ending, self.winner = "WALKER", 1 - killed.pop()

    def end_by_size(self, ending):
        first, second = map(self.count, TERRITORY)
        self.ending, self.winner = ending, None if first == second else int(second > first)

    def __str__(self):
        grid = self.grid.copy()
        for row, column, _, _ in self.walkers:
            grid[row, column] = ord("W")
        for player, head in enumerate(self.heads):
            grid[head] = ord("~") if self.ending == "ENCLOSED" and player != self.winner else b"12"[player]
        return "\n".join(row.tobytes().decode() for row in grid)


def distance(cell, mask):
    rows, columns = np.nonzero(mask)
    return int((abs(rows - cell[0]) + abs(columns - cell[1])).min()) if len(rows) else 128


def prospects(game, me):
    territory, trail = game.grid == TERRITORY[me], game.grid == TRAIL[me]
    worth, length = 16 * int(np.count_nonzero(territory)), int(np.count_nonzero(trail))
    if length:
        home = distance(game.heads[me], territory)
        exposed = distance(game.heads[1 - me], trail) < home + (game.mover != me)
        worth += 0 if exposed else 12 * length
        cost = 2 * home**2 + 160 * exposed
    else:
        cost = 3 * distance(game.heads[me], ~territory & (game.grid != WALL))
    return worth + worth**2 // (16 * game.goal) - cost


def value(game):
    if not game.ending:
        return prospects(game, game.mover) - prospects(game, 1 - game.mover)
    worth = (WIN // 2 if game.ending == "HIT" and game.winner != game.searcher else WIN) - game.ply
    return 0 if game.winner is None else worth if game.winner == game.mover else -worth


def minimax(game, depth):
    """The mover's value, with every move tried and nothing pruned."""
    if depth == 0 or game.ending:
        return value(game)
    return max(-minimax(game.after(move), depth - 1) for move in STEPS)


def alphabeta(game, depth, alpha=-WIN, beta=WIN):
    """The mover's value, and the nodes below this one. Like the kernel, it does not try moves that crash."""
    if depth == 0 or game.ending:
        return value(game), 0
    best, nodes = game.ply + 1 - WIN, 0
    for move in STEPS:
        if best < beta and not game.crashes(move):
            reply, below = alphabeta(game.after(move), depth - 1, -beta, -max(alpha, best))
            best, nodes = max(best, -reply), nodes + below + 1
    return best, nodes


def random_board(chance):
    """A standard board, or a small one with inner walls, several walkers and cells that are already held."""
    if chance.random() < 0.2:
        return chance.choice(list(BOARDS))
    height, width = chance.randint(3, 9), chance.choice([*range(3, 10), 62])
    weights = chance.choice([(1, 0, 0, 0, 0, 0), (20, 2, 0, 0, 0, 0), (20, 1, 9, 9, 0, 0), (30, 1, 12, 12, 1, 1)])
    cells = chance.choices(" #XO*.", weights, k=height * width)
    marks = "12" + "W" * chance.choice([0, 0, 1, 4])
    for mark, index in zip(marks, chance.sample(range(len(cells)), len(marks)), strict=True):
        cells[index] = mark
    rows = ["".join(cells[start : start + width]) for start in range(0, len(cells), width)]
    return "\n".join(["#" * (width + 2), *(f"#{row}#" for row in rows), "#" * (width + 2)])


def random_game(seed):
    """Yield one Game after each of its moves, which mostly survive and tend to run straight, so that loops close."""
    chance = random.Random(seed)
    game = Game(random_board(chance), first=seed % 2, seed=seed)
    yield game
    while not game.ending:
        moves = game.safe_moves() if chance.random() < 0.98 else []
        moves += [move for move in moves if move == game.moves[-2:-1]] * 2
        game.play(chance.choice(moves or list(STEPS)))
        yield game
