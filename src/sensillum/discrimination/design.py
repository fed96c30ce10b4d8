"""The random choices of a sweep: populations, halves of the trials, and pairs of trials."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from sensillum._utils.arrays import Integers
from sensillum._utils.seeding import stream
from sensillum.discrimination.options import MOST_COMPARISONS, Scoring
from sensillum.discrimination.responses import Pair, Trials

Half = tuple[Integers, Integers]


class Populations(NamedTuple):
    """Random populations: for each size, the first neurons of each row of `orders`.

    Every size thus gets uniformly random populations, and a larger one costs only its additions.
    """

    orders: Integers
    sizes: Integers


@dataclass(frozen=True, eq=False)
class Comparisons:
    """Pairs of trials. The first `within` share a stimulus, and the rest do not."""

    first: Integers
    second: Integers
    within: int


def draw_populations(
    seed: int, split: int, neurons: int, sizes: Integers, count: int
) -> list[Populations]:
    """Draw `count` populations of each size, but the one whole population only once."""
    partial = sizes[sizes < neurons]
    groups = []
    if len(partial):
        orders = stream(seed, "populations", split).random((count, neurons)).argsort(axis=1)
        groups.append(Populations(np.ascontiguousarray(orders[:, : partial[-1]]), partial))
    if sizes[-1] == neurons:
        groups.append(Populations(np.arange(neurons).reshape(1, -1), sizes[-1:]))
    return groups


def among_drawn(drawn: list[list[Populations]]) -> tuple[Integers, list[list[Populations]]]:
    """Return the neurons that any population holds, and the populations as positions in those."""
    used = np.unique(np.concatenate([group.orders.ravel() for split in drawn for group in split]))
    return used, [
        [Populations(used.searchsorted(group.orders), group.sizes) for group in split]
        for split in drawn
    ]


def draw_halves(seed: int, split: int, pair: Trials) -> tuple[Half, Half]:
    """Draw two disjoint halves, each with equally many trials of both stimuli.

    With unequal counts the error would depend on which stimulus has more trials.
    """
    size = min(map(len, pair.trials)) // 2
    first, second = (
        stream(seed, "halves", split, name).permutation(trials)
        for name, trials in zip(pair.names, pair.trials, strict=True)
    )
    return (first[:size], second[:size]), (first[size : 2 * size], second[size : 2 * size])


def shuffle_labels(seed: int, shuffle: int, pair: Pair) -> Pair:
    """Deal a pair's trials out afresh, keeping each stimulus's count."""
    trials = stream(seed, "labels", shuffle, *pair.names).permutation(np.concatenate(pair.trials))
    count = len(pair.trials[0])
    return replace(pair, trials=(trials[:count], trials[count:]))


def draw_comparisons(
    seed: int, split: int, half: Half, scoring: Scoring = "held_out"
) -> Comparisons:
    """Pair up trials: all pairs or, past `MOST_COMPARISONS` of a kind, a random subset."""
    within, between = _all_pairs(len(half[0]), len(half[1]))
    if max(len(within), len(between)) > (most := MOST_COMPARISONS[scoring]):
        rng = stream(seed, "comparisons", split)
        within, between = (
            rng.choice(pairs, min(len(pairs), most), replace=False) for pairs in (within, between)
        )
    first, second = np.concatenate(half)[np.concatenate([within, between]).T]
    return Comparisons(first.copy(), second.copy(), len(within))


def draw_som_starts(seed: int, split: int, pair: Pair, trials: int) -> Integers:
    """Order the training trials at random, blind to their labels; the SOM starts on the first."""
    return stream(seed, "som", split, *pair.names).permutation(trials)


def _all_pairs(first_count: int, second_count: int) -> tuple[Integers, Integers]:
    pairs = np.column_stack(np.triu_indices(first_count + second_count, 1))
    same = (pairs[:, 0] < first_count) == (pairs[:, 1] < first_count)
    return pairs[same], pairs[~same]
