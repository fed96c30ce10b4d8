"""recording.nc to rates.nc."""

from sensillum.discrimination.responses import Responses
from sensillum.pipeline.job import Job, run
from sensillum.spikes.rates import convolve
from sensillum.spikes.recording import Recording


def main(job: Job) -> None:
    rates = convolve(Recording.from_dataset(job.load("recording")), **job.settings)
    # Refuse unusable data once, here, and not in every job that follows.
    job.save(Responses.of(rates).rates.to_dataset())


if __name__ == "__main__":
    run(main)
