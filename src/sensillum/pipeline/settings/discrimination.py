"""Settings of the discrimination study."""

from typing import Annotated

from pydantic import Field, PositiveInt

from sensillum.discrimination import options
from sensillum.discrimination.options import Decoder, Scoring
from sensillum.pipeline.settings.base import Seconds, Section


class DiscriminationSettings(Section):
    decoders: Annotated[tuple[Decoder, ...], Field(min_length=1)] = options.DECODERS
    """Decoders to sweep. Claims always use the ones that they are about."""
    scoring: Scoring = options.SCORING
    """held_out, or in_sample as in the publication, which finds differences that are not there."""
    population_sizes: Annotated[list[PositiveInt], Field(min_length=1)] | None = None
    """Unset, 1 to 16 and then doubling. The list always ends at all neurons."""
    durations: Annotated[list[Seconds], Field(min_length=1)] | None = None
    """Seconds from the window's start. Unset, ten. The list always ends at the whole window."""
    populations: Annotated[int, Field(ge=1, le=1000)] = options.POPULATIONS
    """Random populations of each size, drawn afresh for each split."""
    splits: Annotated[int, Field(ge=1, le=1000)] = options.SPLITS
    """Random splits of the trials into halves."""
    shuffles: Annotated[int, Field(ge=5, le=1000)] = options.SHUFFLES
    """Shuffles of the labels, for the chance band and the overfitting figure."""
    half_samples: Annotated[int, Field(ge=5, le=1000)] = options.HALF_SAMPLES
    """Random halves of the trials, for the claims' intervals."""
