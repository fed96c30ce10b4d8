import numpy as np
import pytest
import xarray as xr

from sensillum.plume.options import FAMILIES, REGIONS
from sensillum.plume.orientation import Orientation
from sensillum.plume.ranking import rank_features
from sensillum.plume.record import Record
from sensillum.plume.skill import Protocol
from sensillum.plume.survey import survey
from sensillum.studies.plume.claims import findings
from tests.making import as_plume

FIELD = xr.Dataset(
    {"frames": 2700, "floor": 1e-4},
    {"z": [0.0, 1, 2], "y": [0], "x": [0]},
    {"dataset": "planted", "evidence": "simulated"},
)
CLAIMS = ("Low down", "High up", "Near the", "Far from", "Pairs low", "Pairs near", "All five",
          "The ranking", "The best pair")  # fmt: skip
EQUALITIES = ("High up", "Far from", "All five")
CLOSE = ((0, "all"), (1, "near"))
# χ of intensity, timing, mixed pair, unmixed pair and all five: low down or near, then elsewhere.
AS_STATED = (0.4, 0.7, 0.2, 0.35, 0.2), (0.6, 0.6, 0.3, 0.5, 0.3)
OPPOSITE = (0.7, 0.3, 0.9, 0.8, 0.1), (0.3, 0.6, 0.9, 0.8, 0.1)


def planted(close, elsewhere, scatter=0.01, persistence=0.0, seed=0):
    rng = np.random.default_rng(seed)
    blocks = xr.DataArray(
        np.zeros((3, 3, len(FAMILIES), 6)),
        {"z": FIELD.z, "region": list(REGIONS), "family": list(FAMILIES)},
        ("z", "region", "family", "block"),
    )
    for z in range(3):
        for region in REGIONS:
            means = np.array(close if (z, region) in CLOSE else elsewhere)
            values = means[:, None] + rng.normal(0, scatter, (5, 6))
            single, pair = values[means[:2].argmin()], values[2 + means[2:4].argmin()]
            names = ["intensity", "timing", "mixed pair", "unmixed pair", "all", "single", "pair"]
            blocks.loc[z, region, names] = [*values, single, pair]
    return xr.Dataset(
        {
            "best_chi": blocks.mean("block"),
            "best_chi_by_block": blocks,
            "persistence": (("z", "region"), np.full((3, 3), persistence)),
            "source_plane": 1.0,
            "memory": 100,
            "near": 3.5,
        },
        attrs={"notes": ""},
    )


def judged(skill):
    claims = dict(zip(CLAIMS, findings(FIELD, skill, []).claims, strict=True))
    assert all(claim.claim.startswith(name.split()[0]) for name, claim in claims.items())
    return claims


def verdicts(skill):
    return {name: claim.verdict for name, claim in judged(skill).items()}


def test_every_claim_holds_where_the_posters_ranking_is_planted():
    assert verdicts(planted(*AS_STATED)) == dict.fromkeys(CLAIMS, "holds")


def test_every_claim_fails_where_the_opposite_is_planted():
    assert verdicts(planted(*OPPOSITE)) == dict.fromkeys(CLAIMS, "fails")


def test_no_effect_is_found_in_a_plume_of_noise():
    record = Record(as_plume(np.random.default_rng(0).lognormal(0, 1, (400, 2, 9, 12))))
    surveyed = survey(record, Orientation(), (0, 0))
    found = verdicts(rank_features(record, surveyed, Protocol(10, 1e-4, 150, 3000)))
    assert set(found.values()) == {"untestable"}


@pytest.mark.parametrize("chi", [(1.01, 1.1, 1.0, 1.1, 1.0), (0.4, 0.99, 0.3, 1.0, 1.0)])
def test_a_family_that_predicts_nothing_wins_or_loses_no_contest(chi):
    found = verdicts(planted(chi, chi))
    assert {found[name] for name in CLAIMS if not name.startswith("Pairs")} == {"untestable"}


def test_an_untestable_claim_names_the_family_its_place_and_its_chi():
    claims = judged(planted((0.4, 1.02, 0.3, 0.35, 0.3), AS_STATED[1], scatter=0))
    reason = "nothing is predicted by the best timing feature (χ = 1.020, and the limit is 0.95)"
    assert claims["Low down"].measured == f"At height 0, {reason}."
    assert claims["Near the"].measured == f"Near the source at height 1, {reason}."
    assert claims["The ranking"].measured.count(reason) == 2


def test_a_claim_that_is_tested_in_some_places_says_why_not_in_the_others():
    claim = judged(planted((0.4, 0.7, 0.2, 0.97, 0.2), AS_STATED[1], scatter=1e-5))["The best pair"]
    assert claim.verdict == "partly"
    assert claim.remark.count("the best unmixed pair (χ = 0.970") == 2


@pytest.mark.parametrize(
    ("source", "result"),
    [
        (None, "peaks at 2. No source was given"),
        ((0, 0), "peaks at 2. The cone holds 12 of the 72 points with data, up to 4 from"),
    ],
)
def test_a_plume_that_is_not_learnt_from_has_a_result_and_methods(source, result):
    values = np.zeros((8, 1, 6, 12))
    values[..., :4, 1:4] = 2
    plume = as_plume(values)
    field = survey(Record(plume), Orientation(), source).assign_attrs(FIELD.attrs)
    found = findings(field, None, [])
    assert result in found.result
    assert found.methods.startswith("We analysed a simulated plume of 8 frames on 1 plane")
    assert ("Physical Review X" in found.methods) == bool(source)
    assert "predicted" not in found.methods


def test_equally_good_families_give_no_effect():
    found = verdicts(planted((0.5,) * 5, (0.5,) * 5))
    assert {found[name] for name in CLAIMS if name not in EQUALITIES} == {"inconclusive"}


@pytest.mark.parametrize(("chi", "verdict"), [(AS_STATED, "holds"), (OPPOSITE, "fails")])
def test_a_claim_about_two_heights_is_untestable_on_one_plane(chi, verdict):
    about_heights = dict.fromkeys(
        ("Low down", "High up", "Pairs low", "The best pair"), "untestable"
    )
    assert verdicts(planted(*chi).sel(z=[1])) == dict.fromkeys(CLAIMS, verdict) | about_heights


def test_near_and_far_are_judged_on_the_sources_plane_alone():
    skill = planted(*AS_STATED)
    elsewhere = {"z": [0, 2], "region": ["near", "far"]}
    for name in ("best_chi", "best_chi_by_block"):
        skill[name].loc[elsewhere] = planted(*OPPOSITE)[name].loc[elsewhere]
    assert verdicts(skill) == dict.fromkeys(CLAIMS, "holds")
    for name in ("best_chi", "best_chi_by_block"):
        skill[name].loc[{"z": 1}] = np.nan
    assert {verdicts(skill)[name] for name in ("Near the", "Far from")} == {"untestable"}
    assert "too little odour" in judged(skill)["Far from"].measured


@pytest.mark.parametrize(("timing", "verdict"), [(0.7, "holds"), (0.8, "fails"), (0.45, "fails")])
def test_equal_means_within_half_the_lead_of_pairs(timing, verdict):
    found = verdicts(planted(AS_STATED[0], (0.6, timing, 0.3, 0.5, 0.3)))
    assert found["High up"] == found["Far from"] == verdict


def test_a_record_too_short_to_show_equality_says_so():
    claim = judged(planted(*AS_STATED, scatter=0.1, persistence=3))["High up"]
    assert claim.verdict == "inconclusive"
    assert "too short" in claim.measured
    assert "too short" in claim.remark


def test_slow_changes_weaken_the_same_evidence():
    assert verdicts(planted(*AS_STATED, scatter=0.05))["Low down"] == "holds"
    assert verdicts(planted(*AS_STATED, scatter=0.05, persistence=10))["Low down"] == "inconclusive"
