# What a population tells about a trial. Each question is a data set.

from sensillum.studies.classification import settings as classification
from sensillum.studies.classification.workloads import division as question_division

ASKED = settings.asked()
QUESTION = (ASKED, settings)
QUESTION_PATHS = {name: SPIKE_PATHS.get(one.recording, {}) for name, one in ASKED.items()}
QUESTION_FILES = {name: SPIKE_FILES.get(one.recording, []) for name, one in ASKED.items()}
ACCURACY, POPULATION, DECODERS = (
    question_division(settings, step, lambda name: checkpoints.count_activity.get(dataset=name))
    for step in ("accuracy", "population", "decoders")
)


# Only the data can say how many jobs the later steps need. A checkpoint cannot inherit.
checkpoint count_activity:
    input:
        as_inputs(QUESTION_FILES),
    output:
        extent="results/classification/{dataset}/extent.json",
        activity="results/classification/{dataset}/activity.nc",
    log:
        "results/logs/classification/{dataset}/count.log",
    wildcard_constraints:
        dataset=one_of(ASKED),
    conda:
        ENVIRONMENT
    resources:
        mem_mb=growing(2000, 40),
        runtime=growing(15, 0.1),
    params:
        **NAMED_FILES,
        recipe=recipe(
            "classification/count",
            classification.CountParameters,
            *QUESTION,
            sources=QUESTION_PATHS,
            watched=QUESTION_FILES,
        ),
    message:
        "{wildcards.dataset}: counting activity in bins"
    shell:
        COMMAND


use rule step as classify with:
    input:
        activity="results/classification/{dataset}/activity.nc",
        chunks=ACCURACY.chunks,
    output:
        accuracy="results/classification/{dataset}/accuracy.nc",
    pathvars:
        log="classification/{dataset}/accuracy",
    threads: ACCURACY.threads
    resources:
        **ACCURACY.resources(),
    params:
        recipe=recipe("classification/accuracy", classification.QuestionParameters, *QUESTION),
    message:
        "{wildcards.dataset}: classifying trials"


use rule classify as classify_chunk with:
    input:
        activity="results/classification/{dataset}/activity.nc",
    output:
        chunk=temp(ACCURACY.output),
    pathvars:
        log=ACCURACY.log,
    message:
        "{wildcards.dataset}: classifying trials, chunk {wildcards.chunk}"


use rule step as describe_population with:
    input:
        activity="results/classification/{dataset}/activity.nc",
        chunks=POPULATION.chunks,
    output:
        curve="results/classification/{dataset}/curve.nc",
        importance="results/classification/{dataset}/importance.nc",
        geometry="results/classification/{dataset}/geometry.nc",
        noise="results/classification/{dataset}/noise.nc",
    pathvars:
        log="classification/{dataset}/population",
    threads: POPULATION.threads
    resources:
        **POPULATION.resources(),
    params:
        recipe=recipe("classification/population", classification.QuestionParameters, *QUESTION),
    message:
        "{wildcards.dataset}: measuring neurons, geometry and noise"


use rule describe_population as describe_population_chunk with:
    input:
        activity="results/classification/{dataset}/activity.nc",
    output:
        chunk=temp(POPULATION.output),
    pathvars:
        log=POPULATION.log,
    message:
        "{wildcards.dataset}: measuring neurons, geometry and noise, chunk {wildcards.chunk}"


use rule step as compare_decoders with:
    input:
        activity="results/classification/{dataset}/activity.nc",
        chunks=DECODERS.chunks,
    output:
        decoders="results/classification/{dataset}/decoders.nc",
    pathvars:
        log="classification/{dataset}/decoders",
    threads: DECODERS.threads
    resources:
        **DECODERS.resources(),
    params:
        recipe=recipe("classification/decoders", classification.DecoderParameters, *QUESTION),
    message:
        "{wildcards.dataset}: comparing the distance decoders"


use rule compare_decoders as compare_decoders_chunk with:
    input:
        activity="results/classification/{dataset}/activity.nc",
    output:
        chunk=temp(DECODERS.output),
    pathvars:
        log=DECODERS.log,
    message:
        "{wildcards.dataset}: comparing the distance decoders, chunk {wildcards.chunk}"


use rule local_step as classification_findings with:
    input:
        **{
            name: f"results/classification/{{dataset}}/{name}.nc"
            for name in ("accuracy", "curve", "importance", "geometry", "noise")
        },
        decoders=only_for(
            [name for name, one in ASKED.items() if one.decoders],
            "results/classification/{dataset}/decoders.nc",
        ),
    output:
        results="results/classification/{dataset}/results.txt",
        methods="results/classification/{dataset}/methods.txt",
        table="results/classification/{dataset}/accuracy.csv",
        findings="results/classification/{dataset}/findings.json",
    pathvars:
        log="classification/{dataset}/findings",
    params:
        recipe=recipe("classification/findings"),
    message:
        "{wildcards.dataset}: writing results and methods"
