import evaluate
import pytest
from hypothesis import given
from hypothesis import strategies as st

from zp_hf.document import Document
from zp_hf.evaluation.modules import ZeroPronounDetection, ZeroPronounIdentification
from zp_hf.evaluation.pronouns import Verdict, score_verdicts
from zp_hf.evaluation.scoring import headline, score, tuned_threshold
from zp_hf.schema import PronounType, Role, ZeroPronoun, from_label
from zp_hf.spans import Predicate, Sentence, Span

NULL, PRO = Verdict(None, "none"), Verdict(Span(0, 5), "pro-SBJ")
WRONG_SPAN, WRONG_CLASS = Verdict(Span(1, 5), "pro-SBJ"), Verdict(Span(0, 5), "speaker-SBJ")


def percentages(scores, task):
    return [round(100 * scores[f"{task}_{measure}"], 1) for measure in ("precision", "recall", "f1")]


@pytest.mark.parametrize(("wrong_spans", "strict_precision"), [(0, 89.2), (400, 79.3)])
def test_table_2_of_the_paper(wrong_spans, strict_precision):
    pairs = [(PRO, PRO)] * 2845 + [(NULL, PRO)] * 343 + [(NULL, NULL)] * 4027
    pairs += [(PRO, WRONG_SPAN)] * wrong_spans + [(PRO, NULL)] * (1019 - wrong_spans)
    scores = score_verdicts(*zip(*pairs, strict=True))
    assert percentages(scores, "detection")[:2] == [89.2, 73.6]
    assert percentages(scores, "strict_detection")[:2] == [strict_precision, 73.6]


def test_identification_needs_the_class_but_not_the_span():
    scores = score_verdicts([PRO, PRO, PRO, PRO, NULL, NULL], [WRONG_SPAN, WRONG_CLASS, NULL, NULL, PRO, NULL])
    assert percentages(scores, "identification") == [33.3, 25.0, 28.6]


def test_nothing_right_scores_zero():
    assert set(score_verdicts([NULL], [NULL]).values()) == {0.0}


@pytest.mark.parametrize("classes", [True, False])
@given(st.lists(st.tuples(st.sampled_from([NULL, PRO, WRONG_SPAN, WRONG_CLASS]), st.integers(-3, 3)), min_size=1))
def test_no_threshold_beats_the_tuned_one(classes, cases):
    def document(verdicts):
        pairs = enumerate(verdicts)
        found = [Predicate(n, n + 1, "あ", clause, label and from_label(label)) for n, (clause, label) in pairs]
        return Document(None, "あ" * len(cases), [Sentence(0, len(cases))], found)

    gold, guess = document(truth for truth, _ in cases), PRO if classes else Verdict(PRO.clause, None)

    def f1(threshold):
        return headline(score([gold], [document(guess if margin >= threshold else NULL for _, margin in cases)]))

    tuned = tuned_threshold([gold], [document([guess] * len(cases))], [margin for _, margin in cases])
    assert f1(tuned) == max(map(f1, range(-4, 5)))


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
    scores = score([gold], [found], from_text=True)
    assert percentages(scores, "predicates") == [50, 66.7, 57.1]
    assert percentages(scores, "identification") == [33.3, 50, 40]


def test_verb_and_adjective_heads_are_also_scored_apart():
    pro = [ZeroPronoun(PronounType.PRO, Role.SUBJECT)]
    predicates = [Predicate(s, s + 1, "あ", Span(2, 7), pro, kind=kind) for s, kind in ((2, "verb"), (3, "nominal"))]
    gold = Document(None, "あ" * 7, [Sentence(2, 7)], predicates)
    scores = score([gold], [gold.with_layer("zero_pronouns", [pro, []])])
    assert (scores["detection_recall"], scores["verb_adjective_detection_recall"]) == (0.5, 1.0)
