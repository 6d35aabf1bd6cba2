"""Small agents that other processes can import."""

import random
from pathlib import Path

from gfcore.physics import Move


class Pusher:
    tracks = ("rectangle",)

    def setup(self, level, time_limit, seed):
        self.delay = 10 * seed

    def act(self, sensors):
        self.delay -= 1
        return Move.SLIDE_RIGHT if self.delay < 0 else Move.NOTHING


class FailsOnSeedOne(Pusher):
    def setup(self, level, time_limit, seed):
        super().setup(level, time_limit, 1 // (seed - 1))


class Interrupted(Pusher):
    """Presses Ctrl-C on seed 2, until the file `go-on` exists."""

    def setup(self, level, time_limit, seed):
        if seed == 2 and not Path("go-on").exists():
            raise KeyboardInterrupt
        super().setup(level, time_limit, seed)


class Wanderer(Pusher):
    """Keeps a generator from one run to the next, and also draws from the global one."""

    def __init__(self, stride=1):
        self.random, self.stride = random.Random(0), stride

    def act(self, sensors):
        eagerness = self.stride + random.random()
        return Move.SLIDE_RIGHT if 2 * self.random.random() < eagerness else Move.NOTHING
