"""Builds every Cython kernel under gfcore_ext/, and ships levels/ as the package gfcore.bundled.

GFCORE_DEBUG=1 turns on assertions and bounds checks, and keeps symbols.
GFCORE_PROFILE=1 keeps symbols and frame pointers, so that perf and py-spy can name the kernels.
GFCORE_KERNELS=physics,search builds only the kernels whose paths start that way.
CYTHON_CACHE_DIR names a folder in which builds share the C that Cython writes.
"""

import multiprocessing
import os
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, find_packages, setup

KERNELS = Path("gfcore_ext")
SHARED_UTILITY = "gfcore_ext._cyutility"  # one copy of Cython's own support code, in place of one in each kernel
DEBUG, PROFILE = (os.environ.get(name, "0") not in ("", "0") for name in ("GFCORE_DEBUG", "GFCORE_PROFILE"))

# The game rounds after every operation, so the compiler must never fuse a multiply with an add.
FLAGS = ["-ffp-contract=off", "-fno-math-errno", "-fno-trapping-math"]
# Loading as one vector what was just stored number by number stalls the processor. Loops are still vectorised.
FLAGS += ["-fno-tree-slp-vectorize"]
if DEBUG:
    FLAGS += ["-Og", "-g", "-DGFCORE_DEBUG"]
elif PROFILE:
    FLAGS += ["-O3", "-g", "-fno-omit-frame-pointer", "-fno-inline-functions-called-once"]
else:
    FLAGS += ["-O3", "-g0"]

DIRECTIVES = {
    "language_level": 3,
    "boundscheck": DEBUG,
    "initializedcheck": DEBUG,
    "wraparound": False,
    "cdivision": True,
    "auto_pickle": False,
}
GENERATED = Path("build", "cython-debug" if DEBUG else "cython")


def flags_file() -> Path:
    """A file that changes with the flags. Every kernel depends on it, so that no build mixes two sets of them."""
    path, text = Path("build", "flags"), " ".join(FLAGS)
    if not path.is_file() or path.read_text() != text:
        path.parent.mkdir(exist_ok=True)
        path.write_text(text)
    return path


def extension(name: str, source: Path) -> Extension:
    package = KERNELS / name.split(".")[1]
    depends = [flags_file(), *KERNELS.glob("core/*.h"), *package.rglob("*.h")]
    return Extension(name, [str(source)], include_dirs=["."], depends=[*map(str, depends)], extra_compile_args=FLAGS)


def extensions() -> list[Extension]:
    prefixes = tuple(os.environ.get("GFCORE_KERNELS", "").split(","))
    kernels = [
        extension(".".join(path.with_suffix("").parts), path)
        for path in sorted(KERNELS.rglob("*.pyx"))
        if path.relative_to(KERNELS).as_posix().startswith(prefixes)
    ]
    return [extension(SHARED_UTILITY, KERNELS / "_cyutility.c"), *kernels] if kernels else []


setup(
    packages=[*find_packages(include=["gfcore*"]), "gfcore.bundled"],
    package_dir={"gfcore.bundled": "levels"},
    package_data={"": ["*.pxd", "*.h", "*.xml", "*.cs", "*.npz", "*.txt", "*.html", "*.css", "*.js", "*.ttf"]},
    include_package_data=False,
    ext_modules=cythonize(
        extensions(),
        build_dir=str(GENERATED),
        compiler_directives=DIRECTIVES,
        shared_utility_qualified_name=SHARED_UTILITY,
        cache="CYTHON_CACHE_DIR" in os.environ,
        # Workers that are not forked would run this file again.
        nthreads=os.cpu_count() if multiprocessing.get_start_method() == "fork" else 0,
    ),
    options={"build_ext": {"parallel": os.cpu_count()}},
)
