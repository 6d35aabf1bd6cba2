"""Imports point only towards the foundations, and importing gfcore stays light."""

import ast
import importlib.util
import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
LAYERS = [
    {"core"},
    {"levels"},
    {"physics"},
    {"graphs"},
    {"search"},
    {"control"},
    {"solver"},
    {"agents"},
    {"evaluation", "profiling", "drawing", "interop"},
    {"territory"},
    {"cli"},
    {"demo", "__main__"},
]
RANK = {package: rank for rank, layer in enumerate(LAYERS) for package in layer}


def imported_names(path):
    package = ".".join(path.relative_to(ROOT).parent.parts)
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


def may_import(importer, name):
    top, _, rest = name.partition(".")
    imported = rest.partition(".")[0]
    if top != "gfcore" or rest == "__version__":
        return True
    if importer == "territory":
        return imported in ("core", "territory")
    return RANK.get(imported, RANK["cli"]) <= RANK[importer]  # the package's own front imports everything below cli


def test_imports_point_only_up_the_table():
    modules = [path for path in (ROOT / "gfcore").rglob("*.py") if path != ROOT / "gfcore/__init__.py"]
    wrong = [
        f"{path.relative_to(ROOT)} imports {name}"
        for path in modules
        for name in imported_names(path)
        if not may_import(path.relative_to(ROOT).parts[1].removesuffix(".py"), name)
    ]
    assert modules
    assert wrong == []


def test_kernels_import_only_up_the_table():
    statement = re.compile(r"(?:^\s*(?:from|c?import) gfcore_ext\.|(?:extern from|#include) \"gfcore_ext/)(\w+)", re.M)
    found = {
        (path.relative_to(ROOT), imported)
        for path in (ROOT / "gfcore_ext").glob("*/**/*")
        if path.suffix in (".pyx", ".pxd", ".pyi", ".h")
        for imported in statement.findall(path.read_text("utf-8"))
    }
    layer = {"rl": "interop", "circle": "graphs"}
    wrong = [
        f"{path} imports {imported}"
        for path, imported in sorted(found)
        if not may_import(layer.get(path.parts[1], path.parts[1]), f"gfcore.{layer.get(imported, imported)}")
    ]
    assert len(found) > 100
    assert wrong == []


def test_kernels_never_import_gfcore():
    sources = [path for path in (ROOT / "gfcore_ext").rglob("*") if path.suffix in (".py", ".pyx", ".pxd", ".pyi")]
    statement = re.compile(r"^\s*(from|c?import) gfcore\b", re.MULTILINE)
    assert sources
    assert [path for path in sources if statement.search(path.read_text("utf-8"))] == []


def test_importing_gfcore_loads_only_numpy():
    code = "import sys, numpy; before = set(sys.modules); import gfcore; print(*set(sys.modules) - before)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    packages = {name.partition(".")[0] for name in loaded} - sys.stdlib_module_names
    assert {name for name in packages if "cython" not in name} <= {"gfcore", "gfcore_ext", "numpy", "_cyutility"}


def test_importing_unbuilt_kernels_says_what_to_do(tmp_path):
    (tmp_path / "gfcore_ext").mkdir()
    shutil.copy(ROOT / "gfcore_ext/__init__.py", tmp_path / "gfcore_ext")
    code = "import sys; sys.path.insert(0, '.'); import gfcore_ext"
    done = subprocess.run([sys.executable, "-S", "-c", code], cwd=tmp_path, capture_output=True, text=True)
    assert "not built for this Python" in done.stderr
