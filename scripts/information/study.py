"""The model population to study.nc."""

from sensillum.information.study import Model, study
from sensillum.pipeline.job import Job, run


def main(job: Job) -> None:
    job.provenance.evidence = "simulated"
    job.save(study(Model(**job.settings), job.threads, job.label))


if __name__ == "__main__":
    run(main)
