"""The two codes in a plane to plane.nc."""

from sensillum.pipeline.job import Job, run
from sensillum.sparse.laws import plane_example


def main(job: Job) -> None:
    job.provenance.evidence = "simulated"
    job.save(plane_example())


if __name__ == "__main__":
    run(main)
