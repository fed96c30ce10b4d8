"""Results to one figure, as PNG and PDF."""

from importlib import import_module

from sensillum.figures.style import label_source, save, styled
from sensillum.files import whole
from sensillum.pipeline.job import Job, run


def main(job: Job) -> None:
    results = {path.stem: job.load(path.stem) for path in job.inputs}
    with styled():
        figure = import_module(f"sensillum.figures.{job.settings['figure']}").draw(**results)
        label_source(figure, job.provenance.dataset, job.provenance.evidence, job.provenance.caveat)
        for path in job.outputs:
            with whole(path) as partial:
                save(figure, partial, path.suffix.removeprefix("."))


if __name__ == "__main__":
    run(main)
