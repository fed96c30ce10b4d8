import numpy as np
import pytest
import xarray as xr

from sensillum.plot.plume.plume_statistics import draw
from sensillum.plot.style import finish, save, styled
from sensillum.plume.durations import duration_statistics
from sensillum.plume.orientation import Orientation
from sensillum.plume.record import Record
from sensillum.plume.statistics import plume_statistics
from sensillum.plume.survey import survey

X, Y = np.linspace(0.25, 10, 40), np.linspace(-3, 3, 61)
SPREAD = 0.2 * X**0.5


def record_of(values, x=X, y=Y, times=None):
    times = 0.5 * np.arange(len(values)) if times is None else times
    plume = xr.DataArray(values[:, None], {"time": times, "z": [0.0], "y": y, "x": x})
    for name in plume.coords:
        plume[name].attrs["units"] = "1"
    return Record(plume)


def statistics_of(record, wind="+x"):
    surveyed = survey(record, Orientation(wind), [0, 0, 0], floor=1e-4)
    return plume_statistics(record, surveyed)


def gaussian_plume(frames):
    """Its peak falls as 1 / x, and at every point it is exponentially distributed."""
    strength = np.random.default_rng(0).exponential(size=(frames, 1, len(X)))
    return strength * np.exp(-((Y[:, None] / SPREAD) ** 2) / 2) / X


@pytest.mark.parametrize("wind", ["+x", "-x"])
def test_a_gaussian_plume_gives_its_decay_width_and_distribution(wind):
    values = gaussian_plume(2000)
    record = record_of(values) if wind == "+x" else record_of(values[..., ::-1], x=-X[::-1])
    found = statistics_of(record, wind).isel(z=0)
    assert found["decay"].item() == pytest.approx(-1, abs=0.03)
    assert found["growth"].item() == pytest.approx(0.5, abs=0.01)
    np.testing.assert_allclose(found["width"], np.sqrt(8 * np.log(2)) * SPREAD, rtol=0.05)
    np.testing.assert_allclose(found["intensity"], 1, atol=0.1)
    np.testing.assert_allclose(found["exceedance"] - np.exp(-found["level"]), 0, atol=0.03)


def test_a_plume_wider_than_its_picture_has_no_width():
    found = statistics_of(record_of(gaussian_plume(50)[:, 25:36], y=Y[25:36])).isel(z=0)
    np.testing.assert_array_equal(found["width"].notnull(), 1.177 * SPREAD < 0.5)


def durations_of(lengths):
    series = np.repeat(np.arange(len(lengths)) % 2, lengths).astype("f4")
    series = series[: len(series) // 10 * 10].reshape(10, -1)
    record = record_of(np.zeros((series.shape[1], 1, 1)), x=X[:1], y=Y[:1])
    return duration_statistics(series, 0.1, record)


def test_a_planted_law_is_found_over_its_whole_range():
    lengths = np.arange(1, 301)
    law = lengths**-1.5 / np.sum(lengths**-1.5)
    found = durations_of(np.random.default_rng(0).choice(lengths, 60_000, p=law))
    assert (found["law_decades"] > 2.2).all()
    density = found["density"].sel(duration=slice(100))
    np.testing.assert_allclose(density / (density["duration"] / 0.5) ** -1.5, law[0] / 0.5, 0.2)


@pytest.mark.parametrize("mean", [3, 10, 40])
def test_durations_with_no_memory_show_no_range(mean):
    found = durations_of(np.random.default_rng(0).geometric(1 / mean, 20_000))
    assert (found["law_decades"] < 0.8).all()


@pytest.mark.parametrize("times", [[0.0], np.arange(60.0) ** 1.5])
@pytest.mark.parametrize("strength", [0, 1])
def test_what_a_record_cannot_show_is_missing(tmp_path, times, strength):
    found = statistics_of(record_of(strength * gaussian_plume(len(times)), times=times))
    assert found["density"].isnull().all()
    assert found["law_decades"].isnull().all()
    assert found["peak"].notnull().all() == bool(strength)
    with styled():
        finish(figure := draw(found))
        save(figure, tmp_path / "figure.svg", "svg")
