"""Simulated place cells to track.nc."""

from sensillum.decoding.cells.simulated import simulate_track
from sensillum.pipeline.job import Job, run
from sensillum.seeding import stream


def main(job: Job) -> None:
    job.provenance.evidence = "simulated"
    job.save(simulate_track(stream(job.settings["seed"], "track")).to_dataset())


if __name__ == "__main__":
    run(main)
