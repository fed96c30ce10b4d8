"""How much work each divisible step is, for the settings and data at hand."""

import json
from collections import Counter
from collections.abc import Callable
from functools import cache
from pathlib import Path

from sensillum.discrimination.options import DURATIONS, FEW_PAIRS
from sensillum.discrimination.workload import Extent
from sensillum.nek5000.names import FIELD_NAME, candidates
from sensillum.pipeline.settings.model import Settings
from sensillum.pipeline.shares import Division, Workload
from sensillum.sparse.options import REPEATS, overcomplete_sizes

# What a shared file system gives one job.
READ_BYTES_PER_SECOND = 1e8


def discrimination(settings: Settings, step: str, extent_file: Callable[[str], str]) -> Division:
    given = settings.discrimination
    splits, halves = given.splits, given.half_samples

    def workload(dataset: str) -> Workload:
        extent = Extent(**json.loads(Path(extent_file(dataset)).read_bytes()))
        populations = given.populations * (len(given.population_sizes or []) or extent.sizes)
        durations = len(given.durations or []) or DURATIONS
        seconds, pieces = {
            "sweep": (
                extent.sweep(populations * durations, splits),
                extent.pairs * (splits if extent.pairs <= FEW_PAIRS else 1),
            ),
            "controls": (
                extent.controls(populations, splits, given.shuffles),
                2 * (given.shuffles + 1),
            ),
            "contrasts": (extent.contrasts(given.populations, splits, halves), halves + 1),
            "statistics": (extent.intervals(splits, halves), halves + 1),
        }[step]
        return Workload(seconds, pieces, extent.megabytes, extent.megabytes_per_thread)

    return Division("discrimination", step, workload, settings.job_minutes)


def sparse(settings: Settings) -> Division:
    given = settings.sparse

    def workload(dataset: str) -> Workload:
        own = settings.dictionary_data()[dataset]
        sizes, inputs = overcomplete_sizes(given.dimensions, given.neurons), given.inputs
        # A user's files are not opened. They are taken for doubles, and 4 times overcomplete.
        if own.path:
            rows = int((own.path.stat().st_size / 8 / 4) ** 0.5) + 1
            sizes = [(rows, 4 * rows)]
            inputs = own.inputs.stat().st_size // (8 * rows) if own.inputs else inputs
        # Tallying costs so much for each neuron, and pivots grow with the dimensions.
        nanoseconds = inputs * given.trials * sum(m * (10 + n**2 / 50) for n, m in sizes)
        largest = max(80 * n * m + 1000 * m * inputs / REPEATS for n, m in sizes)
        return Workload(nanoseconds * 1e-9, REPEATS * len(sizes), 0, 50 + largest / 1e6)

    return Division("sparse", "study", workload, settings.job_minutes)


def export(settings: Settings) -> Division:
    """Only a Nek5000 series divides. Other files are copied, which one job must do anyway."""

    @cache
    def workload(dataset: str) -> Workload:
        snapshots: Counter[str] = Counter()
        for file in candidates(settings.plumes[dataset].path):
            named = FIELD_NAME.fullmatch(file.name)
            snapshots[named["counter"] if named else ""] += file.stat().st_size
        seconds = snapshots.total() / READ_BYTES_PER_SECOND
        return Workload(seconds, len(snapshots), 2000 + max(snapshots.values(), default=0) / 1e6)

    return Division("plume", "export", workload, settings.job_minutes)
