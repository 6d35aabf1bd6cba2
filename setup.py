"""Builds every Cython kernel under gfcore_ext/, and ships levels/ as the package gfcore.bundled.

GFCORE_PROFILE=1 keeps symbols and frame pointers, so that perf and py-spy can name the kernels.
GFCORE_KERNELS=physics,search/astar builds only the kernels whose paths start that way.
CYTHON_CACHE_DIR names a folder in which builds share the C that Cython writes.
"""

import multiprocessing
import os
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, find_packages, setup

KERNELS = Path("gfcore_ext")

# The game rounds after every operation, so the compiler must never fuse a multiply with an add.
FLAGS = ["-O3", "-ffp-contract=off", "-fno-math-errno", "-fno-trapping-math"]
PROFILE_FLAGS = ["-g", "-fno-omit-frame-pointer", "-fno-inline-functions-called-once"]

DIRECTIVES = {
    "language_level": 3,
    "boundscheck": False,
    "wraparound": False,
    "cdivision": True,
    "initializedcheck": False,
    "auto_pickle": False,
}


def extension(source: Path) -> Extension:
    return Extension(
        ".".join(source.with_suffix("").parts),
        [str(source)],
        include_dirs=["."],
        depends=[str(header) for header in source.parent.glob("*.h")],
        extra_compile_args=FLAGS + (PROFILE_FLAGS if os.environ.get("GFCORE_PROFILE") else ["-g0"]),
    )


def sources() -> list[Path]:
    prefixes = tuple(os.environ.get("GFCORE_KERNELS", "").split(","))
    return [
        path for path in sorted(KERNELS.rglob("*.pyx")) if path.relative_to(KERNELS).as_posix().startswith(prefixes)
    ]


setup(
    packages=[*find_packages(include=["gfcore*"]), "gfcore.bundled"],
    package_dir={"gfcore.bundled": "levels"},
    package_data={"": ["*.pxd", "*.h", "*.xml", "*.cs", "*.npz", "*.txt"]},
    include_package_data=False,
    ext_modules=cythonize(
        [extension(source) for source in sources()],
        build_dir="build/cython",
        compiler_directives=DIRECTIVES,
        cache="CYTHON_CACHE_DIR" in os.environ,
        # Workers that are not forked would run this file again.
        nthreads=os.cpu_count() if multiprocessing.get_start_method() == "fork" else 0,
    ),
    options={"build_ext": {"parallel": os.cpu_count()}},
)
