"""movement.nc, track.nc and scores.nc, where there are any, to findings.json."""

from sensillum.pipeline.findings.decoding import track_findings
from sensillum.pipeline.job import Job, run


def main(job: Job) -> None:
    job.save_text(
        track_findings(**{path.stem: job.load(path.stem) for path in job.inputs}).to_json()
    )


if __name__ == "__main__":
    run(main)
