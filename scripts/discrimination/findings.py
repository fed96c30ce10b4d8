"""recording.nc and contrasts.nc to findings.json."""

from sensillum.pipeline.findings.discrimination import findings
from sensillum.pipeline.job import Job, run


def main(job: Job) -> None:
    job.save_text(findings(job.load("recording"), job.load("contrasts")).to_json())


if __name__ == "__main__":
    run(main)
