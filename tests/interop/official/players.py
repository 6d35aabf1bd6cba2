"""Agents that behave, and agents that do not."""

import os
import time

from gfcore.physics import Move


class Talker:
    tracks = ("circle",)

    def __init__(self, move=Move.ROLL_RIGHT):
        self.move = move

    def setup(self, level, time_limit, seed):
        print(f"limit {time_limit}, seed {seed}")
        os.write(1, b"straight to the descriptor\n")

    def act(self, sensors):
        return self.move


class Raiser(Talker):
    def act(self, sensors):
        raise RuntimeError("out of ideas")


class Quitter(Talker):
    def act(self, sensors):
        os._exit(9)


class Sleeper(Talker):
    def setup(self, level, time_limit, seed):
        time.sleep(60)
