"""DeepLabCut's CSV: header rows for scorer, any individuals, bodyparts and coords; then frames."""

from pathlib import Path

import numpy as np

from sensillum._utils.errors import InputError, counted
from sensillum.io.cells import as_numbers
from sensillum.io.positions import PositionChoices, PositionOptions, Positions, chosen_columns
from sensillum.io.sheets import Row, Sheet, faults_of, open_sheets

_HEADER_BYTES = 200_000
_LEVELS = ("individuals", "bodyparts", "coords")


def recognises(path: Path) -> bool:
    try:
        with faults_of(path.name):
            _columns(open_sheets(path, _HEADER_BYTES)[0])
    except InputError:
        return False
    return True


def position_choices(path: Path) -> PositionChoices:
    _, columns = _columns(open_sheets(path, _HEADER_BYTES)[0])
    parts = dict.fromkeys(name.rpartition(".")[0] for name in columns)
    return PositionChoices(body_parts=list(parts), timed=False)


def read_positions(path: Path, options: PositionOptions) -> Positions:
    """A body part stands for its x and y, and is lost where its likelihood is too low."""
    with faults_of(path.name):
        sheet = open_sheets(path)[0]
        header, columns = _columns(sheet)
        names = chosen_columns(
            options.coordinates,
            (name for name in columns if not name.endswith(".likelihood")),
            options.signal,
        )
        cells = sheet.below(header, range(len(header.cells)))
        read = {
            name: as_numbers(cells[position], name, header.delimiter).to_numpy()
            for name, position in ({"coords": 0} | columns).items()
            if name in (*names, "coords") or name.endswith(".likelihood")
        }
    values, unsure = np.column_stack([read[name] for name in names]), np.zeros(len(cells), bool)
    for name in names:
        unsure |= read.get(f"{name.rpartition('.')[0]}.likelihood", np.inf) < options.likelihood
    values[unsure] = np.nan
    notes = list(sheet.notes)
    if unsure.any():
        frames_have = counted(unsure.sum(), "frame has", "frames have")
        notes.append(f"{frames_have} a likelihood under {options.likelihood:g}.")
    numbered = ~np.isnan(read["coords"])
    return Positions(
        values[numbered], tuple(names), read["coords"][numbered], "samples", unit="px", notes=notes
    )


def _columns(sheet: Sheet) -> tuple[Row, dict[str, int]]:
    """Return the last header row, and each column's place by its name, such as ``nose.x``."""
    rows = {row.cells[0].lower(): row for row in sheet.top() if len(row.cells) > 2}
    if not {"bodyparts", "coords"} <= rows.keys():
        raise InputError("it lacks the header rows bodyparts and coords.")
    levels = zip(*(rows[level].cells for level in _LEVELS if level in rows), strict=False)
    return rows["coords"], {
        ".".join([*parts, axis.lower()]): position
        for position, (*parts, axis) in enumerate(levels)
        if position and axis
    }
