import json
import unicodedata
from itertools import count, islice

import pytest
import regex
import transformers
from helpers import CHECKOUT, facts
from hypothesis import given
from hypothesis import strategies as st

import zp_hf

CASES = [json.loads(line) for line in (CHECKOUT / "tests/data/awkward-text.jsonl").read_text("utf-8").splitlines()]
PARTS = [
    "姉がパンを買った。",
    "すぐ食べた",
    "。",
    "「",
    "」",
    " ",
    "\r\n",
    "ｶﾞ",
    "㍿",
    "\u3099",
    "👨‍👩‍👧",
    "🇯🇵",
    "\ud800",
]
TEXTS = st.lists(st.sampled_from(PARTS) | st.text(max_size=3), max_size=12).map("".join)


@pytest.fixture(scope="module")
def analyze(trained_analyzer):
    return zp_hf.pipeline(trained_analyzer, device="cpu")


def assert_sound(document, text):
    assert document.text == text
    assert zp_hf.Document.from_dict(document.to_dict()) == document  # which checks that each span spells its text
    edges = {0, *(match.end() for match in regex.finditer(r"\X", text))}
    for predicate in document.predicates:
        spans = [predicate, *(argument for argument in predicate.arguments if argument.exophor is None)]
        assert all({span.start, span.end} <= edges for span in spans)
    restored = document.restore(threshold=0)
    for insertion in document.insertions(threshold=0):
        assert restored.startswith(insertion.text, insertion.offset)
        restored = restored[: insertion.offset] + restored[insertion.offset + len(insertion.text) :]
    assert restored == text


@pytest.mark.parametrize("case", CASES, ids=[case["expected"][:30] for case in CASES])
def test_awkward_text_gives_a_sound_document(analyze, case):
    text = case["text"] * case["repeat"]
    document = analyze(text)
    assert_sound(document, text)
    if "no predicates" in case["expected"]:
        assert document.predicates == []
    if "to its end" in case["expected"]:
        assert document.predicates[-1].end > len(text) - 200


def test_any_text_gives_a_sound_document(analyze):
    @given(TEXTS)
    def check(text):
        assert_sound(analyze(text), text)

    check()


def test_a_result_does_not_depend_on_its_batch_mates(analyze):
    @given(st.lists(TEXTS, max_size=4))
    def check(texts):
        assert [facts(document) for document in analyze(texts)] == [facts(analyze(text)) for text in texts]

    check()


@pytest.mark.parametrize(
    "other", ["姉がﾊﾟﾝを買った｡すぐ食べた。", unicodedata.normalize("NFD", "姉がパンを買った。すぐ食べた。")]
)
def test_another_spelling_gets_the_same_analysis(analyze, other):
    def spelt(document):
        parts = [part for p in document.predicates for part in (p, p.clause, *p.arguments) if part.start is not None]
        return [unicodedata.normalize("NFKC", document.text_of(part)) for part in parts]

    assert spelt(analyze(other)) == spelt(analyze("姉がパンを買った。すぐ食べた。")) != []
    span = (other.index("食"), other.index("た。", 10))
    assert [(p.start, p.end) for p in analyze(other, predicates=[span]).predicates] == [span]


def test_an_endless_iterator_is_read_only_as_far_as_needed(analyze):
    documents = analyze(f"{number}を読んだ。" for number in count())
    assert [document.text for document in islice(documents, 300)] == [f"{number}を読んだ。" for number in range(300)]


def test_a_bad_item_comes_after_the_results_before_it(analyze):
    documents = analyze(iter(["読んだ。", None]))
    assert next(documents).text == "読んだ。"
    with pytest.raises(zp_hf.ZpError, match="NoneType"):
        next(documents)


@pytest.mark.parametrize("predicates", [[[(0, 1)]], [(0, 1), (0, 1)], [[], [], []], [[], None]])
def test_each_text_of_a_list_needs_its_own_predicates(analyze, predicates):
    with pytest.raises(zp_hf.ZpError, match="for each text"):
        analyze(["見た。", "来た。"], predicates=predicates)


def test_transformers_knows_the_task_and_saves_no_remote_code(analyze, trained_analyzer, tmp_path):
    transformers.pipeline("zero-pronouns", model=str(trained_analyzer)).save_pretrained(tmp_path)
    again = transformers.pipeline("zero-pronouns", model=str(tmp_path), device="cpu")
    assert again("すぐ食べた。") == analyze("すぐ食べた。")


@pytest.mark.xfail(reason="the ready model is unsure of objects in prose")
def test_the_ready_model_restores_a_plain_object(ready):
    assert ready("弟が傘を買った。次の日になくした。").restore() == "弟が傘を買った。傘を次の日になくした。"


def test_the_ready_model_predicts_what_the_cases_state():
    analyze = zp_hf.pipeline()

    def subject(text):
        return analyze(text).predicates[-1].by_case()["ガ"][0]

    assert (subject("姉が来た。すぐ帰った。").text, subject("ここでは靴を脱いでください。").exophor) == ("姉", "reader")
    assert [p.start for p in analyze("見たり見なかったりして、結局見た。").predicates if p.text == "見"] == [0, 3, 14]
    assert [[p.text for p in analyze(text).predicates] for text in ("やったよ〜〜〜", "鯖を焼いた")] == [
        ["やっ"],
        ["焼い"],
    ]
    assert analyze("鯖を焼いた").predicates[0].by_case()["ヲ"][0].start == 0
    for text in ("雨が降り、" * 600, "猫が鳴く。" * 4000):
        assert analyze(text).predicates[-1].end > len(text) - 10


def test_a_long_run_of_spaces_counts_as_one(analyze):
    def spelt(spaces):
        document = analyze(f"姉が{'　' * spaces}パンを買った。")
        return [(p.text[-1], [(a.case, a.end and a.text[-1]) for a in p.arguments]) for p in document.predicates]

    assert spelt(150_000) == spelt(1) != []
