"""Files and objects that could give a plausible wrong number. Each unit fires evenly at 10 Hz."""

import struct
from pathlib import Path

import h5py
import neo
import numpy as np
import pandas as pd
import pynapple as nap
import pynwb
import pytest
import quantities as pq
import scipy.io

from sensillum import InputError
from sensillum.io import formats
from sensillum.pipeline.fingerprint import fingerprint
from sensillum.spikes import count, read
from tests.spikes.layouts import RATE, cells, new_nwb, save_73, save_nwb, write_phy

TRAIN = (np.arange(840) + 0.25) / 10
EVENTS = pd.DataFrame({"stimulus": ["a", "b"] * 10, "onset_s": np.arange(2, 82, 4.0)})
CLOCK = pd.DataFrame({"neuron": 1, "time_s": TRAIN})
ALIGNED = pd.DataFrame(
    [(s, k, n, t) for n in (1, 2, 3) for s in "ab" for k in range(1, 9) for t in TRAIN[:10]],
    columns=["stimulus", "trial", "neuron", "time_s"],
)
TEXT = ALIGNED.to_csv(index=False)


def shape_if_never_silent(recording):
    counts = count(recording, (0, 1), 1)
    assert (counts == 10).all()
    return counts.shape[:2]


def saved(folder, text, encoding="utf-8"):
    (path := folder / "spikes.csv").write_bytes(text.encode(encoding))
    return path


@pytest.mark.parametrize(
    "text",
    [
        ALIGNED[:200].to_csv(index=False)
        + ALIGNED[200:].astype({"neuron": float}).to_csv(index=False, header=False),
        TEXT + "a,1,NA,NA\n",
        TEXT + "a,1,7",
        ALIGNED.astype({"trial": float}).to_csv(index=False, float_format="%.4f"),
        ALIGNED.to_csv(index=False, header=False),
        ALIGNED.to_csv(sep="\t", index_label=False),
        "# " + ALIGNED.to_csv(index=False, sep=" "),
        ALIGNED.assign(**{"depth (µm)": 5}).to_csv(index=False),
    ],
    ids=["1.0", "NA", "cut", "1.0000", "headless", "R", "savetxt", "cp1252"],
)
def test_saved_tables_have_no_phantom_neurons(tmp_path, text):
    recording = read(saved(tmp_path, text, "cp1252"), stop=1)
    assert recording.neuron.tolist() == ["1", "2", "3"]
    assert shape_if_never_silent(recording) == (16, 3)


@pytest.mark.parametrize("rows", [400, 420])
def test_a_table_cut_short_is_refused_unless_the_silence_is_real(rows):
    with pytest.raises(InputError, match="cut short"):
        read(ALIGNED[:rows])
    assert len(read(ALIGNED[:rows], silence_is_real=True).spike_time) == rows
    assert shape_if_never_silent(read(ALIGNED[:rows], neurons=[1, 2], stop=1)) == (16, 2)


def test_damage_that_would_lose_spikes_is_refused(tmp_path):
    quoted = ALIGNED.assign(note=np.where(ALIGNED.index % 200 == 100, '"odd', ""))
    with pytest.raises(InputError, match="line 102: a quote opens"):
        read(saved(tmp_path, quoted.to_csv(index=False, quoting=3)))
    for column in ("time_s", "stimulus"):
        ALIGNED.assign(**{column: ALIGNED[column].mask(ALIGNED.index > 9, "#REF!")})[:20].to_excel(
            tmp_path / "a.xlsx", index=False
        )
        with pytest.raises(InputError, match=r"line 12: '?#REF!"):
            read(tmp_path / "a.xlsx")
    with pd.ExcelWriter(tmp_path / "a.xlsx") as book:
        ALIGNED[:20].to_excel(book, sheet_name="one", index=False)
        ALIGNED[20:40].to_excel(book, sheet_name="two", index=False, header=False)
    with pytest.raises(InputError, match="go on in 'two'"):
        read(tmp_path / "a.xlsx")
    with pytest.raises(InputError, match="total"):
        read(CLOCK, events=saved(tmp_path, EVENTS.to_csv(index=False) + "Total,20\n"))


def test_a_unit_in_a_header_wins_over_the_inherited_one():
    in_ms = pd.DataFrame({"neuron": 1, "t": 1000 * TRAIN})
    options = {"columns": {"time": "t"}, "time_unit": "ms"}
    recording = read(in_ms, events=EVENTS.assign(stop_s=EVENTS.onset_s + 2), **options)
    assert sorted(recording.columns["onset_s"].values) == EVENTS.onset_s.tolist()
    assert (recording.stop == 2).all()
    mislabelled = read(in_ms, events=EVENTS.assign(onset_s=EVENTS.onset_s * 1000), **options)
    assert shape_if_never_silent(mislabelled) == (20, 1)
    assert "'onset_s' was read in ms" in mislabelled.notes[0]
    listed = ALIGNED[["stimulus", "trial"]].drop_duplicates().assign(stop_s=1)
    aligned = ALIGNED.assign(t=ALIGNED.time_s * 1000).drop(columns="time_s")
    assert (read(aligned, trial_list=listed, **options).stop == 1).all()


def test_overlapping_trials_and_doubled_triggers_are_named():
    doubled = pd.concat([EVENTS, EVENTS[:6].assign(onset_s=EVENTS.onset_s[:6] + 0.001)])
    recording = read(CLOCK, events=doubled)
    assert (len(recording.stimulus), "6 doubled trigger" in recording.notes[0]) == (20, True)
    assert "19 trials overlap" in read(CLOCK, events=EVENTS, window=(-2, 2.5)).notes[0]
    assert not read(CLOCK, events=EVENTS, window=(-2, 2)).notes


def test_nwb_invalid_times_quality_and_observed_intervals(tmp_path):
    file = new_nwb(EVENTS)
    file.add_unit_column("quality", "")
    fired = TRAIN[(TRAIN < 20) | (TRAIN > 36)]
    for quality, train, end in (("good", fired, 84), ("noise", fired, 50), ("good", [], None)):
        intervals = np.reshape([0.0, end] if end else [], (-1, 2))
        file.add_unit(spike_times=train, quality=quality, obs_intervals=intervals)
    file.add_invalid_time_interval(start_time=20.0, stop_time=36.0)
    path = save_nwb(file, tmp_path / "a.nwb")
    assert shape_if_never_silent(read(path)) == (16, 1)
    assert shape_if_never_silent(read(path, quality=["good", "noise"])) == (8, 2)
    assert len(read(path, window=(0, 2.5), stop=3).stimulus) == 15


@pytest.mark.filterwarnings("ignore:EnumData is experimental")
def test_nwb_types_beyond_the_usual(tmp_path):
    file, onsets = new_nwb(), EVENTS.onset_s.to_numpy() + 0.1234567
    units = pynwb.misc.Units(name="sorted")
    for _ in range(3):
        units.add_unit(spike_times=TRAIN, obs_intervals=np.c_[onsets, onsets + 1])
    file.create_processing_module("ecephys", "").add(units)
    file.add_trial_column("odour", "", enum=["b", "a"])
    events = pynwb.event.EventsTable(name="puffs", description="")
    events.add_column("stimulus", "")
    for stimulus, onset in zip(EVENTS.stimulus, onsets, strict=True):
        file.add_trial(start_time=onset, stop_time=onset + 1, odour=stimulus)
        file.add_epoch(onset, onset + 1, tags=[stimulus])
        events.add_row(timestamp=onset, stimulus=stimulus)
    file.add_events_table(events)
    with h5py.File(path := save_nwb(file, tmp_path / "a.nwb"), "a") as stored:
        stored["processing/ecephys/sorted/id"][:] = 1
        for name in ("intervals/trials/start_time", "intervals/trials/stop_time"):
            values, attributes = stored[name][:], dict(stored[name].attrs)
            del stored[name]
            stored.create_dataset(name, data=values.astype("f4")).attrs.update(attributes)
    for column in ("odour", "tags", "stimulus"):
        recording = read(path, columns={"stimulus": column})
        assert shape_if_never_silent(recording) == (20, 3)
        assert recording.stimulus[np.argsort(recording.order)].tolist() == ["a", "b"] * 10
    assert recording.neuron.tolist() == ["1_1", "1_2", "1_3"]
    assert "id 1 occurs more than once" in recording.notes[0]


def test_a_clock_that_restarts_is_refused(tmp_path):
    file = new_nwb(EVENTS)
    file.add_unit(spike_times=TRAIN)
    file.add_unit(spike_times=np.r_[TRAIN[:400], TRAIN[:400] + 0.05])
    with pytest.raises(InputError, match="clock of unit 1 restarts"):
        read(save_nwb(file, tmp_path / "a.nwb"))


def test_imaging_from_nwb_suite2p_and_pynapple(tmp_path):
    time = (np.arange(840) + 0.5) / 10
    responds = ((time - 2) % 8 < 1).astype("f4")
    dff = np.array([0.5 * responds, -0.25 * responds])
    file = new_nwb(EVENTS)
    channel = pynwb.ophys.OpticalChannel(name="green", description="", emission_lambda=500.0)
    plane = file.create_imaging_plane(
        name="plane", optical_channel=channel, description="", device=file.create_device("scope"),
        excitation_lambda=900.0, indicator="GCaMP", location="V1",
    )  # fmt: skip
    module = file.create_processing_module("ophys", "")
    module.add(segmentation := pynwb.ophys.ImageSegmentation())
    regions = segmentation.create_plane_segmentation("", plane, "regions")
    for _ in dff:
        regions.add_roi(pixel_mask=[(0, 0, 1.0)])
    rois = regions.create_roi_table_region("", region=[0, 1])
    for container, values in ((pynwb.ophys.Fluorescence(), dff + 9), (pynwb.ophys.DfOverF(), dff)):
        module.add(container)
        container.create_roi_response_series(
            name="series", data=values.T, rois=rois, unit="1", timestamps=time
        )
    (folder := tmp_path / "plane0").mkdir()
    np.save(folder / "F.npy", 200 * (1 + dff[[0, 1, 1]]))
    np.save(folder / "Fneu.npy", np.full((3, 840), 50.0))
    np.save(folder / "iscell.npy", [[1, 0.9], [1, 0.8], [0, 0.1]])
    for recording in (
        read(save_nwb(file, tmp_path / "a.nwb")),
        read(folder, events=EVENTS, sample_rate=10),
        read(nap.TsdFrame(time, dff.T), events=EVENTS),
    ):
        means = count(recording, (-1, 1), 1).groupby("stimulus").mean()
        np.testing.assert_allclose(means, [[[0, 0.5], [0, -0.25]], [[0, 0], [0, 0]]], atol=1e-6)


SORTER = {"cluster_id": [0, 1, 2, 3], "KSLabel": ["good", "good", "good", "mua"]}


@pytest.mark.parametrize(
    ("tables", "kept"),
    [
        ({"group": {"cluster_id": [2, 3], "group": ["noise", "good"]}}, "013"),
        ({"group": {"Cluster_ID": [2.0, 3.0], "Group": ["Noise", "good"]}}, "013"),
        ({"group": {"cluster_id": range(4), "group": "unsorted"}}, "012"),
        ({"info": {"id": [0, 1, 2, 3], "group": ["mua", "", "", ""]}}, "12"),
        ({"group": SORTER, "info": {"cluster_id": [0, 3], "group": ["noise", "good"]}}, "012"),
        ({"info": {"cluster_id": [0, 17], "group": ["noise", "good"]}}, "012"),
    ],
)
def test_phy_labels_overrule_cluster_by_cluster(tmp_path, tables, kept):
    folder = write_phy(tmp_path / "k", dict.fromkeys(range(4), TRAIN), KSLabel=SORTER, **tables)
    events = pd.DataFrame({"stimulus": EVENTS.stimulus, "onset_samples": EVENTS.onset_s * RATE})
    recording = read(folder, events=events)
    assert recording.neuron.tolist() == list(kept)
    assert shape_if_never_silent(recording) == (20, len(kept))


def test_time_outside_an_objects_support_is_not_silence():
    restricted = nap.Ts(TRAIN).restrict(nap.IntervalSet([0, 36], [20, 84]))
    assert shape_if_never_silent(read([restricted, nap.Ts(TRAIN)], events=EVENTS)) == (16, 2)
    labels = nap.Tsd(EVENTS.onset_s.to_numpy(), np.arange(20) % 2)
    assert shape_if_never_silent(read({"u": restricted}, events=labels)) == (16, 1)

    def block(*spans):
        made = neo.Block()
        for stimulus in "abab":
            made.segments.append(neo.Segment(stimulus=stimulus))
            whole = neo.SpikeTrain(TRAIN[:10], 1, "s")
            made.segments[-1].spiketrains = [whole.time_slice(*span * pq.s) for span in spans]
        return made

    for spans in ([(0.2, 1)], [(0, 1), (0, 0.4)]):
        with pytest.raises(InputError, match="passes what was observed"):
            count(read(block(*spans)), (0, 1), 1)
    assert shape_if_never_silent(read(block((0, 1), (0, 0.4)), neurons=[1])) == (4, 1)
    epochs = neo.Epoch(EVENTS.onset_s.values * pq.s, 500 * pq.ms, EVENTS.stimulus.to_numpy(str))
    assert (read([TRAIN], events=epochs).stop == 0.5).all()


def test_matlab_text_named_vectors_and_events(tmp_path):
    save_73(path := tmp_path / "a.mat", {"spikes": cells([TRAIN[:10]] * 4, (4, 1))})
    with h5py.File(path, "a") as file:
        file["odour"] = np.array([list(b"mint"), list(b"fig ")] * 2, "u2").T
        file["odour"].attrs["MATLAB_class"] = np.bytes_("char")
        file["stimulus"] = np.array([[0xDD000000, 2, 1, 1, 1, 1]], "u4")
        file["stimulus"].attrs.update(MATLAB_class=np.bytes_("string"), MATLAB_object_decode=3)
    assert read(path, columns={"stimulus": "odour"}).stimulus.tolist() == ["fig"] * 2 + ["mint"] * 2
    with pytest.raises(InputError, match=r"stimulus is a MATLAB string.*cellstr"):
        read(path)
    scipy.io.savemat(path, {"SpikesLow": TRAIN, "SpikesHigh": TRAIN})
    scipy.io.savemat(
        tmp_path / "e.mat", {"stimTimes": EVENTS.onset_s, "stimulus": np.arange(20) % 2}
    )
    assert shape_if_never_silent(read(path, variable="Spikes*", events=tmp_path / "e.mat")) == (
        20,
        2,
    )
    with pytest.raises(InputError, match=r"set variable.*SpikesLow \(1 × 840\)"):
        read(path, events=EVENTS)


def test_text_with_trials_one_after_another(tmp_path):
    for name in ("a_u1", "a_u2", "b_u1", "b_u2"):
        np.savetxt(
            tmp_path / f"{name}.txt", 15e3 * np.add.outer(10 * np.arange(8), TRAIN[:10]).ravel()
        )
    unit = {"time_unit": "samples", "sample_rate": 15e3}
    recording = read(tmp_path, file_names="{stimulus}_{neuron}", trial_period=10, **unit)
    assert shape_if_never_silent(recording) == (16, 2)


def test_vendors_files_are_read_by_neo_or_named(tmp_path):
    head = b"NEX1" + struct.pack("<i256xdiii", 104, 40_000, 0, 84 * 40_000, 1)
    variable = struct.pack("<ii64sii", 0, 100, b"u1", 544 + 208, len(TRAIN))
    ticks = np.round(TRAIN * 40_000).astype("<i4").tobytes()
    (tmp_path / "a.nex").write_bytes(head.ljust(544, b"\0") + variable.ljust(208, b"\0") + ticks)
    assert shape_if_never_silent(read(tmp_path / "a.nex", events=EVENTS)) == (20, 1)
    for name, format_name in (("a.kwik", "Kwik"), ("a.plx", "Plexon"), ("a.mat", "MATLAB")):
        (tmp_path / name).write_bytes(b"junk")
        with pytest.raises(InputError, match=format_name):
            read(tmp_path / name, events=EVENTS)


def test_a_job_that_reads_depends_on_every_format(tmp_path):
    (script := tmp_path / "job.py").write_text("from sensillum.io.registry import reader")
    modules = Path(formats.__file__).parent.glob("*.py")
    assert fingerprint(script) == fingerprint(script, *modules)
