"""What made a result, carried from each file to the next."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path
from typing import Any

FORMAT_VERSION = 1
_LIBRARIES = ("numpy", "scipy", "numba", "xarray")


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return "sha256:" + hashlib.file_digest(file, "sha256").hexdigest()


@dataclass
class Provenance:
    """The settings, code and inputs of a step and of all steps before it.

    Files appear by name alone, so that a shared result gives away no folder.
    """

    dataset: str = ""
    evidence: str = ""
    caveat: str = ""
    seed: int | None = None
    settings: dict[str, Any] = field(default_factory=dict)
    code_digests: dict[str, str] = field(default_factory=dict)
    input_checksums: dict[str, str] = field(default_factory=dict)

    def inherit(self, attributes: Mapping[str, Any]) -> None:
        """Take over the history of an input."""
        self.dataset = self.dataset or attributes["dataset"]
        self.evidence = self.evidence or attributes["evidence"]
        self.caveat = self.caveat or attributes["caveat"]
        if self.seed is None and not isinstance(attributes["seed"], str):
            self.seed = int(attributes["seed"])
        for name in ("settings", "code_digests", "input_checksums"):
            setattr(self, name, json.loads(attributes[name]) | getattr(self, name))

    def attributes(self) -> dict[str, Any]:
        """Return the global attributes of a netCDF file."""
        return {
            "format_version": FORMAT_VERSION,
            "sensillum_version": version("sensillum"),
            "library_versions": json.dumps({name: version(name) for name in _LIBRARIES}),
            "dataset": self.dataset,
            "evidence": self.evidence,
            "caveat": self.caveat,
            "seed": "unused" if self.seed is None else self.seed,
            "settings": json.dumps(self.settings, ensure_ascii=False),
            "code_digests": json.dumps(self.code_digests),
            "input_checksums": json.dumps(self.input_checksums, ensure_ascii=False),
        }
