"""Reading the causes of failure from jobs' logs."""

from collections.abc import Mapping
from pathlib import Path

from sensillum._utils.errors import FAILURE
from sensillum.pipeline.locations import LOGS

# How the last line of a log begins, which gives the job's time and memory.
USAGE = "Used "


def times_of_logs() -> dict[Path, int]:
    return {path: path.stat().st_mtime_ns for path in LOGS.rglob("*.log")}


def causes_since(before: Mapping[Path, int]) -> dict[Path, str]:
    """Return the fault, if any, that each log reports which was written since those times."""
    return {
        log: _cause(log.read_text(encoding="utf-8"))
        for log, time in sorted(times_of_logs().items())
        if before.get(log) != time
    }


def _cause(log: str) -> str:
    cause = log.partition(f"\n{FAILURE}")[2]
    return cause.rsplit(f"\n{USAGE}", 1)[0].strip()
