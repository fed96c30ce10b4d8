"""The study's data sets and figures."""

from functools import partial

from sensillum.pipeline.study import Datasets, Figure, Study
from sensillum.studies.references import in_full
from sensillum.studies.sparse.settings import Settings

figure = partial(Figure, "sparse", needs="dictionary")


def datasets(settings: Settings) -> Datasets:
    given = settings.sparse
    traits = ["dictionary"]
    if len(given.noise) > 1 or len(given.penalty) > 1:
        traits.append("sweep")
    dictionaries = {
        name: [*traits, "own dictionary"] if data.path else traits
        for name, data in settings.dictionary_data().items()
    }
    return dictionaries | {name: ["recording"] for name in settings.readout_data()}


STUDY = Study(
    name="sparse",
    title="Variability of sparse and dense codes",
    citation=in_full("Asari, Biot and Zador, 2008"),
    terms=(
        "An input of N dimensions is encoded by M neurons, and the dictionary holds what each of "
        "them stands for. The sparse code has the least summed activity (L1 norm), and the dense "
        "code the least summed squares (L2 norm). Gain is how strongly noise in the input moves a "
        "neuron. The lasso trades some error for fewer active neurons. A Fano factor is a spike "
        "count's variance over its mean, and CV a standard deviation over a mean."
    ),
    settings=Settings,
    datasets=datasets,
    data_keys=["dictionaries"],
    also_takes=["recordings"],
    figures=[
        figure(
            "sparse_geometry", "The two codes in a plane", ["plane"], "“Sparse vs. dense coding”"
        ),
        figure(
            "sparse_single_cell",
            "Single cells",
            ["study", "exponents"],
            "“Single-cell variability”",
        ),
        figure("sparse_pairwise", "Pairs of cells", ["study"], "“Pairwise variability”"),
        figure("sparse_population", "The population", ["study"], "“Population variability”"),
        figure("sparse_summary", "Summary", ["study"], "the poster's table"),
        figure("sparse_features", "The features in use", ["study"], needs="own dictionary"),
        figure("sparse_sweep", "Against noise and penalty", ["study"], needs="sweep"),
        figure(
            "sparse_readout",
            "The prediction, on recorded neurons",
            ["readout", "models"],
            needs="recording",
        ),
    ],
)
