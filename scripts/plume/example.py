"""The shipped Nek5000 files to concentration.nc."""

from sensillum.pipeline.exporting import Source, export
from sensillum.pipeline.job import Job, run
from sensillum.pipeline.locations import NEK5000_EXAMPLE


def main(job: Job) -> None:
    job.provenance.evidence = "simulated"
    export(Source.at(NEK5000_EXAMPLE, job.settings), job.outputs[0], job.provenance, job.label)


if __name__ == "__main__":
    run(main)
