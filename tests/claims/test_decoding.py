from dataclasses import replace

import numpy as np
import pytest
import xarray as xr

from sensillum.decoding import decode_track
from sensillum.decoding.gp.encoder import Encoder
from sensillum.decoding.gp.independent import IndependentCode
from sensillum.decoding.gp.movement import fit_movement
from sensillum.decoding.gp.priors import Prior
from sensillum.decoding.gp.similarity import shape_similarity
from sensillum.decoding.gp.study import study
from sensillum.decoding.position.evaluation import gain
from sensillum.decoding.position.simulated import simulate_track
from sensillum.studies.decoding.claims import model_findings
from sensillum.studies.decoding.track_findings import track_findings
from tests.claims.planting import Plant, claim_with, planted, steady

pytestmark = pytest.mark.xdist_group("decoding claims")

SMOOTH, OU = {"prior": "smooth"}, {"prior": "ou"}
RECODERS = ["tracking", "whitening"]
RECODED_KL = SMOOTH | {"measure": "kl", "decoder": RECODERS}
ORIGIN = {"dataset": "planted", "evidence": "simulated"}

# Where a claim is that something is small, "no effect" is a value at its limit.
MODEL = {
    "needs the right prior": [
        steady("score", {"measure": "rmse", "decoder": "exact"}, 0.1),
        Plant(
            "score",
            {"measure": "rmse", "decoder": ["sliding_window", "wrong_prior"]},
            0.2,
            0.05,
            0.1,
        ),
    ],
    "simple Gaussian": [
        Plant("score", {"measure": "coverage", "decoder": "exact"}, 0.95, 0.8, 0.94)
    ],
    "predict each other": [
        steady("shuffled_index", {"code": "independent"}, 0.5),
        Plant("correlation_index", {"code": "independent"}, 1, 0.1, 0.5),
    ],
    "not on which neurons": [Plant("kernel_miss", {}, 1e-12, 0.1, 1e-6)],
    "spike duplets": [
        Plant("duplet_miss", OU, 1e-12, 0.1, 1e-6),
        Plant("shape_change", OU, 1e-12, 0.1, 1e-6),
    ],
    "changes shape": [Plant("shape_change", SMOOTH, 0.1, 0, 1e-15)],
    "compact decoder": [Plant("kl_of_summary", OU | {"age": 0.02}, 1e-12, 0.1, 1e-6)],
    "non-local": [Plant("kl_of_summary", SMOOTH | {"age": 0.02}, 0.3, 0, 0.01)],
    "bad approximation": [
        Plant("score", SMOOTH | {"measure": "kl", "decoder": "independent"}, 0.3, 0, 0.01)
    ],
    "similar shape": [Plant("shape_similarity", {}, 0.98, -0.98, 0.1)],
    "similar time course": [
        Plant("precision_similarity", {}, 0.98, -0.98, 0.1),
        Plant("mean_similarity", {}, 0.98, -0.98, 0.1),
    ],
    "same information": [Plant("score", RECODED_KL, 0.02, 3, 0.1)],
    "flattens": [
        steady("shuffled_index", SMOOTH | {"code": RECODERS}, 0.1),
        Plant("correlation_index", SMOOTH | {"code": RECODERS}, 0.1, 1, 0.1),
        # Random spikes are flat, and carry nothing.
        Plant("score", RECODED_KL, 0.02, 0.02, 3),
    ],
    "simple addition": [
        Plant("combined_score", SMOOTH | {"measure": "kl", "combination": RECODERS}, 0.02, 3, 0.1)
    ],
}


@pytest.fixture(scope="module")
def model():
    used = {
        "variance": 0.2,
        "tuning_width": 0.1,
        "rate": 200,
        "timescale": 0.1,
        "runs": 4,
        "duration": 20,
    }
    found = study(Encoder(Prior()), used["duration"], used["runs"], seed=0)
    return found.assign_attrs(ORIGIN, **used)


@pytest.fixture(scope="module")
def layout(model):
    """The model's variables, with ten runs."""
    by_run = model[[name for name in model.data_vars if "run" in model[name].dims]]
    return by_run.isel(run=np.zeros(10, int))


def verdict(words, layout, case, plants=None):
    return claim_with(words, model_findings(planted(layout, plants or MODEL[words], case))).verdict


def test_every_claim_of_the_model_is_planted(model):
    findings = model_findings(model)
    assert [claim_with(words, findings) for words in MODEL] == findings.claims


@pytest.mark.parametrize("words", MODEL)
def test_planted_in_the_model(words, layout):
    assert verdict(words, layout, "true") == "holds"
    assert verdict(words, layout, "opposite") == "fails"
    assert verdict(words, layout, "noise") in {"fails", "inconclusive"}


@pytest.mark.parametrize(
    ("kl", "index", "expected"),
    [
        ([0.02, 3], [0.1, 1], "holds"),
        ([3, 0.02], [1, 0.1], "holds"),
        ([0.02, 3], [1, 0.1], "fails"),
        ([0.1, 3], [0.1, 1], "inconclusive"),
    ],
)
def test_one_recoder_is_enough_but_must_do_everything(layout, kl, index, expected):
    plants = [
        steady("shuffled_index", SMOOTH, 0.1),
        steady("score", RECODED_KL, xr.DataArray(kl, dims="decoder")),
        steady("correlation_index", SMOOTH | {"code": RECODERS}, xr.DataArray(index, dims="code")),
    ]
    assert verdict("flattens", layout, "true", plants) == expected


def test_a_short_run_of_the_model_shows_what_is_true_by_construction(model):
    findings = model_findings(model)
    for words in ("right prior", "which neurons", "duplets", "compact", "similar shape"):
        claim = claim_with(words, findings)
        assert claim.verdict == "holds"
        assert claim.evidence == "by construction"


def test_the_matched_prior_is_slower_and_its_kernels_are_nearer(model):
    kernels = model.mean_kernel.values
    unmatched = kernels.prod(axis=0).sum(axis=1) / np.linalg.norm(kernels, axis=2).prod(axis=0)
    assert (model.matched_timescale > 0.3).all()
    assert unmatched.max() < 0.85 < model.mean_similarity.min()


@pytest.mark.parametrize(("a", "b"), [(3, 3), (1, -1), (1, 0.2)])
def test_shape_similarity_is_the_correlation_of_two_parabolas(a, b):
    encoder, rng = Encoder(Prior(), tuning_width=0.2), np.random.default_rng(0)
    stimulus, preferred = rng.normal(0, np.sqrt([0.2, 0.24]), (200_000, 2)).T
    weights = [(1, 1), (a, b)]
    parabolas = [-x * stimulus**2 / 2 + y * preferred * stimulus for x, y in weights]
    codes = [IndependentCode(1, np.full(3, x), np.full(3, y)) for x, y in weights]
    assert shape_similarity(*codes, encoder) == pytest.approx(
        np.corrcoef(parabolas)[0, 1], abs=0.01
    )


def movement_findings(prior, timescale):
    rng = np.random.default_rng(0)
    path = Prior(prior, 1, timescale).sample(rng, 6000, 0.1) + rng.normal(0, 0.01, 6000)
    return track_findings(fit_movement(0.1 * np.arange(6000), path[:, None]).assign_attrs(ORIGIN))


@pytest.mark.parametrize(
    ("prior", "timescale", "expected"),
    [("smooth", 0.5, "holds"), ("ou", 1, "fails"), ("ou", 0.001, "untestable")],
    ids=["smooth", "rough", "white noise"],
)
def test_planted_movement(prior, timescale, expected):
    findings = movement_findings(prior, timescale)
    assert [claim.verdict for claim in findings.claims] == [expected, expected]
    assert bool(findings.notes) == (expected == "fails")


def test_a_matern_that_predicts_better_is_a_note_and_no_fault_of_the_poster():
    findings = movement_findings("matern52", 0.6)
    assert claim_with("fits natural movements well", findings).verdict == "holds"
    assert any("Matérn 5/2 prior, which the poster" in note for note in findings.notes)


@pytest.fixture(scope="module")
def track():
    return simulate_track(np.random.default_rng(0))


@pytest.fixture(scope="module")
def scores(track):
    return decode_track(track)


def track_verdicts(track, scores):
    found = track_findings(track=track.to_dataset().assign_attrs(ORIGIN), scores=scores)
    return [claim.verdict for claim in found.claims]


def test_a_prior_helps_place_cells(track, scores):
    assert track_verdicts(track, scores)[0] == "holds"


@pytest.mark.parametrize(
    ("factors", "verdict"),
    [({}, "holds"), ({"random_walk": 0.5}, "fails"), ({"without_spikes": 0.5}, "fails")],
)
def test_a_smooth_prior_must_beat_the_walk_and_guessing(track, scores, factors, verdict):
    smooth = scores.block_error.sel(decoder="smooth_prior").values
    factors = {"smooth_prior": 1, "random_walk": 2, "without_spikes": 3} | factors
    errors = {name: factor * smooth for name, factor in factors.items()}
    planted = ("block", gain(errors, "smooth_prior", "random_walk", 20))
    assert track_verdicts(track, scores.assign(smooth_gain=planted))[1] == verdict


def test_a_prior_gets_no_credit_for_random_spikes(track):
    times = np.random.default_rng(1).uniform(0, track.time[-1], len(track.spike_time))
    units = np.random.default_rng(2).permutation(track.spike_unit)
    random = replace(track, spike_time=np.sort(times), spike_unit=units)
    assert set(track_verdicts(random, decode_track(random))) <= {"fails", "inconclusive"}
