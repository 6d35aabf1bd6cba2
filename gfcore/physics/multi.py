"""Batches whose states are of different levels."""

from collections.abc import Iterable, Iterator
from typing import Any

from gfcore.core.errors import ArgumentError
from gfcore.physics.batches import run_batch
from gfcore.physics.moves import BatchMoves
from gfcore.physics.simulator import Simulator
from gfcore.physics.state import Rows, StateBatch
from gfcore_ext.physics.rollouts import CompiledWorlds


class MultiSimulator:
    """Steps a batch in which each state has a level of its own. They share the SIMD lanes all the same.

    It never changes, so threads may share it.

    Args:
        simulators: One for each state of the batch, in order. The same one may come many times.

    Raises:
        ArgumentError: There are none, or one is no `Simulator`.

    Example:
        >>> levels = MultiSimulator(Simulator(gfcore.generate("circle", seed=seed)) for seed in range(8))
        >>> batch = levels.start()
        >>> levels.run_batch(batch, circle=gfcore.Move.ROLL_RIGHT, frames=20).shape
        (8, 16)
    """

    __slots__ = ("_simulators", "_worlds")

    def __init__(self, simulators: Iterable[Simulator]) -> None:
        self._simulators = tuple(simulators) if isinstance(simulators, Iterable) else ()
        if not self._simulators or not all(isinstance(simulator, Simulator) for simulator in self._simulators):
            raise ArgumentError("a MultiSimulator is made from one or more Simulators")
        self._worlds = CompiledWorlds(simulator.world for simulator in self._simulators)

    @property
    def worlds(self) -> CompiledWorlds:
        """The compiled levels, for kernels."""
        return self._worlds

    def __len__(self) -> int:
        return len(self._simulators)

    def __getitem__(self, index: int) -> Simulator:
        return self._simulators[index]

    def __iter__(self) -> Iterator[Simulator]:
        return iter(self._simulators)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._simulators,)

    def start(self) -> StateBatch:
        """A new batch, with each state at the start of its level."""
        return StateBatch(simulator.start() for simulator in self._simulators)

    def run_batch(
        self,
        batch: StateBatch,
        circle: BatchMoves = 0,
        rectangle: BatchMoves = 0,
        *,
        frames: int | None = None,
        out: Rows | None = None,
        trace: Rows | None = None,
        threads: int | None = 1,
    ) -> Rows:
        """As `Simulator.run_batch`, with `batch[i]` played by `self[i]`."""
        return run_batch(self._worlds, batch, circle, rectangle, frames, out, trace, threads)
