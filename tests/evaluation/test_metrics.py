import evaluate
import pytest
from hypothesis import given
from hypothesis import strategies as st

from zp_hf.answers import Answer, Candidate
from zp_hf.document import Document, Predicate, Sentence, Span
from zp_hf.evaluation.metrics import best_threshold, score, score_by_head, score_documents
from zp_hf.evaluation.modules import ZeroPronounDetection, ZeroPronounIdentification
from zp_hf.labels import PronounType, Role, ZeroPronoun

NULL, PRO = Answer(None, "none"), Answer(Span(0, 5), "pro-SBJ")
WRONG_SPAN, WRONG_CLASS = Answer(Span(1, 5), "pro-SBJ"), Answer(Span(0, 5), "speaker-SBJ")


def percentages(scores, task):
    return [round(100 * scores[f"{task}_{measure}"], 1) for measure in ("precision", "recall", "f1")]


@pytest.mark.parametrize(("wrong_spans", "strict_precision"), [(0, 89.2), (400, 79.3)])
def test_table_2_of_the_paper(wrong_spans, strict_precision):
    pairs = [(PRO, PRO)] * 2845 + [(NULL, PRO)] * 343 + [(NULL, NULL)] * 4027
    pairs += [(PRO, WRONG_SPAN)] * wrong_spans + [(PRO, NULL)] * (1019 - wrong_spans)
    scores = score(*zip(*pairs, strict=True))
    assert percentages(scores, "detection")[:2] == [89.2, 73.6]
    assert percentages(scores, "strict_detection")[:2] == [strict_precision, 73.6]


def test_identification_needs_the_class_but_not_the_span():
    scores = score([PRO, PRO, PRO, PRO, NULL, NULL], [WRONG_SPAN, WRONG_CLASS, NULL, NULL, PRO, NULL])
    assert percentages(scores, "identification") == [33.3, 25.0, 28.6]


def test_nothing_right_scores_zero():
    assert set(score([NULL], [NULL]).values()) == {0.0}


@pytest.mark.parametrize("classes", [True, False])
@given(st.lists(st.tuples(st.sampled_from([NULL, PRO, WRONG_SPAN, WRONG_CLASS]), st.integers(-3, 3)), min_size=1))
def test_no_threshold_beats_the_tuned_one(classes, cases):
    gold = [truth for truth, _ in cases]
    candidates = [Candidate(PRO if classes else Answer(PRO.clause, None), margin, 1.0) for _, margin in cases]

    def f1(threshold):
        scores = score(gold, [candidate.decide(threshold) for candidate in candidates])
        return scores["identification_f1" if classes else "strict_detection_f1"]

    assert f1(best_threshold(gold, candidates)) == max(map(f1, range(-4, 5)))


def test_the_evaluate_modules_score_alike():
    detection, identification = ZeroPronounDetection(), ZeroPronounIdentification()
    assert isinstance(detection, evaluate.Metric)
    detection.add_batch(predictions=[[], [0, 5]], references=[[], [0, 5]])
    detection.add(prediction=[1, 5], reference=[0, 5])
    scores = detection.compute()
    assert (percentages(scores, "detection"), percentages(scores, "strict_detection")) == ([100, 50, 66.7], [50] * 3)
    scores = identification.compute(predictions=["pro-SBJ", "none"], references=["pro-SBJ", "T-OBJ"])
    assert percentages(scores, "identification") == [100, 50, 66.7]


def test_found_predicates_are_scored_by_their_offsets_within_gold_sentences():
    pro = [ZeroPronoun(PronounType.PRO, Role.SUBJECT)]

    def document(sentence_end, *predicates):
        return Document(
            None,
            "あ" * 12,
            [Sentence(0, sentence_end)],
            [Predicate(s, s + 1, "あ", Span(s, s + 2), z) for s, z in predicates],
        )

    gold = document(10, (0, pro), (2, pro), (4, []))
    found = document(12, (0, pro), (4, []), (6, pro), (8, pro), (10, pro))  # the last is in text that gold leaves out
    scores = score_documents([gold], [found])
    assert percentages(scores, "predicates") == [50, 66.7, 57.1]
    assert percentages(scores, "identification") == [33.3, 50, 40]


def test_verb_and_adjective_heads_are_also_scored_apart():
    pro = [ZeroPronoun(PronounType.PRO, Role.SUBJECT)]
    predicates = [Predicate(s, s + 1, "あ", Span(2, 7), pro, kind=kind) for s, kind in ((2, "verb"), (3, "nominal"))]
    scores = score_by_head([Document(None, "あ" * 7, [Sentence(2, 7)], predicates)], [PRO, NULL])
    assert (scores["detection_recall"], scores["verb_adjective_detection_recall"]) == (0.5, 1.0)
