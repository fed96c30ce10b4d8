"""A user's spikes to recording.nc."""

from sensillum.pipeline.job import Job, run
from sensillum.spikes.checks import design_of
from sensillum.spikes.readers.folders import files_of
from sensillum.spikes.reading import read


def main(job: Job) -> None:
    options = dict(job.settings)
    job.provenance.evidence = "simulated" if options.pop("simulated") else "recorded"
    paths, blocked = (
        dict(zip(options.pop("files"), job.sources, strict=True)),
        options.pop("blocked"),
    )
    for path in job.sources:
        for file in files_of(path):
            job.source(file)
    options.update(paths)
    recording = read(**options)
    design = design_of(recording, blocked)
    if design == "blocked":
        job.provenance.caveat = "Blocked design: confounded with drift"
    job.note(recording.notes)
    job.save(recording.to_dataset().assign_attrs(design=design))


if __name__ == "__main__":
    run(main)
