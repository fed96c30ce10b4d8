"""Questions in the settings, through to figures, sentences and the page."""

import re
from dataclasses import replace
from importlib import import_module

import numpy as np
import pandas as pd
import pytest
import xarray as xr
import yaml

from sensillum import InputError, classification, spikes
from sensillum.cli.starter.entries import written
from sensillum.cli.starter.recognising import propose
from sensillum.plot.numbers import rows_of
from sensillum.plot.style import styled
from sensillum.studies.classification import activity, text
from sensillum.studies.classification.study import STUDY
from sensillum.studies.registry import Settings, load
from tests.running import run

ABOUT = {"dataset": "d", "evidence": "recorded", "recording": "r", "sensillum_version": "0"}


@pytest.fixture(scope="module")
def lobe():
    return spikes.simulate_antennal_lobe(np.random.default_rng(0), 3, 16, 10)


def write_spikes(lobe, path):
    trial, neuron = lobe.spike_trial, lobe.spike_neuron
    columns = {
        "session": lobe.columns["animal"].values[neuron],
        "animal": lobe.columns["animal"].values[neuron],
        "stimulus": np.char.replace(lobe.stimulus, "odour", "<b>$")[trial],
        "concentration": lobe.columns["concentration"].values[trial],
        "trial": lobe.trial_label[trial],
        "neuron": lobe.neuron[neuron],
        "area": lobe.columns["area"].values[neuron],
        "time_s": lobe.spike_time,
    }
    pd.DataFrame(columns).to_csv(path, index=False)
    return path


def test_recording_without_a_question_gets_the_plain_one(tmp_path):
    (path := tmp_path / "s.csv").touch()
    recordings = {name: {"path": path, "window": [0, 1]} for name in "ab"}
    asked = Settings(recordings=recordings, questions={"q": {"recording": "a", "folds": 3}}).asked()
    assert {name: one.unasked for name, one in asked.items()} == {"q": False, "b": True}
    assert [one.question["folds"] for one in asked.values()] == [3, 5]


@pytest.mark.parametrize(
    ("question", "message"),
    [
        ({"recording": "simulated_lob"}, "Did you mean 'simulated_lobe'"),
        ({"acros": "x"}, "Did you mean 'across'"),
        ({"decoders": ["kl"]}, "need compare or replicate"),
    ],
)
def test_bad_question_is_refused_before_any_job(question, message):
    with pytest.raises(InputError, match=message):
        load([], {"questions": {"q": question}})


def test_init_proposes_the_questions_that_the_columns_allow(lobe, tmp_path):
    settings = written(propose([write_spikes(lobe, tmp_path / "lab.csv")]), tmp_path)
    (tmp_path / "config.yaml").write_text(settings, encoding="utf-8")
    questions = yaml.safe_load(settings)["questions"]
    assert questions["lab_across_concentration"]["across"] == "concentration"
    assert questions["lab_by_area"]["compare"] == {"area": ["dorsal", "ventral"]}
    assert questions["lab_by_area"]["replicate"] == "animal"
    assert load([tmp_path / "config.yaml"]).asked().keys() == questions.keys()


def test_usual_bins_fall_on_a_files_edges():
    counts = np.ones((8, 2, 40), int)
    recording = spikes.read(
        xr.DataArray(
            counts,
            {"stimulus": ("trial", list("ab") * 4), "time": 0.03 * np.arange(40) - 0.085},
            ("trial", "neuron", "time"),
        )
    )
    binning = {"window": (0, 1), "bin": None, "step": None}
    forms = activity.binned_forms({"": recording}, binning, None)
    assert np.unique(forms["bins"][""]).tolist() == [6]


def test_stated_blocks_are_refused_unless_allowed(lobe):
    with pytest.raises(InputError, match="allow_blocks"):
        activity.design_cautions({"": lobe}, True, {"decode": "stimulus", "allow_blocks": False})
    assert not activity.design_cautions({"": lobe}, True, {"decode": "concentration"})
    sorted_file = replace(lobe, order=np.arange(30.0))
    assert np.isnan(activity.as_stated(sorted_file, False).order).all()
    assert activity.as_stated(lobe, False) is lobe


@pytest.mark.parametrize(
    ("width", "question"),
    [
        (0.1, {"compare": "area", "replicate": "animal"}),
        (0.3, {"compare": "area", "permutations": 0}),
    ],
)
def test_figures_and_sentences_show_the_results(lobe, width, question):
    question = {"decode": "stimulus", "repeats": 1, "folds": 2, "permutations": 19} | question
    whole, rates = spikes.count(lobe, (0, 0.3), 0.3), spikes.convolve(lobe, (0, 0.3))
    accuracy = classification.classify(
        spikes.count(lobe, (0, 0.3), width), across="concentration", across_time=True, **question
    )
    results = {
        "accuracy": accuracy.assign_attrs(ABOUT),
        "curve": classification.neuron_curve(whole, subsets=2, **question),
        "importance": classification.neuron_importance(whole, **question),
        "geometry": classification.crossnobis(whole, **question),
        "noise": classification.noise_correlations(whole, shuffles=3, **question),
        "decoders": classification.compare_decoders(rates, decoders=["centroid"], **question),
    }
    found = text.findings(**results)
    assert f"{100 * float(accuracy.accuracy.sel(area='dorsal').max()):.1f}%" in found.paragraph
    assert not re.search(r"\bnan\b", found.paragraph + found.result + found.methods)
    for figure in STUDY.figures:
        module = import_module(f"sensillum.plot.classification.{figure.name}")
        with styled():
            assert list(rows_of(module.draw(**{name: results[name] for name in figure.results})))


def test_divided_question_equals_python_and_an_unasked_one_stops_nothing(lobe, tmp_path):
    path = write_spikes(lobe, tmp_path / "lab.csv")
    (tmp_path / "config.yaml").write_text(
        "job_minutes: 0.000001\n"
        "recordings:\n"
        "  lab: {path: lab.csv, window: [0, 0.3]}\n"
        "  blocks: {path: lab.csv, window: [0, 0.3], blocked: true}\n"
        "questions:\n"
        "  q: {recording: lab, across: concentration, bin: 0.1}\n"
    )
    targets = [f"results/classification/{name}/accuracy.nc" for name in ("q", "blocks")]
    assert "chunk 2-of-2" in run(tmp_path, *targets)
    stored, refused = (xr.load_dataset(tmp_path / target) for target in targets)
    sessions = spikes.read_sessions(path, stop=1)
    counts = {name: spikes.count(one, (0, 0.3), 0.1) for name, one in sessions.items()}
    expected = classification.classify(
        counts, "stimulus", across="concentration", across_time=True, repeats=2, permutations=39
    )
    xr.testing.assert_equal(stored, expected)
    assert all({"units", "long_name"} <= set(one.attrs) for one in stored.variables.values())
    assert "allow_blocks" in text.findings(refused).notes[0]
    assert text.findings(refused).methods
