# Model receptors, driven by each plume that distances are learnt from.


rule read_distance_from_spikes:
    input:
        "results/plume/{dataset}/concentration.nc",
        "results/plume/{dataset}/field.nc",
    output:
        "results/receptors/{dataset}/skill.nc",
    log:
        "results/logs/receptors/{dataset}/skill.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(LEARNING.megabytes),
        runtime=growing(LEARNING.minutes, 0.01),
    params:
        recipe=lambda w: recipe(
            "receptors/skill",
            w.dataset,
            pick(PLUME_DATA[w.dataset], "memory", **WINDOWS, **settings.receptors.model_dump()),
        ),
    message:
        "{wildcards.dataset}: reading distance from receptors"
    shell:
        command("receptors/skill")


rule record_receptors:
    input:
        "results/plume/{dataset}/concentration.nc",
        "results/plume/{dataset}/field.nc",
    output:
        "results/receptors/{dataset}/trials.nc",
    log:
        "results/logs/receptors/{dataset}/trials.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(3000),
        runtime=growing(60),
    params:
        recipe=lambda w: recipe(
            "receptors/trials",
            w.dataset,
            pick(PLUME_DATA[w.dataset], "memory", seed=settings.seed),
        ),
    message:
        "{wildcards.dataset}: recording receptors at several distances"
    shell:
        command("receptors/trials")


rule sweep_receptors:
    input:
        "results/receptors/{dataset}/trials.nc",
    output:
        "results/receptors/{dataset}/sweep.nc",
    log:
        "results/logs/receptors/{dataset}/sweep.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=2000,
        runtime=15,
    params:
        recipe=lambda w: recipe(
            "receptors/sweep",
            w.dataset,
            pick(settings.discrimination, "populations splits", seed=settings.seed),
        ),
    message:
        "{wildcards.dataset}: telling distances apart"
    shell:
        command("receptors/sweep")


rule judge_receptors:
    input:
        "results/receptors/{dataset}/skill.nc",
    output:
        "results/receptors/{dataset}/findings.json",
    log:
        "results/logs/receptors/{dataset}/findings.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=2000,
        runtime=15,
    params:
        recipe=lambda w: recipe("receptors/findings", w.dataset),
    message:
        "{wildcards.dataset}: judging the hypothesis"
    shell:
        command("receptors/findings")
