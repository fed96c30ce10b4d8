"""study.nc to exponents.nc."""

from sensillum.pipeline.job import Job, run
from sensillum.sparse.laws import exponents


def main(job: Job) -> None:
    job.save(exponents(job.load("study")))


if __name__ == "__main__":
    run(main)
