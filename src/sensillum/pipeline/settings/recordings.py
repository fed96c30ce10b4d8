"""Settings of spike recordings, read or simulated."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from sensillum.pipeline.settings.base import DataPath, Labels, Seconds, Section
from sensillum.spikes import lobe_model
from sensillum.spikes.sampling import TAU, TimeUnit, Transform, checked_step

Column = Literal["stimulus", "trial", "neuron", "time", "stop", "session"]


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
    """A table with columns stimulus, trial, neuron, time_s."""
    trial_list: DataPath | None = None
    """A table of every trial, silent ones too: stimulus, trial and optionally stop_s."""
    stop: float | None = None
    """When trials ended, in seconds after onset, unless trial_list says."""
    columns: dict[Column, str] = Field(default_factory=dict)
    """Other headers, such as {stimulus: odour, time: t}."""
    time_unit: TimeUnit | None = None
    """s, ms or us, for times in the tables. Unset, they must be plausible as seconds."""
    stimuli: Labels | None = None
    """Stimuli to keep. Unset, all."""
    trials: Labels | None = None
    """Trials to keep, such as [1-10, 12]. Unset, all."""
    neurons: Labels | None = None
    """Neurons to keep. Unset, all."""
    simulated: bool = False
    """Whether figures and claims should call these data simulated."""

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
