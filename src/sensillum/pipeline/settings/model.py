"""Every setting, and which studies and data sets follow from them."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from sensillum.pipeline.settings.base import DatasetName, Section
from sensillum.pipeline.settings.discrimination import DiscriminationSettings
from sensillum.pipeline.settings.recordings import LobeSettings, RecordingSettings, ResponseSettings
from sensillum.spikes.sampling import checked_step

Study = Literal["discrimination"]


class Settings(Section):
    seed: Annotated[int, Field(ge=0, lt=2**63)] = 0
    """Seed of every random choice."""
    studies: Annotated[list[Study], Field(min_length=1)] | None = None
    """Studies to run. Unset, those of the data sets named here or, if there are none, all."""
    recordings: dict[DatasetName, RecordingSettings] = Field(default_factory=dict)
    """Your spike recordings, by name. They replace the simulated antennal lobe."""
    simulated_lobe: LobeSettings = Field(default_factory=LobeSettings)
    """The built-in recording."""
    discrimination: DiscriminationSettings = Field(default_factory=DiscriminationSettings)
    """Telling stimuli apart from population spike trains."""

    def spike_data(self) -> dict[str, ResponseSettings]:
        """Return the recordings to analyse: the user's, or else the built-in one."""
        return dict(self.recordings) or {"simulated_lobe": self.simulated_lobe}

    def datasets(self) -> dict[str, list[str]]:
        """Return the names of the data sets of each study that runs."""
        available: dict[Study, list[str]] = {"discrimination": list(self.spike_data())}
        named: dict[Study, bool] = {"discrimination": bool(self.recordings)}
        studies = self.studies or [study for study in named if named[study]] or list(available)
        return {study: names for study, names in available.items() if study in studies}

    @model_validator(mode="after")
    def _names_stay_distinct(self) -> Self:
        for names in self.datasets().values():
            if len({name.casefold() for name in names}) < len(names):
                raise ValueError(
                    f"{', '.join(names)}: names that differ only in case share a folder on some "
                    "disks. Rename one."
                )
        return self

    @model_validator(mode="after")
    def _durations_hold_a_sample(self) -> Self:
        shortest = min(self.discrimination.durations or [float("inf")])
        for name, data in self.spike_data().items():
            if shortest < (step := checked_step(data.window, data.tau, data.step)):
                raise ValueError(
                    f"discrimination.durations: {shortest:g} s holds no sample of {name}. "
                    f"Use at least its step, {step:g} s."
                )
        return self
