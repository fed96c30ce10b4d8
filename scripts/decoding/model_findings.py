"""study.nc to findings.json."""

from sensillum.pipeline.findings.decoding import model_findings
from sensillum.pipeline.job import Job, run


def main(job: Job) -> None:
    job.save_text(model_findings(job.load("study")).to_json())


if __name__ == "__main__":
    run(main)
