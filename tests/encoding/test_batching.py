import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from zp_hf.encoding.batching import pad, within_budget


def test_every_axis_is_padded():
    batch = pad([{"a": [[1, 2]], "b": np.float32([0.5])}, {"a": [[3], [4]], "b": np.float32([])}], {"a": -1}, {"b": 3})
    assert batch["a"].tolist() == [[[1, 2], [-1, -1]], [[3, -1], [4, -1]]]
    assert batch["b"].tolist() == [[0.5, 0, 0], [0] * 3]


def test_a_mask_stays_boolean():
    mask = pad([{"a": np.array([True, True])}, {"a": np.array([True])}], {})["a"]
    assert (~mask).tolist() == [[False, False], [False, True]]


@given(st.lists(st.integers(1, 99)), st.integers(1, 200))
def test_batches_hold_each_window_once_within_the_budget(lengths, tokens):
    batches = list(within_budget(lengths, tokens))
    assert sorted(index for batch in batches for index in batch) == list(range(len(lengths)))
    assert all(len(batch) == 1 or len(batch) * max(lengths[index] for index in batch) <= tokens for batch in batches)
