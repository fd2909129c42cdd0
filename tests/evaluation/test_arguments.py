from random import Random

import pytest
from cohesion_oracle import count_with_cohesion
from helpers import KNP
from msgspec.structs import replace

from zp_hf import ZpError
from zp_hf.corpora.catalog import KWDLC, WIKIPEDIA
from zp_hf.corpora.knp_files import KnpSource, split_knp
from zp_hf.evaluation.predictions import PredictionFile, write_predictions
from zp_hf.evaluation.restoration import score_restoration
from zp_hf.evaluation.scoring import score
from zp_hf.schema import BASIC, Case, Exophor
from zp_hf.spans import Argument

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
PREDICTED = replace(GOLD.unanswered(), predicates=[replace(p, arguments=ANSWERS[p.text]) for p in GOLD.predicates])


def figures(scores, suffix=""):
    return [
        scores[f"{kind}{suffix}_{measure}"] for kind in ("omitted", "direct") for measure in ("precision", "recall")
    ]


@pytest.mark.parametrize("gold", [GOLD, replace(GOLD, phrases=None)], ids=["base phrases", "characters"])
def test_the_counts_worked_out_by_hand(gold):
    scores = score([gold], [PREDICTED])
    assert figures(scores) == [4 / 6, 4 / 6, 2 / 3, 2 / 5]
    assert [scores[f"omitted_dative_{measure}"] for measure in ("precision", "recall")] == [1, 1 / 2]
    assert scores["exact_phrases"] == 4 / 5
    assert score([gold], [replace(PREDICTED, predicates=PREDICTED.predicates[:2])])["omitted_recall"] == 1 / 6


def guessed(document, labels, random):
    """Answer each case with a right mention, any character, any exophor or nothing."""

    def answers(predicate):
        for case, right in predicate.by_case().items():
            end = random.choice(document.phrases).end
            others = [Argument(case, True, end - 1, end), Argument(case, True, exophor=random.choice(labels.exophors))]
            yield from random.sample([*right[:3], *right[-1:], *others], random.random() < (0.9 if right else 0.2))

    return document.with_layer("arguments", (list(answers(predicate)) for predicate in document.predicates))


@pytest.mark.parametrize("seed", range(20))
def test_any_answers_get_the_scores_of_cohesion_tools(seed):
    predicted = [guessed(GOLD, BASIC, Random(seed))]
    assert figures(score([GOLD], predicted)) == count_with_cohesion([SOURCE], predicted)


@pytest.mark.parametrize("corpus", [KWDLC, WIKIPEDIA])
def test_so_do_they_on_the_public_corpora_and_the_basic_score_keeps_its_meaning(corpora, corpus):
    wide, random = BASIC.plus(["デ", "ト"], ["unspecified_thing"]), Random(0)
    sources = split_knp(corpus.read(), [])["validation"][:100]
    gold = [source.parse(wide).document() for source in sources]
    predicted = [guessed(document, wide, random) for document in gold]
    scores = score(gold, predicted)
    assert figures(scores, "+デ+ト+unspecified_thing") == count_with_cohesion(sources, predicted, wide)
    assert figures(scores) == pytest.approx(count_with_cohesion(sources, predicted), abs=0.002)
    basic = [source.parse().document() for source in sources]
    assert figures(score(basic, predicted)) == count_with_cohesion(sources, predicted)


def test_restoration_is_scored_on_what_the_sentence_leaves_out():
    # Inserted: パン and 大学, rightly; 姉, whom 彼女は states; あなた and a second パン. Missed: author and reader.
    scores = score_restoration([GOLD], [PREDICTED])
    assert (scores["restoration_precision"], scores["restoration_recall"]) == (2 / 5, 2 / 4)


def test_an_insertion_with_the_right_name_is_wrong_outside_its_clause():
    enter = replace(GOLD.predicates[2], arguments=[phrase(NI, "京都大学")])
    predicted = replace(GOLD, predicates=[enter], nouns=None, entities=None)
    assert "京都大学に食べて、入学" in predicted.restore()
    apart = replace(GOLD, phrases=[replace(own, head=None) for own in GOLD.phrases])  # 食べて then lies outside
    assert [score_restoration([gold], [predicted])["restoration_precision"] for gold in (GOLD, apart)] == [1, 0]


@pytest.mark.parametrize("version", "12")
def test_argument_predictions_of_each_version(tmp_path, version):
    write_predictions(path := tmp_path / "answers.jsonl", [GOLD], [PREDICTED])
    lines = path.read_text(encoding="utf-8").splitlines()
    assert lines[:2] == [
        '{"format": "zp_hf argument predictions", "version": 2}',
        '["shop:12",["ガ",false,0,1,null],["ヲ",false,4,6,null]]',
    ]
    path.write_text("\n".join([lines[0].replace("2", version), *lines[1:]]), encoding="utf-8")
    assert score([GOLD], PredictionFile.read(path).answers_for([GOLD])) == score([GOLD], [PREDICTED])
    path.write_text("\n".join(lines).replace("4,6", "4,600"), encoding="utf-8")
    with pytest.raises(ZpError, match="document shop"):
        PredictionFile.read(path).answers_for([GOLD])
