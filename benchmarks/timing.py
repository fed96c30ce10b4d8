"""Timing, and the rows of the table."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

Result = TypeVar("Result")


def timed(work: Callable[[], Result], repeats: int = 1) -> tuple[float, Result]:
    """Return the shortest wall time and the last result. Repeating leaves compilation out."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return min(times), result


@dataclass(frozen=True)
class Row:
    task: str
    ours: float
    peer: str
    theirs: float
    target: float | None
    agreement: str

    def __str__(self) -> str:
        ratio = self.theirs / self.ours
        goal = (
            ""
            if self.target is None
            else f"{self.target:g}×{' MISSED' if ratio < self.target else ''}"
        )
        shown = f"{ratio:,.0f}" if ratio >= 20 else f"{ratio:.2f}"
        cells = (
            self.task,
            f"{self.ours:.3g} s",
            self.peer,
            f"{self.theirs:.3g} s",
            f"{shown}×",
            goal,
        )
        return f"| {' | '.join(cells)} | {self.agreement} |"
