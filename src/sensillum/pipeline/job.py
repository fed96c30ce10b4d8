"""What a script gets from its rule."""

import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import xarray as xr

from sensillum._utils.errors import InputError
from sensillum._utils.files import whole
from sensillum.pipeline.chunks import Chunk
from sensillum.pipeline.provenance import FORMAT_VERSION, Provenance, checksum


@dataclass
class Job:
    """One run of a script. Files go by the names that the rule gives them.

    `sources` are the user's files, and `recipe` is a digest of those, the parameters and the code.
    """

    label: str
    sources: dict[str, Path]
    inputs: dict[str, list[Path]]
    outputs: dict[str, Path]
    log: Path
    threads: int
    provenance: Provenance
    recipe: str

    @property
    def chunk(self) -> Chunk | None:
        """The chunk of its step that this job computes, unless it does the whole step."""
        return Chunk.named(self.outputs["chunk"]) if "chunk" in self.outputs else None

    def source(self, path: Path) -> Path:
        """Record a file of the user's as an input."""
        name = path.name
        while name in self.provenance.input_checksums:
            name += "'"
        self.provenance.input_checksums[name] = checksum(path)
        return path

    def load(self, name: str) -> xr.Dataset:
        """Load an input, and take over its provenance."""
        with self.open(name) as dataset:
            return dataset.load()

    def load_all(self) -> dict[str, xr.Dataset]:
        return {name: self.load(name) for name in self.inputs}

    def open(self, name: str) -> xr.Dataset:
        """As `load`, but arrays stay on disk until they are sliced."""
        (path,) = self.inputs[name]
        dataset = xr.open_dataset(
            path, engine="netcdf4", decode_times=False, decode_timedelta=False, cache=False
        )
        if dataset.attrs["format_version"] > FORMAT_VERSION:
            raise InputError(f"{path} comes from a later release. Upgrade sensillum to read it.")
        self.provenance.inherit(dataset.attrs)
        self.provenance.input_checksums[path.name] = checksum(path)
        return dataset

    def save(self, **outputs: xr.Dataset | str) -> None:
        """Write text as it is, and datasets as netCDF with their provenance."""
        for name, content in outputs.items():
            with whole(self.outputs[name]) as partial:
                if isinstance(content, str):
                    partial.write_text(content, encoding="utf-8", newline="")
                else:
                    stamped = content.drop_encoding().assign_attrs(self.provenance.attributes())
                    stamped.to_netcdf(partial, engine="netcdf4")

    @contextmanager
    def resumable_folder(self, beside: str) -> Iterator[Path]:
        """Yield a folder that outlives a failure, unless settings or code then change."""
        home = self.outputs[beside].parent / "unfinished"
        folder = home / self.recipe
        for outdated in set(home.glob("*")) - {folder}:
            shutil.rmtree(outdated)
        yield folder
        shutil.rmtree(home)

    def note(self, notes: Iterable[str]) -> None:
        for note in notes:
            self.tell(f"Note on {self.provenance.dataset}: {note}")

    def tell(self, message: str) -> None:
        """Write to the terminal and to the log."""
        print(message, file=sys.stderr)
        self.write_to_log(message)

    def write_to_log(self, message: str) -> None:
        """Add a line, unless the disk is full."""
        with suppress(OSError), self.log.open("a", encoding="utf-8") as log:
            print(message, file=log)
