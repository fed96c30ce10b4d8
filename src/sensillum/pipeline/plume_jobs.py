"""What the plume study's scripts share."""

import xarray as xr

from sensillum.pipeline.job import Job
from sensillum.plume.options import checked_memory
from sensillum.plume.record import Record
from sensillum.plume.skill import Protocol


def prepared(job: Job) -> tuple[Record, xr.Dataset, Protocol]:
    """Return a job's plume, its survey, and how to draw windows from it."""
    surveyed = job.load("field")
    record = Record(job.open("concentration")["concentration"], surveyed.attrs["resample"])
    settings = job.settings
    protocol = Protocol(
        memory=checked_memory(len(record.times), settings["memory"]),
        floor=surveyed["floor"].item(),
        **{
            key: settings[key]
            for key in ("training_windows", "test_windows", "seed")
            if key in settings
        },
    )
    return record, surveyed, protocol
