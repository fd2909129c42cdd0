import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from zp_hf.models.processing import Threshold
from zp_hf.models.qa.modeling import reduce_logits


@given(st.lists(st.tuples(st.integers(-9, 9), st.integers(-9, 9)), min_size=2, max_size=9))
def test_the_span_is_the_best_of_equation_2(logits):
    start, end = torch.tensor(logits, dtype=torch.float).T
    log_s, log_e = start.log_softmax(0).tolist(), end.log_softmax(0).tolist()
    best = max(log_s[i] + log_e[j] for i in range(1, len(logits)) for j in range(i, len(logits)))
    margin, i, j = (reduce_logits(start[None], end[None], None)[name].item() for name in ("margins", "starts", "ends"))
    assert 1 <= i <= j
    assert log_s[int(i)] + log_e[int(j)] == pytest.approx(best, abs=1e-4)
    assert margin == pytest.approx(best - log_s[0] - log_e[0], abs=1e-4)


def test_a_found_span_takes_the_best_class_other_than_none():
    classes = torch.tensor([[0.5, 0.1, 0.4]]).log()
    arrays = reduce_logits(torch.zeros(1, 2), torch.zeros(1, 2), classes)
    assert (arrays["classes"].item(), arrays["scores"].item()) == (2, pytest.approx(0.4))


def test_the_null_score_wins_only_when_it_is_higher():
    assert (Threshold(1.0).keeps(1.0), Threshold(1.1).keeps(1.0)) == (True, False)
