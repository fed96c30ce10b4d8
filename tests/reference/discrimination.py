"""The discrimination methods, written as plainly as their definitions."""

import itertools

import numpy as np
from scipy.spatial.distance import pdist

from sensillum.discrimination import design
from sensillum.discrimination.responses import Responses


def divergences(first, second):
    """Return (kl, area) of each dimension, for responses (trial, neuron, time)."""
    bins = max(2, int(np.ceil(np.sqrt(min(len(first), len(second))))))
    kl, area = np.zeros(first.shape[1:]), np.zeros(first.shape[1:])
    for where in np.ndindex(kl.shape):
        a, b = first[:, *where], second[:, *where]
        low, high = min(a.min(), b.min()), max(a.max(), b.max())
        if high - low < 1e-6:
            continue
        edges = np.linspace(low, high, bins + 1)
        edges[1:-1] -= 1e-9 * (high - low) / bins
        count_a, count_b = np.histogram(a, edges)[0], np.histogram(b, edges)[0]
        p, q = ((count + 0.5) / (count + 0.5).sum() for count in (count_a, count_b))
        kl[where] = np.sum((p - q) * np.log(p / q)) / 2
        area[where] = np.abs(count_a / len(a) - count_b / len(b)).sum()
    return kl, area


def weights(decoder, kl, area):
    if decoder == "unweighted":
        return 1.0
    if decoder.startswith("kl"):
        found = kl / kl.mean() if kl.any() else np.ones_like(kl)
    else:
        found = area + 1 - area.mean()
        found[found < 1e-12] = 0
    return found.mean(axis=1, keepdims=True) if decoder.endswith("neuron") else found


def held_out_error(distances, same):
    count = np.count_nonzero(same)
    cut = np.partition(distances, count - 1)[count - 1]
    below, tied = distances < cut * (1 - 5e-12), np.abs(distances - cut) <= cut * 5e-12
    called_same = below + tied * ((count - np.count_nonzero(below)) / np.count_nonzero(tied))
    false_alarms = count - called_same @ same
    return (false_alarms / count + (called_same @ ~same) / (len(same) - count)) / 2


def in_sample_error(distances, same):
    called_same = distances <= distances[:, None] * (1 + 5e-12)
    errors = (~called_same[:, same]).mean(axis=1) + called_same[:, ~same].mean(axis=1)
    return min(errors.min() / 2, 0.5)


def margins(responses, nodes):
    """Squared distance to node 0 minus that to node 1."""
    return responses @ (2 * (nodes[1] - nodes[0])) + (nodes[0] @ nodes[0] - nodes[1] @ nodes[1])


def batch_som(responses, starts):
    tolerance = 1e-10 * np.vdot(responses, responses) / len(responses)
    first = responses[starts[0]]
    others = (responses[i] for i in starts if np.sum((responses[i] - first) ** 2) > tolerance)
    nodes = np.array([first, next(others, first)])
    for neighbour in (0.5, 0.0):
        previous = None
        for _ in range(50):
            wins = margins(responses, nodes) > tolerance
            if not wins.any() or np.array_equal(wins, previous):
                break
            pulls = np.where([~wins, wins], 1.0, neighbour)
            nodes, previous = pulls @ responses / pulls.sum(axis=1, keepdims=True), wins
    return nodes


def classifier_error(decoder, training, test, starts):
    """Responses are (trial, dimension), with the first stimulus in the first half of the rows."""
    second = np.arange(len(training)) >= len(training) / 2
    tolerance = 1e-10 * np.vdot(training, training) / len(training)

    def error(responses):
        margin = margins(responses, nodes)
        return np.where(np.abs(margin) <= tolerance, 0.5, (margin > 0) != second).mean()

    if decoder == "centroid":
        nodes = np.array([training[~second].mean(axis=0), training[second].mean(axis=0)])
        return error(test)
    nodes = batch_som(training, starts)
    naming = np.sign(0.5 - error(training))
    return 0.5 + naming * (error(test) - 0.5)


def folds(pair, seed, split, scoring):
    if scoring == "in_sample":
        return [(pair.trials, pair.trials)]
    halves = design.draw_halves(seed, split, pair)
    return [halves, halves[::-1]]


def fold_errors(decoder, responses, training, test, groups, samples, *, scoring, starts, fitted):
    """Return errors (size, duration), averaged over populations, for one pair of halves."""
    kl, area = fitted
    trained, tested = responses[np.concatenate(training)], responses[np.concatenate(test)]
    second = np.arange(len(tested)) >= len(test[0])
    same = pdist(second[:, None], "hamming") == 0
    score = held_out_error if scoring == "held_out" else in_sample_error
    rows = []
    for group in groups:
        for size in group.sizes:
            errors = np.empty((len(group.orders), len(samples)))
            for (i, order), (j, kept) in itertools.product(
                enumerate(group.orders), enumerate(samples)
            ):
                neurons = order[:size]
                points = tested[:, neurons, :kept]
                if decoder in ("som", "centroid"):
                    flat = trained[:, neurons, :kept].reshape(len(trained), -1)
                    errors[i, j] = classifier_error(
                        decoder, flat, points.reshape(flat.shape), starts
                    )
                    continue
                if decoder != "unweighted":
                    points *= weights(decoder, kl[neurons, :kept], area[neurons, :kept])
                errors[i, j] = score(pdist(points.reshape(len(points), -1)), same)
            rows.append(errors.mean(axis=0))
    return np.array(rows)


def sweep(rates, decoder, sizes, samples, *, populations, splits, scoring, seed, fit=divergences):
    """Return errors (pair, size, duration), with the same random draws as the library."""
    grouped = Responses.of(rates)
    scoring = "held_out" if decoder in ("som", "centroid") else scoring
    errors = np.zeros((len(grouped.pairs), len(sizes), len(samples)))
    for row, names in enumerate(grouped.pairs):
        pair = grouped.pair(names)
        responses = np.ascontiguousarray(pair.rates.transpose(2, 0, 1))
        for split in range(splits):
            groups = design.draw_populations(
                seed, split, len(pair.rates), np.array(sizes), populations
            )
            halves = folds(pair, seed, split, scoring)
            for training, test in halves:
                weighted = decoder.startswith(("kl", "area"))
                errors[row] += fold_errors(
                    decoder, responses, training, test, groups, samples, scoring=scoring,
                    starts=design.draw_som_starts(seed, split, pair, 2 * len(training[0])),
                    fitted=fit(*(responses[t] for t in training)) if weighted else (None, None),
                ) / (splits * len(halves))  # fmt: skip
    return errors
