"""The study's data sets and figures."""

from functools import partial

from sensillum.pipeline.study import Datasets, Figure, Study
from sensillum.studies.plume.kept import keep_if_only_copy
from sensillum.studies.plume.settings import Settings
from sensillum.studies.references import in_full

figure = partial(Figure, "plume")
learnt = partial(figure, needs="learnt")


def datasets(settings: Settings) -> Datasets:
    traits: dict[str, list[str]] = {}
    for name, plume in settings.plume_data().items():
        traits[name] = ["learnt"] if plume.learn else []
        if plume.source is not None:
            traits[name].append("located")
        if name in settings.flow_cases():
            traits[name].append("solved")
    # One figure compares all plumes, and stands with the first.
    for name, _ in settings.memories[:1]:
        traits[name].append("first")
    return traits


def guard_exports(settings: Settings) -> None:
    for name in settings.plumes:
        keep_if_only_copy(name)


STUDY = Study(
    name="plume",
    title="Learning the distance to an odour source",
    citation=f"{in_full('Rigolli et al., 2022')}, and its poster",
    terms=(
        "χ is the squared error of the predicted distance over that of guessing the mean: 0 is "
        "perfect, and 1 is useless. Odour is detected when it exceeds a floor, and the cone is "
        "where that often happens. It comes in whiffs, with blanks between them. Features fall "
        "into two families: intensity features measure how strong the odour is, and timing "
        "features when it comes and goes. A plane is a horizontal slice of the plume."
    ),
    settings=Settings,
    datasets=datasets,
    data_keys=["plumes"],
    before_jobs=guard_exports,
    figures=[
        figure(
            "plume_flow",
            "The built-in flow",
            ["views"],
            "the poster's simulation",
            needs="solved",
            has_film=True,
        ),
        figure("plume_field", "The plume and its cone", ["field"], "the poster's odour fields"),
        figure("plume_statistics", "How turbulent the plume is", ["statistics"], needs="located"),
        learnt("plume_features", "Five features of the odour", ["profiles"], "the poster's inputs"),
        learnt(
            "plume_prediction", "Predicted distance", ["skill"], "the poster's learning problem"
        ),
        learnt("plume_height", "Ranking by height", ["skill"], "the poster's ranking by height"),
        learnt(
            "plume_distance", "Ranking near and far", ["skill"], "the poster's ranking by distance"
        ),
        learnt("plume_sensitivity", "What the ranking depends on", ["sensitivity"]),
        figure(
            "plume_transfer",
            "Models on other planes and plumes",
            [],
            needs="first",
            shared=["transfer"],
        ),
    ],
)
