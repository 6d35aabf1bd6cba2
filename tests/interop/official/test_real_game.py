from gfcore.interop.official import play_official
from gfcore.levels import Level, Obstacle
from gfcore.physics import Move, Simulator
from tests.shared import GAME, needs_game

LEVEL = Level(
    circle=(200.25, 700),
    rectangle=(900, 700),
    diamonds=[(320, 720), (800, 640)],
    obstacles=[
        Obstacle(400, 300, 101, 31),
        Obstacle(840, 700, 20, 60, "circle"),
        Obstacle(240, 700, 20, 60, "rectangle"),
    ],
    time_limit=3,
)


class Checker:
    """Raises unless it is given the level, and readings that the simulator has passed through."""

    def setup(self, level, time_limit, seed):
        assert (level, time_limit) == (LEVEL, 3)
        self.simulator = Simulator(level)
        self.state = self.simulator.start()
        self.seen = {self.simulator.sense(self.state)}

    def act(self, sensors):
        moves = Move.ROLL_RIGHT, Move.TALLER if self.state.frame < 5 else Move.SLIDE_LEFT
        self.simulator.step(self.state, *moves)
        self.seen.add(self.simulator.sense(self.state))
        assert sensors in self.seen or self.state.done
        return moves


@needs_game
def test_the_game_and_the_simulator_agree_in_real_time():
    result = play_official(GAME, LEVEL, Checker)
    run = result.simulate()
    assert result.complete
    assert (result.diamonds, result.seconds, result.score()) == (run.diamonds, run.seconds, run.score())
