"""What the readers share."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from sensillum.arrays import Booleans, Floats, Labels
from sensillum.labels import label_text
from sensillum.spikes.recording import Recording

HEADERS = {
    "stimulus": "stimulus",
    "trial": "trial",
    "neuron": "neuron",
    "time": "time_s",
    "onset": "onset_s",
    "stop": "stop_s",
    "session": "session",
}


class Loaded(NamedTuple):
    """A recording before selection. `recorded` (trial, neuron) is False where one was not."""

    recording: Recording
    recorded: Booleans | None = None


@dataclass(frozen=True, eq=False)
class Units:
    """Spike times on one clock, and any (start, end) intervals when each unit was observed."""

    labels: Labels
    trains: list[Floats]
    observed: list[Floats] | None = None
    notes: list[str] = field(default_factory=list)


def headers_for(keys: str, named: Mapping[str, str]) -> dict[str, str]:
    return {key: named.get(key, HEADERS[key]) for key in keys.split()}


def as_labels(values: Any) -> Labels:
    """Write values as a table would: 45.0 as 45, and a missing one as nothing."""
    return np.array([label_text(value) for value in values], dtype=str)
