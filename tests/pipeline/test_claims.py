import csv
import io

import numpy as np
import pytest
from scipy import stats

from sensillum.files import whole
from sensillum.pipeline.claims import Claim, Findings, Interval, claims_table, judge

CLEAR, DOUBTFUL, UNKNOWN = Interval(2, 1, 3), Interval(1, -1, 3), Interval(np.nan, np.nan, np.nan)


@pytest.mark.parametrize(
    ("intervals", "limits", "verdict"),
    [
        ([CLEAR, CLEAR], {"above": 0}, "holds"),
        ([CLEAR, DOUBTFUL], {"above": 0}, "partly"),
        ([CLEAR, UNKNOWN], {"above": 0}, "partly"),
        ([DOUBTFUL], {"above": 0}, "fails"),
        ([CLEAR], {"above": 0, "below": 2.5}, "fails"),
        ([UNKNOWN], {"above": 0}, "untestable"),
    ],
)
def test_verdicts(intervals, limits, verdict):
    assert judge("", "", "", dict(enumerate(intervals)), **limits).verdict == verdict


def test_intervals_are_students():
    assert Interval.around(1, 0.5, 6)[1:] == pytest.approx(stats.t.interval(0.95, 5, 1, 0.5))
    assert str(Interval(0.00432, 0.00012, 0.00852)) == "0.0043 [0.0001, 0.0085]"
    assert str(Interval(2e-9, 1e-9, 3e-9)) == "2.0e-09 [1.0e-09, 3.0e-09]"


def test_no_cell_is_a_formula():
    found = Findings(
        "s", "d", "recorded", "", [], [Claim("=1+1", "recorded", "-3, @x", "c", "fails")]
    )
    assert Findings.from_json(found.to_json()) == found
    (row,) = csv.DictReader(io.StringIO(claims_table([found])))
    assert (row["claim"], row["measured"]) == ("'=1+1", "'-3, @x")


def test_a_failed_write_leaves_the_old_file_alone(tmp_path):
    path = tmp_path / "result.txt"
    path.write_text("old")
    with pytest.raises(OSError, match="disk full"), whole(path) as partial:  # noqa: PT012
        partial.write_text("ne")
        raise OSError("disk full")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]
