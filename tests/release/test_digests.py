"""Graphs and seeded runs are what they were when their digests were recorded."""

import platform
import sys

import pytest

from tests.release.digests import SUBJECTS, recorded


@pytest.mark.skipif(
    (sys.platform, platform.machine()) != ("linux", "x86_64"),
    reason="other C libraries round exp, pow and atan2 differently; the score floors hold there instead",
)
@pytest.mark.parametrize("subject", SUBJECTS)
def test_digest(subject):
    assert dict(SUBJECTS[subject]()) == recorded(subject), f"if meant: python -m tests.release.digests {subject}"
