"""Builds every Cython kernel under gfcore_ext/, and ships levels/ as the package gfcore.bundled.

GFCORE_DEBUG=1 turns on assertions and bounds checks, and keeps symbols.
GFCORE_PROFILE=1 keeps symbols and frame pointers, so that perf and py-spy can name the kernels.
GFCORE_KERNELS=physics,search builds only the kernels whose paths start that way.
GFCORE_STABLE_ABI=0 or 1 says whether to keep to CPython's stable ABI. Wheels do, and builds in place do not.
CYTHON_CACHE_DIR names a folder in which builds share the C that Cython writes.
"""

import multiprocessing
import os
import shutil
import sys
import sysconfig
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, find_packages, setup
from setuptools.command.build_ext import build_ext

KERNELS = Path("gfcore_ext")
SHARED_UTILITY = "gfcore_ext._cyutility"  # one copy of Cython's own support code, in place of one in each kernel
DEBUG, PROFILE = (os.environ.get(name, "0") not in ("", "0") for name in ("GFCORE_DEBUG", "GFCORE_PROFILE"))

WINDOWS = sysconfig.get_platform().startswith("win")  # the target, which a cross build names in _PYTHON_HOST_PLATFORM
FREE_THREADED = bool(sysconfig.get_config_var("Py_GIL_DISABLED"))  # such a Python has no stable ABI
WHEEL = "bdist_wheel" in sys.argv
STABLE_ABI = not FREE_THREADED and os.environ.get("GFCORE_STABLE_ABI", "1" if WHEEL else "0") not in ("", "0")
ABI3_WHEEL = WHEEL and STABLE_ABI
BUILD = Path("build", "abi3") if ABI3_WHEEL else Path("build")  # a wheel takes all that it finds here

NEEDS_MINGW = """\
gfcore's kernels use vector types and atomics that Microsoft's compiler lacks, and there is no gcc on the PATH. Either
  - install a gfcore wheel for Windows, which needs no compiler: py -m pip install FILE.whl
  - or install a 64-bit MinGW-w64 GCC, put its bin folder on the PATH, and try again.
docs/platforms.md says how to get each."""

# The game rounds after every operation, so the compiler must never fuse a multiply with an add.
FLAGS = ["-ffp-contract=off", "-fno-math-errno", "-fno-trapping-math"]
# Loading as one vector what was just stored number by number stalls the processor. Loops are still vectorised.
FLAGS += ["-fno-tree-slp-vectorize"]
FLAGS += ["-Wno-unused-function"]  # Cython writes converters that no kernel calls
if DEBUG:
    FLAGS += ["-Og", "-g", "-DGFCORE_DEBUG"]
elif PROFILE:
    FLAGS += ["-O3", "-g", "-fno-omit-frame-pointer", "-fno-inline-functions-called-once"]
else:
    FLAGS += ["-O3", "-g0"]
if STABLE_ABI:
    FLAGS += ["-DPy_LIMITED_API=0x030B0000"]
    FLAGS += ["-Werror=implicit-function-declaration"]  # or a call outside that ABI would fail only on import
if WINDOWS:
    FLAGS += ["-DMS_WIN64", "-DNDEBUG", "-fwrapv"]  # elsewhere Python's own configuration supplies the like
    FLAGS += ["-Wa,-muse-unaligned-vector-move"]  # GCC may misalign AVX registers on Windows' stack: its bug 54412

DIRECTIVES = {
    "language_level": 3,
    "boundscheck": DEBUG,
    "initializedcheck": DEBUG,
    "wraparound": False,
    "cdivision": True,
    "auto_pickle": False,
    "freethreading_compatible": True,  # docs/contributing.md says what that asks of a kernel
}
GENERATED = Path("build", "cython-debug" if DEBUG else "cython")


class BuildKernels(build_ext):
    """Names the kernels for their ABI, and builds them for Windows with MinGW, there or from Linux."""

    def run(self) -> None:
        if sys.platform == "win32":
            self.compiler = "mingw32"
        super().run()

    def get_ext_filename(self, fullname: str) -> str:
        if ABI3_WHEEL:
            return str(Path(*fullname.split("."))) + (".pyd" if WINDOWS else ".abi3.so")
        return super().get_ext_filename(fullname)

    def get_libraries(self, ext: Extension) -> list[str]:
        if not WINDOWS:
            return super().get_libraries(ext)
        minor = "" if STABLE_ABI else sys.version_info.minor
        return [f"python3{minor}{'t' if FREE_THREADED else ''}"]


def flags_file() -> Path:
    """A file that changes with the flags. Every kernel depends on it, so that no build mixes two sets of them."""
    path, text = BUILD / "flags", " ".join(FLAGS)
    if not path.is_file() or path.read_text() != text:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    return path


def extension(name: str, source: Path) -> Extension:
    package = KERNELS / name.split(".")[1]
    depends = [flags_file(), *KERNELS.glob("core/*.h"), *package.rglob("*.h")]
    return Extension(
        name,
        [str(source)],
        include_dirs=["."],
        depends=[*map(str, depends)],
        extra_compile_args=FLAGS,
        extra_link_args=["-static"] if WINDOWS else [],  # so that the kernels need none of MinGW's own DLLs
    )


def extensions() -> list[Extension]:
    prefixes = tuple(os.environ.get("GFCORE_KERNELS", "").split(","))
    kernels = [
        extension(".".join(path.with_suffix("").parts), path)
        for path in sorted(KERNELS.rglob("*.pyx"))
        if path.relative_to(KERNELS).as_posix().startswith(prefixes)
    ]
    if kernels and sys.platform == "win32" and not (os.environ.get("CC") or shutil.which("gcc")):
        raise SystemExit(NEEDS_MINGW)  # now, and not after Cython's minutes of work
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
    cmdclass={"build_ext": BuildKernels},
    options={
        "build": {"build_base": str(BUILD)},
        "build_ext": {"parallel": os.cpu_count()},
        "bdist_wheel": {"py_limited_api": "cp311"} if ABI3_WHEEL else {},
    },
)
