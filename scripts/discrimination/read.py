"""A user's spike table to recording.nc."""

from sensillum.pipeline.job import Job, run
from sensillum.spikes.tidy import read


def main(job: Job) -> None:
    options = dict(job.settings)
    job.provenance.evidence = "simulated" if options.pop("simulated") else "recorded"
    spikes, *trial_list = map(job.source, job.sources)
    recording = read(spikes, trial_list=trial_list[0] if trial_list else None, **options)
    job.note(recording.notes)
    job.save(recording.to_dataset())


if __name__ == "__main__":
    run(main)
