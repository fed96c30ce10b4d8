"""recording.nc to rates.nc, and to extent.json, from which the later jobs are sized."""

import json
from dataclasses import asdict

from sensillum.discrimination.responses import Responses
from sensillum.pipeline.job import Job, run
from sensillum.spikes.rates import convolve
from sensillum.spikes.recording import Recording


def main(job: Job) -> None:
    rates = convolve(Recording.from_dataset(job.load("recording")), **job.settings)
    # Refuse unusable data once, here, and not in every job that follows.
    responses = Responses.of(rates)
    job.save_text(json.dumps(asdict(responses.extent)), output=0)
    job.save(responses.rates.to_dataset())


if __name__ == "__main__":
    run(main)
