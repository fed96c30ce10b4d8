"""rates.nc to weights.nc."""

from sensillum.discrimination.profiles import weight_profiles
from sensillum.pipeline.job import Job, run


def main(job: Job) -> None:
    job.save(weight_profiles(job.load("rates")["rate"], **job.settings, progress=job.label))


if __name__ == "__main__":
    run(main)
