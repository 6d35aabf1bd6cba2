"""Where tests and benchmarks find the optional material that is not part of the project."""

import os
from pathlib import Path

import pytest

SHARED = Path(os.environ.get("GFCORE_SHARED", Path(__file__).resolve().parents[2] / "shared"))
GAME = Path(os.environ["GFCORE_GAME"]) if os.environ.get("GFCORE_GAME") else None

needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="set GFCORE_SHARED to the official levels and traces")
needs_game = pytest.mark.skipif(GAME is None, reason="set GFCORE_GAME to the official game's folder")
