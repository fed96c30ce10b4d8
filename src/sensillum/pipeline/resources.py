"""What a job asks of a cluster. Estimates are rough, and each retry doubles them."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

MOST_THREADS = 8
# Small steps work on small arrays, so their threads mostly wait for Python's lock. Each would only
# keep another job from starting.
SECONDS_PER_THREAD = 30
# Threads that stay in compiled code pay sooner.
COMPILED_SECONDS_PER_THREAD = 4
# A job that outlasts its time is lost.
SAFETY = 4
LEAST_MINUTES = 15
LEAST_MEGABYTES = 1000


def growing(least: float | Callable[[Any], float], per_megabyte: float = 0) -> Callable[..., int]:
    """Return a rule's MB or minutes: more for larger inputs, and double on each retry.

    `least` may be a function of the wildcards.
    """

    def resource(wildcards: Any, input: Any, attempt: int) -> int:
        needed = least(wildcards) if callable(least) else least
        if per_megabyte:
            needed += per_megabyte * input.size_mb
        return round(needed * 2.0 ** (attempt - 1))

    return resource


class Workload(NamedTuple):
    """A step's processor seconds, and how many pieces it has, and the memory that a job needs."""

    seconds: float
    pieces: int
    megabytes: float
    megabytes_per_thread: float = 0
    seconds_per_thread: float = SECONDS_PER_THREAD


@dataclass(frozen=True)
class Sizing:
    """`workload` takes a data set's name, and the methods take Snakemake's wildcards."""

    workload: Callable[[str], Workload]

    def of_one_job(self, wildcards: Any) -> Workload:
        return self.workload(wildcards.dataset)

    def threads(self, wildcards: Any) -> int:
        work = self.of_one_job(wildcards)
        wanted = math.ceil(work.seconds / work.seconds_per_thread)
        return max(min(wanted, work.pieces, MOST_THREADS), 1)

    def minutes(self, wildcards: Any) -> float:
        """Count on no gain from threads."""
        return LEAST_MINUTES + SAFETY * self.of_one_job(wildcards).seconds / 60

    def megabytes(self, wildcards: Any) -> float:
        work, threads = self.of_one_job(wildcards), self.threads(wildcards)
        return LEAST_MEGABYTES + work.megabytes + threads * work.megabytes_per_thread

    def resources(self, minutes_per_megabyte: float = 0) -> dict[str, Callable[..., int]]:
        return {
            "mem_mb": growing(self.megabytes),
            "runtime": growing(self.minutes, minutes_per_megabyte),
        }
