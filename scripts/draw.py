"""Results to one figure in each format that the rule names, or to the numbers that it shows."""

from importlib import import_module

from sensillum._utils.files import whole
from sensillum.pipeline.findings import safe_table
from sensillum.pipeline.job import Job
from sensillum.pipeline.presentation import DrawParameters
from sensillum.plot.numbers import Row, rows_of
from sensillum.plot.previews import preview
from sensillum.plot.style import finish, label_source, save, set_width, styled


def main(job: Job, given: DrawParameters) -> None:
    draw = import_module(f"sensillum.plot.{given['study']}.{given['name']}").draw
    origin = job.provenance
    with styled(job.sources.get("style"), given["font"]):
        figure = draw(**job.load_all())
        set_width(figure, given["width"])
        if given["footer"]:
            label_source(figure, origin.dataset, origin.evidence, origin.caveat)
        finish(figure)
        for path in job.outputs.values():
            with whole(path) as partial:
                if path.suffix == ".csv":
                    table = safe_table(list(Row._fields), map(list, rows_of(figure)))
                    partial.write_text(table, encoding="utf-8", newline="")
                elif path.suffix == ".webp":
                    partial.write_bytes(preview(job.outputs["png"]))
                else:
                    save(figure, partial, path.suffix.removeprefix("."))
