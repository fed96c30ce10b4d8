"""Dividing a large step among jobs. Free of heavy imports, since every run is planned with it.

A step is a list of independent pieces. Each *share* computes some of them, and the step's own job
puts them together. The division follows from the data and the settings, never from the machine, so
results made on a cluster are up to date on a laptop.
"""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

MOST_SHARES = 200
MOST_THREADS = 8
# Less work than this gains nothing from another thread, which would only keep other jobs waiting.
SECONDS_PER_THREAD = 10
# Estimates are rough, and a job that outlasts its time is lost.
SAFETY = 4
LEAST_MINUTES = 15
LEAST_MEGABYTES = 1000

Item = TypeVar("Item")


class Share(NamedTuple):
    """The `number`th of `among` shares, counted from 1."""

    number: int
    among: int

    @classmethod
    def named(cls, path: Path) -> "Share | None":
        found = re.fullmatch(r".*\.(\d+)-of-(\d+)\.share", path.name)
        return cls(*map(int, found.groups())) if found else None

    def of(self, items: Sequence[Item]) -> Sequence[Item]:
        """Deal the pieces out in turn, as neighbours tend to cost alike."""
        return items[self.number - 1 :: self.among]


class Workload(NamedTuple):
    """A step's processor seconds, and how many pieces it has, and the memory that a job needs."""

    seconds: float
    pieces: int
    megabytes: float
    megabytes_per_thread: float = 0


@dataclass(frozen=True)
class Division:
    """The files and resources of the jobs that make ``results/<study>/<dataset>/<step>.nc``.

    Its methods take Snakemake's wildcards, and serve both the step's rule and its shares' rule.
    """

    study: str
    step: str
    workload: Callable[[str], Workload]
    job_minutes: float

    @property
    def output(self) -> str:
        return f"results/{self.study}/{{dataset}}/shares/{self.step}.{{share}}.share"

    @property
    def log(self) -> str:
        return f"results/logs/{self.study}/{{dataset}}/{self.step}.{{share}}.log"

    def shares(self, wildcards: Any) -> list[str]:
        """Return the shares to wait for: none, if one job can do it all."""
        count = self._jobs(wildcards)[0]
        return [
            self.output.format(dataset=wildcards.dataset, share=f"{number}-of-{count}")
            for number in range(1, count + 1)
            if count > 1
        ]

    def threads(self, wildcards: Any) -> int:
        each = self._jobs(wildcards)[1]
        return max(min(math.ceil(each.seconds / SECONDS_PER_THREAD), each.pieces, MOST_THREADS), 1)

    def minutes(self, wildcards: Any) -> float:
        return LEAST_MINUTES + SAFETY * self._jobs(wildcards)[1].seconds / 60

    def megabytes(self, wildcards: Any) -> float:
        whole = self.workload(wildcards.dataset)
        threads = self.threads(wildcards)
        return LEAST_MEGABYTES + whole.megabytes + threads * whole.megabytes_per_thread

    def _jobs(self, wildcards: Any) -> tuple[int, Workload]:
        whole = self.workload(wildcards.dataset)
        seconds, pieces = whole.seconds, whole.pieces
        count = max(min(math.ceil(seconds / 60 / self.job_minutes), pieces, MOST_SHARES), 1)
        return count, whole._replace(seconds=seconds / count, pieces=math.ceil(pieces / count))
