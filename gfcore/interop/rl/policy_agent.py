"""A trained policy as an agent, for `play`, `evaluate` and the official game."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from gfcore.core.checks import one_of
from gfcore.core.errors import ArgumentError
from gfcore.interop.rl.prepared_level import PLAYERS, Observation, PreparedLevel
from gfcore.interop.rl.settings import Settings
from gfcore.interop.rl.task import move_of
from gfcore.levels import Character, Level
from gfcore.physics import Move, Sensors

Policy = Callable[[Observation], Any]


class PolicyAgent:
    """Plays a policy that was trained with `sensors_only=True`, from the game's sensors alone.

    Args:
        policy: A function from an observation to an action. For the pair, one that both share, or a dict with one for
            "circle" and one for "rectangle". If it has a `reset` method, that is called before each run.
        character: "circle", "rectangle" or "both".
        **settings: Those of the environment in which it was trained. It needs the ones that shape an observation, and
            `frame_skip`.

    Raises:
        ArgumentError: If a setting is unknown, or `sensors_only` is False.

    Example:
        >>> import gfcore
        >>> agent = PolicyAgent(lambda observation: 2, "circle", frame_skip=4)  # always roll right
        >>> gfcore.play(gfcore.Level(circle=(100, 720), diamonds=[(400, 720)]), agent).complete
        True
    """

    def __init__(self, policy: Policy | Mapping[str, Policy], character: Character = "circle", **settings: Any) -> None:
        players = PLAYERS[one_of("character", character, PLAYERS)]
        self._policies = dict(policy) if isinstance(policy, Mapping) else dict.fromkeys(players, policy)
        if self._policies.keys() != set(players) or not all(map(callable, self._policies.values())):
            raise ArgumentError(f"policy must be a function, or a dict with one for {' and '.join(players)}")
        given = Settings.parse({"sensors_only": True} | settings)
        if not given.sensors_only:
            raise ArgumentError("the game hides angles and spins, so an agent needs a policy trained with sensors_only")
        self._settings = replace(given, levels=None, shaping=0.0, engine="exact")
        self._character = character
        self.tracks = (character, "both")
        self._prepared: PreparedLevel | None = None

    def setup(self, level: Level, time_limit: float, seed: int) -> None:
        self._prepared = PreparedLevel(level, 0, self._character, replace(self._settings, max_seconds=time_limit))
        self._frame, self._moves = 0, {"circle": Move.NOTHING, "rectangle": Move.NOTHING}
        for policy in self._policies.values():
            getattr(policy, "reset", lambda: None)()

    def act(self, sensors: Sensors) -> tuple[Move, Move]:
        if self._prepared is None:
            raise ArgumentError("call setup before act")
        if self._frame % self._settings.frame_skip == 0:
            row = _trace_row(sensors)
            for player, policy in self._policies.items():
                self._moves[player] = move_of(
                    player, policy(self._prepared.observe(player, row, sensors.taken, self._frame))
                )
        self._frame += 1
        return self._moves["circle"], self._moves["rectangle"]


def _trace_row(sensors: Sensors) -> Observation:
    """With zeros for what the sensors do not give, which such an observation does not read."""
    circle, rectangle, _ = sensors
    return np.array([0, *circle[:4], 0, 0, circle.radius, *rectangle[:4], 0, 0, 0, rectangle.height], np.float32)
