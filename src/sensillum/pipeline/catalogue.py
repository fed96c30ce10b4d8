"""Every figure: its study, its source and the results that it draws."""

from dataclasses import dataclass

from sensillum.pipeline.locations import REPORT


@dataclass(frozen=True)
class Figure:
    """A figure, drawn by ``sensillum.figures.<name>.draw`` from ``<input>.nc`` files."""

    study: str
    name: str
    title: str
    source: str
    inputs: tuple[str, ...]

    def path(self, dataset: str, suffix: str = "png") -> str:
        return f"results/figures/{self.study}/{dataset}/{self.name}.{suffix}"

    def caption(self) -> str:
        return (REPORT / self.study / f"{self.name}.rst").read_text(encoding="utf-8")


@dataclass(frozen=True)
class Study:
    title: str
    citation: str
    figures: tuple[Figure, ...]


def _study(
    name: str, title: str, citation: str, *rows: tuple[str, str, str, str]
) -> dict[str, Study]:
    figures = tuple(Figure(name, *row[:3], tuple(row[3].split())) for row in rows)
    return {name: Study(title, citation, figures)}


STUDIES = _study(
    "discrimination",
    "Telling stimuli apart from population spike trains",
    "Marsat, Daly and Drew, Frontiers in Neuroscience, 2023, doi:10.3389/fnins.2023.1175629",
    ("wed_method", "The weighted Euclidean distance", "supplementary figure 1", "example"),
    ("som_method", "The self-organising map", "supplementary figure 2", "example"),
    ("weightings", "Error under each weighting", "supplementary figure 3", "sweep summary"),
    ("neuron_weights", "The weight of each neuron", "supplementary figure 4", "example"),
    ("duration", "Error against response duration", "supplementary figure 5", "summary"),
    ("method_comparison", "All decoders against chance", "", "sweep summary controls"),
    ("overfitting", "In-sample beside held-out error", "", "controls"),
)

FIGURES = {figure.name: figure for study in STUDIES.values() for figure in study.figures}
