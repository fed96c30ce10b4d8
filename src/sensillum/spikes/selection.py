"""Choosing stimuli, trials and neurons by label."""

import re
from collections.abc import Sequence

import numpy as np

from sensillum.arrays import Booleans, Labels
from sensillum.errors import InputError, suggestion

Choice = Sequence[str | int] | None


def chosen(labels: Labels, wanted: Choice, key: str) -> Booleans:
    """Mark the wanted labels, or all if `wanted` is None. `key` names the option in errors."""
    if wanted is None:
        return np.ones(len(labels), dtype=bool)
    present = dict.fromkeys(labels.tolist())
    names = [str(name) for name in wanted]
    if not names:
        raise InputError(f"{key}: the list is empty. Leave it out to use them all.")
    for name in names:
        if name not in present:
            raise InputError(f"{key}: the data have no {name!r}. {suggestion(name, present)}")
    return np.isin(labels, names)


def chosen_trials(labels: Labels, wanted: Choice) -> Booleans:
    """As `chosen`, but numbers match by value and ``"3-10"`` stands for a range."""
    if wanted is None:
        return chosen(labels, None, "trials")
    present = dict.fromkeys(labels.tolist())
    names = []
    for name in map(str, wanted):
        span = re.fullmatch(r"(\d+)(?:\s*-\s*(\d+))?", name)
        if span and name not in present:
            numbers = range(int(span[1]), int(span[2] or span[1]) + 1)
            names += [text for text in present if text.isdecimal() and int(text) in numbers] or [
                name
            ]
        else:
            names.append(name)
    return chosen(labels, names, "trials")
