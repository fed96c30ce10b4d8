"""The start and end of a Snakemake run."""

import json
import os
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from sensillum.errors import FAILURE, InputError
from sensillum.files import whole
from sensillum.pipeline.kept import keep_if_only_copy
from sensillum.pipeline.locations import PACKAGE, SCRIPTS
from sensillum.pipeline.provenance import checksum
from sensillum.pipeline.rules import SCRIPTS_VARIABLE
from sensillum.pipeline.settings.loading import DEFAULT_FILE, checked, load
from sensillum.pipeline.settings.model import Settings

PAGE = Path("results/index.html")
LOGS = Path("results/logs")
LOCK = Path(".snakemake/sensillum.lock")
# An input of every first step. It is made anew whenever Snakemake's records are lost, so results
# that can no longer be checked against the settings are out of date.
EPOCH = ".snakemake/sensillum.epoch"
# A cluster job reads the workflow anew when it starts, and by then the user may have edited the
# settings. So it takes the run's own from this file, whose digest it finds in the variable.
FROZEN = Path(".snakemake/sensillum.settings")
FROZEN_VARIABLE = "SENSILLUM_SETTINGS"


class Session:
    """Checks the settings, keeps other runs out of the folder, and reports how this one ended."""

    def __init__(
        self, files: Sequence[Path], command_line: Mapping[str, Any], *, in_job: bool
    ) -> None:
        try:
            files = files or list(filter(Path.exists, [DEFAULT_FILE]))
            self.settings = _frozen() if in_job else load(files, command_line)
        except InputError as error:
            sys.exit(f"Error in the settings: {error}")
        # Jobs then find this interpreter and these scripts, whatever their paths hold.
        os.environ["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
        os.environ[SCRIPTS_VARIABLE] = str(SCRIPTS)
        # Network file systems often refuse HDF5's locks, and no file here has two writers.
        os.environ.setdefault("HDF5_USE_FILE_LOCKING", "FALSE")
        # Threads that spin while they wait slow the solver many times over on a busy machine.
        os.environ.setdefault("OMP_WAIT_POLICY", "passive")
        if not os.access(PACKAGE, os.W_OK):
            os.environ.setdefault("NUMBA_CACHE_DIR", str(Path(".snakemake/numba").absolute()))
        if not Path(EPOCH).exists():
            if LOGS.exists():
                print(
                    "Snakemake's records of these results are gone, so they will be made again.",
                    file=sys.stderr,
                )
            Path(EPOCH).parent.mkdir(exist_ok=True)
            Path(EPOCH).touch()
        # The system frees this lock when a run is killed. Snakemake's own would stay behind.
        self._lock = FileLock(LOCK.absolute(), blocking=False, thread_local=False)
        self._before: dict[Path, int] = {}

    def start(self) -> None:
        try:
            self._lock.acquire()
        except Timeout:
            sys.exit(f"{FAILURE}another run is at work in {Path.cwd()}. Wait for it to end.")
        with whole(FROZEN) as partial:
            partial.write_text(self.settings.model_dump_json(), encoding="utf-8")
        os.environ[FROZEN_VARIABLE] = checksum(FROZEN)
        self._before = _written()
        for name in self.settings.plumes:
            keep_if_only_copy(name)

    def succeed(self) -> None:
        if PAGE in self._changed():
            print(f"\nOpen the results page: {PAGE.absolute()}", file=sys.stderr)
        else:
            print(
                f"\nResults are in {PAGE.parent.absolute()}. A run without targets brings the "
                f"page, {PAGE.name}, up to date.",
                file=sys.stderr,
            )

    def fail(self) -> None:
        """Repeat each cause, which Snakemake's own report will have pushed off the screen."""
        for log in self._changed() - {PAGE}:
            _, failed, cause = log.read_text(encoding="utf-8").partition(f"\n{FAILURE}")
            if failed:
                print(f"\n{FAILURE}{cause}", file=sys.stderr)

    def _changed(self) -> set[Path]:
        return {path for path, time in _written().items() if self._before.get(path) != time}


def _frozen() -> Settings:
    if os.environ.get(FROZEN_VARIABLE) not in (None, checksum(FROZEN)):
        raise InputError("a later run has changed them, so this job is no longer wanted.")
    return checked(Settings, json.loads(FROZEN.read_bytes()))


def _written() -> dict[Path, int]:
    return {path: path.stat().st_mtime_ns for path in [PAGE, *LOGS.rglob("*.log")] if path.exists()}
