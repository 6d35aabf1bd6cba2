"""What the agent learns before it sees any level, and the file that holds it."""

import functools
import io
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from gfcore.core.checks import real_number
from gfcore.core.errors import ArgumentError
from gfcore.core.files import StrPath, write_atomically
from gfcore.core.formats import FileFormat, Record
from gfcore.graphs.circle import TOP_SPEED

TABLE = FileFormat("gfcore-oonishi-table", "table from `gfcore train`")
FORMAT_VERSION = TABLE.version
SHIPPED = Path(__file__).with_name("table.npz")

# States are seen with the target speed pointing right. Offset is the circle's x less the target's.
REACH, OFFSET_STEP = 240, 4
SPEED_STEP = 5
TARGET_STEP = 20
SHAPE = (2 * TOP_SPEED // SPEED_STEP + 1, 2 * REACH // OFFSET_STEP + 1, TOP_SPEED // TARGET_STEP + 1)


@dataclass(frozen=True, eq=False)
class Table:
    """The fitted parabola, and the greedy action of Q-learning by speed, offset and target speed."""

    gravity: float
    jump_speed: float
    forward: NDArray[np.bool_]

    def __post_init__(self) -> None:
        real_number("gravity", self.gravity, 1, 1e6)
        real_number("jump_speed", self.jump_speed, 0, 1e6)
        if not isinstance(self.forward, np.ndarray) or self.forward.shape != SHAPE or self.forward.dtype != bool:
            raise ArgumentError(f"forward must be a boolean array of shape {SHAPE}")

    def direction(self, x: float, vx: float, target_x: float, target_vx: float) -> int:
        """Which way to roll, -1 or 1, so as to pass `target_x` at `target_vx` soonest."""
        if abs(x - target_x) >= REACH:
            return 1 if x < target_x else -1
        side = -1 if target_vx < 0 else 1
        speed = min(max(side * vx, -TOP_SPEED), TOP_SPEED)
        forward = self.forward[
            round((speed + TOP_SPEED) / SPEED_STEP),
            round((side * (x - target_x) + REACH) / OFFSET_STEP),
            round(min(abs(target_vx), TOP_SPEED) / TARGET_STEP),
        ]
        return side if forward else -side

    def save(self, path: StrPath) -> None:
        content = io.BytesIO()
        np.savez_compressed(
            content, version=FORMAT_VERSION, gravity=self.gravity, jump_speed=self.jump_speed, forward=self.forward
        )
        write_atomically(path, content.getvalue())

    @staticmethod
    def load(path: StrPath) -> "Table":
        return TABLE.load(path, _from_record, decode=_unpack)


def _unpack(content: bytes) -> Record:
    try:
        with np.lib.npyio.NpzFile(io.BytesIO(content)) as arrays:
            return {**arrays, "format": TABLE.mark, "version": arrays["version"].item()}
    except (EOFError, OSError, zipfile.BadZipFile, zlib.error) as error:
        raise ArgumentError(f"not a {TABLE.noun}: {error}") from error


def _from_record(record: Record) -> Table:
    return Table(float(record["gravity"]), float(record["jump_speed"]), record["forward"])


@functools.cache
def shipped_table() -> Table:
    table = Table.load(SHIPPED)
    table.forward.flags.writeable = False
    return table
