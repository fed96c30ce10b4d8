import re

import pytest

from sensillum import InputError
from sensillum.pipeline.locations import PRESETS, ROOT
from sensillum.pipeline.settings.loading import load
from sensillum.pipeline.settings.model import Settings
from sensillum.pipeline.settings.template import template


@pytest.fixture
def settings_from(tmp_path):
    (tmp_path / "s.csv").touch()

    def from_text(text, below=(), **command_line):
        (tmp_path / "config.yaml").write_text(text, encoding="utf-8")
        return load([*below, tmp_path / "config.yaml"], command_line)

    return from_text


def test_config_yaml_is_current_and_holds_the_defaults(settings_from):
    assert (ROOT / "config.yaml").read_text(encoding="utf-8") == template(), "run: make settings"
    without_examples = re.sub(r"#   NAME:\n(#.*\n)+", "", template())
    assert settings_from(re.sub(r"(?m)^# ", "", without_examples)) == Settings()


@pytest.mark.parametrize("preset", ["test", "paper"])
def test_the_shipped_config_leaves_presets_in_force(preset):
    path = PRESETS / f"{preset}.yaml"
    assert load([path, ROOT / "config.yaml"]) == load([path]) != Settings()


def test_layers_override_key_by_key(settings_from):
    settings = settings_from(
        "seed: 1\ndiscrimination: {splits: 7, shuffles: 8}",
        [PRESETS / "test.yaml"],
        discrimination={"shuffles": "9"},
    )
    chosen = settings.discrimination
    assert (settings.seed, chosen.populations, chosen.splits, chosen.shuffles) == (1, 3, 7, 9)


def test_named_data_replace_the_built_in_and_labels_stay_text(settings_from, tmp_path):
    settings = settings_from(
        "\ufeffrecordings:\r\n"
        "  2024: {path: s.csv, window: [0, 1], tau: 1e-2, neurons: [010, no, 1.10]}"
    )
    assert settings.datasets() == {"discrimination": {"2024": []}}
    recording = settings.recordings["2024"]
    assert (recording.path, recording.tau) == (tmp_path / "s.csv", 0.01)
    assert recording.neurons == ["010", "no", "1.10"]


def recording(text):
    return f"recordings: {{x: {{{text}}}}}"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sede: 1", "sede: there is no such setting. Did you mean 'seed'?"),
        (
            recording("path: s.csv, windw: [0, 1]"),
            "recordings.x.windw: there is no such setting. Did you mean 'window'?",
        ),
        (recording("path: s.csv"), "recordings.x.window: it is required. Start and end"),
        (recording("path: gone.csv, window: [0, 1]"), "recordings.x.path: there is no file"),
        (recording("path: s.csv, window: 3"), "recordings.x.window: write a list in brackets"),
        (recording("path: s.csv, window: [3]"), "recordings.x.window: the list is too short"),
        (recording("path: s.csv, window: [1, 0]"), "recordings.x: window [1, 0] is empty"),
        (
            recording("path: s.csv, window: [0, 1], tau: -1"),
            "recordings.x.tau: it should be greater than 0",
        ),
        (
            recording("path: s.csv, window: [0, 1], tau: 20 ms"),
            "recordings.x.tau: it should be a valid number, but is '20 ms'",
        ),
        (recording("path: s.csv, window: [0, 1], tau: 20"), "are in seconds"),
        (recording("path: s.csv, window: [0, 1], step: 0.1"), "Shorten step or lengthen tau"),
        (recording("path: s.csv, window: [0, 2], stop: 1"), "window ends after stop"),
        ("recordings: {../x: {path: s.csv, window: [0, 1]}}", "becomes a folder"),
        ("recordings: {x: s.csv}", "recordings.x: write indented"),
        (
            "discrimination: {decoders: [kll]}",
            "discrimination.decoders: it should be 'unweighted', ",
        ),
        (
            "discrimination: {durations: [0.001]}",
            "discrimination.durations: 0.001 s holds no sample",
        ),
        ("seed: 1\nseed: 2", "line 2: 'seed' is given twice"),
        ("seed: 1\n\tstudies: []", "config.yaml, line 2"),
        ("just words", "'key: value'"),
    ],
)
def test_a_fault_gets_one_line_with_key_and_remedy(settings_from, text, message):
    with pytest.raises(InputError, match=re.escape(message)) as fault:
        settings_from(text)
    assert "\n" not in str(fault.value)
