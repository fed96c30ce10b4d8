"""skill.nc to findings.json."""

from sensillum.pipeline.findings.spiking import receptor_findings
from sensillum.pipeline.job import Job, run


def main(job: Job) -> None:
    job.save_text(receptor_findings(job.load("skill")).to_json())


if __name__ == "__main__":
    run(main)
