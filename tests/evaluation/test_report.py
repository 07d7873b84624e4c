import base64
import random
import re

import pytest

from iikae.evaluation.inputs import sample
from iikae.evaluation.page import render
from iikae.evaluation.report import Plot, Report, Table, paired_difference, proportion


@pytest.mark.parametrize(("count", "total", "low", "high"), [(81, 263, 0.2553, 0.3662), (0, 20, 0, 0.1611)])
def test_wilson_interval(count, total, low, high):
    estimate = proportion(count, total)
    assert (estimate.low, estimate.high) == pytest.approx((low, high), abs=1e-4)
    assert proportion(0, 0) is None


def test_intervals_cover_the_truth_about_95_times_in_100():
    chance = random.Random(1)
    covered = {"proportion": 0, "difference": 0}
    for _ in range(1000):
        before = [chance.random() < 0.3 for _ in range(100)]
        after = [chance.random() < (0.9 if right else 0.2) for right in before]
        share, change = proportion(sum(before), 100), paired_difference(before, after)
        covered["proportion"] += share.low <= 0.3 <= share.high
        covered["difference"] += change.low <= 0.3 * 0.9 + 0.7 * 0.2 - 0.3 <= change.high
    assert all(925 <= times <= 975 for times in covered.values()), covered


def test_a_larger_sample_holds_a_smaller_one():
    texts = [f"sentence {number}" for number in range(200)]
    assert sample(texts[::-1], 50, seed=3)[:20] == sample(texts, 20, seed=3)
    assert sample(texts, 20, seed=3) != sample(texts, 20, seed=4)


def test_the_page_stands_alone_and_keeps_text_as_text():
    hostile = '<script>alert("$x^$")</script>'
    rows = [[hostile, proportion(1, 4)], ["empty", None]]
    table = Table("t", hostile, ("name", "rate"), rows, hostile, Plot(["name"], ["rate"], "rate"))
    page = render(Report(hostile, {"file": hostile}, [table]))
    assert "<script" not in page
    assert "25.0%" in page
    (source,) = re.findall(r'(?:src|href)="([^"]*)"', page)
    assert b"<svg" in base64.b64decode(source.removeprefix("data:image/svg+xml;base64,"))
