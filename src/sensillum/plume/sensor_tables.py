"""Tables of sensors' positions, and of their traces."""

from collections.abc import Collection, Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from sensillum._utils.errors import InputError, agreeing, listing
from sensillum.io.headers import header_key, timed, unit_in
from sensillum.io.tables import read_headers, read_table
from sensillum.plume.clocks import Trace

_LENGTHS = ("m", "cm", "mm", "um")
# The headers that each column may have, the preferred one first.
HEADERS = {
    "time": ("time", *timed("time"), "t", *timed("t"), "timestamp"),
    "sensor": ("sensor", "sensor_name", "sensor_id", "probe", "channel", "name", "id"),
    "experiment": ("experiment", "run", "session", "trial"),
    "concentration": ("concentration", "odour", "odor", "value", "reading", "signal", "c"),
    **{axis: (axis, *(f"{axis}_{unit}" for unit in _LENGTHS)) for axis in "xyz"},
}


def columns_in(path: Path, columns: Mapping[str, str]) -> dict[str, str]:
    """Return the header of each usual column that a table has. `columns` names unusual ones."""
    wanted = {key: (*filter(None, [columns.get(key)]), *usual) for key, usual in HEADERS.items()}
    headers = read_headers(path, [header for some in wanted.values() for header in some])
    by_key = {header_key(header): header for header in headers}
    found = {
        key: [by_key[name] for name in map(header_key, some) if name in by_key]
        for key, some in wanted.items()
    }
    return {key: some[0] for key, some in found.items() if some}


def read_positions(path: Path, columns: Mapping[str, str]) -> pd.DataFrame:
    """Return ``sensor``, ``experiment``, ``x``, ``y`` and any ``z`` and ``time`` of each row.

    ``attrs`` holds the length's ``units``, the ``headers`` used, and ``notes``.
    """
    found = _required(path, columns, "x", "y")
    found.pop("concentration", None)
    table = _read(path, found)
    if "sensor" not in table:
        table["sensor"] = "1" if "time" in table else np.arange(1, len(table) + 1).astype(str)
    return _distinct_positions(table, path)


def read_traces(
    path: Path, columns: Mapping[str, str], sensors: Collection[str]
) -> tuple[list[Trace], pd.DataFrame]:
    """Read a row for each sample, or else a column for each of these `sensors`.

    Also return the table's own positions, if it has any, and its ``attrs`` in any case.
    """
    found = _required(path, columns, "time")
    if "sensor" in found:
        table = _read(path, _required(path, columns, "time", "concentration"))
        groups = table.sort_values("time").groupby(["experiment", "sensor"], observed=True)
        traces = [
            Trace(
                str(key[0]), str(key[1]), rows["time"].to_numpy(), rows["concentration"].to_numpy()
            )
            for key, rows in groups
        ]
        if {"x", "y"} <= set(table):
            return traces, _distinct_positions(table.drop(columns=["time", "concentration"]), path)
        return traces, table.iloc[:0]

    if not sensors:
        raise InputError(f"{path.name} has no positions. Give a table of them as sensors.")
    if len(set(map(header_key, sensors))) < len(sensors):
        raise InputError("Some sensors' names differ only in case or punctuation. Rename them.")
    own = {f"sensor {name}": name for name in sensors}
    kept = {key: found[key] for key in ("time", "experiment") if key in found}
    table = _read(path, kept | own, optional=own)
    if not (present := [key for key in own if key in table]):
        raise InputError(
            f"{path.name}: no column is headed by a sensor's name: {listing(sensors)}."
        )
    traces = [
        Trace(str(experiment), own[key], rows["time"].to_numpy(), rows[key].to_numpy())
        for experiment, rows in table.sort_values("time").groupby("experiment", observed=True)
        for key in present
    ]
    return traces, table.iloc[:0]


def _required(path: Path, columns: Mapping[str, str], *keys: str) -> dict[str, str]:
    found = columns_in(path, columns)
    for key in keys:
        if key not in found:
            raise InputError(
                f"{path.name}: no column {columns.get(key, key)!r} among "
                f"{listing(map(repr, read_headers(path)))}. Head one so, or set columns: "
                f"{{{key}: YOUR_HEADER}}."
            )
    return found


def _read(path: Path, headers: Mapping[str, str], optional: Collection[str] = ()) -> pd.DataFrame:
    numbers = set(headers) - {"sensor", "experiment"}
    table = read_table(path, headers, numbers=numbers, optional=optional, others=True)
    if table.empty:
        raise InputError(f"{path.name} has no rows under its header.")
    for key in set(headers).intersection(HEADERS) - {"concentration"}:
        if (blank := table[key].isna() | table[key].eq("")).any():
            raise InputError(f"{path.name}: line {blank.idxmax()} has no {key}.")
    notes = table.attrs["notes"]
    if unused := [name for name in table if name not in headers]:
        notes.append(
            f"{path.name}: left out the {agreeing(len(unused), 'column')} {listing(unused)}."
        )
    lengths = {header_key(headers[axis]).removeprefix(axis) for axis in "xyz" if axis in headers}
    if len(lengths := lengths.intersection(_LENGTHS)) > 1:
        raise InputError(f"{path.name}: x, y and z need one unit, not {listing(sorted(lengths))}.")
    units = dict.fromkeys("xyz", lengths.pop()) if lengths else {}
    if (unit := unit_in(headers.get("time", ""))) and unit != "samples":
        units["time"] = unit
    table = table.drop(columns=unused)
    if "experiment" not in table:
        table["experiment"] = ""
    table.attrs = {"units": units, "notes": notes, "headers": list(headers.values())}
    return table


def _distinct_positions(table: pd.DataFrame, path: Path) -> pd.DataFrame:
    table = table.drop_duplicates().astype({"sensor": str, "experiment": str})
    if (twice := table.duplicated(table.columns.difference(list("xyz")))).any():
        raise InputError(
            f"{path.name}: line {twice.idxmax()} puts the sensor "
            f"{table['sensor'][twice].iloc[0]!r} in a second place. If it was moved between "
            "experiments, name them in a column called experiment."
        )
    return table
