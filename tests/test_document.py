import copy
import json

import pytest

from zp_hf import Document, ZpError
from zp_hf.spans import Answer, Span

MEMO = {
    "version": 2,
    "id": "memo-1",
    "text": "姉がパンを買った。すぐ食べた。",
    "sentences": [{"start": 0, "end": 9}, {"start": 9, "end": 15}],
    "predicates": [
        {"start": 5, "end": 7, "text": "買っ", "clause": None, "zero_pronouns": [], "arguments": None, "kind": "verb"},
        {
            "start": 11,
            "end": 13,
            "text": "食べ",
            "clause": {"start": 9, "end": 15},
            "zero_pronouns": [{"type": "pro", "role": "OBJ", "score": 0.93}],
            "arguments": [
                {"case": "ヲ", "omitted": True, "start": 2, "end": 4, "text": "パン", "exophor": None, "score": 0.91},
                {
                    "case": "ガ",
                    "omitted": True,
                    "start": None,
                    "end": None,
                    "text": None,
                    "exophor": "author",
                    "score": 1,
                },
            ],
        },
    ],
    "turns": None,
    "nouns": None,
    "entities": None,
}


def test_the_json_form_comes_back_whole():
    assert json.loads(json.dumps(Document.from_dict(MEMO).to_dict())) == MEMO


def test_version_1_knows_the_four_cases_and_keeps_fields_that_are_not_ours():
    stored = {name: value for name, value in MEMO.items() if name != "version" and value} | {
        "restored": "姉が",
        "partial": 0,
    }
    stored |= {"questions": ["誰？"], "predicates": [own | {"checked_by": "me"} for own in MEMO["predicates"]]}
    document = Document.from_dict(stored)
    assert list(document.predicates[1].by_case()) == ["ガ", "ヲ", "ニ", "ガ２"]
    assert document.to_dict() == MEMO | {"restored": "姉が", "input_questions": ["誰？"]}


def test_moving_reaches_the_spans_of_a_layer_that_is_new():
    class Glossed(Document, frozen=True):
        glosses: list[Answer] | None = None

    glossed = Glossed(None, "姉が来た", glosses=[Answer(0, 1, "姉")])
    assert glossed.moved("ああ妹が来た", lambda start, end, _: (start + 2, end + 2)).glosses == [Answer(2, 3, "妹")]


def test_joining_moves_every_span():
    memo = Document.from_dict(MEMO)
    joined = Document.join("twice", [memo, memo])
    joined.check()
    last = joined.predicates[-1]
    assert (last.start, last.clause, last.arguments[0].start, last.arguments[1].start) == (27, Span(25, 31), 18, None)
    assert [len(predicates) for _, predicates in joined.by_sentence()] == [1, 1, 1, 1]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda d: d.pop("text"), "missing required field `text`"),
        (lambda d: d["predicates"][1].update(start=10), "is 'ぐ食べ', not '食べ'"),
        (lambda d: d["predicates"][1]["clause"].update(end=99), "clause at 9:99"),
        (lambda d: d["predicates"][1]["arguments"][0].update(start=-1), "argument at -1:4"),
        (lambda d: d["predicates"][1]["zero_pronouns"][0].update(role="subject"), "Invalid enum value 'subject'"),
        (lambda d: d["predicates"][1]["clause"].update(start=3), "lie in its sentence"),
        (lambda d: d["sentences"][0].update(start="0"), "Expected `int`, got `str`"),
        (lambda d: d.update(version=3), "newer zp_hf"),
        (lambda d: d.update(partail=True), "no field 'partail'. Write 'partial'"),
        (lambda d: d.update(partial="false"), "Expected `bool`, got `str`"),
        (lambda d: d["predicates"][0].update(arguments=""), "Expected `array . null`, got `str`"),
        (lambda d: d["predicates"][0].update(argumnets=[]), "unknown field `argumnets`"),
        (lambda d: d["predicates"][1]["arguments"][1].update(exophor=""), "has the exophor ''"),
        (lambda d: d["predicates"][1]["arguments"][1].update(case="デ"), "none of its known_cases"),
        (lambda d: d["sentences"].reverse(), "out of order"),
        (lambda d: d["sentences"].pop(), "in no one sentence"),
        (lambda d: d["predicates"].reverse(), "out of order"),
    ],
)
@pytest.mark.parametrize("version", [1, 2])
def test_a_faulty_document_is_named_with_its_fault(change, message, version):
    data = copy.deepcopy(MEMO) | {"version": version}
    change(data)
    with pytest.raises(ZpError, match=f"memo-1.*{message}"):
        Document.from_dict(data)
