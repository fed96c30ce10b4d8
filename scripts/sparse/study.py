"""Made dictionaries, or a user's own, to study.nc."""

from sensillum.errors import InputError
from sensillum.matrices import read_matrix
from sensillum.pipeline.job import Job, run
from sensillum.pipeline.sharing import mapper_for
from sensillum.sparse.options import overcomplete_sizes
from sensillum.sparse.study import Design, study


def main(job: Job) -> None:
    given = job.settings
    job.provenance.evidence = "simulated"
    dictionary, inputs = given["kind"], given["inputs"]
    sizes = overcomplete_sizes(given["dimensions"], given["neurons"])
    if job.sources:
        dictionary = read_matrix(job.source(job.sources[0]), given["variable"])
        sizes = [dictionary.shape]
        if not 1 < dictionary.shape[0] < dictionary.shape[1]:
            raise InputError(
                f"{job.sources[0].name} has shape {dictionary.shape}, and needs more columns "
                "(neurons) than rows (dimensions). Transpose it."
            )
    if len(job.sources) > 1:
        inputs = read_matrix(job.source(job.sources[1]), given["inputs_variable"])
    design = Design(
        dictionary, inputs, *(given[key] for key in ("trials", "noise", "nonnegative", "seed"))
    )
    job.save(study(design, sizes, job.threads, job.label, mapper_for(job)))


if __name__ == "__main__":
    run(main)
