"""field.nc, and any skill.nc and export notes, to findings.json."""

from sensillum.pipeline.findings.plume import findings
from sensillum.pipeline.job import Job, run


def main(job: Job) -> None:
    texts = [path.read_text(encoding="utf-8") for path in job.inputs if path.suffix == ".txt"]
    skill = job.load("skill") if job.has("skill") else None
    job.save_text(findings(job.load("field"), skill, "".join(texts).splitlines()).to_json())


if __name__ == "__main__":
    run(main)
