"""How well distance is predicted from one set of inputs: χ and its uncertainty."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from sensillum._utils.arrays import Booleans, Floats
from sensillum._utils.seeding import child_seed, stream
from sensillum._utils.threads import thread_map
from sensillum.plume import options, own
from sensillum.plume.learner import KernelRidgeCV
from sensillum.plume.uncertainty import correlation_time, standard_error
from sensillum.plume.whiffs import learner_inputs, measure
from sensillum.plume.windows import Sensors, Windows, time_blocks

FEWEST_WINDOWS = 20


@dataclass(frozen=True)
class Protocol:
    """How windows are drawn, and what learns from them besides or instead of the usual."""

    memory: int
    floor: float
    training_windows: int = options.TRAINING_WINDOWS
    test_windows: int = options.TEST_WINDOWS
    seed: int = 0
    features: own.Features | None = field(default=None, compare=False)
    learner: Any = field(default=None, compare=False)
    threads: int = 1

    @property
    def learner_seed(self) -> int:
        return child_seed(self.seed, "centres") % 2**32

    @property
    def learner_name(self) -> str:
        return KernelRidgeCV.__name__ if self.learner is None else type(self.learner).__name__

    @property
    def feature_sets(self) -> list[str]:
        return [*options.FEATURE_SETS, *own.own_sets(self.features)]

    @property
    def families(self) -> dict[str, Sequence[str]]:
        added = {options.OWN: own.own_sets(self.features)} if self.features else {}
        return {**options.FAMILIES, **added}

    def draw(
        self, sensors: Sensors, among: Booleans, *purpose: str | int
    ) -> tuple[Windows, Windows] | None:
        """Return training and test windows, or None if these points give nothing to learn."""
        if not among.any():
            return None
        rng = stream(self.seed, "windows", *purpose)
        folds, blocks = time_blocks(sensors.series.shape[1], self.memory)
        training = sensors.draw(rng, among, folds, self.training_windows, self.memory, self.floor)
        test = sensors.draw(rng, among, blocks, self.test_windows, self.memory, self.floor)
        for part in (training, test):
            enough = len(part.block) >= FEWEST_WINDOWS and len(part.blocks) > 1
            if not (enough and np.ptp(part.distances[:, 0])):
                return None
        frames = correlation_time(sensors.series[among], self.floor)
        return training, replace(test, persistence=frames / np.diff(blocks).mean())


@dataclass(frozen=True, eq=False)
class Skill:
    """Errors over the test variance, for downwind and crosswind distance.

    `by_block` is (block, 2), padded with NaN, and `predicted` (window, 2). The rest are (2,).
    """

    chi: Floats
    error: Floats
    median: Floats
    validation: Floats
    by_block: Floats
    predicted: Floats


def score(
    training: Windows, test: Windows, inputs: tuple[Floats, Floats], protocol: Protocol
) -> Skill:
    """Learn both distances from the training inputs, and predict them from the test inputs."""
    seed, variance = protocol.learner_seed, _variance(training.distances)
    if protocol.learner is None:
        learner = KernelRidgeCV(random_state=seed)
        learner.fit(inputs[0], training.distances, groups=training.block)
        return judged(test, learner.predict(inputs[1]), learner.validation_error_ / variance)
    predicted = np.full_like(test.distances, np.nan)
    for target in np.flatnonzero(~np.isnan(variance)):
        model = own.fitted(protocol.learner, inputs[0], training.distances[:, target], seed)
        predicted[:, target] = np.ravel(model.predict(inputs[1]))
    error = own.validation_error(
        protocol.learner, inputs[0], training.distances[:, 0], training.block, seed
    )
    return judged(test, predicted, np.array([error, np.nan]) / variance)


def judged(test: Windows, predicted: Floats, validation: Floats) -> Skill:
    squares = (predicted - test.distances) ** 2 / _variance(test.distances)
    blocks = test.blocks
    by_block = np.full((options.TEST_BLOCKS, 2), np.nan)
    by_block[blocks] = [squares[test.block == block].mean(axis=0) for block in blocks]
    return Skill(
        chi=squares.mean(axis=0),
        error=np.array([standard_error(column, test.persistence)[0] for column in by_block.T]),
        median=np.median(squares, axis=0),
        validation=validation,
        by_block=by_block,
        predicted=predicted,
    )


def score_features(
    training: Windows, test: Windows, protocol: Protocol, feature_sets: Sequence[str]
) -> dict[str, Skill]:
    first, second = learner_inputs(
        *(measure(part.values, protocol.floor) for part in (training, test))
    )
    columns = {name: options.columns_of(name) for name in options.FEATURE_SETS}
    inputs = {name: (first[:, chosen], second[:, chosen]) for name, chosen in columns.items()}
    if protocol.features:
        trained, tested = (
            own.own_inputs(protocol.features, part.values, protocol.floor)
            for part in (training, test)
        )
        inputs |= {name: (trained[name], tested[name]) for name in trained}
    skills = thread_map(
        lambda name: score(training, test, inputs[name], protocol), feature_sets, protocol.threads
    )
    return dict(zip(feature_sets, skills, strict=True))


def best_of(family: Sequence[str], skills: dict[str, Skill]) -> str:
    """Choose by downwind validation error. Choosing on the test would flatter large families."""
    return min(family, key=lambda name: skills[name].validation[0])


def _variance(distances: Floats) -> Floats:
    return np.array(
        [column.var() if np.ptp(column) > 1e-9 * column.max() else np.nan for column in distances.T]
    )
