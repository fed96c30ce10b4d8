import inspect
import io
import re
from functools import cache
from pathlib import Path

import matplotlib
import numpy as np
import pytest
import xarray as xr
from matplotlib.figure import Figure
from matplotlib.text import Text

from sensillum import (
    InputError,
    classification,
    decoding,
    discrimination,
    information,
    plot,
    plume,
    spikes,
)
from sensillum.decoding.gp.movement import fit_movement
from sensillum.plume.orientation import Orientation
from sensillum.plume.profiles import feature_profiles
from sensillum.plume.record import Record
from sensillum.plume.skill import Protocol
from sensillum.plume.statistics import plume_statistics
from sensillum.plume.survey import survey
from sensillum.studies.registry import FIGURES
from tests.making import as_plume

FEW = {"populations": 2, "splits": 1}
WINDOW = (0, 0.2)
WINDOWS = {"training_windows": 100, "test_windows": 100}
QUESTION = {"decode": "stimulus", "compare": "area", "repeats": 1, "folds": 2, "permutations": 19}
TIME = np.arange(400) / 10
PATH = np.sin(TIME + 1)


@cache
def lobe():
    return spikes.simulate_antennal_lobe(np.random.default_rng(0), odours=3, neurons=4, trials=8)


@cache
def rates():
    return spikes.convolve(lobe(), WINDOW)


@cache
def swept():
    return discrimination.sweep(rates(), **FEW)


@cache
def summary():
    return discrimination.summarise(swept())


@cache
def intervals():
    return discrimination.intervals(rates(), half_samples=3, **FEW)


def counts():
    return np.random.default_rng(0).poisson(2 + PATH[:, None], (400, 2))


def odour(planes=1, rows=1):
    return as_plume(
        np.random.default_rng(0).lognormal(0, 1, (200, planes, rows, 8)) / 2 ** np.arange(8)
    )


@cache
def learnt():
    return plume.learn_distance(odour(), [0, 0], **WINDOWS)


@cache
def classified():
    counted = spikes.count(lobe(), WINDOW, 0.1)
    return classification.classify(counted, across="concentration", across_time=True, **QUESTION)


RESULTS = {
    "recording": lambda: discrimination.overview(lobe(), rates(), splits=1),
    "wed_method": lambda: discrimination.worked_example(lobe(), rates()),
    "som_method": lambda: discrimination.worked_example(lobe(), rates()),
    "weightings": summary,
    "duration": summary,
    "method_comparison": summary,
    "neuron_weights": lambda: discrimination.neuron_importance(rates()),
    "statistics": intervals,
    "overfitting": lambda: discrimination.controls(rates(), shuffles=2, **FEW),
    "accuracy": lambda: classification.classify(
        spikes.count(lobe(), WINDOW, 0.1), "stimulus", repeats=1, permutations=19, allow_blocks=True
    ),
    "signal_information": lambda: information.recorded_bounds(counts(), PATH, 0.01),
    "reconstruction": lambda: decoding.reconstruct(counts(), PATH, 0.1),
    "tracking": lambda: decoding.decode_track(
        decoding.Track.of(TIME, np.arange(400) % 2, TIME, PATH)
    ),
    "generalisation": classified,
    "comparison": classified,
    "decoder_comparison": lambda: classification.compare_decoders(
        rates(), decoders=["centroid"], **QUESTION
    ),
    "plume_height": learnt,
    "plume_distance": learnt,
    "plume_prediction": learnt,
    "plume_transfer": lambda: plume.transfer_distance(
        {"my_tank": {"concentration": odour(2)}}, source=[0, 0, 0], **WINDOWS
    ),
}


def texts(figure):
    return [text for text in figure.findobj(Text) if text.get_visible() and text.get_text()]


def takes_axes(name):
    return "axes" in inspect.signature(getattr(plot, name)).parameters


def test_every_target_has_a_function_that_takes_the_workflows_results():
    assert set(plot.__all__) == set(FIGURES)
    for name, figure in FIGURES.items():
        inspect.signature(getattr(plot, name)).bind(**figure.inputs("any"))


def test_every_study_has_a_main_panel_and_the_manual_lists_them():
    panels = {name for name in FIGURES if takes_axes(name)}
    assert {FIGURES[name].study for name in panels} == {one.study for one in FIGURES.values()}
    manual = (Path(__file__).parents[2] / "docs/figures.md").read_text("utf-8")
    table = manual.split("| Figure | Main panel |")[1].split("\n\n")[0]
    assert set(re.findall(r"(?m)^\| `(\w+)`", table)) == panels


@pytest.mark.parametrize("name", RESULTS)
def test_one_result_from_python_is_enough(name):
    result, before = RESULTS[name](), dict(matplotlib.rcParams)
    figure = getattr(plot, name)(result)
    assert any(axes.has_data() for axes in figure.axes)
    assert not [text for text in texts(figure) if re.search(r"[a-z]_[a-z]", text.get_text())]
    if takes_axes(name):
        own = Figure()
        mine, other = own.subplots(1, 2)
        with matplotlib.rc_context({"font.size": 21}):
            assert getattr(plot, name)(result, axes=mine) is own
        assert mine.has_data()
        assert not other.has_data()
        assert not mine.get_title("left")
    assert dict(matplotlib.rcParams) == before


def test_a_panel_shows_the_results_numbers_in_the_users_style():
    with matplotlib.rc_context({"font.size": 14, "font.family": "serif"}):
        axes = Figure().subplots()
        plot.weightings(summary(), axes=axes, decoder="area")
        pairs = Figure().subplots()
        plot.statistics(intervals(), axes=pairs)
    expected = summary().mean_error.sel(decoder="area").isel(duration=-1)
    np.testing.assert_array_equal(axes.lines[0].get_ydata(), expected)
    assert axes.spines["top"].get_visible()
    for text in texts(axes.figure) + texts(pairs.figure):
        assert text.get_size() >= 13
        assert text.get_family() == ["serif"]


def panel(name, *results, **choices):
    axes = Figure().subplots()
    getattr(plot, name)(*results, axes=axes, **choices)
    return axes


def test_marks_lie_inside_the_panel_and_clear_of_the_curves():
    perfect = classified().copy()
    for name, value in {"accuracy": 1, "accuracy_high": 1, "p": 0.01, "latency": 0.05}.items():
        perfect[name] = xr.full_like(perfect[name], value)
    axes = panel("accuracy", perfect)
    low, high = axes.get_ylim()

    def heights(marker):
        shares = [line.get_ydata()[0] for line in axes.lines if line.get_marker() == marker]
        assert len(set(shares)) == 2
        assert all(0.025 < share < 0.975 for share in shares)
        return low + np.array(shares) * (high - low)

    assert heights("s").min() > 1.02
    assert heights("^").max() < -0.02
    assert axes.get_legend().get_window_extent().y0 >= axes.bbox.y1 - 1


def test_a_figure_without_significant_bins_fills_its_width():
    figure = plot.comparison(classified().assign(difference_p=classified().difference_p * 0 + 1))
    figure.draw_without_rendering()
    assert figure.axes[0].get_position().x0 < 0.1


@pytest.mark.parametrize(
    ("p", "sides"), [([[1, 1], [1, 1]], 0), ([[0, 0], [0, 0]], 8), ([[1, 0], [1, 1]], 4)]
)
def test_the_outline_encloses_the_cells_that_pass(p, sides):
    result = classified().copy(deep=True)
    result["generalisation_p"][:] = p
    axes = panel("generalisation", result, group="ventral")
    np.testing.assert_array_equal(
        axes.collections[0].get_array(), result.generalisation.sel(area="ventral")
    )
    corners = np.reshape([line.get_xydata() for line in axes.lines], (-1, 3, 2))[:, :2]
    assert len(corners) == sides
    if sides == 4:
        assert set(map(tuple, corners.reshape(-1, 2).round(6))) == {
            (0.1, 0),
            (0.2, 0),
            (0.1, 0.1),
            (0.2, 0.1),
        }


def test_the_chosen_part_of_a_classification_is_drawn():
    axes = panel("accuracy", classified(), panel="confusion", group="ventral")
    expected = classified().confusion.sel(area="ventral", time=classified().peak_time)
    np.testing.assert_array_equal(axes.collections[0].get_array(), expected)

    whole = spikes.count(lobe(), WINDOW, 0.2)
    curve = classification.neuron_curve(whole, subsets=2, **QUESTION)
    np.testing.assert_array_equal(
        panel("population_code", curve).lines[0].get_ydata(),
        curve.accuracy.sel(area="dorsal").isel(time=-1),
    )
    geometry = classification.crossnobis(whole, **QUESTION)
    mesh = panel("population_code", geometry=geometry).collections[0]
    assert mesh.get_clim()[0] == geometry.distance.min() < 0


def test_the_raster_has_every_spike_in_its_trials_row():
    overview = RESULTS["recording"]()
    lines = panel("recording", overview).lines[:3]
    ends = np.concatenate([line.get_xydata() for line in lines]).reshape(-1, 3, 2)[:, :2]
    row = overview.trial_stimulus.values.argsort(kind="stable").argsort()[overview.spike_trial]
    assert sorted(map(tuple, ends.mean(axis=1))) == sorted(
        zip(overview.spike_time.values, row, strict=True)
    )


def test_a_ranking_puts_each_error_beside_its_name():
    axes = panel("plume_height", learnt())
    names = [
        label.get_text().replace(" + ", "+").removesuffix(" five")
        for label in axes.get_yticklabels()
    ]
    chi, rows = np.concatenate([bars[0].get_xydata() for bars in axes.containers]).T
    np.testing.assert_array_equal(rows, range(learnt().sizes["features"]))
    np.testing.assert_array_equal(chi, learnt().chi.sel(region="all", features=names).isel(z=0))


def test_panels_of_a_plumes_stored_results():
    record = Record(odour(2, 2))
    field = survey(record, Orientation("+x"), [0, 0, 0], floor=1e-4)
    mean = panel("plume_field", field, plane=1).collections[0].get_array()
    np.testing.assert_allclose(
        mean.ravel(), odour(2, 2).isel(z=1).mean("time").values.ravel(), rtol=1e-6
    )
    statistics = plume_statistics(record, field)
    lines = panel("plume_statistics", statistics, measure="intensity").lines
    np.testing.assert_array_equal([line.get_ydata() for line in lines], statistics.intensity)
    profiles = feature_profiles(record, field, Protocol(floor=1e-4, memory=20, **WINDOWS))
    lines = panel("plume_features", profiles, feature="whiff").lines
    medians = profiles.feature_value.sel(feature="whiff", quartile=0.5)
    np.testing.assert_array_equal([line.get_ydata() for line in lines], medians)


def test_the_panel_of_a_movement():
    movement = fit_movement(
        TIME, PATH[:, None] + np.random.default_rng(0).normal(0, 0.02, (400, 1))
    )
    np.testing.assert_array_equal(
        panel("gp_priors", movement).lines[0].get_ydata(), movement.autocorrelation
    )


def test_a_whole_figure_keeps_our_style_except_where_the_user_has_one():
    with matplotlib.rc_context({"font.family": "serif"}):
        figure = plot.duration(summary())
    figure.savefig(io.BytesIO())
    assert {(text.get_family()[0], text.get_size() <= 8) for text in texts(figure)} == {
        ("serif", True)
    }


def test_further_results_add_to_a_figure():
    tests, taus = discrimination.permutation_test(rates()), discrimination.tau_sweep(lobe(), WINDOW)
    assert len(plot.statistics(intervals()).axes) == 3
    assert len(plot.statistics(intervals(), taus, tests).axes) == 6
    assert len(plot.method_comparison(summary(), sweep=swept()).axes) == 4
    written = [text.get_text() for text in texts(plot.weightings(summary(), swept(), intervals()))]
    assert {"Mean of 3 pairs", "Its 95% interval"} <= set(written)


@pytest.mark.parametrize("decoder", ["area", "som"])
def test_a_single_decoder_is_drawn(decoder):
    errors = swept().sel(decoder=[decoder])
    alone = discrimination.summarise(errors)
    controls = discrimination.controls(rates(), decoders=[decoder], shuffles=2, **FEW)
    limits = discrimination.intervals(rates(), decoders=[decoder], half_samples=2, **FEW)
    for figure in (
        plot.weightings(alone, errors, limits),
        plot.method_comparison(alone, controls, errors),
        plot.statistics(limits),
    ):
        assert any("not among the decoders" in text.get_text() for text in texts(figure))
    assert len(plot.overfitting(controls).axes) == {"area": 2, "som": 1}[decoder]


def test_a_workflows_result_keeps_its_label():
    stored = summary().assign_attrs(dataset="lab", evidence="simulated", caveat="Blocked")
    assert plot.duration(stored).get_supxlabel() == "Simulated data: lab. Blocked"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda axes: plot.weightings(swept()), "weightings cannot draw this"),
        (lambda axes: plot.weightings(swept().error), "summary must be an xarray Dataset"),
        (lambda axes: plot.weightings(summary(), axes=[axes]), "one matplotlib Axes"),
        (lambda axes: plot.weightings(summary(), decoder="kl"), "no decoder as a whole figure"),
        (lambda axes: plot.weightings(summary(), axes=axes, decoder="klx"), "Did you mean 'kl'"),
        (lambda axes: plot.wed_method(summary(), axes=axes), "only as a whole figure"),
        (lambda axes: plot.accuracy(classified(), axes=axes, group="dorsal"), "Leave out group"),
        (lambda axes: plot.generalisation(classified(), axes=axes, group="dorsl"), "mean 'dorsal'"),
        (lambda axes: plot.comparison(classified(), axes=axes, panel="replicates"), "no panel"),
        (lambda axes: plot.population_code(summary(), summary(), axes=axes), "Give one"),
        (lambda axes: plot.plume_height(learnt(), axes=axes, plane=1), "from 0 to 0"),
        (lambda axes: plot.method_comparison(summary(), sweep=swept(), axes=axes), "show sweep"),
    ],
)
def test_mistakes_are_named(call, message):
    with pytest.raises(InputError, match=message):
        call(Figure().subplots())
