"""study.nc and exponents.nc to findings.json."""

from sensillum.pipeline.findings.sparse import findings
from sensillum.pipeline.job import Job, run


def main(job: Job) -> None:
    job.save_text(findings(job.load("study"), job.load("exponents")).to_json())


if __name__ == "__main__":
    run(main)
