"""track.nc to scores.nc."""

from sensillum.decoding.cells.evaluation import decode_track
from sensillum.decoding.cells.track import Track
from sensillum.pipeline.job import Job, run


def main(job: Job) -> None:
    job.save(
        decode_track(Track.from_dataset(job.load("track")), **job.settings, progress=job.label)
    )


if __name__ == "__main__":
    run(main)
