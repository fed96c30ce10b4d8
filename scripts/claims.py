"""Every findings.json to claims.csv."""

from sensillum.pipeline.claims import Findings, claims_table
from sensillum.pipeline.job import Job, run


def main(job: Job) -> None:
    job.save_text(claims_table(Findings.from_json(path.read_bytes()) for path in job.inputs))


if __name__ == "__main__":
    run(main)
