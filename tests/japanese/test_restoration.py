import pytest
from msgspec.structs import replace

from zp_hf import Document, ZpError
from zp_hf.japanese.sentences import split_sentences
from zp_hf.schema import Case, Exophor, from_label
from zp_hf.spans import Argument, Predicate, Span


def document(text, *predicates):
    """Each predicate is its word, its clause, its label, and what its cases omit. `=` marks a direct argument."""

    def span(words):
        return text.rindex(words), text.rindex(words) + len(words)

    def argument(case, name):
        if name in list(Exophor):
            return Argument(Case(case), True, exophor=Exophor(name), score=0.99)
        start = text.index(words := name.lstrip("="))
        return Argument(Case(case), name == words, start, start + len(words), words, score=0.99)

    made = [
        Predicate(
            *span(word), word, Span(*span(clause)), from_label(label), [argument(*item) for item in cases.items()]
        )
        for word, clause, label, cases in predicates
    ]
    return Document(None, text, split_sentences(text), made)


EAT = document(
    "姉がパンを買った。すぐ食べた。", ("食べ", "すぐ食べた。", "pro-OBJ+pro-SBJ", {"ガ": "姉", "ヲ": "パン"})
)


def test_arguments_go_to_the_start_of_their_clause_and_are_reported():
    assert EAT.restore() == "姉がパンを買った。姉がパンをすぐ食べた。"
    assert [(insertion.offset, insertion.text) for insertion in EAT.insertions()] == [(9, "姉が"), (9, "パンを")]
    assert EAT.restore(threshold=1.0) == EAT.text


@pytest.mark.parametrize(
    ("before", "options", "names"),
    [
        ("", {}, "私があなたに"),
        ("僕は君の友だ。", {}, "僕が君に"),
        ("「俺は」と田中君が私立に。", {}, "私があなたに"),
        ("僕は君の友だ。", {"author": "佐藤", "reader": "鈴木様"}, "佐藤が鈴木様に"),
    ],
)
def test_the_user_or_else_the_text_names_the_author_and_the_reader(before, options, names):
    made = document(before + "送ります。", ("送り", "送ります。", "speaker-SBJ", {"ガ": "author", "ニ": "reader"}))
    assert made.restore(**options) == f"{before}{names}送ります。"


@pytest.mark.parametrize(
    ("text", "predicate"),
    [
        ("姉だ。焼いた人だ。", ("焼い", "焼いた", "T-SBJ", {"ガ": "姉"})),
        ("パンだ。焼いた物だ。", ("焼い", "焼いた", "T-OBJ", {"ヲ": "パン"})),
        ("空だ。寒い。", ("寒い", "寒い。", "etc-SBJ", {"ガ": "空"})),
        ("誰でもだ。作れる。", ("作れる", "作れる。", "pro-SBJ", {"ガ": "unspecified"})),
        ("姉だ。彼女は座って読んだ。", ("座っ", "座って", "none", {"ガ": "姉"})),
        ("姉は来たが、帰った。", ("帰っ", "帰った。", "pro-SBJ", {"ガ": "姉"})),
        ("送っていただいた。", ("いただい", "送っていただいた。", "speaker-SBJ", {"ガ": "author"})),
        ("私は来たが、帰った。", ("帰っ", "帰った。", "speaker-SBJ", {"ガ": "author"})),
    ],
)
def test_gaps_expletives_generics_and_stated_subjects_are_never_filled(text, predicate):
    assert document(text, predicate).restore(threshold=0) == text


@pytest.mark.parametrize(
    ("restored", "predicates"),
    [
        ("姉だ。しかし、<姉が>帰った。", [("帰っ", "しかし、帰った。", "pro-SBJ", {"ガ": "姉"})]),
        ("姉だ。「<姉が>帰った」", [("帰っ", "「帰った」", "pro-SBJ", {"ガ": "姉"})]),
        ("姉だ。<姉が>「雨」と言った。", [("言っ", "「雨」と言った。", "pro-SBJ", {"ガ": "姉"})]),
        ("パンだ。兄は<パンを>食べた。", [("食べ", "兄は食べた。", "pro-OBJ", {"ガ": "=兄", "ヲ": "パン"})]),
        (
            "姉だ。雨が降ったので、<姉が>帰った。",
            [
                ("降っ", "雨が降った", "none", {"ガ": "=雨"}),
                ("帰っ", "雨が降ったので、帰った。", "pro-SBJ", {"ガ": "姉"}),
            ],
        ),
        (
            "姉とパンだ。<姉が>座って<パンを>食べた。",
            [
                ("座っ", "座って", "pro-SBJ", {"ガ": "姉"}),
                ("食べ", "座って食べた。", "pro-SBJ", {"ガ": "姉", "ヲ": "パン"}),
            ],
        ),
        (
            "パンだ。<パンを>広い店で食べた。",
            [("広い", "広い", "T-SBJ", {"ガ": "=店"}), ("食べ", "広い店で食べた。", "pro-OBJ", {"ヲ": "パン"})],
        ),
    ],
)
def test_an_insertion_stands_where_it_reads_as_its_own_clauses(restored, predicates):
    text = "".join(part.rpartition(">")[2] for part in restored.split("<"))
    assert document(text, *predicates).restore() == restored.replace("<", "").replace(">", "")


def test_a_document_without_the_layer_is_not_passed_off_as_restored():
    with pytest.raises(ZpError, match="no arguments"):
        replace(EAT, predicates=[replace(EAT.predicates[0], arguments=None)]).restore()
