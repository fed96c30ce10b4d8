"""The paragraph of results of one question, and its table."""

import numpy as np
import xarray as xr

from sensillum._utils.errors import counted, listing
from sensillum.classification.options import ALPHA
from sensillum.discrimination.decoders import DECODERS
from sensillum.pipeline.findings import Findings, safe_table
from sensillum.studies.classification.methods import methods

MOST_PAIRS = 6
NOT_DECODED = "The stimulus was not decoded."
NO_METHODS = "No classifier was trained on this recording, for the reason given with its result."


def findings(accuracy: xr.Dataset, **others: xr.Dataset) -> Findings:
    about = accuracy.attrs
    identity = "classification", about["dataset"], about["evidence"]
    if "refusal" in about:
        return Findings(
            *identity,
            f"The recording {about['recording']}.",
            [about["refusal"]],
            [],
            methods=NO_METHODS,
            result=NOT_DECODED,
        )
    description = (
        f"Decoding {about['decode']} ({listing(accuracy['label'].values, 8)}) in the recording "
        f"{about['recording']}."
    )
    return Findings(
        *identity,
        description,
        notes=[*about["cautions"].splitlines(), *about["notes"].splitlines()],
        claims=[],
        result=headline(accuracy),
        paragraph=results(accuracy, **others),
        methods=methods(accuracy, **others),
        downloads=("results.txt", "methods.txt", "accuracy.csv"),
    )


def headline(accuracy: xr.Dataset) -> str:
    at, groups = accuracy.sel(time=accuracy["peak_time"]), _groups(accuracy)
    phrases = [f"{_percent(g['accuracy'])} ({_p(g['p'])})" for _, g in _groups(at)]
    text = (
        f"At {_time(at['time'])}, {accuracy.attrs['decode']} was decoded with an accuracy of "
        f"{_each(accuracy, phrases)}, against a chance of {_percent(accuracy['chance'])}."
    )
    return " ".join(
        filter(None, [text, *(_differences(accuracy)[:1] or [_across_levels(groups[0][1])])])
    )


def results(
    accuracy: xr.Dataset,
    curve: xr.Dataset,
    importance: xr.Dataset,
    geometry: xr.Dataset,
    noise: xr.Dataset,
    decoders: xr.Dataset | None = None,
) -> str:
    about = accuracy.attrs
    sentences = [
        f"We decoded {about['decode']} ({about['classes']} classes, chance "
        f"{_percent(accuracy['chance'])})"
        + (" from simulated data." if about["evidence"] == "simulated" else "."),
    ]
    for opening, group in _groups(accuracy):
        sentences += [f"{opening}, {_when(group)}" if opening else _capital(_when(group))]
        sentences += [_replicates(group), _across_time(group), _across_levels(group)]
    sentences += _differences(accuracy)
    sentences += [_curve(curve), _importance(importance), _geometry(geometry), _noise(noise)]
    if decoders is not None:
        sentences += _decoders(decoders)
    return " ".join(filter(None, [*sentences, *about["cautions"].splitlines()]))


def accuracy_table(accuracy: xr.Dataset) -> str:
    names = ["accuracy", "accuracy_low", "accuracy_high", "p", "chance_low", "chance_high"]
    if "refusal" in accuracy.attrs:
        return safe_table(["time", *names], [])
    frame = accuracy[names].to_dataframe(accuracy["accuracy"].dims).reset_index().round(6)
    return safe_table(list(frame.columns), frame.to_numpy(object).tolist())


def _groups(result: xr.Dataset) -> list[tuple[str, xr.Dataset]]:
    if (column := result.attrs.get("compare")) is None:
        return [("", result)]
    return [
        (f"For {column} {level}", result.sel({column: level})) for level in result[column].values
    ]


def _each(result: xr.Dataset, phrases: list[str]) -> str:
    """Join one phrase for each group, naming the groups."""
    names = result.attrs["groups"].splitlines() or [""]
    *others, last = (f"{a} for {b}" if b else a for a, b in zip(phrases, names, strict=True))
    return f"{', '.join(others)} and {last}" if others else last


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def _percent(value: xr.DataArray | float) -> str:
    return f"{100 * float(value):.1f}%"


def _time(value: xr.DataArray | float) -> str:
    return f"{1000 * float(value):z.6g} ms" if abs(float(value)) < 2 else f"{float(value):.6g} s"


def _p(value: xr.DataArray | float, name: str = "p") -> str:
    return "not tested" if np.isnan(value) else f"{name} = {float(value):.2g}"


def _interval(at: xr.Dataset, name: str, scale: float = 100) -> str:
    low, high = (scale * float(at[f"{name}_{end}"]) for end in ("low", "high"))
    return "no interval" if np.isnan(low) else f"95% CI {low:z.1f} to {high:z.1f}"


def _when(group: xr.Dataset) -> str:
    best = group.isel(time=int(group["accuracy"].argmax("time")))
    several, passed = group.sizes["time"] > 1, int((group["p"] <= ALPHA).sum())
    average = " in a session, on average" if "replicate" in group.attrs else ""
    text = (
        f"with {counted(round(float(group['neurons'])), 'neuron')} and "
        f"{float(group['trials']):.0f} trials{average}, accuracy "
        f"{'peaked at' if several else 'was'} {_percent(best['accuracy'])} "
        f"({_interval(best, 'accuracy')}; {_p(best['p'])}) in the bin centred at "
        f"{_time(best['time'])}."
    )
    if not several or not group.attrs["permutations"]:
        return text
    if group["least_p"] > ALPHA:
        return f"{text} No bin could pass, since p cannot fall below {float(group['least_p']):.2g}."
    if not passed:
        return f"{text} No bin was above chance, after correction over time."
    text += f" It was above chance in {passed} of {group.sizes['time']} bins"
    if group["p"][0] <= ALPHA:
        return f"{text}, from the very first, so information may have begun before the window."
    return (
        f"{text}, first in the one centred at {_time(group['latency'])}; information began between "
        f"{_time(group['latency_low'])} and {_time(group['latency_high'])} (95% CI)."
    )


def _replicates(group: xr.Dataset) -> str:
    if "replicate" not in group.attrs or not group.attrs["permutations"]:
        return ""
    least = group["replicate_p"].min("time").dropna(group.attrs["replicate"])
    return (
        f"Tested one {group.attrs['replicate']} at a time, {int((least <= ALPHA).sum())} of "
        f"{len(least)} were above chance in some bin."
    )


def _across_time(group: xr.Dataset) -> str:
    if "generalisation" not in group or group.sizes["time"] == 1 or not (group["p"] <= ALPHA).any():
        return ""
    best = group.isel(time=int(group["accuracy"].argmax("time")))
    passed = best["test_time"].values[best["generalisation_p"].values <= ALPHA]
    span = f", between {_time(passed[0])} and {_time(passed[-1])}" if len(passed) > 1 else ""
    return (
        f"The classifier trained at {_time(best['time'])} was above chance at {len(passed)} of "
        f"{group.sizes['test_time']} test times{span}."
    )


def _across_levels(group: xr.Dataset) -> str:
    if "transfer" not in group:
        return ""
    at = group.sel(time=group["peak_time"])
    values, same = at["transfer"].values, np.eye(at.sizes["train_level"], dtype=bool)
    p = at["transfer_p"].values[~same]
    tested = f"; {(p <= ALPHA).sum()} of {len(p)} were above chance" if np.isfinite(p).all() else ""
    return (
        f"At {_time(at['time'])}, classifiers trained on one {group.attrs['across']} averaged "
        f"{_percent(values[same].mean())} on the same and {_percent(values[~same].mean())} on "
        f"another (pairs ranged from {_percent(values[~same].min())} to "
        f"{_percent(values[~same].max())}{tested})."
    )


def _differences(accuracy: xr.Dataset) -> list[str]:
    if "difference" not in accuracy:
        return []
    sentences, least = [], float(accuracy["difference_least_p"])
    for pair in accuracy["pair"].values[:MOST_PAIRS]:
        own = accuracy.sel(pair=pair)
        at, passed = own.sel(time=own["peak_time"]), int((own["difference_p"] <= ALPHA).sum())
        sentences.append(
            f"With neurons and trials matched, the difference {pair} at {_time(at['time'])} was "
            f"{100 * float(at['difference']):z.1f} points ({_interval(at, 'difference')}; "
            f"{_p(at['difference_p'], 'corrected p')})"
            + (f", and significant in {passed} of {own.sizes['time']} bins." if passed else ".")
        )
    if (rest := accuracy.sizes["pair"] - MOST_PAIRS) > 0:
        sentences.append(f"{counted(rest, 'more pair is', 'more pairs are')} in accuracy.nc.")
    if accuracy.attrs["permutations"] and least > ALPHA:
        sentences.append(f"No difference could pass, since p cannot fall below {least:.3g}.")
    return sentences


def _curve(curve: xr.Dataset) -> str:
    centre, half = curve["time"].item(), curve.attrs["bin"] / 2
    phrases = [
        f"from {_percent(group['accuracy'][0].item())} to {_percent(group['accuracy'][-1].item())}"
        for _, group in _groups(curve)
    ]
    return (
        f"With {_time(round(centre - half, 9))} to {_time(centre + half)} as one bin, going from "
        f"one neuron to {int(curve['population_size'][-1])} took accuracy {_each(curve, phrases)}."
    )


def _importance(importance: xr.Dataset) -> str:
    contribution = importance["contribution"].values.ravel()
    best = importance.isel(neuron=int(contribution.argmax()))
    if contribution.max() <= 0:
        return ""
    return (
        f"Of {len(contribution)} neurons, {best['neuron'].item()} contributed most, and alone gave "
        f"{_percent(best['alone'].item())}."
    )


def _geometry(geometry: xr.Dataset) -> str:
    labels, phrases = geometry["label"].values, []
    first, second = np.triu_indices(len(labels), 1)
    for _, group in _groups(geometry):
        distances = group["distance"].values[0, first, second]
        ends = [
            f"{distances[i]:z.2g} ({labels[first[i]]} and {labels[second[i]]})"
            for i in dict.fromkeys((distances.argmin(), distances.argmax()))
        ]
        phrases.append(" to ".join(ends))
    return f"Crossnobis distances between the classes were {_each(geometry, phrases)}."


def _noise(noise: xr.Dataset) -> str:
    if "effect" not in noise:
        return ""
    phrases = [
        f"{-100 * group['effect'].item():+z.1f} points ({_p(group['p'].item())})"
        for _, group in _groups(noise)
    ]
    return f"Shuffling away noise correlations changed accuracy by {_each(noise, phrases)}."


def _decoder(name: str) -> str:
    return f"the decoder “{DECODERS[name].label}”"


def _decoders(decoders: xr.Dataset) -> list[str]:
    sentences, most = [], int(decoders["population_size"][-1])
    for name in decoders["decoder"].values:
        own = decoders.sel(decoder=name)
        errors = [_percent(group["error"][-1]) for _, group in _groups(own)]
        needed = [
            f"{number:.1f} neurons"
            if np.isfinite(number)
            else f"more than {counted(most, 'neuron')}"
            for number in np.atleast_1d(own["neurons_needed"])
        ]
        sentences.append(
            f"With {counted(most, 'neuron')}, the error of {_decoder(name)} was "
            f"{_each(own, errors)}. An error of 5% needed {_each(own, needed)}."
        )
        for pair in own["pair"].values[:MOST_PAIRS] if "pair" in own.dims else ():
            at = own.sel(pair=pair)
            text = (
                f"The difference {pair} in that error was {100 * float(at['difference']):z.1f} "
                f"points ({_interval(at, 'difference')}; {_p(at['difference_p'])})"
            )
            if own["neurons_needed"].notnull().all():
                text += (
                    f", and in neurons {float(at['needed_difference']):z.1f} "
                    f"({_interval(at, 'needed_difference', 1)}; {_p(at['needed_difference_p'])})"
                )
            sentences.append(f"{text}.")
    return sentences
