"""concentration.nc and field.nc to profiles.nc."""

from sensillum.pipeline.job import Job, run
from sensillum.pipeline.plume_jobs import prepared
from sensillum.plume.profiles import feature_profiles


def main(job: Job) -> None:
    job.save(feature_profiles(*prepared(job)))


if __name__ == "__main__":
    run(main)
