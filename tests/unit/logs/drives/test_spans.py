"""Sets of times, against the same sets as masks on a fine grid."""

import numpy as np
import pytest

from lane_departure.logs.drives.spans import Spans, first_that_covers

GRID = np.arange(0, 60, 0.5) + 0.25  # between the whole seconds at which the spans start and end


def random_spans(rng):
    starts = rng.integers(0, 50, rng.integers(0, 8)).astype(float)
    ends = starts + rng.integers(1, 9, len(starts))
    mask = ((starts[:, None] < GRID) & (ends[:, None] > GRID)).any(axis=0)
    return Spans.merging(starts, ends), mask


@pytest.mark.parametrize("seed", range(30))
def test_spans_combine_like_masks(seed):
    rng = np.random.default_rng(seed)
    (one, in_one), (other, in_other) = random_spans(rng), random_spans(rng)
    for spans, mask in [
        (one | other, in_one | in_other),
        (one & other, in_one & in_other),
        (one - other, in_one & ~in_other),
    ]:
        assert (spans.covers(GRID) == mask).all()
        assert (spans.meets(GRID - 0.25, GRID + 0.25) == mask).all()
        assert spans.seconds_until(GRID + 0.25) == pytest.approx(0.5 * mask.cumsum())
        assert (spans.starts[1:] > spans.ends[:-1]).all()

    starts, ends, names = first_that_covers({"one": one, "other": other}, 0, 60, "neither")
    assert [*starts, 60] == [0, *ends]
    expected = np.select([in_one, in_other], ["one", "other"], "neither")
    assert names[np.searchsorted(ends, GRID)].tolist() == expected.tolist()
