import numpy as np
import pytest
import xarray as xr
from scipy.stats import ttest_1samp
from sklearn.metrics import balanced_accuracy_score, confusion_matrix
from sklearn.tree import ExtraTreeClassifier

from sensillum.classification import LinearDiscriminant, chunks, classify, confounds
from sensillum.classification.design import design_of
from sensillum.classification.draws import draw
from sensillum.classification.populations import populations_of
from sensillum.classification.question import Question
from tests.classification.experiments import session, shuffled_labels, tuned, two_areas

QUICK = {"repeats": 2, "permutations": 39}


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def coding(rng, strength=(0, 0.6, 0.6), trials=60, neurons=12, **options):
    labels = shuffled_labels(rng, trials, 3)
    tuning = tuned(rng, labels, neurons, np.array(strength))
    return session(rng, labels, neurons, len(strength), tuning=tuning, **options)


def with_places(rng, activity):
    return activity.assign_coords(place=("trial", rng.permutation(len(activity)) % 2))


def test_planted_code_is_found_when_it_starts(rng):
    result = classify(coding(rng), "odour", **QUICK)
    assert (result.p <= 0.05).values.tolist() == [False, True, True]
    assert result.latency == pytest.approx(0.15)
    assert result.latency_low <= 0.1 <= result.latency_high
    assert ((result.accuracy > result.threshold) == (result.p <= 0.05)).all()
    assert ((result.chance_low < result.chance) & (result.chance < result.chance_high)).all()


def test_predictions_give_the_accuracy_and_confusion_in_the_order_given(rng):
    activity = coding(rng).isel(trial=rng.permutation(60)[:50])
    result = classify(activity, "odour", repeats=1, permutations=0).isel(time=1)
    truth = activity.odour.values.astype(str)
    assert result.true_label.values.tolist() == truth.tolist()
    assert result.accuracy == pytest.approx(balanced_accuracy_score(truth, result.prediction))
    expected = confusion_matrix(truth, result.prediction, normalize="true")
    np.testing.assert_allclose(result.confusion, expected)
    assert np.isnan(result.p)


@pytest.mark.parametrize("continuous", [False, True])
def test_scikit_learn_path_gets_the_same_folds_features_and_permutations(rng, continuous):
    activity = with_places(rng, coding(rng, (0.1, 0.3), 42, ordered=False))
    activity = (activity - 2.5) * np.arange(1, 13)[:, None] if continuous else activity
    question = {"across": "place", "across_time": True, "repeats": 1, "permutations": 9, "folds": 2}
    slow = classify(activity, "odour", classifier=LinearDiscriminant("prepared"), **question)
    xr.testing.assert_allclose(classify(activity, "odour", **question), slow)


def test_random_classifier_is_seeded(rng):
    activity, question = coding(rng, (0.1,)), {"repeats": 1, "permutations": 0}
    first, second = (
        classify(activity, "odour", classifier=ExtraTreeClassifier(), **question) for _ in range(2)
    )
    xr.testing.assert_identical(first, second)


def test_numbers_depend_on_neither_chunks_nor_threads(rng, monkeypatch):
    activity = [with_places(rng, two_areas(rng, (0.3, 0.1))) for _ in range(2)]
    question = {"across": "place", "across_time": True, "compare": "area", "folds": 2}
    whole = classify(activity, "odour", repeats=2, permutations=9, **question)
    monkeypatch.setattr(chunks, "OPERATIONS", 1)
    divided = classify(activity, "odour", repeats=2, permutations=9, threads=2, **question)
    xr.testing.assert_identical(whole, divided)


def test_code_generalises_only_where_it_is_shared(rng):
    labels, place = shuffled_labels(rng, 180, 3), rng.permutation(180) % 3
    early, late = tuned(rng, labels, 20, [0.5, 0.5, 0]), tuned(rng, labels, 20, [0, 0, 0.5])
    tuning = (early + late) * (place < 2)[:, None, None]
    activity = session(rng, labels, 20, tuning=tuning, place=("trial", place))
    result = classify(activity, "odour", across="place", across_time=True, **QUICK)
    np.testing.assert_allclose(np.diag(result.generalisation), result.accuracy)
    assert result.generalisation[0, 1] > 0.7 > 0.55 > result.generalisation[0, 2]
    passed = (result.transfer_p.isel(time=0) <= 0.05).values
    assert passed[:2, :2].all()
    assert not passed[:, 2].any()


def test_folds_are_contiguous_and_ignore_the_labels(rng):
    activity = coding(rng).isel(trial=rng.permutation(60))
    folds = []
    for labels in activity.odour.values, shuffled_labels(rng, 60, 3):
        design = design_of(activity.assign_coords(odour=("trial", labels)), Question("odour"))
        drawn = draw(design, populations_of(design)[0], 3)
        assert (np.diff(design.sessions[0].session.order[drawn.trials[0]]) > 0).all()
        folds.append(drawn.fold)
    np.testing.assert_array_equal(*folds)
    assert np.count_nonzero(folds[0] != np.roll(folds[0], 1)) == 5


@pytest.mark.parametrize("ordered", [False, True])
def test_pseudo_trials_pair_equal_classes_afresh_and_use_a_trial_once(rng, ordered):
    activity = [coding(rng, trials=trials, ordered=ordered) for trials in (45, 60)]
    design = design_of(activity, Question("odour"))
    first, second = (draw(design, populations_of(design)[0], repeat) for repeat in range(2))
    for coded, trials in zip(design.sessions, first.trials, strict=True):
        np.testing.assert_array_equal(coded.labels[trials], first.labels)
        assert len(set(trials)) == 45
    assert set(map(tuple, first.trials.T)) != set(map(tuple, second.trials.T))


def test_sessions_may_come_as_one_array_with_gaps(rng):
    days = [
        coding(rng, neurons=4).assign_coords(
            session=("trial", [day] * 60), neuron=np.arange(4) + 4 * day
        )
        for day in range(2)
    ]
    joined = classify(xr.concat(days, "trial", join="outer"), "odour", **QUICK)
    xr.testing.assert_equal(joined.accuracy, classify(days, "odour", **QUICK).accuracy)


@pytest.mark.parametrize("sessions", [1, 3])
def test_drift_with_labels_in_runs_is_not_decoded(rng, sessions):
    def accuracy(ordered):
        activity = [
            session(rng, shuffled_labels(rng, 120, 2, 4), 30, 1, drift=0.6, ordered=ordered)
            for _ in range(sessions)
        ]
        return classify(activity, "odour", repeats=1, permutations=0).accuracy.item()

    assert np.mean([accuracy(ordered=True) for _ in range(20)]) < 0.54
    assert np.mean([accuracy(ordered=False) for _ in range(8)]) > 0.6


def test_tied_column_is_named_and_balancing_removes_it(rng):
    labels = shuffled_labels(rng, 200, 2)
    choice = np.where(rng.random(200) < 0.8, labels, 1 - labels)
    activity = session(rng, labels, tuning=tuned(rng, choice, 8, 0.6), choice=("trial", choice))
    with pytest.warns(UserWarning, match="odour is tied to choice"):
        assert (classify(activity, "odour", **QUICK).p <= 0.05).all()
    balanced = classify(activity, "odour", balance="choice", **QUICK)
    assert (balanced.p > 0.05).all()
    assert not balanced.cautions


def test_the_column_that_the_stimulus_came_from_is_no_confound(rng):
    labels = shuffled_labels(rng, 60, 2)
    activity = session(rng, labels)
    activity["stimulus"] = activity["odour"]
    for column in ("stimulus", "odour"):
        assert not classify(activity, column, repeats=1, permutations=0).cautions


def test_label_tied_to_time_is_named(rng):
    labels = (rng.random(200) < np.linspace(0.2, 0.8, 200)).astype(int)
    with pytest.warns(UserWarning, match="odour is tied to time"):
        classify(session(rng, labels), "odour", repeats=1, permutations=0)


def test_runs_are_seldom_seen_in_shuffled_labels(rng):
    labels = np.repeat([0, 1, 2], [50, 30, 10])
    assert (
        0.002
        < np.mean([confounds.comes_in_runs(rng.permutation(labels)) for _ in range(2000)])
        < 0.02
    )


def test_groups_are_compared_at_equal_numbers(rng):
    labels = shuffled_labels(rng, 160, 4)
    area = np.repeat(["few", "many", "other"], [16, 100, 4])
    tuning = tuned(rng, labels, 120, np.where(area == "few", 0.5, 0.05)[:, None])
    activity = session(rng, labels, 120, 1, tuning=tuning, area=("neuron", area))
    result = classify(activity, "odour", compare={"area": ["many", "few"]}, **QUICK)
    assert result.accuracy.dims == ("area", "time")
    assert result.neurons.values.tolist() == [16, 16]
    assert result.pair.item() == "many − few"
    assert result.difference.item() == pytest.approx(-result.accuracy.diff("area").item())
    assert result.difference_high < 0
    assert result.difference_p <= 0.05


def test_groups_of_trials_get_equal_classes(rng):
    labels, alert = np.divmod(rng.permutation(np.repeat([0, 1, 2, 3], [50, 20, 50, 24])), 2)
    tuning = tuned(rng, labels, 8, 0.8) * alert[:, None, None]
    activity = session(rng, labels, bins=1, tuning=tuning, alert=("trial", alert))
    result = classify(activity, "odour", compare="alert", **QUICK)
    assert result.trials.values.tolist() == [44, 44]
    assert result.difference < -0.3


def test_animals_are_the_unit_and_too_few_are_said_to_be(rng):
    activity = [two_areas(rng, (0.8, 0), bins=1, animal=name) for name in "aaabcd"]
    result = classify(activity, "odour", compare="area", replicate="animal", **QUICK)
    each = result.replicate_accuracy
    assert each.dims == ("area", "animal", "time")
    np.testing.assert_allclose(result.accuracy, each.mean("animal"))
    limits = ttest_1samp((each[0] - each[1]).values.ravel(), 0).confidence_interval()
    assert result.difference_low.item() == pytest.approx(limits.low)
    assert result.difference_p.item() == 0.125
    assert "cannot fall below 0.125" in result.notes
    assert (result.replicate_p.sel(area="A") <= 0.05).all()


def test_groups_of_animals_are_compared_unpaired(rng):
    activity = [
        coding(rng, (strength,), neurons=10 + number, animal=number, strain=str(strength))
        for number, strength in enumerate([0] * 5 + [0.6] * 5)
    ]
    result = classify(activity, "odour", compare="strain", replicate="animal", **QUICK)
    assert result.neurons.values.tolist() == [10, 10]
    assert result.replicate_accuracy.isnull().sum() == 10
    assert result.difference_p <= 0.05
    assert result.difference_high < 0


def test_one_session_of_each_group_shows_no_difference_between_groups(rng):
    activity = [coding(rng, (0.8,), area="A"), coding(rng, (0,), area="B")]
    result = classify(activity, "odour", compare="area", **QUICK)
    assert result.difference_p == 1
    assert "too few sessions" in result.notes
