"""Builds the manual's outside Cython extension against whichever gfcore is installed."""

import os
import re
from pathlib import Path

import pytest

import gfcore
from tests.interop.embedding.processes import run_python

PAGE = Path(__file__).resolve().parents[3] / "docs" / "embedding.md"


def block(name, page=PAGE):
    """The code block of the page that begins with the comment `# name`."""
    return re.search(rf"```\w+\n(# {re.escape(name)}\n.*?)```", page.read_text(), re.DOTALL)[1]


@pytest.mark.parametrize("claims", [True, False])
def test_an_outside_extension_builds_and_steps_the_simulator(tmp_path, claims):
    source = block("rolling.pyx")
    unclaimed = source.replace("owner.claim(", "owner.open_in(").replace("owner.release()", "")
    (tmp_path / "rolling.pyx").write_text(source if claims else unclaimed)
    (tmp_path / "setup.py").write_text(block("setup.py"))
    include = run_python(
        tmp_path,
        """
        import subprocess, sys
        subprocess.run([sys.executable, "setup.py", "-q", "build_ext", "--inplace"], check=True)

        import gfcore
        from rolling import frames_to_a_diamond

        simulator = gfcore.Simulator(gfcore.Level(circle=(100, 720), diamonds=[(600, 720), (600, 100)]))
        state, twin = simulator.start(), simulator.start()
        frames = frames_to_a_diamond(simulator.world, state)
        simulator.step(twin, circle=gfcore.Move.ROLL_RIGHT, frames=frames)
        assert state == twin and state.taken == 1
        print(gfcore.get_include())
        """,
        CFLAGS="-O0",
    )
    kernels = Path(include) / "gfcore_ext"
    assert (kernels / "physics" / "frame.pxd").is_file()
    if os.environ.get("GFCORE_EXPECT_WHEEL"):
        checkout = PAGE.parents[1] / "gfcore_ext"
        assert "site-packages" in kernels.parts
        for header in [*checkout.rglob("*.pxd"), *checkout.rglob("*.h")]:
            assert (kernels / header.relative_to(checkout)).is_file()


def test_an_outside_extension_finds_routes(tmp_path):
    (tmp_path / "planning.pyx").write_text(block("planning.pyx", PAGE.with_name("embedding-routes.md")))
    (tmp_path / "setup.py").write_text(block("setup.py").replace("rolling", "planning"))
    same = run_python(
        tmp_path,
        """
        import subprocess, sys
        subprocess.run([sys.executable, "setup.py", "-q", "build_ext", "--inplace"], check=True)

        import gfcore
        from planning import best_cost

        graph = gfcore.build_graph(gfcore.load("rectangle")[4])
        print(best_cost(graph, gfcore.Workspace()) == gfcore.find_route(graph).cost)
        """,
        CFLAGS="-O0",
    )
    assert same == "True"


def test_each_public_header_compiles_alone_and_keeps_its_released_names(tmp_path):
    kernels = Path(gfcore.get_include()) / "gfcore_ext"
    marked = {
        ".".join(path.relative_to(kernels).with_suffix("").parts)
        for path in kernels.rglob("*.pxd")
        if "Public header" in "".join(path.read_text("utf-8").splitlines()[:3])
    }
    lines = Path(__file__).with_name("released_headers.txt").read_text().splitlines()
    released = {header: names.split() for header, names in (line.split(":") for line in lines)}
    for header in marked | released.keys():
        names = ", ".join(released.get(header, "*"))
        (tmp_path / f"uses_{header.replace('.', '_')}.pyx").write_text(f"from gfcore_ext.{header} cimport {names}\n")
    (tmp_path / "setup.py").write_text(
        block("setup.py").replace('"rolling", ["rolling.pyx"]', '"*", ["uses_*.pyx"]'), "utf-8"
    )
    imported = run_python(
        tmp_path,
        """
        import importlib, pathlib, subprocess, sys
        subprocess.run([sys.executable, "setup.py", "-q", "build_ext", "--inplace"], check=True)
        print(len([importlib.import_module(path.stem) for path in pathlib.Path().glob("uses_*.pyx")]))
        """,
        CFLAGS="-O0",
    )
    assert int(imported) == len(marked | released.keys())
    assert released.keys() <= marked
