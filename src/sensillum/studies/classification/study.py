"""The study's data sets, one for each question, and its figures."""

from functools import partial

from sensillum.pipeline.study import Datasets, Figure, Study
from sensillum.studies.classification.settings import Asked, Settings
from sensillum.studies.references import in_full

figure = partial(Figure, "classification")


def _traits(asked: Asked) -> list[str]:
    question = asked.question
    traits = {
        "generalises": question["across_time"] or "across" in question,
        "compares": "compare" in question or "replicate" in question,
        "decoders": asked.decoders,
    }
    return [trait for trait, held in traits.items() if held]


def datasets(settings: Settings) -> Datasets:
    return {name: _traits(asked) for name, asked in settings.asked().items()}


STUDY = Study(
    name="classification",
    title="What a population tells about a trial",
    citation=in_full("King and Dehaene, 2014"),
    settings=Settings,
    datasets=datasets,
    data_keys=["recordings", "questions"],
    terms=(
        "Accuracy is balanced: the share of held-out trials that were classified rightly, "
        "averaged over the classes. A pseudo-population joins neurons of different sessions, by "
        "pairing trials of the same class. A corrected p-value allows for all the bins tested. "
        "The crossnobis distance between two classes is in units of the noise, and 0 on average "
        "if they do not differ. Noise correlations are the fluctuations that neurons share from "
        "trial to trial."
    ),
    figures=[
        figure("accuracy", "When the classes can be told apart", ["accuracy"]),
        figure("generalisation", "How generally", ["accuracy"], needs="generalises"),
        figure("comparison", "Groups and replicates", ["accuracy"], needs="compares"),
        figure("decoder_comparison", "The distance decoders", ["decoders"], needs="decoders"),
        figure(
            "population_code",
            "How the population carries them",
            ["curve", "importance", "geometry", "noise"],
        ),
    ],
)
