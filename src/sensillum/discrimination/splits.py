"""Every decoder's errors on one stimulus pair, for one split of its trials into halves."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from sensillum._utils.arrays import Floats, Integers
from sensillum.discrimination import design
from sensillum.discrimination.classifiers import classification_errors, neuron_grams
from sensillum.discrimination.decoders import DECODERS, Classifier, Decoder, Distance
from sensillum.discrimination.design import Comparisons, Half, Populations
from sensillum.discrimination.distances import WeightedDistances
from sensillum.discrimination.options import Scoring
from sensillum.discrimination.responses import Pair
from sensillum.discrimination.scoring import held_out_error, in_sample_error

# Distances are made and scored in batches that stay in the processor's cache.
BATCH_VALUES = 200_000


def distance_errors(
    folds: Sequence[Callable[[Populations], Floats]],
    groups: Sequence[Populations],
    compared: Comparisons,
) -> Floats:
    """Return each population size's same/different error, averaged over its populations.

    Each fold gives distances (order, size, comparison) for a batch of populations. Two folds set
    each other's threshold, and are held out. A single fold sets its own, and is in sample.
    """
    comparisons, errors = len(compared.first), []
    for group in groups:
        # Large populations cost most in reading their tables, which a batch does only once.
        rows_at_once = max(BATCH_VALUES // comparisons, group.sizes[-1] // 4)
        orders = max(1, rows_at_once // len(group.sizes))
        total = np.zeros(len(group.sizes))
        for first in range(0, len(group.orders), orders):
            batch = Populations(group.orders[first : first + orders], group.sizes)
            rows = [fold(batch).reshape(-1, comparisons) for fold in folds]
            if len(rows) == 1:
                scored = in_sample_error(rows[0], compared.within)
            else:
                scored = held_out_error(rows[0], rows[1], compared.within)
            total += scored.reshape(-1, len(total)).sum(axis=0)
        errors.append(total / len(group.orders))
    return np.concatenate(errors)


@dataclass(frozen=True, eq=False)
class Halves:
    """A pair's trials in two halves. Classifiers train on either, and are tested on the other."""

    pair: Pair
    groups: list[Populations]
    durations: Integers
    seed: int
    split: int

    def som(self) -> Floats:
        return np.asarray(self._som_and_nearest_mean[0])

    def nearest_mean(self) -> Floats:
        return np.asarray(self._som_and_nearest_mean[1])

    @cached_property
    def _som_and_nearest_mean(self) -> Floats:
        """Train both at once, since nearly all their work is the Gram matrices that they share."""
        one, other = design.draw_halves(self.seed, self.split, self.pair)
        rates = self.pair.rates.take(np.concatenate([*one, *other]), axis=2)
        # An offset that all trials share would drown their differences in a Gram matrix.
        rates -= rates[..., :1].copy()
        starts = design.draw_som_starts(self.seed, self.split, self.pair, rates.shape[2] // 2)
        known = neuron_grams(rates, sum(group.orders.size for group in self.groups), self.durations)
        errors = [
            classification_errors(rates, known, starts, *group, self.durations)
            for group in self.groups
        ]
        return np.concatenate(errors, axis=1)


@dataclass(frozen=True, eq=False)
class Plan:
    """What every stimulus pair shares. `durations` are in samples."""

    decoders: list[Decoder]
    populations_by_split: list[list[Populations]]
    durations: Integers
    scoring: Scoring
    seed: int

    def errors(self, pair: Pair, split: int) -> Floats:
        """Return this split's errors, as (decoder, size, duration)."""
        halves = Halves(pair, self.populations_by_split[split], self.durations, self.seed, split)
        found: dict[Decoder, Floats] = {}
        distances: dict[Decoder, Distance] = {}
        for name in self.decoders:
            if isinstance(decoder := DECODERS[name], Classifier):
                found[name] = decoder.errors(halves)
            else:
                distances[name] = decoder
        if distances:
            score = {"held_out": self._held_out, "in_sample": self._in_sample}[self.scoring]
            found.update(zip(distances, score(pair, [*distances.values()], split), strict=True))
        return np.stack([found[name] for name in self.decoders])

    def _held_out(self, pair: Pair, decoders: list[Distance], split: int) -> Floats:
        groups = self.populations_by_split[split]
        one, other = design.draw_halves(self.seed, split, pair)
        return self._scored(pair, decoders, groups, [(one, other), (other, one)], split)

    def _in_sample(self, pair: Pair, decoders: list[Distance], split: int) -> Floats:
        # With no halves to draw, splits differ only in their populations, so the first does all.
        if split:
            sizes = sum(len(group.sizes) for group in self.populations_by_split[0])
            return np.zeros((len(decoders), sizes, len(self.durations)))
        groups = [
            alike[0]
            if alike[0].sizes[-1] == len(pair.rates)
            else Populations(np.concatenate([group.orders for group in alike]), alike[0].sizes)
            for alike in zip(*self.populations_by_split, strict=True)
        ]
        errors = self._scored(pair, decoders, groups, [(pair.trials, pair.trials)], split)
        return errors * len(self.populations_by_split)

    def _scored(
        self,
        pair: Pair,
        decoders: list[Distance],
        groups: list[Populations],
        trials: list[tuple[Half, Half]],
        split: int,
    ) -> Floats:
        """Score folds of (training, test) trials together, as each sets the other's threshold."""
        folds = []
        for training, test in trials:
            compared = design.draw_comparisons(self.seed, split, test, self.scoring)
            folds.append(
                WeightedDistances(pair.rates, training, compared, decoders, groups, self.durations)
            )
        by_duration = []
        for samples in self.durations:
            for fold in folds:
                fold.extend_to(int(samples))
            by_duration.append(
                [
                    distance_errors([partial(one.squared, f) for f in folds], groups, compared)
                    for one in decoders
                ]
            )
        return np.moveaxis(np.array(by_duration), 0, -1)
