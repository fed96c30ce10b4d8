"""rates.nc to controls.nc."""

from typing import Any

from sensillum.discrimination.axes import ending_at
from sensillum.discrimination.shuffles import controls
from sensillum.pipeline.job import Job, run
from sensillum.pipeline.sharing import mapper_for


def main(job: Job) -> None:
    rates = job.load("rates")["rate"]
    sizes = ending_at(job.settings["population_sizes"], rates.sizes["neuron"])
    options: dict[str, Any] = job.settings | {"population_sizes": sizes}
    job.save(
        controls(rates, **options, threads=job.threads, progress=job.label, mapper=mapper_for(job))
    )


if __name__ == "__main__":
    run(main)
