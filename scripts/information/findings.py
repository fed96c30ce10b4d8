"""study.nc to findings.json."""

from sensillum.pipeline.findings.spiking import information_findings
from sensillum.pipeline.job import Job, run


def main(job: Job) -> None:
    job.save_text(information_findings(job.load("study")).to_json())


if __name__ == "__main__":
    run(main)
