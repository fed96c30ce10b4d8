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

from sensillum.pipeline.sizing import Sizing, Workload

MOST_SHARES = 200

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


@dataclass(frozen=True)
class Division(Sizing):
    """The jobs of one step. It serves both the step's rule and the rule of its shares.

    `wait` asks for the checkpoint after which a data set's workload is known. Snakemake copes with
    that only when it lists inputs, and not when it finds resources.
    """

    study: str
    step: str
    job_minutes: float
    wait: Callable[[str], object] | None = None

    @property
    def output(self) -> str:
        return f"results/{self.study}/{{dataset}}/shares/{self.step}.{{share}}.share"

    @property
    def log(self) -> str:
        return f"results/logs/{self.study}/{{dataset}}/{self.step}.{{share}}.log"

    def shares(self, wildcards: Any) -> list[str]:
        """Return the shares to wait for: none, if one job can do it all."""
        if self.wait:
            self.wait(wildcards.dataset)
        count = self._count(self.workload(wildcards.dataset))
        return [
            self.output.format(dataset=wildcards.dataset, share=f"{number}-of-{count}")
            for number in range(1, count + 1)
            if count > 1
        ]

    def of_one_job(self, wildcards: Any) -> Workload:
        whole = self.workload(wildcards.dataset)
        count = self._count(whole)
        return whole._replace(seconds=whole.seconds / count, pieces=math.ceil(whole.pieces / count))

    def _count(self, whole: Workload) -> int:
        wanted = math.ceil(whole.seconds / 60 / self.job_minutes)
        return max(min(wanted, whole.pieces, MOST_SHARES), 1)
