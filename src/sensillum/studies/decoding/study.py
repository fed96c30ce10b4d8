"""The study's data sets and figures."""

from functools import partial

from sensillum.pipeline.study import Datasets, Figure, Study
from sensillum.studies.decoding.settings import Settings
from sensillum.studies.references import in_full

BUILT_IN = {"poster_model": ["model"], "rat_movement": ["movement"], "simulated_track": ["cells"]}

figure = partial(Figure, "decoding")
of_model = partial(figure, results=["study"], needs="model")


def datasets(settings: Settings) -> Datasets:
    tracks = {name: ["movement", "cells"] for name in settings.tracks}
    return tracks | {name: ["signal"] for name in settings.signals} or BUILT_IN


STUDY = Study(
    name="decoding",
    title="Decoding a moving stimulus",
    citation=f"{in_full('Huys et al., 2007')}, and its poster",
    terms=(
        "A prior says how the stimulus tends to move: roughly (Ornstein-Uhlenbeck, OU, or a "
        "random walk), smoothly (quadratic exponential) or in between (Matérn). The posterior is "
        "what the spikes and the prior together say of it, and the kernel is the weight that it "
        "gives each spike. KL, the Kullback-Leibler divergence in nats, is how far a decoder's "
        "answer lies from the exact posterior. A recoder turns the spikes into others, which can "
        "be read one by one."
    ),
    settings=Settings,
    datasets=datasets,
    data_keys=["tracks", "signals"],
    figures=[
        figure(
            "gp_priors",
            "Priors and real movement",
            ["movement"],
            "“Natural temporal priors”",
            needs="movement",
        ),
        of_model("gp_posterior", "The exact posterior", source="“Exact inference”"),
        of_model("gp_kernels", "The weight of each spike", source="“The structure of the code”"),
        of_model("gp_correlations", "Correlations", source="“Stimulus-induced correlations”"),
        of_model("gp_independent", "Reading spikes one by one", source="“A powerful, simple code”"),
        of_model("gp_recoding", "Recoding", source="“Recoding”"),
        of_model("gp_combination", "Combining two populations", source="“A powerful, simple code”"),
        figure("tracking", "Decoding position from cells", ["scores"], needs="cells"),
        figure("reconstruction", "Decoding a continuous signal", ["scores"], needs="signal"),
    ],
)
