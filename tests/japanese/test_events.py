import pytest

from zp_hf import Document
from zp_hf.inference.views import as_csv
from zp_hf.japanese.sentences import split_sentences
from zp_hf.spans import Argument, Predicate


def document(text, *predicates):
    made = [Predicate(at := text.index(word), at + len(word), word, arguments=own) for word, own in predicates]
    return Document("=1+1", text, split_sentences(text), made)


@pytest.mark.parametrize(
    ("text", "word", "event"),
    [
        ("変更しなかった。", "変更", ("変更する", True, "active")),
        ("行きませんでした。", "行き", ("行く", True, "active")),
        ("まだ読んでいない。", "読ん", ("読む", True, "active")),
        ("行かなければならない。", "行か", ("行く", False, "active")),
        ("降るかもしれない。", "降る", ("降る", False, "active")),
        ("静かではない。", "静か", ("静かだ", True, "active")),
        ("彼は学生です。", "学生", ("学生だ", False, "active")),
        ("高くない。", "高く", ("高い", True, "active")),
        ("野菜を食べさせられた。", "食べ", ("食べる", False, "causative-passive")),
        ("弟に書かせた。", "書か", ("書く", False, "causative")),
        ("解約できません。", "解約", ("解約する", True, "potential")),
        ("漢字が読める。", "読める", ("読める", False, "potential")),
        ("お送りします。", "お送り", ("送る", False, "active")),
    ],
)
def test_an_event_has_its_dictionary_form_negation_and_voice(text, word, event):
    (row,) = document(text, (word, [])).events()
    assert (row["predicate"], row["negated"], row["voice"]) == event


def test_an_auxiliary_is_part_of_its_verbs_event_and_the_table_runs_no_formula():
    agent, patient = (
        Argument("ニ", False, 0, 3, "管理者", score=0.5),
        Argument("ガ", True, exophor="author", score=0.75),
    )
    locked = document("管理者にロックされた。", ("ロック", [agent]), ("れ", [patient]))
    header, row = "".join(as_csv([locked])).splitlines()
    assert header.startswith("\ufeffid,sentence,speaker,start,end,predicate,negated,voice,ガ,ガ_omitted,ガ_score,ヲ,")
    assert row.rstrip(",") == "'=1+1,0,,4,10,ロックする,False,passive,author,True,0.75,,,,管理者,False,0.5"
