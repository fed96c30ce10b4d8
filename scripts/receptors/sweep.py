"""trials.nc to sweep.nc, by the discrimination study's own sweep."""

from sensillum.discrimination.sweeps import sweep
from sensillum.pipeline.job import Job, run
from sensillum.spikes.rates import convolve
from sensillum.spikes.recording import Recording


def main(job: Job) -> None:
    recording = Recording.from_dataset(job.load("trials"))
    length = float(recording.stop[0])
    # Whiffs are not locked to a trial's start, so only a long kernel lets trials be compared.
    rates = convolve(recording, (0, length), tau=length / 2, step=length / 4)
    job.save(sweep(rates, durations=[length], **job.settings))


if __name__ == "__main__":
    run(main)
