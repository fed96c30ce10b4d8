"""rates.nc to sweep.nc."""

from typing import Any

from sensillum.discrimination.axes import ending_at, window_of
from sensillum.discrimination.sweeps import sweep
from sensillum.pipeline.job import Job, run
from sensillum.pipeline.sharing import mapper_for


def main(job: Job) -> None:
    rates = job.load("rates")["rate"]
    options: dict[str, Any] = job.settings | {
        "population_sizes": ending_at(job.settings["population_sizes"], rates.sizes["neuron"]),
        "durations": ending_at(job.settings["durations"], window_of(rates)[1]),
    }
    job.save(
        sweep(rates, **options, threads=job.threads, progress=job.label, mapper=mapper_for(job))
    )


if __name__ == "__main__":
    run(main)
