import gzip

import numpy as np
import pytest
import xarray as xr

from sensillum import InputError
from sensillum.spikes import Recording, read
from tests.making import poisson_rows, write_table

CLEAN = """\
stimulus,trial,neuron,time_s
NA,1,01,0.25
NA,1,1,-0.5
NA,2,01,0.125
β-ionone,1,1,0.75
β-ionone,2,,
"""


def read_text(tmp_path, text, **options):
    path = tmp_path / "spikes.csv"
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return read(path, **options)


def test_labels_stay_text_and_silence_is_kept(tmp_path):
    recording = read_text(tmp_path, CLEAN)
    assert recording.stimulus.tolist() == ["NA", "NA", "β-ionone", "β-ionone"]
    assert recording.neuron.tolist() == ["01", "1"]
    trains = [[recording.train(trial, neuron).tolist() for neuron in (0, 1)] for trial in range(4)]
    assert trains == [[[0.25], [-0.5]], [[0.125], []], [[], [0.75]], [[], []]]
    xr.testing.assert_identical(
        Recording.from_dataset(recording.to_dataset()).to_dataset(), recording.to_dataset()
    )


LINES = CLEAN.splitlines()


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ", "),
        CLEAN.replace("stimulus,trial,neuron,time_s", " Stimulus,TRIAL,Neuron ,Time (s)"),
        "Spikes, 3 May\n\n" + CLEAN.replace("0.125\n", "0.125\n\n,,,\n"),
        "\n".join([LINES[0], *LINES[:0:-1]]),
        "\n".join(f"{i},{line}," for i, line in enumerate(LINES)),
        CLEAN.replace("NA,2,", "NA,2.0,").replace("-0.5", "−5e-1").replace("2,,", "2,,NaN"),
    ],
)
def test_tables_as_people_save_them(tmp_path, saved):
    xr.testing.assert_identical(
        read_text(tmp_path, saved).to_dataset(), read_text(tmp_path, CLEAN).to_dataset()
    )


def test_gzip_other_headers_and_milliseconds(tmp_path):
    (tmp_path / "s.csv.gz").write_bytes(gzip.compress(b"odour,trial,neuron,t\na,1,n,250\n"))
    recording = read(
        tmp_path / "s.csv.gz", columns={"stimulus": "odour", "time": "t"}, time_unit="ms"
    )
    assert recording.spike_time.tolist() == [0.25]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "the file is empty"),
        (LINES[0], "no rows"),
        (CLEAN.replace("neuron", "who"), "no column 'neuron'. If one of 'who' is"),
        (CLEAN.replace("time_s", "time_s,Time_S"), "more than one column"),
        ("Title\n" + CLEAN.replace("0.125", "soon"), "line 5: 'soon' under 'time_s'"),
        (CLEAN.replace("0.125", "inf"), "not a finite number"),
        ("Title\n" + CLEAN.replace("0.125", "0,125"), "line 5, saw 5"),
        (CLEAN.replace("0.125", '"0,125"'), "decimals or thousands"),
        (LINES[0] + '\na,1,n,"1,250"\na,1,n,900', "decimals or thousands"),
        (CLEAN.replace("NA,2", ",2"), "line 4 has no 'stimulus'"),
        (CLEAN.replace("NA,2,01", "NA,2,"), "line 4 has no 'neuron'"),
    ],
)
def test_faults_are_named(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read_text(tmp_path, text)


def test_a_truncated_archive_is_refused(tmp_path):
    (tmp_path / "s.csv.gz").write_bytes(gzip.compress(CLEAN.encode())[:-12])
    with pytest.raises(InputError, match=r"s\.csv\.gz cannot be read"):
        read(tmp_path / "s.csv.gz")


def test_milliseconds_passed_as_seconds_are_refused(tmp_path):
    rows = [(*row[:3], row[3] * 1000) for row in poisson_rows(np.random.default_rng(0), {"a": 20})]
    with pytest.raises(InputError, match="time_unit"):
        read(write_table(tmp_path / "s.csv", rows))


@pytest.mark.parametrize(
    ("trials", "gaps"),
    [
        ({"a": [1, 2, 5], "b": [2, 3]}, "3-4 of 'a', 1 of 'b'"),
        ({"a": [1, 4], "b": [2, 5]}, ": 3."),
        ({"a": [0, 2], "b": [1, 3]}, None),
    ],
)
def test_gaps_in_trial_numbers_are_reported(tmp_path, trials, gaps):
    rows = [(name, trial, "n", 0.1) for name in trials for trial in trials[name]]
    notes = read(write_table(tmp_path / "s.csv", rows)).notes
    assert gaps in notes[0] if gaps else not notes


def test_a_trial_list_adds_silent_trials_and_stops(tmp_path):
    spikes = write_table(tmp_path / "s.csv", [("a", 1, "n", 0.1), ("a", 3, "n", 0.2)])
    listed = write_table(
        tmp_path / "t.csv", [("a", 1, 1.5), ("a", 2, 2), ("a", 3, "")], "stimulus,trial,stop_s"
    )
    recording = read(spikes, trial_list=listed, stop=9)
    assert recording.trial_label.tolist() == ["1", "2", "3"]
    assert recording.stop.tolist() == [1.5, 2, 9]
    assert recording.spike_trial.tolist() == [0, 2]
    assert not recording.notes
    with pytest.raises(InputError, match="trial_list lacks trial 3 of 'a'"):
        read(spikes, trial_list=write_table(tmp_path / "t.csv", [("a", 1)], "stimulus,trial"))


def test_selection(tmp_path):
    rows = poisson_rows(np.random.default_rng(0), {"a": 9, "b": 9, "c": 9}, trials=12)
    path = write_table(tmp_path / "s.csv", rows)
    recording = read(path, stimuli=["c", "a"], trials=["9-10", 2], neurons=["n2"])
    assert recording.trial_label.tolist() == ["2", "9", "10"] * 2
    assert recording.train(5, 0).tolist() == sorted(r[3] for r in rows if r[:3] == ("c", 10, "n2"))
    with pytest.raises(InputError, match=r"neurons: the data have no 'n22'\. Did you mean 'n2'"):
        read(path, neurons=["n22"])


def test_a_trial_that_a_session_lacks_is_not_silence(tmp_path):
    rows = [("mon", "a", t, "x", 0.1) for t in (1, 2, 3)] + [
        ("tue", "a", 1, "y", 0.2),
        ("tue", "a", 2, "y", ""),
    ]
    path = write_table(tmp_path / "s.csv", rows, "session,stimulus,trial,neuron,time_s")
    pooled = read(path)
    assert pooled.trial_label.tolist() == ["1", "2"]
    assert "trial 3 of 'a'" in pooled.notes[0]
    assert read(path, neurons=["x"]).trial_label.tolist() == ["1", "2", "3"]
    path.write_text(path.read_text().replace("y", "x"))
    assert read(path).neuron.tolist() == ["mon/x", "tue/x"]


def test_repeated_times_are_kept_and_counted(tmp_path):
    recording = read_text(tmp_path, CLEAN + "NA,1,01,0.25\n")
    assert recording.train(0, 0).tolist() == [0.25, 0.25]
    assert recording.notes == ("1 repeated spike time was kept, in 01.",)
