"""A plume to the receptors' skill.nc."""

from sensillum.pipeline.job import Job, run
from sensillum.pipeline.plume_jobs import prepared
from sensillum.plume.receptor_skill import receptor_skill


def main(job: Job) -> None:
    job.provenance.evidence = "simulated"
    job.save(receptor_skill(*prepared(job), job.settings["receptors"], job.label))


if __name__ == "__main__":
    run(main)
