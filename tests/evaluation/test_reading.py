import pytest

from zp_hf import Document
from zp_hf.evaluation.reading import answer_counts, character_f1, exact_match, score_reading, wilson_interval
from zp_hf.evaluation.significance import compare
from zp_hf.evaluation.tables import format_comparison, format_scores
from zp_hf.spans import Answer, Question


def test_answers_are_compared_by_character_without_width_case_or_spaces():
    assert exact_match("ＪＲ 東海", ["名古屋", "jr東海"])
    assert not exact_match("the", [])
    assert character_f1("坂道", ["坂", "汗"]) == pytest.approx(2 / 3)
    assert (character_f1("", []), character_f1("坂", []), character_f1("", ["坂"])) == (1, 0, 0)


def test_each_case_is_scored_beside_always_answering_the_author():
    scores = score_reading(
        [("私", ["私", "著者"], "ガ"), ("車", ["著者"], "ガ"), ("", [], "ヲ"), ("坂道", ["坂"], "ヲ")]
    )
    assert (scores["nominative_exact_match"], scores["nominative_author_baseline"]) == (0.5, 1)
    assert (scores["accusative_exact_match"], scores["accusative_author_baseline"]) == (0.5, 0)
    assert scores["accusative_character_f1"] == pytest.approx((1 + 2 / 3) / 2)
    assert (scores["answered_precision"], scores["answered_recall"]) == (1 / 3, 1 / 3)
    assert [line.split()[1] for line in format_scores(scores).splitlines()[2:]] == ["ガ", "ヲ", "all"]


def test_two_readers_are_compared_by_passage():
    def answering(*answers):
        asked = zip(("犬と猫", "犬と猫", "馬と牛"), "ガヲガ", answers, strict=True)
        return [
            Document(None, text, questions=[Question("何？", [Answer(0, 1, word) for word in own], None, case)])
            for text, case, own in asked
        ]

    gold = answering("犬", "", "馬")
    first, second = (answer_counts(gold, answering(*own)) for own in (("犬", "猫", "馬"), ("猫", "", "")))
    assert {task: own.tolist() for task, own in first.items()} == {
        "answered": [[1, 2, 1], [1, 1, 1]],
        "nominative_answered": [[1, 1, 1], [1, 1, 1]],
        "accusative_answered": [[0, 1, 0], [0, 0, 0]],
    }
    comparison = compare(first, second)
    assert comparison["answered"]["f1"] == [0.8, 0]
    assert comparison["nominative_answered"]["p"] == pytest.approx(2 / 2**2, abs=0.04)
    assert "answer ガ" in format_comparison(comparison)


def test_the_interval_is_wilsons():
    assert wilson_interval(0.5, 100) == pytest.approx((0.4038, 0.5962), abs=1e-4)
    assert wilson_interval(0, 10) == pytest.approx((0, 0.2775), abs=1e-4)
