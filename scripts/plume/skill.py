"""concentration.nc and field.nc to skill.nc."""

from sensillum.pipeline.job import Job, run
from sensillum.pipeline.plume_jobs import prepared
from sensillum.plume.study import learn_distance


def main(job: Job) -> None:
    skill = learn_distance(*prepared(job), near=job.settings["near"], progress=job.label)
    job.note(skill.attrs["notes"].splitlines())
    job.save(skill)


if __name__ == "__main__":
    run(main)
