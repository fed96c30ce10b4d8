"""recording.nc to taus.nc."""

from sensillum.discrimination.timing import tau_sweep
from sensillum.pipeline.job import Job, run
from sensillum.spikes.recording import Recording


def main(job: Job) -> None:
    recording = Recording.from_dataset(job.load("recording"))
    job.save(tau_sweep(recording, **job.settings))


if __name__ == "__main__":
    run(main)
