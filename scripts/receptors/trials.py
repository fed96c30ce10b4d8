"""A plume to a recording of receptors, trials.nc."""

from sensillum.pipeline.job import Job, run
from sensillum.pipeline.plume_jobs import prepared
from sensillum.plume.receptor_trials import receptor_trials


def main(job: Job) -> None:
    job.provenance.evidence = "simulated"
    job.save(receptor_trials(*prepared(job)))


if __name__ == "__main__":
    run(main)
