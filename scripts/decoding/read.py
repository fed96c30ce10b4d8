"""A user's spikes and positions to track.nc."""

from sensillum.decoding.cells.reading import read_track
from sensillum.pipeline.job import Job, run


def main(job: Job) -> None:
    options = dict(job.settings)
    job.provenance.evidence = "simulated" if options.pop("simulated") else "recorded"
    track = read_track(*map(job.source, job.sources), **options)
    job.note(track.notes)
    job.save(track.to_dataset())


if __name__ == "__main__":
    run(main)
