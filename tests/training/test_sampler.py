from hypothesis import given
from hypothesis import strategies as st

from zp_hf.training.sampler import LengthBatchSampler


@given(st.lists(st.integers(1, 99), min_size=1), st.integers(1, 9))
def test_each_example_comes_once(lengths, batch_size):
    assert sorted(LengthBatchSampler(lengths, batch_size, seed=1)) == list(range(len(lengths)))


def test_batches_have_one_length_and_change_only_with_the_epoch():
    lengths = [5, 50, 20, 9] * 16
    sampler = LengthBatchSampler(lengths, 8, seed=1)
    first = list(sampler)
    assert all(len({lengths[index] for index in first[start : start + 8]}) == 1 for start in range(0, 64, 8))
    assert list(sampler) == first
    sampler.set_epoch(1)
    assert list(sampler) != first
