import unicodedata

import pytest
from msgspec.structs import replace

from zp_hf import Document, ZpError
from zp_hf.inference.asking import as_document
from zp_hf.inference.layout import laid_out
from zp_hf.japanese.sentences import split_sentences
from zp_hf.schema import Case, Exophor, from_label
from zp_hf.spans import Argument, Entity, Mention, Noun, Predicate, Span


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
    assert EAT.restore() == "姉がパンを買った。姉はパンをすぐ食べた。"
    assert [(insertion.offset, insertion.text) for insertion in EAT.insertions()] == [(9, "姉は"), (9, "パンを")]
    assert EAT.restore(threshold=1.0) == EAT.text


@pytest.mark.parametrize(
    ("before", "options", "names"),
    [
        ("", {}, "私はあなたに"),
        ("僕は君の友だ。", {}, "僕は君に"),
        ("「俺は」と田中君が私立に。", {}, "私はあなたに"),
        ("僕は君の友だ。", {"author": "佐藤", "reader": "鈴木様"}, "佐藤は鈴木様に"),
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
        ("よろしくお願いします。", ("ろしく", "ろしくお願いします。", "speaker-SBJ", {"ガ": "author"})),
        ("いつもお世話になっております。", ("なっ", "いつもお世話になっております。", "speaker-SBJ", {"ガ": "author"})),
        ("北山商事の田中です。", ("田中", "北山商事の田中です。", "speaker-SBJ", {"ガ": "author"})),
        ("確認してください。", ("確認", "確認してください。", "hearer-SBJ", {"ガ": "reader"})),
        ("すぐ返してね。", ("返し", "すぐ返してね。", "hearer-SBJ", {"ガ": "reader"})),
        ("返品もできますか？", ("返品", "返品もできますか？", "hearer-SBJ", {"ガ": "reader"})),
        ("解約できますか？", ("解約", "解約できますか？", "hearer-SBJ", {"ガ": "reader"})),
        ("接続できません。確かめた。", ("確かめ", "確かめた。", "pro-OBJ", {"ヲ": "接続できませ"})),
        ("「傘」だ。確かめた。", ("確かめ", "確かめた。", "pro-OBJ", {"ヲ": "傘」"})),
        ("請求書だ。確かめた。", ("確かめ", "確かめた。", "pro-OBJ", {"ヲ": "請求"})),
        ("それだ。確かめた。", ("確かめ", "確かめた。", "pro-OBJ", {"ヲ": "それ"})),
        ("私は来たが、帰った。", ("帰っ", "帰った。", "speaker-SBJ", {"ガ": "author"})),
    ],
)
def test_gaps_expletives_generics_and_stated_subjects_are_never_filled(text, predicate):
    assert document(text, predicate).restore(threshold=0) == text


@pytest.mark.parametrize(
    ("restored", "predicates"),
    [
        ("姉だ。しかし、<姉は>帰った。", [("帰っ", "しかし、帰った。", "pro-SBJ", {"ガ": "姉"})]),
        ("姉だ。その後，<姉は>帰った。", [("帰っ", "その後，帰った。", "pro-SBJ", {"ガ": "姉"})]),
        ("「でも<私は>行きたい」と。", [("行き", "「でも行きたい」", "speaker-SBJ", {"ガ": "author"})]),
        ("注：<私は>帰った。", [("帰っ", "注：帰った。", "speaker-SBJ", {"ガ": "author"})]),
        ("<私は>午前は休む。", [("休む", "午前は休む。", "speaker-SBJ", {"ガ": "author"})]),
        ("<私は>パン、牛乳を買う。", [("買う", "パン、牛乳を買う。", "speaker-SBJ", {"ガ": "author"})]),
        ("起きた。1)<私は>顔を洗う。", [("洗う", "1)顔を洗う。", "speaker-SBJ", {"ガ": "author"})]),
        ("資料は<私が>送る。", [("送る", "資料は送る。", "speaker-SBJ", {"ガ": "author"})]),
        ("プランだ。<プランは>解約できますか？", [("解約", "解約できますか？", "pro-OBJ", {"ヲ": "プラン"})]),
        ("姉と傘だ。<姉に><傘を>貸した。", [("貸し", "貸した。", "pro-OBJ", {"ヲ": "傘", "ニ": "姉"})]),
        ("Green Teaだ。<Green Teaを>飲む。", [("飲む", "飲む。", "pro-OBJ", {"ヲ": "Tea"})]),
        (
            "姉だ。<姉が>来たら、店が開く。",
            [("来", "来たら", "pro-SBJ", {"ガ": "姉"}), ("開く", "来たら、店が開く。", "none", {"ガ": "=店"})],
        ),
        (
            "パンだ。姉が働く店で<パンを>食べた。",
            [("働く", "姉が働く", "none", {}), ("食べ", "姉が働く店で食べた。", "pro-OBJ", {"ヲ": "パン"})],
        ),
        ("姉だ。「<姉は>帰った」", [("帰っ", "「帰った」", "pro-SBJ", {"ガ": "姉"})]),
        ("姉だ。<姉は>「雨」と言った。", [("言っ", "「雨」と言った。", "pro-SBJ", {"ガ": "姉"})]),
        ("パンだ。兄は<パンを>食べた。", [("食べ", "兄は食べた。", "pro-OBJ", {"ガ": "=兄", "ヲ": "パン"})]),
        (
            "姉だ。雨が降ったので、<姉は>帰った。",
            [
                ("降っ", "雨が降った", "none", {"ガ": "=雨"}),
                ("帰っ", "雨が降ったので、帰った。", "pro-SBJ", {"ガ": "姉"}),
            ],
        ),
        (
            "姉とパンだ。<姉は>座って<パンを>食べた。",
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


def test_decomposed_characters_are_restored_as_composed_ones_are():
    def decomposed(text):
        return unicodedata.normalize("NFD", text)

    made = document(
        decomposed("パンだ。でも、食べた。"),
        (decomposed("食べ"), decomposed("でも、食べた。"), "pro-OBJ", {"ヲ": decomposed("パン")}),
    )
    assert made.restore() == decomposed("パンだ。でも、パンを食べた。")


def test_a_name_is_preferred_to_its_pronoun():
    made = document("田中部長だ。彼だ。説明した。", ("説明", "説明した。", "pro-SBJ", {"ガ": "彼"}))
    assert replace(made, entities=[Entity([Mention(0, 4), Mention(6, 7)])]).restore().endswith("田中部長は説明した。")


def test_each_turn_gains_what_its_nouns_belong_to_and_its_demonstratives_stand_for():
    said = ["iPhone 15はある？", "それはあります。", "値段は？その色は？"]
    chat = laid_out(as_document([{"role": "user", "name": "客", "content": words} for words in said]))[0]
    phone = [Argument("ノ", True, 0, 9, "iPhone 15", score=0.95)]
    nouns = [Noun(23, 25, "値段", phone), Noun(29, 30, "色", phone)]
    chat = replace(chat, nouns=nouns, entities=[Entity([Mention(0, 9), Mention(14, 16, score=0.93)])])
    restored = ["iPhone 15はある？", "それ（iPhone 15）はあります。", "iPhone 15の値段は？その色は？"]
    assert chat.restore_turns() == [{"role": "user", "name": "客", "content": words} for words in restored]
    assert chat.restore(threshold=0.96) == chat.text
    with pytest.raises(ZpError, match="no turns"):
        EAT.restore_turns()


def test_a_document_without_the_layer_is_not_passed_off_as_restored():
    with pytest.raises(ZpError, match="no arguments"):
        replace(EAT, predicates=[replace(EAT.predicates[0], arguments=None)]).restore()


@pytest.mark.parametrize(
    ("text", "is_step"),
    [
        ("手順\n1. 箱を開けます。", True),
        ("② 座ります。箱を開けます", True),
        ("(b) 箱を開けます。", True),
        ("1）箱を開けました。", False),
        ("2.5時間後に箱を開けます。", False),
        ("1. 準備\n箱を開けます。", False),
    ],
)
def test_the_numbered_steps_of_a_manual_name_no_person(text, is_step):
    made = document(text, ("開け", "箱を開け", "speaker-SBJ", {"ガ": "author"}))
    assert [own.text for own in made.insertions()] == ["私は"] * (not is_step)
