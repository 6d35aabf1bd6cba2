"""Tables as spreadsheets save and open them."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from gfcore.core.errors import ArgumentError, FileError, warn
from gfcore.core.files import StrPath, read_text, write_atomically

MAX_TABLE_BYTES = 16 * 2**20
SEPARATORS = ",;\t|"
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")

_GROUP_MARKS = "[ '\N{RIGHT SINGLE QUOTATION MARK}]"
_THOUSANDS_OR_FRACTION = re.compile(r"[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}")
_GROUPED = re.compile(r"[+-]?[1-9][0-9]{0,2}([.,])[0-9]{3}(?:\1[0-9]{3})*(?:(?!\1)[.,][0-9]*)?")


@dataclass(frozen=True)
class Table:
    """`columns` are the header's names in lower case, with `_` between words. Each row has its line and its cells."""

    columns: list[str]
    rows: list[tuple[int, list[str]]]
    separator: str


def write_csv(path: StrPath, columns: Iterable[str], rows: Iterable[Iterable[object]]) -> None:
    """Write a table. Text that a spreadsheet would take for a formula gets a leading apostrophe."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(columns)
    writer.writerows(map(_as_cell, row) for row in rows)
    write_atomically(path, text.getvalue().encode(errors="backslashreplace"))


def read_table(path: StrPath, is_header: Callable[[Sequence[str]], bool]) -> Table | None:
    """Read the rows below the first line that `is_header` accepts, with any usual separator; None if there is none.

    Titles above the header, empty rows, comments after `#` and repeats of the header are left out.
    """
    text = read_text(path, MAX_TABLE_BYTES)
    for separator in SEPARATORS:
        rows = _rows(path, text, separator)
        for _, cells in rows:
            if is_header(columns := _column_names(cells)):
                return Table(columns, [(line, row) for line, row in rows if _column_names(row) != columns], separator)
    return None


def parse_number(name: str, text: str, separator: str = ",") -> float:
    """Read a cell's number, with a decimal point or comma and any grouping of thousands.

    Three digits after a lone mark may be either. Between commas they are read the English way, and otherwise refused.
    """
    digits = re.sub(rf"(?<=[0-9]){_GROUP_MARKS}(?=[0-9]{{3}}(?![0-9]))", "", text.strip().removeprefix("'"))
    if _THOUSANDS_OR_FRACTION.fullmatch(digits):
        whole, mark, fraction = digits[:-4], digits[-4], digits[-3:]
        if separator != ",":
            raise ArgumentError(f"{name} {text!r} is ambiguous: write {whole}{fraction} or {whole}.{fraction}0")
        if mark == ".":
            warn(f"{name} {text!r} is read as {float(digits):g}; write {whole}{fraction} if the point marks thousands")
            return float(digits)
    if grouped := _GROUPED.fullmatch(digits):
        digits = digits.replace(grouped[1], "")
    try:
        return float(digits.replace(",", ".").replace("\N{MINUS SIGN}", "-"))
    except ValueError:
        raise ArgumentError(f"{name} must be a number, not {text[:40]!r}") from None


def _rows(path: StrPath, text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    try:
        for row in reader:
            cells = [unicodedata.normalize("NFKC", cell).strip() for cell in row]
            if any(cells) and not cells[0].startswith("#"):
                yield reader.line_num, cells
    except csv.Error as error:
        raise FileError(f"{path}: line {reader.line_num}: {error}") from error


def _column_names(cells: Sequence[str]) -> list[str]:
    """`Time limit (s)` and `timeLimit` are both `time_limit`."""
    bare = (re.sub(r"[(\[].*|(?<=[a-z])(?=[A-Z])", " ", cell) for cell in cells)
    return ["_".join(re.findall(r"[^\W_]+", cell.lower())) for cell in bare]


def _as_cell(value: object) -> object:
    is_formula = isinstance(value, str) and (value.startswith(FORMULA_STARTS) or value.lstrip().startswith("="))
    return f"'{value}" if is_formula else value
