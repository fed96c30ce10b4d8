"""One recording, written in every format by that format's own library."""

from datetime import UTC, datetime

import hdf5storage
import neo
import numpy as np
import pandas as pd
import pynapple as nap
import pynwb
import pytest
import quantities as pq
import scipy.io
import xarray as xr
from click.testing import CliRunner

from sensillum import InputError
from sensillum.cli.main import main
from sensillum.discrimination import sweep
from sensillum.discrimination.blocks import design_of
from sensillum.spikes import convolve, read
from sensillum.studies.registry import load
from tests.running import run

RNG = np.random.default_rng(0)
STIMULI = RNG.permutation(["NA", "01", "β-ionone"] * 8).tolist()
ONSETS = 10 + 3.0 * np.arange(24)
# Times fall in the middle of milliseconds, so that rasters and samples hold them exactly.
TRIALS = [
    [(np.sort(RNG.choice(2000, RNG.poisson(25), replace=False)) - 999.5) / 1000 for _ in range(3)]
    for _ in STIMULI
]
UNITS = [
    np.concatenate([trial[unit] + onset for trial, onset in zip(TRIALS, ONSETS, strict=True)])
    for unit in range(3)
]
EVENTS = pd.DataFrame({"stimulus": STIMULI, "onset_s": ONSETS})
ALIGNED = pd.DataFrame(
    [
        (STIMULI[i], i + 1, unit + 1, time)
        for i, trial in enumerate(TRIALS)
        for unit, train in enumerate(trial)
        for time in train
    ],
    columns=["stimulus", "trial", "neuron", "time_s"],
)
CLOCK = pd.DataFrame(
    [(unit + 1, time) for unit, train in enumerate(UNITS) for time in train],
    columns=["neuron", "time_s"],
)


def cells(items):
    array = np.empty(
        np.shape(np.array(items, object))[: 2 if isinstance(items[0], list) else 1], object
    )
    for index in np.ndindex(array.shape):
        array[index] = items[index[0]][index[1]] if len(index) == 2 else items[index[0]]
    return array


def write_nwb(path, *, scale=1, table="trials", ids=(1, 2, 3), observed=None, units=UNITS):
    file = pynwb.NWBFile("", "id", datetime(2020, 1, 1, tzinfo=UTC))
    for number, (unit, train) in enumerate(zip(ids, units, strict=True)):
        file.add_unit(
            id=unit,
            spike_times=train * scale,
            **({"obs_intervals": observed[number]} if observed else {}),
        )
    if table:
        intervals = pynwb.epoch.TimeIntervals(name=table)
        intervals.add_column("odour", "")
        for stimulus, onset in zip(STIMULI, ONSETS, strict=True):
            intervals.add_interval(start_time=onset, stop_time=onset + 1, odour=stimulus)
        file.add_time_intervals(intervals)
    with pynwb.NWBHDF5IO(path, "w") as io:
        io.write(file)
    return path


def write_phy(folder):
    folder.mkdir()
    times, clusters = (
        np.concatenate([*UNITS, UNITS[0]]),
        np.repeat([1, 2, 3, 9], [*map(len, UNITS), len(UNITS[0])]),
    )
    np.save(
        folder / "spike_times.npy", np.round(np.sort(times) * 30_000).astype(np.uint64)[:, None]
    )
    np.save(folder / "spike_clusters.npy", clusters[np.argsort(times)])
    (folder / "params.py").write_text(
        "dat_path = 'C:\\Users\\x.bin'\nraise SystemExit\nsample_rate = 30000.  # Hz\n"
    )
    (folder / "cluster_KSLabel.tsv").write_text(
        "cluster_id\tKSLabel\n1\tmua\n2\tmua\n3\tgood\n9\tgood\n"
    )
    (folder / "cluster_group.tsv").write_text(
        "cluster_id\tgroup\n1\tgood\n2\tgood\n3\tgood\n9\tnoise\n"
    )
    return folder


def write_rasters(folder):
    folder.mkdir()
    for unit in range(3):
        raster = np.array(
            [np.histogram(trial[unit], np.linspace(-1, 1, 2001))[0] for trial in TRIALS], float
        )
        content = {
            "raster_data": raster,
            "raster_labels": {"odour": cells(STIMULI)},
            "raster_site_info": {"alignment_event_time": 1001.0},
        }
        (scipy.io.savemat if unit else save_73)(
            str(folder / f"{unit + 1}_raster_data.mat"), content
        )
    return folder


def save_73(path, content):
    hdf5storage.savemat(str(path), content, store_python_metadata=False)


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    """Return, for each format, the files that hold the recording and any options."""
    home = tmp_path_factory.mktemp("formats")
    ALIGNED.sample(frac=1, random_state=0).to_csv(home / "a.csv", index=False)
    ALIGNED.to_csv(home / "a.tsv", index=False, sep="\t")
    with pd.ExcelWriter(home / "a.xlsx") as book:
        pd.DataFrame({"notes": ["x"]}).to_excel(book, sheet_name="Notes")
        ALIGNED.to_excel(book, sheet_name="Spikes", startrow=2, index=False)
    CLOCK.assign(time_ms=CLOCK.time_s * 1000).drop(columns="time_s").rename(
        columns={"neuron": "unit"}
    ).to_csv(home / "c.csv", index=False)
    EVENTS[::-1].to_csv(events := home / "e.csv", index=False, sep=";", decimal=",")
    padded = [[np.append(train[::-1], np.nan) for train in trial] for trial in TRIALS]
    scipy.io.savemat(home / "5.mat", {"spikes": cells(padded), "stimulus": cells(STIMULI)})
    save_73(home / "73.mat", {"spikes": cells(TRIALS).T, "stimulus": cells(STIMULI)})
    save_73(home / "u.mat", {"units": cells(UNITS), "stimulus": cells(STIMULI), "onset": ONSETS})
    odour = {"columns": {"stimulus": "odour"}}
    return {
        "csv": (home / "a.csv", {}),
        "tsv": (home / "a.tsv", {}),
        "xlsx": (home / "a.xlsx", {}),
        "clock": (
            home / "c.csv",
            {
                "events": events,
                "columns": {"neuron": "unit", "time": "time_ms"},
                "time_unit": "ms",
                "events_time_unit": "s",
            },
        ),
        "nwb": (write_nwb(home / "a.nwb"), odour),
        "nwb, other table, in ms": (
            write_nwb(home / "b.nwb", scale=1000, table="puffs"),
            odour | {"time_unit": "ms", "events_time_unit": "s"},
        ),
        "nwb with events": (write_nwb(home / "c.nwb", table=None), {"events": events}),
        "phy": (write_phy(home / "sorted"), {"events": events}),
        "mat 5": (home / "5.mat", {}),
        "mat 7.3": (home / "73.mat", {}),
        "mat units": (home / "u.mat", {"columns": {"onset": "onset"}}),
        "rasters": (write_rasters(home / "rasters"), {}),
    }


def assert_is_the_recording(recording):
    found, expected = (
        convolve(one, (0, 0.9)).drop_vars(["trial_label", "order", *one.columns])
        for one in (recording, read(ALIGNED))
    )
    xr.testing.assert_identical(found, expected)
    assert design_of(recording) == "interleaved"
    xr.testing.assert_identical(
        *(sweep(rates, splits=1, populations=1) for rates in (found, expected))
    )


@pytest.mark.xdist_group("formats")
def test_every_file_format(files):
    for path, options in files.values():
        assert_is_the_recording(read(path, **options))


@pytest.mark.xdist_group("formats")
def test_init_writes_settings_that_read_every_format(files, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, (path, options) in files.items():
        if "in ms" in name:
            continue
        result = CliRunner().invoke(
            main,
            ["init", str(path), *map(str, filter(None, [options.get("events")]))],
            catch_exceptions=False,
        )
        assert "3 neurons" in result.output, (name, result.output)
        assert "3 stimuli (01, NA, β-ionone), with 8 trials each" in result.output
        (settings,) = load([tmp_path / "config.yaml"]).recordings.values()
        reading = {
            key: value
            for key, value in settings.reading.items()
            if key not in ("files", "simulated", "blocked")
        }
        assert_is_the_recording(read(**settings.files(), **reading))
        assert "exists already" in CliRunner().invoke(main, ["init", str(path)]).output
        (tmp_path / "config.yaml").unlink()


def test_python_objects():
    group = nap.TsGroup({unit + 1: nap.Ts(train) for unit, train in enumerate(UNITS)})
    trains = [neo.SpikeTrain(train * 1000, 1e5, "ms") for train in UNITS]
    block = neo.Block()
    for stimulus, onset, trial in zip(STIMULI, ONSETS, TRIALS, strict=True):
        block.segments.append(neo.Segment(stimulus=stimulus, onset=onset * pq.s))
        block.segments[-1].spiketrains = [
            neo.SpikeTrain(train + onset, onset + 1, "s", t_start=onset - 1) for train in trial
        ]
    assert_is_the_recording(read(block))
    for spikes, events in (
        (CLOCK, EVENTS),
        (UNITS, EVENTS.to_dict("list")),
        (group, nap.IntervalSet(ONSETS, ONSETS + 1, metadata={"stimulus": STIMULI})),
        (trains, neo.Event(ONSETS * pq.s, np.array(STIMULI))),
    ):
        assert_is_the_recording(read(spikes, events=events))


def test_trials_outside_a_units_observed_intervals_are_not_silence(tmp_path):
    path = write_nwb(
        tmp_path / "a.nwb", observed=[[[0.0, 90.0]], [[0.0, 20.0], [20.0, 47.5]], [[0.0, 90.0]]]
    )
    recording = read(path, columns={"stimulus": "odour"})
    assert sorted(map(int, recording.trial_label)) == list(range(1, 14))
    assert "outside their unit's observed intervals" in recording.notes[0]
    assert "Left out 11 trials" in recording.notes[1]
    assert len(read(path, columns={"stimulus": "odour"}, neurons=[1, 3]).stimulus) == 24


def test_events_without_onset_or_label_are_left_out_and_silent_units_kept():
    events = EVENTS.assign(
        onset_s=EVENTS.onset_s.mask(EVENTS.index == 3),
        stimulus=EVENTS.stimulus.mask(EVENTS.index == 5),
    )
    recording = read([*UNITS, []], events=events)
    assert (len(recording.stimulus), len(recording.neuron)) == (22, 4)
    assert recording.notes == ("Left out 2 events without an onset or a stimulus.",)


def test_blocks_are_recognised():
    assert design_of(read(UNITS, events=EVENTS.assign(stimulus=sorted(STIMULI)))) == "blocked"
    assert (
        design_of(read(ALIGNED.assign(trial=ALIGNED.groupby("stimulus").trial.rank("dense"))))
        == "unknown"
    )


@pytest.mark.parametrize(
    ("reading", "message"),
    [
        (
            lambda d: read(write_nwb(d / "a.nwb", scale=1000), columns={"stimulus": "odour"}),
            "time_unit",
        ),
        (lambda d: read(write_nwb(d / "a.nwb")), "no column 'stimulus' among .*'odour'"),
        (lambda d: read(write_nwb(d / "a.nwb", table=None)), "as events"),
        (lambda d: read(write_phy(d / "k"), events=EVENTS, quality=["mua"]), "3 good, 1 noise"),
        (
            lambda d: read(UNITS, events=EVENTS.assign(onset_s=ONSETS * 1000)),
            "24 event.* have no recording",
        ),
        (lambda d: read(UNITS, events=EVENTS.assign(onset_s=0)), "share the onset"),
        (lambda d: read(UNITS, events=EVENTS, time_unit="samples"), "sample_rate"),
        (lambda d: convolve(read(UNITS, events=EVENTS), (-5, 1)), "widen span"),
        (
            lambda d: convolve(read(write_nwb(d / "a.nwb"), columns={"stimulus": "odour"}), (0, 2)),
            "set stop",
        ),
    ],
)
def test_faults_are_refused(tmp_path, reading, message):
    with pytest.raises(InputError, match=message):
        reading(tmp_path)


def test_real_rasters_equal_the_same_neurons_in_a_table(reference_data):
    rasters = read(
        reference_data / "spikes/monkey_rasters", columns={"stimulus": "combined_ID_position"}
    )
    table = read(
        reference_data / "spikes/monkey_sessions.csv.gz",
        neurons=[f"1001_0{i}A" for i in range(1, 5)],
    )
    np.testing.assert_array_equal(rasters.stimulus, table.stimulus)
    np.testing.assert_array_equal(*(convolve(one, (0, 0.5)) for one in (rasters, table)))


@pytest.mark.slow
def test_a_real_nwb_without_trials_asks_for_events_and_reaches_the_page_with_them(
    reference_data, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    path = str(reference_data / "spikes/mouse_no_trials.nwb")
    with pytest.raises(InputError, match="as events"):
        read(path)
    pd.DataFrame({"stimulus": ["=a"] * 10 + ["b"] * 10, "onset_s": 20.0 * np.arange(1, 21)}).to_csv(
        "events.csv"
    )
    CliRunner().invoke(main, ["init", path, "events.csv"], catch_exceptions=False)
    assert "Warning" not in run(tmp_path)
    summary = pd.read_csv(tmp_path / "results/discrimination/mouse_no_trials/summary.csv")
    assert summary[["stimulus_a", "trials_a", "design"]].drop_duplicates().values.tolist() == [
        ["'=a", 10, "blocked"]
    ]
    assert "Stimuli came in blocks" in (tmp_path / "results/index.html").read_text(encoding="utf-8")
