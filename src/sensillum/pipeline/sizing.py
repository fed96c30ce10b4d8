"""What a job asks of a cluster, given an estimate of its work."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

MOST_THREADS = 8
# Less work than this gains nothing from another thread, which would only keep other jobs waiting.
SECONDS_PER_THREAD = 4
# Estimates are rough, and a job that outlasts its time is lost.
SAFETY = 4
LEAST_MINUTES = 15
LEAST_MEGABYTES = 1000


class Workload(NamedTuple):
    """A step's processor seconds, and how many pieces it has, and the memory that a job needs."""

    seconds: float
    pieces: int
    megabytes: float
    megabytes_per_thread: float = 0


@dataclass(frozen=True)
class Sizing:
    """`workload` takes a data set's name, and the methods take Snakemake's wildcards."""

    workload: Callable[[str], Workload]

    def of_one_job(self, wildcards: Any) -> Workload:
        return self.workload(wildcards.dataset)

    def threads(self, wildcards: Any) -> int:
        work = self.of_one_job(wildcards)
        return max(min(math.ceil(work.seconds / SECONDS_PER_THREAD), work.pieces, MOST_THREADS), 1)

    def minutes(self, wildcards: Any) -> float:
        """Count on no gain from threads."""
        return LEAST_MINUTES + SAFETY * self.of_one_job(wildcards).seconds / 60

    def megabytes(self, wildcards: Any) -> float:
        work, threads = self.of_one_job(wildcards), self.threads(wildcards)
        return LEAST_MEGABYTES + work.megabytes + threads * work.megabytes_per_thread
