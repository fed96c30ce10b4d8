# The base of every rule. A rule adds named inputs and outputs, its log's name and its recipe.

from sensillum.pipeline.locations import ROOT
from sensillum.pipeline.recipes import as_inputs, recipe
from sensillum.pipeline.resources import growing
from sensillum.pipeline.rules import named, one_of, only_for
from sensillum.pipeline.settings.model import Seeded

ENVIRONMENT = str(ROOT / "envs" / "environment.yaml")
NAMED_FILES = {
    "inputs": lambda w, input: [f"{name}={path}" for name, path in named(input)],
    "outputs": lambda w, output: [f"{name}={path}" for name, path in named(output)],
}
# It holds no path of the installation, so that moving or reinstalling changes nothing.
COMMAND = (
    "python -P -m sensillum.pipeline.launch --recipe {params.recipe:q} "
    "--input {params.inputs:q} --output {params.outputs:q} --log {log:q} --threads {threads}"
)


wildcard_constraints:
    dataset="[^/]+",
    chunk=r"\d+-of-\d+",


pathvars:
    log="step",


rule step:
    log:
        "results/logs/<log>.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(2000, 10),
        runtime=growing(60),
    params:
        **NAMED_FILES,
    shell:
        COMMAND


# For steps that take less time than a cluster's queue.
rule local_step:
    log:
        "results/logs/<log>.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **NAMED_FILES,
    shell:
        COMMAND
