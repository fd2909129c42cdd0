from dataclasses import replace

import pytest
from helpers import KNP

from zp_hf import ZpError
from zp_hf.corpora.knp import KnpSource
from zp_hf.document import Argument, Case, Exophor
from zp_hf.evaluation.arguments import score_document_arguments
from zp_hf.evaluation.cohesion import score_with_cohesion
from zp_hf.evaluation.predictions import read_arguments, write_arguments
from zp_hf.evaluation.restoration import score_restoration

SOURCE = KnpSource("shop", "shop.knp", KNP.read_text(encoding="utf-8"))
GOLD = SOURCE.parse().document()
GA, WO, NI, _ = Case


def phrase(case, text, omitted=True):
    return Argument(case, omitted, GOLD.text.index(text), GOLD.text.index(text) + len(text), text)


# Gold has 5 direct arguments and 6 omitted ones.
ANSWERS = {
    "買っ": [phrase(GA, "姉", False), phrase(WO, "大学", False)],  # right; wrong
    "食べ": [phrase(GA, "彼女", False), phrase(WO, "パン")],  # right; right
    "入学": [
        phrase(GA, "姉"),
        phrase(NI, "大学"),
    ],  # a coreferent mention; the right head, though not all of its phrase
    "静か": [],
    "勧める": [Argument(GA, True, exophor=Exophor.READER)],  # wrong
    "作れる": [Argument(GA, True, exophor=Exophor.UNSPECIFIED), phrase(WO, "パン")],  # right; wrong
}
PREDICTED = replace(GOLD, predicates=[replace(p, arguments=ANSWERS[p.text]) for p in GOLD.predicates])


@pytest.mark.parametrize(
    "score", [score_with_cohesion, lambda _, predicted: score_document_arguments([GOLD], predicted)]
)
def test_both_scorers_give_the_counts_worked_out_by_hand(score):
    scores = score([SOURCE], [PREDICTED])
    assert [scores[f"omitted_{measure}"] for measure in ("precision", "recall")] == [4 / 6, 4 / 6]
    assert [scores[f"direct_{measure}"] for measure in ("precision", "recall")] == [2 / 3, 2 / 5]
    assert [scores[f"omitted_dative_{measure}"] for measure in ("precision", "recall")] == [1, 1 / 2]
    missed = replace(PREDICTED, predicates=PREDICTED.predicates[:2])
    assert score([SOURCE], [missed])["omitted_recall"] == 1 / 6


def test_whole_phrases_are_counted_apart():
    assert score_document_arguments([GOLD], [PREDICTED])["exact_phrases"] == 4 / 5


def test_restoration_is_scored_on_what_the_sentence_leaves_out():
    # Inserted: パン and 大学, rightly; 姉, whom 彼女は states; あなた and a second パン. Missed: author and reader.
    scores = score_restoration([GOLD], [PREDICTED])
    assert (scores["restoration_precision"], scores["restoration_recall"]) == (2 / 5, 2 / 4)


def test_argument_predictions_version_1(tmp_path):
    write_arguments(path := tmp_path / "answers.jsonl", [PREDICTED])
    lines = path.read_text(encoding="utf-8").splitlines()
    assert lines[:2] == [
        '{"format": "zp_hf argument predictions", "version": 1}',
        '["shop:12",["ガ",false,0,1,null],["ヲ",false,4,6,null]]',
    ]
    assert score_with_cohesion([SOURCE], read_arguments(path, [GOLD])) == score_with_cohesion([SOURCE], [PREDICTED])
    path.write_text("\n".join(lines).replace("4,6", "4,600"), encoding="utf-8")
    with pytest.raises(ZpError, match="document shop"):
        read_arguments(path, [GOLD])
