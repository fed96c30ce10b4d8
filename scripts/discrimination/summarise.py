"""sweep.nc to summary.nc."""

from sensillum.discrimination.summaries import summarise
from sensillum.pipeline.job import Job, run


def main(job: Job) -> None:
    job.save(summarise(job.load("sweep")))


if __name__ == "__main__":
    run(main)
