"""concentration.nc and field.nc to sensitivity.nc."""

from sensillum.pipeline.job import Job, run
from sensillum.pipeline.plume_jobs import prepared
from sensillum.plume.sensitivity import sensitivity


def main(job: Job) -> None:
    job.save(sensitivity(*prepared(job), progress=job.label))


if __name__ == "__main__":
    run(main)
