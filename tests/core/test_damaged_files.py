"""Each of our readers meets a damaged file with a GfcoreError, or with a result that can be used."""

import json
import os
import random
import re
from pathlib import Path

import pytest

import gfcore
from gfcore.agents.oonishi import Table
from gfcore.core.jobs.journal import Journal
from gfcore.evaluation import Evaluation, read_terms
from gfcore.evaluation.trials import Outcome
from gfcore.profiling import Profile, compare_profiles
from gfcore.territory import BOARDS, Game
from tests.evaluation.test_terms import CLEAN as TERMS
from tests.levels.test_files import CLEAN as LEVELS

FILES = Path(__file__).parents[1] / "release/files"
TRIALS = int(os.environ.get("GFCORE_DAMAGE_TRIALS", "120"))
ODD_VALUES = [None, True, -1, 0, 1.5, 10**400, 2**64, float("nan"), float("inf"), "", "x", "\ud800", [], [[]], [1], {}]
ODD_WORDS = [b"", b"-1", b"0", b"1e999", b"nan", b"9" * 5000, b"1,5", b'"', b"<", b"\0", b"\xff", b"\n"]


def use_run(path):
    run = gfcore.Run.load(path)
    run.replay().summary()
    run.save(path)


def use_state(path):
    simulator = gfcore.Simulator(gfcore.load("cooperative")[1])
    simulator.step(simulator.state_from_bytes(path.read_bytes()), 3, 7, frames=5)


def use_world(path):
    world = gfcore.load(path, strict=False)
    assert gfcore.loads(gfcore.dumps(world), strict=False) == world


def use_profile(path):
    compare_profiles(Profile.load(FILES / "profile-1.json"), Profile.load(path))


READERS = {
    "run-1.json": use_run,
    "run-from-state-1.json": use_run,
    "state-1.bin": use_state,
    "profile-1.json": use_profile,
    "evaluation-1.json": lambda path: Evaluation.load(path).totals,
    "journal-1.jsonl": lambda path: Journal(path, Outcome),
    "territory-1.json": lambda path: str(Game.load(path)),
    "table-1.npz": Table.load,
    "world.xml": use_world,
    "terms.csv": read_terms,
    "board.txt": lambda path: Game(path).safe_moves(),
}
TEXTS = {"world.xml": LEVELS, "terms.csv": TERMS, "board.txt": BOARDS["small"]}


def damage_value(value, rng):
    """Replace or drop one value, at any depth."""
    if not (isinstance(value, dict | list) and value) or rng.random() < 0.15:
        return rng.choice(ODD_VALUES)
    key = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
    if rng.random() < 0.15:
        del value[key]
    else:
        value[key] = damage_value(value[key], rng)
    return value


def damage(content, is_json, rng):
    start = rng.randrange(len(content))
    end = start + rng.choice([1, 8, 64])
    match rng.randrange(8 if is_json else 5):
        case 0:
            return content[:start]
        case 1:
            return content[:start] + content[end:]
        case 2:
            return content[:end] + content[start:]
        case 3:
            return content[:start] + bytes([content[start] ^ 1 << rng.randrange(8)]) + content[start + 1 :]
        case 4:
            start, end = rng.choice([word.span() for word in re.finditer(rb"[\w.]+", content)])
            return content[:start] + rng.choice(ODD_WORDS) + content[end:]
    return json.dumps(damage_value(json.loads(content), rng)).encode()


@pytest.mark.filterwarnings("ignore::gfcore.core.errors.GfcoreWarning")
@pytest.mark.parametrize("name", READERS)
def test_a_damaged_file_is_refused_or_usable(name, tmp_path):
    content = TEXTS[name].encode() if name in TEXTS else (FILES / name).read_bytes()
    path, rng, refused = tmp_path / name, random.Random(name), 0
    path.write_bytes(content)
    READERS[name](path)
    for _ in range(TRIALS):
        path.write_bytes(damage(content, name.endswith(".json"), rng))
        try:
            READERS[name](path)
        except gfcore.GfcoreError:
            refused += 1
    assert refused > 0
