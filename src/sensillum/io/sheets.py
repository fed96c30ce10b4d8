"""Delimited text, workbooks and data frames, each as rows of cells under some header."""

import csv
import gzip
import io
import re
import warnings
import zlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import BadZipFile

import pandas as pd
from bs4.dammit import UnicodeDammit

from sensillum._utils.errors import InputError, counted
from sensillum._utils.spelling import label_text

DELIMITERS = ",;\t|"
SPACES = " "
LINES_ABOVE_HEADER = 50
SAMPLED_LINES = 500
SAMPLED_BYTES = 2_000_000
LARGEST_BYTES = {".gz": 300e6, ".xlsx": 100e6}
LARGEST_TEXT_BYTES = 1_500_000_000
# Above this size, numbers of over 15 digits may be off in the last one, and parse thrice as fast.
EXACTLY_PARSED_BYTES = 20e6
# Categories make long tables quick, and wide ones slow.
_MOST_CATEGORY_COLUMNS = 200


class Row(NamedTuple):
    """One reading of a line near the top, which may be the header."""

    above: int
    delimiter: str
    cells: list[str]


@contextmanager
def faults_of(name: str) -> Iterator[None]:
    """Start every message with the file's name."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    except (OSError, EOFError, zlib.error, csv.Error, BadZipFile) as error:
        raise InputError(f"{name} cannot be read: {error}") from None


def read_text(path: Path, head: int | None = None) -> str:
    """Decode a file, gzipped or not, or only the lines within its first `head` bytes."""
    with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
        data = file.read(head or LARGEST_TEXT_BYTES)
        if file.read(1):
            if not head:
                raise InputError(f"it is over the limit of {LARGEST_TEXT_BYTES / 1e9} GB of text.")
            data = data[: max(data.rfind(b"\n"), data.rfind(b"\r"))]
    if not data:
        return ""
    decoded = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
    if "\0" in (text := decoded.unicode_markup or ""):
        raise InputError("it holds NUL characters, so it is damaged or is not text.")
    return text


def split(line: str, delimiter: str) -> list[str]:
    line = line.strip().lstrip("#%").strip() if delimiter == SPACES else line
    cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    return [cell.strip() for cell in cells]


class TextSheet:
    name = ""

    def __init__(self, text: str) -> None:
        self.lines = re.split(r"\r\n|\r|\n", text[:SAMPLED_BYTES], maxsplit=SAMPLED_LINES + 1)
        del self.lines[SAMPLED_LINES:]
        self.unended = re.split(r"[\r\n]", text[-10_000:])[-1]
        self.data = text.encode()
        self.notes: list[str] = []

    def top(self) -> list[Row]:
        return [
            Row(above, delimiter, split(line, delimiter))
            for above, line in enumerate(self.lines[: LINES_ABOVE_HEADER + 1])
            if line.strip()
            for delimiter in [mark for mark in DELIMITERS if mark in line] or [",", SPACES]
        ]

    def sample(self, header: Row) -> list[list[str]]:
        below = self.lines[header.above + 1 :]
        return [split(line, header.delimiter) for line in below if line.strip()]

    def below(self, header: Row, numbers: Collection[int] = ()) -> pd.DataFrame:
        """Return cells by position and line number: floats for `numbers`, if they are plain."""
        rows, width = self.sample(header), len(header.cells)
        surplus = max(map(len, rows), default=0) - width
        # R leaves out the header of its row numbers, and some programs end rows with a delimiter.
        numbered = surplus == 1 and all(
            len(row) > width and row[0] == str(number + (rows[0][0] == "1"))
            for number, row in enumerate(rows)
        )
        if surplus > 0 and (numbered or not any(any(row[width:]) for row in rows)):
            names = list(range(-numbered, width + surplus - numbered))
        elif rows and len(rows[0]) > width:
            raise _misfit(f"line {header.above + 2} has {len(rows[0])} cells", header)
        else:
            names = list(range(width))
        cells = self._parsed(header, names, numbers)
        cells.index += header.above + 2
        _check_quotes(cells, header)
        last = split(self.unended, header.delimiter)
        if any(last) and len(last) < min(map(len, rows[:-1]), default=0) and len(cells):
            self.notes.append(
                f"The last line, {self.unended[:40]!r}, is incomplete and was left out. The file "
                "may have been cut short."
            )
            cells = cells.iloc[:-1]
        return cells

    def _parsed(self, header: Row, names: list[int], numbers: Collection[int]) -> pd.DataFrame:
        labels = "category" if len(names) <= _MOST_CATEGORY_COLUMNS else "object"

        def parse(kind: str) -> pd.DataFrame:
            source = io.BytesIO(self.data)
            ends = re.finditer(rb"\r\n|\r|\n|\Z", self.data)
            source.seek(max((next(ends).end() for _ in range(header.above + 1)), default=0))
            spaced = header.delimiter == SPACES
            options: dict[str, Any] = {
                "sep": r"\s+" if spaced else header.delimiter,
                "dtype": {i: kind if i in numbers else labels for i in names},
                "na_values": {i: ["", "NA", "NaN", "nan"] for i in numbers},
                "decimal": "," if header.delimiter == ";" else ".",
                "float_precision": "round_trip" if len(self.data) < EXACTLY_PARSED_BYTES else None,
                "skipinitialspace": not spaced,
            }
            return pd.DataFrame(
                pd.read_csv(
                    source, names=names, keep_default_na=False, skip_blank_lines=False, **options
                )
            )

        try:
            # With semicolons, a point may mark thousands, which only the text can show.
            if header.delimiter != ";":
                with suppress(ValueError):
                    return parse("float64")
            return parse("object")
        except pd.errors.ParserError as error:
            detail = re.sub(
                r"(?<=line )\d+", lambda line: str(int(line[0]) + header.above + 1), str(error)
            )
            raise _misfit(detail.split("error:")[-1].strip(), header) from None


def _misfit(detail: str, header: Row) -> InputError:
    return InputError(
        f"a row does not fit the header ({detail}). Put quotes around cells that contain "
        f"{header.delimiter!r}, and close every quote."
    )


def _check_quotes(cells: pd.DataFrame, header: Row) -> None:
    """Refuse a cell that has swallowed whole rows, as one does after a stray quote."""
    for _, column in cells.select_dtypes("category").items():
        for text in column.cat.categories:
            later_lines = text.splitlines()[1:]
            if any(line.count(header.delimiter) >= len(header.cells) - 1 for line in later_lines):
                raise InputError(
                    f"line {(column == text).idxmax()}: a quote opens before {text[:20]!r} and "
                    f"takes in the next {counted(len(later_lines), 'line')}. Remove or close it."
                )


@dataclass
class GridSheet:
    """Cells that are in memory already. A data frame's own header is its `headers`."""

    cells: pd.DataFrame
    name: str = ""
    headers: list[str] | None = None
    notes: list[str] = field(default_factory=list)

    def _rows(self, first: int, count: int) -> list[list[str]]:
        rows = self.cells.iloc[first : first + count].itertuples(index=False)
        return [list(map(label_text, row)) for row in rows]

    def top(self) -> list[Row]:
        if self.headers is not None:
            return [Row(-1, ",", self.headers)]
        rows = enumerate(self._rows(0, LINES_ABOVE_HEADER + 1))
        return [Row(above, ",", row) for above, row in rows if any(row)]

    def sample(self, header: Row) -> list[list[str]]:
        return self._rows(header.above + 1, SAMPLED_LINES)

    def below(self, header: Row, numbers: Collection[int] = ()) -> pd.DataFrame:
        cells = self.cells.iloc[header.above + 1 :]
        first = header.above + 2 + (self.headers is not None)
        cells.index, cells.columns = (
            pd.RangeIndex(first, first + len(cells)),
            pd.RangeIndex(cells.shape[1]),
        )
        return cells.infer_objects() if self.headers is None else cells


Sheet = TextSheet | GridSheet


def open_sheets(source: Path | pd.DataFrame, head: int | None = None) -> list[Sheet]:
    if isinstance(source, pd.DataFrame):
        named = [name for name in source.index.names if name and name not in source.columns]
        frame = source.reset_index(named) if named else source
        return [GridSheet(frame, headers=[label_text(name) for name in frame.columns])]
    kind, size = source.suffix.lower(), source.stat().st_size
    if size > (limit := LARGEST_BYTES.get(kind, LARGEST_TEXT_BYTES)):
        raise InputError(
            f"its {size / 1e6:,.0f} MB are over the limit of {limit / 1e6:,.0f} for a table. Use "
            "NWB, or keep fewer rows."
        )
    return _workbook(source) if kind == ".xlsx" else [TextSheet(read_text(source, head))]


def _workbook(path: Path) -> list[Sheet]:
    # pandas would turn cells such as #REF! into empty ones.
    import openpyxl

    sheets: list[Sheet] = []
    try:
        with warnings.catch_warnings(action="ignore"), path.open("rb") as file:
            for sheet in openpyxl.load_workbook(file, read_only=True, data_only=True).worksheets:
                sheet.reset_dimensions()
                rows = list(sheet.iter_rows(values_only=True))
                sheets.append(GridSheet(pd.DataFrame(rows, dtype=object), sheet.title))
    except (KeyError, ValueError, SyntaxError) as error:
        raise InputError(f"it is damaged, or is no workbook ({error}).") from None
    return sheets
