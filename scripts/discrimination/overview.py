"""recording.nc and rates.nc to overview.nc."""

from sensillum.discrimination.drift import overview
from sensillum.pipeline.job import Job, run
from sensillum.spikes.recording import Recording


def main(job: Job) -> None:
    stored = job.load("recording")
    found = overview(Recording.from_dataset(stored), job.load("rates")["rate"], **job.settings)
    job.save(found.assign_attrs(design=stored.attrs["design"]))


if __name__ == "__main__":
    run(main)
