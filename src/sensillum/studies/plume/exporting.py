"""Exports of a user's plume, which must outlive the files that they came from."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import netCDF4

from sensillum._utils.arguments import checked_names
from sensillum._utils.errors import InputError, agreeing, counted
from sensillum._utils.files import whole
from sensillum._utils.threads import tracked
from sensillum.nek5000.names import candidates
from sensillum.nek5000.series import Series, open_series
from sensillum.pipeline.chunks import Chunk
from sensillum.pipeline.provenance import Provenance, checksum
from sensillum.plume.experiments import experiment_files, is_table
from sensillum.plume.importing import open_gridded
from sensillum.plume.loose_frames import gathered, save_frames
from sensillum.plume.orientation import Orientation
from sensillum.plume.planes import Cut, cut_planes
from sensillum.plume.probes import place_probes
from sensillum.plume.storage import Frames, write
from sensillum.plume.traces import as_frames, read_sensors, trace_variables
from sensillum.studies.plume.kept import kept_exports, kept_folder

_SAMPLES, _SAMPLE_BYTES = 16, 1024


@dataclass(frozen=True)
class Source:
    """A plume's path, how to read it, and a stamp for each of its files that is there now.

    `chunks` are files of frames that other jobs have cut from it. `step` is that to which
    sensors' traces are resampled.
    """

    path: Path
    options: Mapping[str, Any]
    stamps: dict[str, str]
    chunks: Sequence[Path] = ()
    coordinate_file: Path | None = None
    sensors: Path | None = None
    step: float | None = None

    @classmethod
    def at(
        cls,
        path: Path,
        options: Mapping[str, Any],
        chunks: Sequence[Path] = (),
        coordinate_file: Path | None = None,
        sensors: Path | None = None,
        step: float | None = None,
    ) -> "Source":
        if options["gridded"]:
            stamps = {name: checksum(file) for name, file in experiment_files(path).items()}
        else:
            stamps = {file.name: _stamp(file) for file in candidates(path)}
        beside = [file for file in (coordinate_file, sensors) if file and file.exists()]
        if twice := [file.name for file in beside if file.name in stamps]:
            raise InputError(
                f"{path.name} also matches {twice[0]}. Narrow it, or rename that file."
            )
        stamps |= {file.name: checksum(file) for file in beside}
        return cls(path, options, stamps, chunks, coordinate_file, sensors, step)

    @property
    def side_files(self) -> list[Path]:
        """The files that only say where the values lie."""
        return [file for file in (self.coordinate_file, self.sensors) if file]

    @property
    def orientation(self) -> Orientation:
        return Orientation(self.options["wind"] or "+x", self.options["vertical"] or "z")

    def stamps_of(self, files: Iterable[Path]) -> dict[str, str]:
        """Stamp these files of a series, and any table of sensors."""
        return {f.name: self.stamps.get(f.name) or _stamp(f) for f in (*files, *self.side_files)}

    def cut(self) -> Cut:
        options = self.options
        series = open_series(self.path).during(options.get("times"), options.get("stride", 1))
        what = series, checked_names(options["field"], "field"), self.orientation
        if places := self.sensors or options.get("probes"):
            return place_probes(*what, places, options.get("columns", {}))
        return cut_planes(*what, options["grid"], options["heights"], options.get("slice"))

    def frame_names(self, series: Series) -> list[str]:
        """Name each frame after all that it depends on, as a series may grow between jobs."""
        used = (
            [part.path for one in (snapshot, mesh, series.meshes[0]) for part in one.parts]
            for snapshot, mesh in zip(series.snapshots, series.meshes, strict=True)
        )
        return [_digest([self.options, self.stamps_of(files)]) for files in used]

    def can_remake(self, export: "Export") -> bool:
        return bool(export.stamps) and export.stamps.items() <= self.stamps.items()

    def is_remainder_of(self, export: "Export") -> bool:
        """Tell whether this is the export's own source, with some or all of its files gone."""
        left = export.stamps.keys() & self.stamps.keys()
        if len(left) == len(export.stamps) or any(export.stamps[n] != self.stamps[n] for n in left):
            return False
        beside = {file.name for file in self.side_files}
        present = self.stamps.keys() - beside
        # Only a series is deleted bit by bit. Other files that are there are meant to be used.
        if self.options["gridded"] and present and present != export.stamps.keys() - beside:
            return False
        return bool(left - beside) or export.place == _digest(str(self.path))


@dataclass(frozen=True)
class Export:
    """What a finished export says about its source."""

    path: Path
    stamps: dict[str, str]
    place: str
    options: dict[str, Any]

    @classmethod
    def read(cls, path: Path) -> "Export":
        try:
            with netCDF4.Dataset(path) as file:
                return cls(
                    path,
                    json.loads(file.source_files),
                    file.source_place,
                    json.loads(file.source_options),
                )
        except (OSError, AttributeError):
            return cls(path, {}, "", {})


def export(source: Source, target: Path, provenance: Provenance, progress: str | None) -> list[str]:
    """Write a source to netCDF, whole or not at all, and return the notes on it."""
    if target.exists() and target.stat().st_size and not source.can_remake(Export.read(target)):
        raise InputError(
            f"{target} exists, and is not an export that these files could make again. "
            "Choose another name, or remove it yourself."
        )
    with _opened(source) as (frames, stamps), whole(target) as partial:
        if source.options["gridded"]:
            provenance.input_checksums |= stamps
        else:
            provenance.input_checksums[source.path.name] = f"series:{_digest(stamps)}"
        origin = {
            "source_files": json.dumps(stamps),
            "source_place": _digest(str(source.path)),
            "source_options": json.dumps(source.options),
        }
        write(partial, frames, provenance.attributes() | origin, progress)
    return frames.notes


def export_or_keep(source: Source, provenance: Provenance, progress: str) -> tuple[Path, list[str]]:
    """Return the kept export to use, and notes. None is deleted unless it can be made again."""
    earlier = [Export.read(path) for path in kept_exports(provenance.dataset)]
    if remains := [old for old in earlier if source.is_remainder_of(old)]:
        kept = max(remains, key=lambda old: old.path.stat().st_mtime_ns)
        return kept.path, _notes_on_keeping(source, kept)

    target = kept_folder(provenance.dataset) / f"{_digest(source.stamps)}.nc"
    irreplaceable = [old.path for old in earlier if not source.can_remake(old)]
    safe = [f"An earlier export, of other files, is kept as {path}." for path in irreplaceable]
    try:
        notes = export(source, target, provenance, progress)
    except InputError as error:
        raise InputError(" ".join([str(error), *safe])) from None
    for old in earlier:
        if old.path not in (target, *irreplaceable):
            old.path.unlink()
    return target, notes + safe


def export_chunk(source: Source, chunk: Chunk, target: Path, dataset: str, progress: str) -> None:
    """Cut a chunk of the frames, or none if a finished export is going to be used."""
    if any(source.is_remainder_of(Export.read(path)) for path in kept_exports(dataset)):
        save_frames(target, [])
        return
    cut = source.cut()
    names = source.frame_names(cut.series)
    positions = chunk.of(range(len(names)))
    frames = tracked(cut.sample(positions), len(positions), progress)
    save_frames(target, zip(chunk.of(names), (f.astype(cut.dtype) for f in frames), strict=True))


def _notes_on_keeping(source: Source, kept: Export) -> list[str]:
    gone, new = kept.stamps.keys() - source.stamps.keys(), source.stamps.keys() - kept.stamps.keys()
    notes = [
        f"{len(gone)} of {counted(len(kept.stamps), 'source file')} "
        f"{agreeing(len(gone), 'is', 'are')} gone, so the finished export was kept and used."
    ]
    keys = {**source.options, **kept.options}
    if changed := [key for key in keys if kept.options.get(key) != source.options.get(key)]:
        made = ", ".join(f"{key}: {json.dumps(kept.options.get(key))}" for key in changed)
        notes.append(f"Your changed settings were NOT applied. The export was made with {made}.")
    if new:
        notes.append(
            f"It lacks {counted(len(new), 'newer file')}. To export "
            f"{agreeing(len(new), 'that', 'those')}, list the plume under another name."
        )
    with netCDF4.Dataset(kept.path) as file:
        return notes + str(file.notes).splitlines()


@contextmanager
def _opened(source: Source) -> Iterator[tuple[Frames, dict[str, str]]]:
    """Yield a source's frames, and the stamps of the files that they come from."""
    files = list(experiment_files(source.path).values())
    named = [*(files or [source.path]), *source.side_files]
    if absent := [path for path in named if not path.exists()]:
        raise InputError(f"There is no file or folder {absent[0]}.")
    if not source.options["gridded"]:
        cut = source.cut()
        frames = cut.frames()
        if source.chunks:
            names = source.frame_names(cut.series)
            frames = replace(frames, values=gathered(cut, names, source.chunks))
        yield frames, source.stamps_of(cut.series.files)
    elif _holds_traces(source, named[0]):
        yield _traces(source), source.stamps
    elif len(files) > 1:
        raise InputError(f"{source.path.name} matches several movies. List each as its own plume.")
    else:
        options = {key: value for key, value in source.options.items() if key != "gridded"}
        with open_gridded(named[0], coordinate_file=source.coordinate_file, **options) as frames:
            yield frames, source.stamps


def _holds_traces(source: Source, file: Path) -> bool:
    if is_table(file) or source.sensors or "baseline" in source.options:
        return True
    choices, variable = trace_variables(file), source.options["variable"]
    return variable in choices if variable else bool(choices)


def _traces(source: Source) -> Frames:
    options = source.options
    if source.coordinate_file or any(options[key] for key in ("axes", "spacing", "coordinates")):
        raise InputError("axes, spacing and coordinates apply to movies, and not to sensors.")
    traces = read_sensors(
        source.path,
        source.sensors,
        resample=source.step,
        **{key: options.get(key) for key in ("columns", "variable", "baseline")},
    )
    return as_frames(traces, source.orientation)


def _stamp(path: Path) -> str:
    """Stamp a field file by its size, header and samples: two runs can share the first two."""
    size, digest = path.stat().st_size, hashlib.sha256()
    with path.open("rb", buffering=0) as file:
        for sample in range(_SAMPLES):
            file.seek(max(size - _SAMPLE_BYTES, 0) * sample // (_SAMPLES - 1))
            digest.update(file.read(_SAMPLE_BYTES))
    return f"{size}:{digest.hexdigest()[:16]}"


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]
