import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from zp_hf.answers import Answer, Candidate
from zp_hf.document import Span
from zp_hf.models.qa import reduce_logits


@given(st.lists(st.tuples(st.integers(-9, 9), st.integers(-9, 9)), min_size=2, max_size=9))
def test_the_span_is_the_best_of_equation_2(logits):
    start, end = torch.tensor(logits, dtype=torch.float).T
    log_s, log_e = start.log_softmax(0).tolist(), end.log_softmax(0).tolist()
    best = max(log_s[i] + log_e[j] for i in range(1, len(logits)) for j in range(i, len(logits)))
    margin, i, j, _, _ = reduce_logits(start[None], end[None], None)[0].tolist()
    assert 1 <= i <= j
    assert log_s[int(i)] + log_e[int(j)] == pytest.approx(best, abs=1e-4)
    assert margin == pytest.approx(best - log_s[0] - log_e[0], abs=1e-4)


def test_a_found_span_takes_the_best_class_other_than_none():
    classes = torch.tensor([[0.5, 0.1, 0.4]]).log()
    assert reduce_logits(torch.zeros(1, 2), torch.zeros(1, 2), classes)[0, 3:].tolist() == pytest.approx([2, 0.4])


@pytest.mark.parametrize(("label", "null_label"), [("pro-SBJ", "none"), (None, None)])
def test_the_null_score_wins_only_when_it_is_higher(label, null_label):
    candidate = Candidate(Answer(Span(0, 2), label), margin=1.0, probability=0.9)
    assert (candidate.decide(1.0), candidate.decide(1.1)) == (candidate.answer, Answer(None, null_label))
