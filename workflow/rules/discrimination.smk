# Telling stimuli apart: spikes, then rates, then errors, weights and claims.

SPIKE_DATA = settings.spike_data()
SPIKE_FILES = {
    name: [path for path in (data.path, data.trial_list) if path]
    for name, data in settings.recordings.items()
}


rule read_recording:
    input:
        lambda w: as_inputs(SPIKE_FILES[w.dataset]),
    output:
        "results/discrimination/{dataset}/recording.nc",
    log:
        "results/logs/discrimination/{dataset}/read.log",
    wildcard_constraints:
        dataset=one_of(SPIKE_FILES),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=4000,
        runtime=15,
    params:
        recipe=lambda w: recipe(
            "discrimination/read",
            w.dataset,
            pick(SPIKE_DATA[w.dataset], "stop columns time_unit stimuli trials neurons simulated"),
            sources=SPIKE_FILES[w.dataset],
        ),
    message:
        "{wildcards.dataset}: reading spikes"
    shell:
        command("discrimination/read")


rule simulate_recording:
    output:
        "results/discrimination/{dataset}/recording.nc",
    log:
        "results/logs/discrimination/{dataset}/simulate.log",
    wildcard_constraints:
        dataset=one_of(SPIKE_DATA.keys() - SPIKE_FILES),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=15,
    params:
        recipe=lambda w: recipe(
            "discrimination/simulate",
            w.dataset,
            pick(settings.simulated_lobe, "odours neurons trials", seed=settings.seed),
        ),
    message:
        "{wildcards.dataset}: simulating an antennal lobe"
    shell:
        command("discrimination/simulate")


rule convolve:
    input:
        "results/discrimination/{dataset}/recording.nc",
    output:
        "results/discrimination/{dataset}/rates.nc",
    log:
        "results/logs/discrimination/{dataset}/convolve.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=4000,
        runtime=15,
    params:
        recipe=lambda w: recipe(
            "discrimination/convolve",
            w.dataset,
            pick(SPIKE_DATA[w.dataset], "window tau step transform"),
        ),
    message:
        "{wildcards.dataset}: convolving spikes into rates"
    shell:
        command("discrimination/convolve")


rule sweep:
    input:
        "results/discrimination/{dataset}/rates.nc",
    output:
        "results/discrimination/{dataset}/sweep.nc",
    log:
        "results/logs/discrimination/{dataset}/sweep.log",
    conda:
        ENVIRONMENT
    threads: 8
    resources:
        mem_mb=4000,
        runtime=240,
    params:
        recipe=lambda w: recipe(
            "discrimination/sweep",
            w.dataset,
            pick(
                settings.discrimination,
                "decoders population_sizes durations populations splits scoring",
                seed=settings.seed,
            ),
        ),
    message:
        "{wildcards.dataset}: sweeping decoders, population sizes and durations"
    shell:
        command("discrimination/sweep")


rule summarise_sweep:
    input:
        "results/discrimination/{dataset}/sweep.nc",
    output:
        "results/discrimination/{dataset}/summary.nc",
    log:
        "results/logs/discrimination/{dataset}/summarise.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        recipe=lambda w: recipe("discrimination/summarise", w.dataset),
    message:
        "{wildcards.dataset}: fitting error curves"
    shell:
        command("discrimination/summarise")


rule shuffle_labels:
    input:
        "results/discrimination/{dataset}/rates.nc",
    output:
        "results/discrimination/{dataset}/controls.nc",
    log:
        "results/logs/discrimination/{dataset}/controls.log",
    conda:
        ENVIRONMENT
    threads: 8
    resources:
        mem_mb=4000,
        runtime=240,
    params:
        recipe=lambda w: recipe(
            "discrimination/controls",
            w.dataset,
            pick(
                settings.discrimination,
                "decoders population_sizes populations splits shuffles",
                seed=settings.seed,
            ),
        ),
    message:
        "{wildcards.dataset}: scoring shuffled labels"
    shell:
        command("discrimination/controls")


rule fit_weights:
    input:
        "results/discrimination/{dataset}/rates.nc",
    output:
        "results/discrimination/{dataset}/weights.nc",
    log:
        "results/logs/discrimination/{dataset}/weights.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=4000,
        runtime=30,
    params:
        recipe=lambda w: recipe("discrimination/weights", w.dataset, pick(settings, "seed")),
    message:
        "{wildcards.dataset}: fitting weights"
    shell:
        command("discrimination/weights")


rule work_example:
    input:
        "results/discrimination/{dataset}/recording.nc",
        "results/discrimination/{dataset}/rates.nc",
    output:
        "results/discrimination/{dataset}/example.nc",
    log:
        "results/logs/discrimination/{dataset}/example.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=4000,
        runtime=10,
    params:
        recipe=lambda w: recipe(
            "discrimination/example",
            w.dataset,
            pick(SPIKE_DATA[w.dataset], "example_pair", seed=settings.seed),
        ),
    message:
        "{wildcards.dataset}: working through one stimulus pair"
    shell:
        command("discrimination/example")


rule measure_contrasts:
    input:
        "results/discrimination/{dataset}/rates.nc",
    output:
        "results/discrimination/{dataset}/contrasts.nc",
    log:
        "results/logs/discrimination/{dataset}/contrasts.log",
    conda:
        ENVIRONMENT
    threads: 8
    resources:
        mem_mb=4000,
        runtime=240,
    params:
        recipe=lambda w: recipe(
            "discrimination/contrasts",
            w.dataset,
            pick(settings.discrimination, "populations splits half_samples", seed=settings.seed),
        ),
    message:
        "{wildcards.dataset}: measuring the claims on halves of the trials"
    shell:
        command("discrimination/contrasts")


rule judge_discrimination:
    input:
        "results/discrimination/{dataset}/recording.nc",
        "results/discrimination/{dataset}/contrasts.nc",
    output:
        "results/discrimination/{dataset}/findings.json",
    log:
        "results/logs/discrimination/{dataset}/findings.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=2000,
        runtime=10,
    params:
        recipe=lambda w: recipe("discrimination/findings", w.dataset),
    message:
        "{wildcards.dataset}: judging the claims"
    shell:
        command("discrimination/findings")
