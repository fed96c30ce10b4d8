"""views.nc to a short film."""

from sensillum.figures.plume_flow import animate
from sensillum.figures.style import styled
from sensillum.files import whole
from sensillum.pipeline.job import Job, run


def main(job: Job) -> None:
    with styled(), whole(job.outputs[0]) as partial:
        animate(partial, job.load("views"))


if __name__ == "__main__":
    run(main)
