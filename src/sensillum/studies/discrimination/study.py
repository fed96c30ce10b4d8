"""The study's data sets and figures."""

from functools import partial

from sensillum.pipeline.study import Datasets, Figure, Study
from sensillum.studies.discrimination.settings import Settings
from sensillum.studies.references import in_full

figure = partial(Figure, "discrimination")


def datasets(settings: Settings) -> Datasets:
    return {name: [] for name in settings.spike_data()}


STUDY = Study(
    name="discrimination",
    title="Telling stimuli apart from population spike trains",
    citation=in_full("Marsat, Daly and Drew, 2023"),
    terms=(
        "Spikes are smoothed with a time constant τ. An error is the share of wrong judgements, "
        "and 50% is chance. Distances between trials are weighted by how much two stimuli's "
        "histograms of rates differ: by their Kullback-Leibler divergence (KL), or by the area "
        "between them. A self-organising map (SOM) learns without labels."
    ),
    settings=Settings,
    datasets=datasets,
    data_keys=["recordings"],
    figures=[
        figure("recording", "The recording, and controls for drift", ["overview"]),
        figure(
            "wed_method", "The weighted Euclidean distance", ["example"], "supplementary figure 1"
        ),
        figure("som_method", "The self-organising map", ["example"], "supplementary figure 2"),
        figure(
            "weightings",
            "Error under each weighting",
            ["sweep", "summary", "statistics"],
            "supplementary figure 3",
        ),
        figure(
            "neuron_weights",
            "The neurons that matter",
            ["example", "weights"],
            "supplementary figure 4",
        ),
        figure(
            "duration", "Error against response duration", ["summary"], "supplementary figure 5"
        ),
        figure(
            "method_comparison",
            "All decoders against chance",
            ["sweep", "summary", "controls", "metrics"],
        ),
        figure("statistics", "Intervals and tests", ["statistics", "taus"]),
        figure("overfitting", "In-sample beside held-out error", ["controls"]),
    ],
)
