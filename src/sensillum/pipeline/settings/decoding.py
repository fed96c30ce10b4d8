"""Settings of the decoding study, and of tracks."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from sensillum.decoding import options
from sensillum.pipeline.settings.base import DataPath, Labels, Section
from sensillum.spikes.sampling import TimeUnit


class TrackSettings(Section):
    spikes: DataPath
    """A table with columns time_s and unit, or an NWB file."""
    position: DataPath | None = None
    """A table with time_s and the coordinates, or an NWB file. Unset, the spikes' NWB file."""
    coordinates: Annotated[list[str], Field(min_length=1, max_length=2)] | None = None
    """One or two columns of position. In NWB x, y or z; unset, the first two."""
    circular: bool = False
    """Whether the one coordinate is an angle, in radians."""
    series: str | None = None
    """NWB: which SpatialSeries, if there are several."""
    columns: dict[Literal["time", "unit"], str] = Field(default_factory=dict)
    """Other headers, such as {time: t, unit: cluster}."""
    time_unit: TimeUnit = "s"
    """s, ms or us, for both files."""
    units: Labels | None = None
    """Units to keep. Unset, all."""
    span: tuple[float, float] | None = None
    """Start and end of the time to use, in seconds. Unset, all that is tracked."""
    simulated: bool = False
    """Whether figures and claims should call these data simulated."""

    @model_validator(mode="after")
    def _positions_are_named(self) -> Self:
        if (self.position or self.spikes).suffix.lower() != ".nwb" and not (
            self.position and self.coordinates
        ):
            raise ValueError(
                "name the table of positions as position, and its columns as coordinates."
            )
        if self.circular and len(self.coordinates or []) > 1:
            raise ValueError("circular needs a single coordinate, the angle.")
        return self


class DecodingSettings(Section):
    variance: Annotated[float, Field(ge=0.01, le=0.25)] = options.VARIANCE
    """The model stimulus's variance. It must stay within the neurons' range, -2 to 2."""
    timescale: Annotated[float, Field(ge=0.02, le=1)] = options.TIMESCALE
    """Its timescale. The recoders' constants suit the default."""
    tuning_width: Annotated[float, Field(ge=0.05, le=0.2)] = options.TUNING_WIDTH
    """Standard deviation of the model's tuning curves."""
    rate: Annotated[float, Field(ge=50, le=2000)] = options.RATE
    """Summed rate of the model population, in Hz."""
    duration: Annotated[float, Field(ge=5, le=2000)] = options.DURATION
    """Length of each training run and each held-out run."""
    runs: Annotated[int, Field(ge=2, le=100)] = options.RUNS
    """Independent repeats, for the claims' intervals."""
    bin: Annotated[float, Field(ge=0.005, le=2)] = options.BIN
    """Tracks: width of the time bins."""
    smoother: bool = False
    """Tracks: whether to add grid_smoother, which also uses later spikes."""
