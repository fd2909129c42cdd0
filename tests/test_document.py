import copy
import json

import pytest

from zp_hf import Document, ZpError
from zp_hf.document import Span

MEMO = {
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
}


def test_the_json_form_comes_back_whole():
    assert json.loads(json.dumps(Document.from_dict(MEMO).to_dict())) == MEMO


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
        (lambda d: d.pop("text"), "'text' is missing"),
        (lambda d: d["predicates"][1].update(start=10), "is 'ぐ食べ', not '食べ'"),
        (lambda d: d["predicates"][1]["clause"].update(end=99), "clause at 9:99"),
        (lambda d: d["predicates"][1]["arguments"][0].update(start=-1), "argument at -1:4"),
        (lambda d: d["predicates"][1]["zero_pronouns"][0].update(role="subject"), "'subject' is not a valid Role"),
        (lambda d: d["predicates"][1]["clause"].update(start=3), "lie in its sentence"),
        (lambda d: d["sentences"][0].update(start="0"), "whole numbers"),
        (lambda d: d.update(version=2), "newer zp_hf"),
        (lambda d: d["sentences"].reverse(), "out of order"),
        (lambda d: d["sentences"].pop(), "in no one sentence"),
        (lambda d: d["predicates"].reverse(), "out of order"),
    ],
)
def test_a_faulty_document_is_named_with_its_fault(change, message):
    data = copy.deepcopy(MEMO)
    change(data)
    with pytest.raises(ZpError, match=f"memo-1.*{message}"):
        Document.from_dict(data)
