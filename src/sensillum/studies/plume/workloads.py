"""How much work each large step is. The estimates size jobs, and change no result."""

import math
from collections import Counter
from functools import cache

from sensillum.flow.case import Case
from sensillum.nek5000.names import FIELD_NAME
from sensillum.pipeline.chunks import Division
from sensillum.pipeline.resources import COMPILED_SECONDS_PER_THREAD, Sizing, Workload
from sensillum.plume.options import MEMORY, MOST_GRID_POINTS
from sensillum.studies.plume.settings import Settings

# What a shared file system gives one job.
READ_BYTES_PER_SECOND = 1e8
USUAL_AXIS_POINTS, USUAL_PLANES = 150, 4
# Between its small products the learner holds Python's lock, which limits what threads gain.
LEARNING_THREADS = 2


def export_division(settings: Settings) -> Division:
    """Only a Nek5000 series divides. Other files are copied, which one job must do anyway."""

    @cache
    def workload(dataset: str) -> Workload:
        plume = settings.plumes[dataset]
        snapshots: Counter[str] = Counter()
        for file in plume.data_files():
            named = FIELD_NAME.fullmatch(file.name)
            snapshots[named["counter"] if named else ""] += file.stat().st_size
        counts = [(last - first) / step + 1 for first, last, step in plume.grid.values()]
        plane = math.prod([*counts, USUAL_AXIS_POINTS, USUAL_AXIS_POINTS][:2])
        points = min(plane * (len(plume.heights or []) or USUAL_PLANES), MOST_GRID_POINTS)
        seconds = snapshots.total() / READ_BYTES_PER_SECOND + 2e-7 * points * len(snapshots)
        held = max(snapshots.values(), default=0) * (not plume.is_gridded) + 400 * points
        return Workload(seconds, len(snapshots), 2500 + held / 1e6)

    return Division(workload, "plume", "export", settings.job_minutes)


def flow_sizing(settings: Settings) -> Sizing:
    def workload(dataset: str) -> Workload:
        case = Case(**settings.flow_cases()[dataset])
        cells, frames = math.prod(case.grid), case.spin_up + case.frames
        side_views = 12e-6 * case.grid[0] * case.grid[2] * case.frames
        seconds = 6e-9 * cells * frames * case.steps_per_frame
        megabytes = 5e-4 * cells + side_views
        return Workload(seconds, case.grid[2] // 4, megabytes, 0, COMPILED_SECONDS_PER_THREAD)

    return Sizing(workload)


def learning_sizing(settings: Settings) -> Sizing:
    windows = settings.plume.training_windows + settings.plume.test_windows

    def workload(dataset: str) -> Workload:
        frames = windows * (settings.plume_data()[dataset].memory or MEMORY)
        return Workload(1e-3 * windows + 1e-6 * frames, LEARNING_THREADS, 2000 + 1e-4 * frames)

    return Sizing(workload)
