"""rates.nc to contrasts.nc."""

from sensillum.discrimination.contrasts import contrasts
from sensillum.pipeline.job import Job, run
from sensillum.pipeline.sharing import mapper_for


def main(job: Job) -> None:
    rates = job.load("rates")["rate"]
    job.save(
        contrasts(
            rates, **job.settings, threads=job.threads, progress=job.label, mapper=mapper_for(job)
        )
    )


if __name__ == "__main__":
    run(main)
