import numpy as np
import pytest
import xarray as xr

from sensillum.sparse.options import overcomplete_sizes
from sensillum.sparse.power_laws import exponents
from sensillum.sparse.study import Design, grid_work
from sensillum.studies.sparse.claims import findings
from tests.claims.planting import Plant, claim_with, planted, steady

pytestmark = pytest.mark.xdist_group("sparse claims")

SPARSE, DENSE = {"code": "sparse"}, {"code": "dense"}
DIMENSIONS, NEURONS = [2, 4, 6], [64, 128, 256]
N, M = xr.DataArray(DIMENSIONS, dims="dimensions"), xr.DataArray(NEURONS, dims="neurons")
SPACING = M ** (1 / (N - 1))

# Where a claim is that something is small, "no effect" is a value at its limit.
CLAIMS = {
    "N / M": [Plant("gain", DENSE, N / M, M / N, 1)],
    "√(M / N)": [Plant("gain", SPARSE, (M / N) ** 0.5, (N / M) ** 0.5, 1)],
    "as we read the poster": [Plant("gain", SPARSE, SPACING, 1 / SPACING, 1)],
    "small noise": [Plant("small_noise_gain", SPARSE, SPACING, 1 / SPACING, 1)],
    "noiseless": [Plant("residual", {}, 1e-14, 0.01, 1e-8)],
    "least L1": [
        steady("l1_norm", DENSE, 1),
        Plant("l1_norm", SPARSE, 0.5, 2, 1),
        steady("l2_norm", DENSE, 1),
        Plant("l2_norm", SPARSE, 2, 0.5, 1),
    ],
    # With 100 trials, the fewest allowed, sampling alone gives a variation of 0.07.
    "depends on the stimulus": [Plant("gain_variation", SPARSE, 2, 0, 0.07)],
    "variability does not": [Plant("gain_variation", DENSE, 0.02, 2, 0.1)],
    "Single cells": [steady("gain", DENSE, 1), Plant("gain", SPARSE, 2, 0.5, 1)],
    "switch on and off": [
        steady("overall_gain", DENSE, 1),
        Plant("overall_gain", SPARSE, 2, 0.5, 1),
    ],
    "lasso": [
        steady("overall_gain", DENSE, 1),
        Plant("overall_gain", {"code": "lasso"}, 2, 0.5, 1),
    ],
    "Laplacian": [
        Plant("joint_kurtosis", SPARSE, 14, 5.6, 8),
        Plant("pooled_joint_kurtosis", SPARSE, 16, 5.6, 8),
    ],
    "Gaussian": [
        Plant("joint_kurtosis", DENSE, 8, 16, 8 * 2**0.1),
        Plant("pooled_joint_kurtosis", DENSE, 8, 5.6, 8 / 2**0.1),
    ],
    "active population": [steady("overlap", DENSE, 0.7), Plant("overlap", SPARSE, 0.5, 0.9, 0.7)],
    "intrinsic noise": [
        steady("unexplained", DENSE, 0.7),
        Plant("unexplained", SPARSE, 0.5, 0.9, 0.7),
    ],
}


def simulated(sizes, **design):
    return grid_work(Design(trials=300, **design), sizes).run().assign_attrs(dataset="planted")


@pytest.fixture(scope="module")
def real():
    return simulated(overcomplete_sizes(DIMENSIONS, NEURONS), inputs=40, penalty=0.1)


def judged(result):
    return findings(result, exponents(result))


def verdict(words, real, case, plants=None):
    result = planted(real, plants or CLAIMS[words], case, kept=["span"])
    return claim_with(words, judged(result)).verdict


def test_every_claim_is_planted(real):
    found = judged(real)
    assert [claim_with(words, found) for words in CLAIMS] == found.claims


@pytest.mark.parametrize("words", CLAIMS)
def test_planted(words, real):
    assert verdict(words, real, "true") == "holds"
    assert verdict(words, real, "opposite") == "fails"
    assert verdict(words, real, "noise") in {"fails", "inconclusive"}


def test_the_printed_law_gets_no_credit_for_an_exponent_of_n(real):
    assert verdict("√(M / N)", real, "true", [steady("gain", SPARSE, N**-0.5)]) == "fails"


def test_an_observed_variability_that_input_noise_exceeds_in_both_codes_is_no_condition(real):
    plants = [*CLAIMS["intrinsic noise"], steady("unexplained", {"observed": 0.1}, 0)]
    assert verdict("intrinsic noise", real, "true", plants) == "holds"


def test_swapping_the_real_codes_reverses_every_comparison(real):
    found, swapped = judged(real), judged(real.isel(code=[1, 0, 2]).assign_coords(code=real.code))
    for words in (
        "least L1",
        "depends on the stimulus",
        "variability does not",
        "Single cells",
        "switch on and off",
        "active population",
        "intrinsic noise",
    ):
        assert claim_with(words, found).verdict == "holds"
        assert claim_with(words, swapped).verdict == "fails"


def test_what_is_true_by_construction_says_so(real):
    found = judged(real)
    for words in ("noiseless", "least L1", "variability does not", "Gaussian", "active population"):
        claim = claim_with(words, found)
        assert claim.verdict == "holds"
        assert claim.evidence == "by construction"


@pytest.mark.parametrize("seed", range(4))
def test_where_the_two_codes_are_the_same_no_difference_is_found(seed):
    rotation = np.linalg.qr(np.random.default_rng(seed).standard_normal((4, 4))).Q
    found = judged(simulated([(4, 4)], dictionary=rotation, inputs=30))
    for words in ("L1", "depends on", "Single", "Laplacian", "active population", "intrinsic"):
        assert claim_with(words, found).verdict in {"fails", "inconclusive"}
    assert claim_with("switch", found).verdict in {"fails", "inconclusive"}
    assert not [claim for claim in found.claims if "goes as" in claim.claim]


@pytest.fixture(scope="module")
def swept():
    return simulated([(8, 32)], inputs=20, noise=[0.001, 0.02, 1], penalty=[0.05, 0.2])


@pytest.mark.parametrize(
    ("words", "where"),
    [
        ("switch on and off", {"code": "sparse", "noise": 1}),
        ("lasso", {"code": "lasso", "penalty": 0.2}),
    ],
)
def test_every_level_of_a_sweep_is_a_condition(words, where, swept):
    assert verdict(words, swept, "true") == "holds"
    one_reversed = [*CLAIMS[words], steady("overall_gain", where, 0.5)]
    assert verdict(words, swept, "true", one_reversed) == "partly"


def test_other_claims_take_the_noise_nearest_the_posters(swept):
    found, alone = judged(swept), judged(simulated([(8, 32)], inputs=20, noise=0.02))
    assert claim_with("Single cells", found) == claim_with("Single cells", alone)
    assert "100% at noise 1)" in " ".join(found.notes)


def test_untestable_claims_say_what_would_help(swept):
    loud = judged(swept.sel(noise=1))
    assert "keeps its sign" in claim_with("Single cells", loud).measured
    assert claim_with("switch", loud).verdict == "holds"
    own = {"sizes": [(3, 9)], "dictionary": np.random.default_rng(0).standard_normal((3, 9))}
    few = judged(simulated(**own, inputs=np.eye(3)))
    assert all("Give more inputs" in claim.measured for claim in few.claims)
    enough = judged(simulated(**own, inputs=np.eye(4, 3) + 1))
    assert "untestable" not in {claim.verdict for claim in enough.claims}
