"""The one reader of tables: delimited text, xlsx and data frames."""

import csv
import gzip
import io
import re
import zlib
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO
from zipfile import BadZipFile

import numpy as np
import pandas as pd

from sensillum.arrays import Floats
from sensillum.errors import InputError, listing
from sensillum.labels import label_text

DELIMITERS = ",;\t|"
LINES_ABOVE_HEADER = 50
LONGEST_HEADER = 100_000
NO_NUMBER = ("", "na", "n/a", "#n/a", "nan", "null", "none")
LARGEST_BYTES = {".gz": 300e6, ".xlsx": 100e6}
LARGEST_TEXT_BYTES = 1.5e9

Table = Path | pd.DataFrame


def table_name(table: Table) -> str:
    return table.name if isinstance(table, Path) else "The table"


def read_table(
    source: Table,
    columns: Mapping[str, str],
    *,
    numbers: Collection[str] = (),
    optional: Collection[str] = (),
) -> pd.DataFrame:
    """Read chosen columns of UTF-8 text, gzipped or not, of a workbook or of a data frame.

    Titles above the header, blank rows, other columns, and the case and punctuation of headers
    are ignored. Labels stay text, so ``NA`` and ``01`` survive.

    Parameters
    ----------
    columns
        For each column of the result, its header in the file.
    numbers
        The result's numeric columns, in which an empty cell is NaN. The rest are categorical.
    optional
        Columns that the file may lack.

    Returns
    -------
    pandas.DataFrame
        Indexed by line number in the file.
    """
    required = {name: header for name, header in columns.items() if name not in optional}
    with _faults_of(source), _open(source, required) as text:
        above, delimiter, headers = _find_header(text, required)
        cells = _cells(text, above, delimiter).iloc[1:]
        table = pd.DataFrame(
            {
                name: _numbers(cells[position], columns[name], delimiter)
                if name in numbers
                else _labels(cells[position])
                for name, position in _positions(headers, columns).items()
            }
        )
    return table[(table.notna() & table.ne("")).any(axis="columns")]


def read_headers(path: Path, known: Collection[str]) -> list[str]:
    """Return the headers of the row that has the most of these."""
    wanted = {name: name for name in known}
    with _faults_of(path), _open(path, wanted) as text:
        return [header.strip() for header in _likeliest_header(text, wanted)[2]]


def read_numbers(path: Path) -> Floats:
    """Read a table that holds only numbers, under an optional row of headers."""
    with _faults_of(path), _open(path, {}) as text:
        first = text.readline(LONGEST_HEADER)
        if not first.strip():
            raise InputError("the first line is empty.")
        delimiter = next((mark for mark in ";\t|," if mark in first), ",")
        cells = _cells(text, 0, delimiter)
        cells = cells[cells.ne("").any(axis="columns")].loc[:, cells.ne("").any()]
        headers = cells.iloc[0].str.strip().tolist()
        # Data frames write their row numbers under an empty header.
        skipped = int(headers[0] == "")
        if _are_headers(headers[skipped:]):
            cells = cells.iloc[1:, skipped:]
        return np.column_stack(
            [_numbers(cells[i], f"column {int(i) + 1}", delimiter) for i in cells.columns]
        )


def _are_headers(cells: list[str]) -> bool:
    """Accept names, or a data frame's column numbers."""
    return cells == [str(number) for number in range(len(cells))] or all(
        re.match(r"[^\W\d]", cell) and cell.lower() not in NO_NUMBER for cell in cells
    )


@contextmanager
def _faults_of(table: Table) -> Iterator[None]:
    name = table_name(table)
    try:
        yield
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    except UnicodeDecodeError:
        raise InputError(f"{name} is not UTF-8 text. Save it as 'CSV UTF-8'.") from None
    except (OSError, EOFError, zlib.error, csv.Error, BadZipFile) as error:
        raise InputError(f"{name} cannot be read: {error}") from None


def _cells(text: TextIO, above: int, delimiter: str) -> pd.DataFrame:
    """Return the text of every cell from the header on, indexed by line number."""
    text.seek(0)
    for _ in range(above):
        text.readline()
    try:
        cells = pd.read_csv(
            text,
            sep=delimiter,
            header=None,
            dtype=object,
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
        )
    except pd.errors.ParserError as error:
        detail = re.sub(r"(?<=line )\d+", lambda line: str(int(line[0]) + above), str(error))
        raise InputError(
            f"a row does not fit the header ({detail.split('error:')[-1].strip()}). "
            f"Put quotes around cells that contain {delimiter!r}."
        ) from None
    return cells.set_axis(cells.index + above + 1)


def _open(source: Table, required: Mapping[str, str]) -> TextIO:
    """Return any table as text, so that all of them are read by the same rules."""
    if isinstance(source, pd.DataFrame):
        return _as_text(source, header=True)
    kind, size = source.suffix.lower(), source.stat().st_size
    if size > (limit := LARGEST_BYTES.get(kind, LARGEST_TEXT_BYTES)):
        raise InputError(
            f"its {size / 1e6:,.0f} MB are over the limit of {limit / 1e6:,.0f} for a table. Use "
            "NWB, or keep fewer rows."
        )
    if kind == ".gz":
        return gzip.open(source, "rt", encoding="utf-8-sig")
    if kind != ".xlsx":
        return source.open(encoding="utf-8-sig")
    book = pd.read_excel(
        source, None, header=None, dtype=object, na_filter=False, engine="openpyxl"
    )
    sheets = {
        name: _as_text(sheet, header=False) for name, sheet in book.items() if not sheet.empty
    }
    lacks = {
        name: len(_lacking(_likeliest_header(text, required)[2], required))
        for name, text in sheets.items()
    }
    if required and len(fitting := [name for name in sheets if not lacks[name]]) > 1:
        raise InputError(
            f"the sheets {listing(map(repr, fitting))} all fit. Save the one to use in a file of "
            "its own."
        )
    return sheets[min(sheets, key=lacks.__getitem__)] if sheets else io.StringIO()


def _as_text(frame: pd.DataFrame, *, header: bool) -> TextIO:
    def spelt(column: "pd.Series[Any]") -> "pd.Series[Any]":
        if column.dtype.kind not in "iuf":
            return column.astype(object).map(label_text)
        whole = (column.dropna() % 1 == 0).all() and column.abs().max() < 2**53
        return column.astype("Int64") if whole else column

    written = frame.apply(spelt)
    return io.StringIO(written.to_csv(index=False, header=header))


def header_key(header: str) -> str:
    """Reduce a header to what counts: its letters and digits, in one case."""
    return re.sub(r"[\W_]+", "", header.casefold())


def _lacking(headers: list[str], required: Mapping[str, str]) -> list[str]:
    keys = set(map(header_key, headers))
    return [name for name, header in required.items() if header_key(header) not in keys]


def _likeliest_header(text: TextIO, required: Mapping[str, str]) -> tuple[int, str, list[str]]:
    """Return the number of lines above the header, the delimiter and the headers."""
    text.seek(0)
    lines = [text.readline(LONGEST_HEADER) for _ in range(LINES_ABOVE_HEADER + 1)]
    candidates = [
        (above, delimiter, next(csv.reader([line], delimiter=delimiter, skipinitialspace=True)))
        for above, line in enumerate(lines)
        for delimiter in DELIMITERS
        if line.strip()
    ]
    if not candidates:
        raise InputError("the file is empty.")
    return min(
        candidates, key=lambda found: (len(_lacking(found[2], required)), len(found[2]) == 1)
    )


def _find_header(text: TextIO, required: Mapping[str, str]) -> tuple[int, str, list[str]]:
    best = _likeliest_header(text, required)
    if missing := _lacking(best[2], required):
        # Only keys that are one word can be set as columns; the rest came from the user's own list.
        remedy = f" Rename it, or set columns: {{{missing[0]}: YOUR_HEADER}}."
        raise InputError(
            f"no column {listing(repr(required[name]) for name in missing)} among "
            f"{listing(repr(header.strip()[:40]) for header in best[2])}."
            + remedy
            * missing[0].isidentifier()
        )
    return best


def _positions(headers: list[str], columns: Mapping[str, str]) -> dict[str, int]:
    keys = [header_key(header) for header in headers]
    for header in columns.values():
        if keys.count(header_key(header)) > 1:
            raise InputError(f"more than one column is headed {header!r}. Rename the others.")
    return {
        name: keys.index(header_key(head))
        for name, head in columns.items()
        if header_key(head) in keys
    }


def _labels(cells: "pd.Series[str]") -> "pd.Series[str]":
    codes, spellings = pd.factorize(cells)
    if any("\0" in text for text in spellings):
        raise InputError("a label holds a NUL character, so the file may be damaged.")
    labels = pd.Categorical([label_text(text) for text in spellings])
    return pd.Series(labels.take(codes), index=cells.index)


def _numbers(cells: "pd.Series[str]", header: str, delimiter: str) -> "pd.Series[float]":
    text = np.strings.strip(cells.to_numpy().astype(np.dtypes.StringDType()))
    usual, unusual = ",." if delimiter == ";" else ".,"
    marked = cells[np.strings.find(text, unusual) >= 0]
    if len(marked):
        grouped = marked.str.fullmatch(rf"\s*[-+−]?[1-9]\d{{0,2}}([{unusual}]\d{{3}})+\s*").all()
        if grouped or (np.strings.find(text, usual) >= 0).any():
            raise InputError(
                f"line {marked.index[0]}: in {marked.iloc[0]!r} under {header!r}, {unusual!r} "
                f"could mark decimals or thousands. Write decimals with {usual!r}, and no "
                "thousands marks."
            )
    text = np.strings.replace(np.strings.replace(text, ",", "."), "−", "-")
    readable = np.isfinite(pd.to_numeric(text.astype(object), errors="coerce"))
    unread = cells[~readable]
    wrong = unread[~unread.str.strip().str.lower().isin(NO_NUMBER)]
    if len(wrong):
        raise InputError(
            f"line {wrong.index[0]}: {wrong.iloc[0]!r} under {header!r} is not a finite number."
        )
    # NumPy's values are the nearest floats, whereas pandas' can be off in the last digit.
    return pd.Series(np.where(readable, text, "nan").astype(float), index=cells.index)
