"""recording.nc and rates.nc to example.nc."""

from sensillum.discrimination.examples import worked_example
from sensillum.pipeline.job import Job, run
from sensillum.spikes.recording import Recording


def main(job: Job) -> None:
    recording = Recording.from_dataset(job.load("recording"))
    rates = job.load("rates")["rate"]
    job.save(worked_example(recording, rates, job.settings["example_pair"], job.settings["seed"]))


if __name__ == "__main__":
    run(main)
