"""The examples in the manual and the docstrings run, and the manual's links lead somewhere."""

import doctest
import importlib
import re
import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import gfcore

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
WITH_EXAMPLES = [
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
    for path in sorted([*(ROOT / "gfcore").rglob("*.py"), *(ROOT / "gfcore_ext").rglob("*.pyx")])
    if ">>> " in path.read_text("utf-8")
]
FENCED = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
LINK = re.compile(r"\]\((?!\w+:)([^)#\s]*)(?:#([^)\s]*))?\)")


def script_of(page):
    """The page's Python blocks, each on its own line numbers, so that a traceback points into the page."""
    text, script = page.read_text("utf-8"), ""
    for block in FENCED.finditer(text):
        if block[1] == "python":
            script += "\n" * (text.count("\n", 0, block.start(2)) - script.count("\n")) + block[2]
    return script


def prose_of(page):
    return FENCED.sub("", page.read_text("utf-8"))


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [page for page in PAGES if script_of(page)], ids=lambda page: page.name)
def test_examples_run(page, tmp_path):
    # A real file in its own process: Numba caches by file, and worker processes import the main module.
    script = tmp_path / f"{page.stem}_md.py"
    script.write_text(script_of(page), "utf-8")
    result = subprocess.run([sys.executable, script], cwd=tmp_path, capture_output=True, text=True, timeout=300)
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in LINK.findall(prose_of(page)):
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not anchor or anchor in anchors_of(target), f"{name}#{anchor}"


@pytest.mark.parametrize("name", WITH_EXAMPLES)
def test_docstring_examples_run(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    module = importlib.import_module(name)
    assert not doctest.testmod(module, extraglobs={"gfcore": gfcore, "np": np}, optionflags=flags, verbose=False).failed


def test_the_reference_has_every_public_name_and_a_call_s_sections():
    page = runpy.run_path(str(ROOT / "docs" / "make_api.py"))["reference"]()
    assert not [name for name in gfcore.__all__ if f"### `gfcore.{name}`" not in page]
    draw = page.partition("### `gfcore.draw`")[2].partition("###")[0]
    assert all(part in draw for part in ("title: str", "**Args**\n\n- `level`: ", "**Raises**", "```pycon\n>>> "))
