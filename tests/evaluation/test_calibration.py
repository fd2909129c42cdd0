from random import Random

import pytest
from msgspec.structs import replace

from zp_hf import Document
from zp_hf.evaluation.calibration import calibrate, thresholds_for
from zp_hf.japanese.sentences import split_sentences
from zp_hf.spans import Argument, Predicate, Turn


def test_a_kind_that_is_too_sure_of_itself_gets_the_higher_threshold_and_all_together_reach_the_aim():
    random = Random(0)
    scores = [random.random() ** 0.3 for _ in range(4000)]
    verdicts = [(kind, s, random.random() < s**power) for kind, power in (("person", 1), ("object", 3)) for s in scores]
    thresholds = thresholds_for([*verdicts, ("gloss", 0.99, True)])
    kept = [right for kind, score, right in verdicts if score >= thresholds[kind]]
    assert sum(kept) / len(kept) == pytest.approx(0.85, abs=0.015)
    assert thresholds["object"] ** 3 == pytest.approx(thresholds["person"], abs=0.05)  # the same chance of being right
    assert "gloss" not in thresholds


def test_a_document_carries_its_models_thresholds_and_without_any_keeps_the_old_one():
    def answered(exophor, score):
        predicate = Predicate(0, 2, "待つ", arguments=[Argument("ガ", True, exophor=exophor, score=score)])
        return Document(None, "待つ。", split_sentences("待つ。"), [predicate])

    gold, guesses = [answered("author", None)] * 200, [answered("author", 0.7), answered("reader", 0.4)] * 100
    assert calibrate(gold[:50], guesses[:50]) == {}
    right, wrong = (Document.from_dict(replace(own, thresholds={"person": 0.6}).to_dict()) for own in guesses[:2])
    assert 0.4 < calibrate(gold, guesses)["prose"]["person"] <= 0.7
    assert [*calibrate([replace(own, turns=[Turn(0, 3, "a")]) for own in gold], guesses)] == ["conversation"]
    assert [own.restore() for own in (right, wrong, guesses[0])] == ["私は待つ。", "待つ。", "待つ。"]
    assert (right.restore(threshold=0.8), right.restore(people=False)) == ("待つ。", "待つ。")
