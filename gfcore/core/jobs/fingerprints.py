"""Digests of the code and the settings that decide a job's result, so that a journal never serves a stale one."""

import ast
import functools
import hashlib
import inspect
import os
import pickle
import secrets
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from types import CodeType, FunctionType, ModuleType, SimpleNamespace
from typing import Any

PACKAGE = Path(__file__).resolve().parents[2]
OWN_FOLDERS = (PACKAGE, PACKAGE.with_name("gfcore_ext"))
OWN_SUFFIXES = (".py", ".pyx", ".pxd", ".h", ".npz")
LONGEST_PATH = 4096


def fingerprint(value: object, *modules: ModuleType | None) -> str:
    """A digest that is the same in every process, and changes with any of these:

    - the state of `value`, the code of the user's classes and functions in it, and the files that its strings name;
    - the source of `modules`, and of the user's modules that they import, at any depth;
    - gfcore itself.

    A value that cannot be read gets a random digest, so that nothing is ever taken for it.
    """
    digest = hashlib.sha256(_own_digest())
    try:
        _StablePickler(SimpleNamespace(write=digest.update)).dump(value)
    except Exception:
        return secrets.token_hex(16)
    # A script is left out: it also holds the call, whose edits change nothing.
    sources = {path for module in modules if module and module.__name__ != "__main__" for path in _sources(module)}
    digest.update(b"".join(map(_file_digest, sorted(sources))))
    return digest.hexdigest()[:32]


def defining_module(value: object) -> ModuleType | None:
    """The module of a class or a function, or of an instance's class."""
    defined = value if inspect.isclass(value) or inspect.isroutine(value) else type(value)
    return sys.modules.get(getattr(defined, "__module__", ""))


def is_users(module: ModuleType | None) -> bool:
    """Whether a module is Python source that belongs neither to gfcore nor to an installed library."""
    source = _source(module)
    return source is not None and source.suffix == ".py" and not _is_library(source)


def source_digest(module: ModuleType | None) -> str | None:
    source = _source(module)
    return _file_digest(source).hex() if source else None


class _StablePickler(pickle.Pickler):
    """Writes what does not depend on the process: code by its content, and sets in order. Nothing loads the result."""

    def __init__(self, file: Any) -> None:
        super().__init__(file, protocol=5)
        self._seen: set[int] = set()

    def persistent_id(self, value: Any) -> object:
        if isinstance(value, str):  # by content, as pickle would tell equal strings apart by their addresses
            return value.encode(errors="replace") + _named_file_digest(value)
        if isinstance(value, os.PathLike):
            return [os.fspath(value)]
        if isinstance(value, set | frozenset):
            return sorted(value, key=repr)
        if isinstance(value, ModuleType):
            return [value.__name__]
        if isinstance(value, CodeType):
            return [value.co_code, *value.co_consts, *value.co_names]
        if type(value).__module__.startswith("numba.") and hasattr(value, "py_func"):
            return [value.py_func]
        if isinstance(value, type | FunctionType):
            return [value.__module__, value.__qualname__, *self._contents(value)]
        return None

    def _contents(self, defined: type | FunctionType) -> list[object]:
        module = sys.modules.get(defined.__module__)
        is_local = "<" in defined.__qualname__
        if id(defined) in self._seen or not (is_local or defined.__module__ == "__main__" or is_users(module)):
            return []
        self._seen.add(id(defined))
        if isinstance(defined, type):
            own = [(name, _unwrapped(item)) for name, item in vars(defined).items() if _is_content(name, item)]
            return [*defined.__bases__, *own]
        closure = [cell.cell_contents for cell in defined.__closure__ or ()]
        named = [defined.__globals__.get(name) for name in _names(defined.__code__)]
        return [defined.__code__, defined.__defaults__, defined.__kwdefaults__, closure, *filter(_pickles, named)]


def _is_content(name: str, item: object) -> bool:
    """Whether a class's attribute is its author's, rather than Python's bookkeeping."""
    return inspect.isfunction(item) or not (name.startswith(("__", "_abc_")) or inspect.ismemberdescriptor(item))


def _unwrapped(item: Any) -> object:
    if isinstance(item, property):
        return item.fget
    return item.func if isinstance(item, functools.cached_property) else getattr(item, "__func__", item)


def _pickles(value: object) -> bool:
    """A global that does not, such as a lock or an open file, is no setting."""
    with suppress(Exception):
        return callable(value) or isinstance(value, ModuleType) or bool(pickle.dumps(value))
    return False


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)


def _sources(module: ModuleType) -> set[Path]:
    if (source := _source(module)) is None:
        return set()
    folders = {Path(entry).resolve() for entry in sys.path if isinstance(entry, str)} | {source.parent}
    roots = [folder for folder in folders if not _is_library(folder)]
    found, unread = {source}, [source] if is_users(module) else []
    while unread:
        imported = set(_imported_files(unread.pop(), roots)) - found
        unread += imported
        found |= imported
    return found


def _imported_files(source: Path, roots: list[Path]) -> Iterator[Path]:
    """The files under `roots` that an import statement in `source` may name, wherever it stands."""
    try:
        tree = ast.parse(source.read_bytes())
    except (OSError, SyntaxError, ValueError):
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            level, prefix = getattr(node, "level", 0), (getattr(node, "module", None) or "").split(".")
            for root in source.parents[level - 1 : level] if level else roots:
                for alias in node.names:
                    place = root
                    for part in filter(None, (*prefix, *alias.name.split("."))):
                        place /= part
                        if place in OWN_FOLDERS:
                            break
                        yield from filter(os.path.isfile, (place.with_suffix(".py"), place / "__init__.py"))


def _source(module: ModuleType | None) -> Path | None:
    name = getattr(module, "__file__", None)
    return Path(name).resolve() if isinstance(name, str) and os.path.isfile(name) else None  # noqa: PTH113


def _named_file_digest(text: str) -> bytes:
    """Only a name with a suffix is looked up: a table with many keys would otherwise cost a system call for each."""
    is_file = "." in text[-12:] and len(text) < LONGEST_PATH and os.path.isfile(text)  # noqa: PTH113 (it never raises)
    return _file_digest(Path(text)) if is_file else b""


def _file_digest(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").digest()
    except OSError:
        return b""


def _is_library(path: Path) -> bool:
    return not {"site-packages", "dist-packages"}.isdisjoint(path.parts) or any(
        map(path.is_relative_to, _fixed_folders())
    )


@functools.cache
def _fixed_folders() -> tuple[Path, ...]:
    return (*OWN_FOLDERS, *(Path(sysconfig.get_path(name)).resolve() for name in ("stdlib", "platstdlib")))


@functools.cache
def _own_digest() -> bytes:
    files = sorted(path for folder in OWN_FOLDERS for path in folder.rglob("*") if path.suffix in OWN_SUFFIXES)
    return hashlib.sha256(b"".join(map(_file_digest, files))).digest()
