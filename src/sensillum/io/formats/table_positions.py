"""Positions in a table, with times in numbers, as times of day (Bonsai), or as frames."""

from dataclasses import replace

import numpy as np
import pandas as pd

from sensillum._utils.errors import InputError, listing
from sensillum.io.headers import header_key, roles, unit_in
from sensillum.io.positions import PositionChoices, PositionOptions, Positions, angle_unit_in
from sensillum.io.tables import Table, read_headers, read_table, table_name

FRAME_HEADERS = {"frame", "frames", "frameid", "frameindex", "frameidx", "framenumber", "frameno"}


def position_choices(path: Table) -> PositionChoices:
    headers = [header for header in read_headers(path, ["x", "y", *FRAME_HEADERS]) if header]
    others = [name for name in headers if not _time_header([name]) and not _is_frame(name)]
    return PositionChoices(others, timed=bool(_time_header(headers)))


def read_positions(source: Table, options: PositionOptions) -> Positions:
    names = tuple(options.coordinates)
    headers = read_headers(source, [*names, *filter(None, [options.time, options.spike_time])])
    if not names:
        offered = position_choices(source).coordinates or headers
        raise InputError(
            f"{table_name(source)}: set coordinates to one or two of {listing(offered, 16)}."
        )
    shared = header_key(options.spike_time or "") in set(map(header_key, headers)) - {""}
    time = options.time or (options.spike_time if shared else _time_header(headers))
    clock = time or next(filter(_is_frame, headers), None)
    places = {f"coordinate {i}": name for i, name in enumerate(names)}
    wanted = ({"position_time": clock} if clock else {}) | places
    try:
        table, stamped = read_table(source, wanted, numbers=wanted), False
    except InputError:
        if not time or (stamps := _with_times_of_day(source, wanted)) is None:
            raise
        table, stamped = stamps, True
    times = table["position_time"] if clock else table.index - _first_frame(source, places)
    found = Positions(
        table[list(places)].to_numpy(float),
        names,
        np.asarray(times, float),
        unit_in(table.attrs["headers"]["position_time"]) if time else "samples",
        angle_unit=angle_unit_in(table.attrs["headers"]["coordinate 0"]),
        notes=table.attrs["notes"],
    )
    return replace(found, time_unit="s", from_first_sample=True) if stamped else found


def _first_frame(source: Table, places: dict[str, str]) -> int:
    """Return the line of frame 0, in a table whose rows are its only clock."""
    written = read_table(source, places)
    lines = written.attrs["first_line"] + np.arange(len(written))
    if len(blank := lines[lines != written.index]):
        raise InputError(
            f"{table_name(source)}: line {blank[0]} is blank, and may or may not be a frame. Write "
            "NaN for a lost frame, or add a column of times or frame numbers."
        )
    return int(written.attrs["first_line"])


def _time_header(headers: list[str]) -> str | None:
    """Bonsai names a column by its path, such as ``Item1.Timestamp``."""
    by_ending = {header.rpartition(".")[2]: header for header in reversed(headers)}
    return by_ending.get(roles(by_ending).get("time", ".")) or None


def _is_frame(header: str) -> bool:
    return header_key(header.rpartition(".")[2]) in FRAME_HEADERS


def _with_times_of_day(source: Table, wanted: dict[str, str]) -> pd.DataFrame | None:
    """Read ISO 8601 times as seconds from the first, or return None if they are not such."""
    table = read_table(source, wanted, numbers=wanted.keys() - {"position_time"})
    text = table["position_time"].astype(str)
    stamps = pd.to_datetime(text, format="ISO8601", utc=True, errors="coerce")
    if not (text.str.contains(":") & stamps.notna()).any():
        return None
    if len(wrong := text[stamps.isna() & text.ne("")]):
        raise InputError(
            f"{table_name(source)}: line {wrong.index[0]}: {wrong.iloc[0]!r} is no date and time."
        )
    table["position_time"] = (stamps - stamps.min()).dt.total_seconds()
    return table
