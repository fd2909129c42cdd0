import pytest
import transformers

import zp_hf
from zp_hf.models.loading import load_trained
from zp_hf.schema import to_label


@pytest.fixture(scope="module")
def analyze(trained):
    return zp_hf.pipeline(trained, device="cpu")


def test_a_text_of_many_sentences_gets_the_answers_of_its_rows(analyze, trained, sample, tmp_path):
    rows = sample["train"].select(range(150, 200))
    text, starts = "　", []
    for row in rows:
        starts.append(len(text))
        text += row["context"] + "\r\n"
    spans = [
        (s + r["predicate_start"], s + r["predicate_start"] + len(r["question"]))
        for s, r in zip(starts, rows, strict=True)
    ]
    document = analyze(text, predicates=spans[::-1])
    assert isinstance(analyze, transformers.Pipeline)
    assert zp_hf.Document.from_dict(document.to_dict()) == document
    model, tokenizer = load_trained(str(trained))
    args = transformers.TrainingArguments(str(tmp_path), use_cpu=True)
    answers = [
        d.predicates[0]
        for d in zp_hf.ZeroPronounTrainer(model, args, processing_class=tokenizer).predict(rows).predictions
    ]
    assert len({to_label(answer.zero_pronouns) for answer in answers}) > 3
    assert [(p.clause, to_label(p.zero_pronouns)) for p in document.predicates] == [
        (answer.clause and answer.clause.shift(start), to_label(answer.zero_pronouns))
        for answer, start in zip(answers, starts, strict=True)
    ]


def test_an_endless_sentence_is_analysed_to_its_end(analyze):
    document = analyze("雨が降り、" * 600, predicates=[(2, 4), (2997, 2999)])
    assert [(p.text, p.zero_pronouns is not None) for p in document.predicates] == [("降り", True)] * 2


def test_no_predicates_give_an_empty_layer(analyze):
    assert analyze("", predicates=[]).to_dict() == {
        "version": 2,
        "id": None,
        "text": "",
        "sentences": [],
        "predicates": [],
    } | dict.fromkeys(("turns", "nouns", "entities"))


@pytest.mark.parametrize(
    ("predicates", "message"), [(None, "given predicates"), ([(2, 99)], "no span"), ([(1, 4)], "no one sentence")]
)
def test_missing_or_misplaced_predicates_are_explained(analyze, predicates, message):
    with pytest.raises(zp_hf.ZpError, match=message):
        analyze("来た。見た。", predicates=predicates)
