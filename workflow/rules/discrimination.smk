# Telling stimuli apart: from spikes to rates, errors, weights and claims.

from sensillum.io.registry import files_of
from sensillum.studies.discrimination import settings as discrimination
from sensillum.studies.discrimination.workloads import division

SPIKE_DATA = settings.spike_data()
SPIKE_PATHS = {name: data.paths() for name, data in settings.recordings.items()}
SPIKE_FILES = {
    name: [file for path in paths.values() for file in files_of(path)]
    for name, paths in SPIKE_PATHS.items()
}
DISCRIMINATION = (settings.discrimination, SPIKE_DATA, settings)
SWEEP, CONTROLS, CONTRASTS, STATISTICS = (
    division(settings, step, lambda name: checkpoints.convolve.get(dataset=name))
    for step in ("sweep", "controls", "contrasts", "statistics")
)


use rule step as read_recording with:
    input:
        as_inputs(SPIKE_FILES),
    output:
        recording="results/discrimination/{dataset}/recording.nc",
    pathvars:
        log="discrimination/{dataset}/read",
    wildcard_constraints:
        dataset=one_of(SPIKE_FILES),
    resources:
        mem_mb=growing(1000, 40),
        runtime=growing(10, 0.1),
    params:
        recipe=recipe(
            "discrimination/read",
            discrimination.ReadParameters,
            SPIKE_DATA,
            sources=SPIKE_PATHS,
            watched=SPIKE_FILES,
        ),
    message:
        "{wildcards.dataset}: reading spikes"


use rule local_step as simulate_recording with:
    output:
        recording="results/discrimination/{dataset}/recording.nc",
    pathvars:
        log="discrimination/{dataset}/simulate",
    wildcard_constraints:
        dataset=one_of(SPIKE_DATA.keys() - SPIKE_FILES),
    params:
        recipe=recipe("discrimination/simulate", discrimination.LobeParameters, *DISCRIMINATION),
    message:
        "{wildcards.dataset}: simulating an antennal lobe"


# Only the data can say how many jobs the later steps need. A checkpoint cannot inherit.
checkpoint convolve:
    input:
        recording="results/discrimination/{dataset}/recording.nc",
    output:
        extent="results/discrimination/{dataset}/extent.json",
        rates="results/discrimination/{dataset}/rates.nc",
    log:
        "results/logs/discrimination/{dataset}/convolve.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=growing(1000, 10),
        runtime=growing(15),
    params:
        **NAMED_FILES,
        recipe=recipe("discrimination/convolve", discrimination.RateParameters, SPIKE_DATA),
    message:
        "{wildcards.dataset}: convolving spikes into rates"
    shell:
        COMMAND


use rule step as sweep with:
    input:
        rates="results/discrimination/{dataset}/rates.nc",
        chunks=SWEEP.chunks,
    output:
        sweep="results/discrimination/{dataset}/sweep.nc",
    pathvars:
        log="discrimination/{dataset}/sweep",
    threads: SWEEP.threads
    resources:
        **SWEEP.resources(),
    params:
        recipe=recipe("discrimination/sweep", discrimination.SweepParameters, *DISCRIMINATION),
    message:
        "{wildcards.dataset}: sweeping decoders, population sizes and durations"


use rule sweep as sweep_chunk with:
    input:
        rates="results/discrimination/{dataset}/rates.nc",
    output:
        chunk=temp(SWEEP.output),
    pathvars:
        log=SWEEP.log,
    message:
        "{wildcards.dataset}: sweeping, chunk {wildcards.chunk}"


use rule local_step as summarise_sweep with:
    input:
        sweep="results/discrimination/{dataset}/sweep.nc",
    output:
        summary="results/discrimination/{dataset}/summary.nc",
    pathvars:
        log="discrimination/{dataset}/summary",
    params:
        recipe=recipe("discrimination/summary"),
    message:
        "{wildcards.dataset}: fitting error curves"


use rule step as shuffle_labels with:
    input:
        rates="results/discrimination/{dataset}/rates.nc",
        chunks=CONTROLS.chunks,
    output:
        controls="results/discrimination/{dataset}/controls.nc",
    pathvars:
        log="discrimination/{dataset}/controls",
    threads: CONTROLS.threads
    resources:
        **CONTROLS.resources(),
    params:
        recipe=recipe("discrimination/controls", discrimination.ControlParameters, *DISCRIMINATION),
    message:
        "{wildcards.dataset}: scoring shuffled labels"


use rule shuffle_labels as shuffle_labels_chunk with:
    input:
        rates="results/discrimination/{dataset}/rates.nc",
    output:
        chunk=temp(CONTROLS.output),
    pathvars:
        log=CONTROLS.log,
    message:
        "{wildcards.dataset}: scoring shuffled labels, chunk {wildcards.chunk}"


use rule step as fit_weights with:
    input:
        rates="results/discrimination/{dataset}/rates.nc",
    output:
        weights="results/discrimination/{dataset}/weights.nc",
    pathvars:
        log="discrimination/{dataset}/weights",
    params:
        recipe=recipe("discrimination/weights", discrimination.WeightParameters, *DISCRIMINATION),
    message:
        "{wildcards.dataset}: fitting weights"


use rule step as work_example with:
    input:
        recording="results/discrimination/{dataset}/recording.nc",
        rates="results/discrimination/{dataset}/rates.nc",
    output:
        example="results/discrimination/{dataset}/example.nc",
    pathvars:
        log="discrimination/{dataset}/example",
    params:
        recipe=recipe("discrimination/example", discrimination.ExampleParameters, *DISCRIMINATION),
    message:
        "{wildcards.dataset}: working through one stimulus pair"


use rule step as measure_contrasts with:
    input:
        rates="results/discrimination/{dataset}/rates.nc",
        chunks=CONTRASTS.chunks,
    output:
        contrasts="results/discrimination/{dataset}/contrasts.nc",
    pathvars:
        log="discrimination/{dataset}/contrasts",
    threads: CONTRASTS.threads
    resources:
        **CONTRASTS.resources(),
    params:
        recipe=recipe(
            "discrimination/contrasts", discrimination.ContrastParameters, *DISCRIMINATION
        ),
    message:
        "{wildcards.dataset}: measuring the claims on halves of the trials"


use rule measure_contrasts as measure_contrasts_chunk with:
    input:
        rates="results/discrimination/{dataset}/rates.nc",
    output:
        chunk=temp(CONTRASTS.output),
    pathvars:
        log=CONTRASTS.log,
    message:
        "{wildcards.dataset}: measuring the claims, chunk {wildcards.chunk}"


use rule step as survey_recording with:
    input:
        recording="results/discrimination/{dataset}/recording.nc",
        rates="results/discrimination/{dataset}/rates.nc",
    output:
        overview="results/discrimination/{dataset}/overview.nc",
    pathvars:
        log="discrimination/{dataset}/overview",
    params:
        recipe=recipe("discrimination/overview", discrimination.SplitParameters, *DISCRIMINATION),
    message:
        "{wildcards.dataset}: checking for drift"


use rule step as test_differences with:
    input:
        rates="results/discrimination/{dataset}/rates.nc",
        chunks=STATISTICS.chunks,
    output:
        statistics="results/discrimination/{dataset}/statistics.nc",
    pathvars:
        log="discrimination/{dataset}/statistics",
    threads: STATISTICS.threads
    resources:
        **STATISTICS.resources(),
    params:
        recipe=recipe(
            "discrimination/statistics", discrimination.IntervalParameters, *DISCRIMINATION
        ),
    message:
        "{wildcards.dataset}: finding intervals and p-values"


use rule test_differences as test_differences_chunk with:
    input:
        rates="results/discrimination/{dataset}/rates.nc",
    output:
        chunk=temp(STATISTICS.output),
    pathvars:
        log=STATISTICS.log,
    message:
        "{wildcards.dataset}: finding intervals, chunk {wildcards.chunk}"


# These two need no rates, but wait for them so that a bad window is reported once.
use rule step as score_metrics with:
    input:
        rates="results/discrimination/{dataset}/rates.nc",
        recording="results/discrimination/{dataset}/recording.nc",
    output:
        metrics="results/discrimination/{dataset}/metrics.nc",
    pathvars:
        log="discrimination/{dataset}/metrics",
    params:
        recipe=recipe("discrimination/metrics", discrimination.MetricParameters, *DISCRIMINATION),
    message:
        "{wildcards.dataset}: scoring spike-train metrics"


use rule step as vary_tau with:
    input:
        rates="results/discrimination/{dataset}/rates.nc",
        recording="results/discrimination/{dataset}/recording.nc",
    output:
        taus="results/discrimination/{dataset}/taus.nc",
    pathvars:
        log="discrimination/{dataset}/taus",
    params:
        recipe=recipe("discrimination/taus", discrimination.TauParameters, *DISCRIMINATION),
    message:
        "{wildcards.dataset}: trying other time constants"


use rule local_step as judge_discrimination with:
    input:
        recording="results/discrimination/{dataset}/recording.nc",
        contrasts="results/discrimination/{dataset}/contrasts.nc",
        statistics="results/discrimination/{dataset}/statistics.nc",
        overview="results/discrimination/{dataset}/overview.nc",
        metrics="results/discrimination/{dataset}/metrics.nc",
        taus="results/discrimination/{dataset}/taus.nc",
    output:
        summary="results/discrimination/{dataset}/summary.csv",
        methods="results/discrimination/{dataset}/methods.txt",
        findings="results/discrimination/{dataset}/findings.json",
    pathvars:
        log="discrimination/{dataset}/findings",
    params:
        recipe=recipe("discrimination/findings"),
    message:
        "{wildcards.dataset}: judging the claims"
