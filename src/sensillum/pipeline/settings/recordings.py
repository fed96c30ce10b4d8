"""Settings of spike recordings, read or simulated."""

from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field, PositiveFloat, model_validator

from sensillum.pipeline.settings.base import DataPath, Labels, Seconds, Section
from sensillum.spikes import lobe_model
from sensillum.spikes.sampling import (
    TAU,
    SpikeTimeUnit,
    Transform,
    checked_step,
    per_second,
    span_for,
)

Column = Literal["stimulus", "trial", "neuron", "time", "onset", "stop", "session"]


class ResponseSettings(Section):
    window: tuple[float, float]
    """Start and end of the response, in seconds after stimulus onset."""
    tau: Seconds = TAU
    """Time constant of the alpha kernel."""
    step: Seconds | None = None
    """Time between samples of the rate; at most tau. Unset, it is tau / 2."""
    transform: Transform = "none"
    """none, or sqrt to tame loud neurons."""
    example_pair: tuple[str, str] | None = None
    """The two stimuli that illustrate the methods. Unset, the first two."""

    @model_validator(mode="after")
    def _samples_fit_the_window(self) -> Self:
        checked_step(self.window, self.tau, self.step)
        return self

    @model_validator(mode="after")
    def _example_is_a_pair(self) -> Self:
        if self.example_pair and len(set(self.example_pair)) < 2:
            raise ValueError("example_pair must name two different stimuli.")
        return self


class RecordingSettings(ResponseSettings):
    path: DataPath
    """A table (stimulus, trial, neuron, time_s), NWB or MATLAB file, or Phy or raster folder."""
    events: DataPath | None = None
    """For spikes on one clock: a table of stimulus, onset_s, and optionally stop_s and trial."""
    trial_list: DataPath | None = None
    """A table of every trial, silent ones too: stimulus, trial and optionally stop_s."""
    stop: float | None = None
    """When trials ended, in seconds after onset, unless trial_list says. It overrules events."""
    columns: dict[Column, str] = Field(default_factory=dict)
    """Other headers, such as {stimulus: odour, time: t}."""
    time_unit: SpikeTimeUnit | None = None
    """s, ms, us or samples. Unset, times must be plausible as seconds."""
    events_time_unit: SpikeTimeUnit | None = None
    """The events' unit, if it differs."""
    sample_rate: PositiveFloat | None = None
    """In Hz, for times in samples. A Phy folder gives its own."""
    table: str | None = None
    """NWB: the interval table of events. Unset, trials."""
    variable: str | None = None
    """MATLAB: the cell array of spike times, if there are several."""
    axes: list[Literal["stimulus", "trial", "neuron"]] | None = None
    """MATLAB: the order of its axes, such as [trial, neuron], if their lengths do not tell."""
    quality: Labels | None = None
    """Phy: the labels of the clusters to keep. Unset, good."""
    blocked: bool | None = None
    """Whether each stimulus's trials came together. Unset, their order says, if it is known."""
    stimuli: Labels | None = None
    """Stimuli to keep. Unset, all."""
    trials: Labels | None = None
    """Trials to keep, such as [1-10, 12]. Unset, all."""
    neurons: Labels | None = None
    """Neurons to keep. Unset, all."""
    simulated: bool = False
    """Whether figures and claims should call these data simulated."""

    def files(self) -> dict[str, Path]:
        """Return the paths that are given, by the name of the reader's argument."""
        paths = {key: getattr(self, key) for key in ("path", "events", "trial_list")}
        return {key: path for key, path in paths.items() if path}

    def reading_options(self) -> dict[str, object]:
        """Return what the reader needs. Only spikes on one clock depend on the window."""
        options = self.model_dump(
            exclude={*ResponseSettings.model_fields, "path", "events", "trial_list"}
        )
        on_one_clock = self.events or self.path.suffix.lower() == ".nwb" or "onset" in self.columns
        return options | {
            "files": list(self.files()),
            "span": span_for(self.window, self.tau) if on_one_clock else None,
        }

    @model_validator(mode="after")
    def _units_are_complete(self) -> Self:
        for unit in (self.time_unit, self.events_time_unit):
            per_second(unit, self.sample_rate)
        if self.events and self.trial_list:
            raise ValueError("events already list the trials. Leave trial_list out.")
        return self

    @model_validator(mode="after")
    def _window_ends_in_time(self) -> Self:
        if self.stop is not None and self.window[1] > self.stop:
            raise ValueError(f"window ends after stop, {self.stop:g} s. End the window earlier.")
        return self


class LobeSettings(ResponseSettings):
    window: tuple[float, float] = lobe_model.WINDOW
    """Start and end of the response, within -0.5 to 1 s of odour onset."""
    odours: Annotated[int, Field(ge=2, le=200)] = lobe_model.ODOURS
    """Number of odours."""
    neurons: Annotated[int, Field(ge=1, le=10_000)] = lobe_model.NEURONS
    """Number of neurons."""
    trials: Annotated[int, Field(ge=4, le=2000)] = lobe_model.TRIALS
    """Trials of each odour."""

    @model_validator(mode="after")
    def _window_is_simulated(self) -> Self:
        first, last = lobe_model.SPAN
        if self.window[0] < first or self.window[1] > last:
            raise ValueError(f"window must lie within the simulated {first:g} to {last:g} s.")
        return self
