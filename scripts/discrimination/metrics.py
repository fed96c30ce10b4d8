"""recording.nc to metrics.nc."""

from typing import Any

from sensillum.discrimination.axes import ending_at
from sensillum.discrimination.timing import metric_sweep
from sensillum.pipeline.job import Job, run
from sensillum.spikes.recording import Recording


def main(job: Job) -> None:
    recording = Recording.from_dataset(job.load("recording"))
    sizes = ending_at(job.settings["population_sizes"], len(recording.neuron))
    options: dict[str, Any] = job.settings | {"population_sizes": sizes}
    job.save(metric_sweep(recording, **options))


if __name__ == "__main__":
    run(main)
