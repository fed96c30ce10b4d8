# For each figure: a rule that draws it for one data set, one that exports it on request, and a
# target that asks for every data set's. Rules that are named in a loop cannot inherit.

from collections import defaultdict

from sensillum.pipeline.presentation import DrawParameters
from sensillum.studies.registry import FIGURES, STUDIES

STYLE = defaultdict(lambda: settings.figures.given("style"))

for figure in FIGURES.values():
    png = report(
        figure.path("{dataset}", "png"),
        caption=str(figure.caption_file),
        category=STUDIES[figure.study].title,
        subcategory="{dataset}",
        labels={"figure": figure.name},
    )
    usual = {"png": png} | {kind: figure.path("{dataset}", kind) for kind in ("pdf", "webp")}
    on_request = {"file": figure.path("{dataset}", "{kind}")}

    for action, outputs, suffix in (("draw", usual, ""), ("export", on_request, ".{kind}")):

        rule:
            name:
                f"{action}_{figure.name}"
            input:
                **figure.inputs("{dataset}"),
            output:
                **outputs,
            log:
                f"results/logs/{figure.study}/{{dataset}}/draw_{figure.name}{suffix}.log",
            wildcard_constraints:
                kind="svg|csv",
            localrule: True
            conda:
                ENVIRONMENT
            params:
                **NAMED_FILES,
                recipe=recipe(
                    "draw",
                    DrawParameters,
                    figure,
                    settings.figures,
                    sources=STYLE,
                    modules=[figure.module_file],
                ),
            message:
                f"{{wildcards.dataset}}: {action}ing {figure.name}{suffix.replace('kind', 'wildcards.kind')}"
            shell:
                COMMAND

    rule:
        name:
            figure.name
        input:
            lambda w, figure=figure: session.figure_files(figure),
