"""The study's data sets and figures."""

from functools import partial

from sensillum.pipeline.study import Datasets, Figure, Study
from sensillum.studies.plume.study import STUDY as PLUME
from sensillum.studies.receptors.settings import Settings

figure = partial(Figure, "receptors")


def datasets(settings: Settings) -> Datasets:
    return {name: [] for name, plume in settings.plume_data().items() if plume.learn}


STUDY = Study(
    name="receptors",
    title="Receptors that read distance",
    citation=f"the closing question of {PLUME.citation}",
    terms=(
        "Intensity receptors follow the concentration, and adapting ones its changes. χ is the "
        "squared error of the predicted distance over that of guessing the mean: 0 is perfect, "
        "and 1 is useless."
    ),
    settings=Settings,
    datasets=datasets,
    data_keys=["plumes"],
    figures=[
        figure("receptor_responses", "Two classes of receptor", ["trials"]),
        figure("receptor_skill", "Distance from spikes", ["skill", "sweep"]),
    ],
)
