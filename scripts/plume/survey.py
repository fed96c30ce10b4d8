"""concentration.nc to field.nc."""

from sensillum.pipeline.job import Job, run
from sensillum.plume.orientation import Orientation
from sensillum.plume.record import Record
from sensillum.plume.survey import survey


def main(job: Job) -> None:
    options = dict(job.settings)
    job.provenance.evidence = "simulated" if options.pop("simulated") else "recorded"
    stored, resample = job.open("concentration"), options.pop("resample")
    orientation = Orientation(stored.attrs["wind"], stored.attrs["vertical"])
    found = survey(
        Record(stored["concentration"], resample), orientation, **options, progress=job.label
    )
    job.save(found.assign_attrs(resample=resample or 0.0))


if __name__ == "__main__":
    run(main)
