import json
import re

import datasets
import pytest
from helpers import facts, knp_text
from msgspec.structs import replace

import zp_hf
from zp_hf.cli import main
from zp_hf.inference.asking import as_document
from zp_hf.inference.layout import laid_out
from zp_hf.japanese.sentences import split_sentences
from zp_hf.japanese.transcripts import find_turns
from zp_hf.japanese.voices import Voices
from zp_hf.models.loading import load_for_training
from zp_hf.spans import Argument, Predicate, Sentence, Span, Turn

CHAT = [
    {"role": "客", "content": "冷蔵庫を注文しました"},
    {"role": "係員", "content": [{"type": "text", "text": "明日届きます。"}, {"type": "text", "text": "ﾊﾟﾝも。"}]},
    {"role": "user", "name": "客", "content": "値段は？"},
]


@pytest.fixture(scope="module")
def analyze(trained_analyzer):
    return zp_hf.pipeline(trained_analyzer, device="cpu")


def said_in(document):
    return [(turn.speaker, document.text_of(turn)) for turn in document.turns]


def test_messages_give_one_document_through_every_interface(analyze, trained_analyzer, tmp_path, capsys):
    document = analyze(CHAT)
    assert document.text == "冷蔵庫を注文しました\n明日届きます。\nﾊﾟﾝも。\n値段は？"
    assert said_in(document) == [("客", "冷蔵庫を注文しました"), ("係員", "明日届きます。\nﾊﾟﾝも。"), ("客", "値段は？")]
    assert list(map(facts, analyze([CHAT, {"messages": CHAT}, document]))) == [facts(document)] * 3

    plain = [{"role": turn.speaker, "content": document.text_of(turn)} for turn in document.turns]
    dataset = zp_hf.annotate_dataset(
        datasets.Dataset.from_dict({"messages": [plain]}), trained_analyzer, tmp_path / "d"
    )
    assert facts(zp_hf.Document.from_dict(json.loads(dataset["document"][0]))) == facts(analyze(plain))
    (path := tmp_path / "chats.jsonl").write_text(json.dumps({"id": None, "messages": CHAT}))
    for _ in range(2):  # the second time, its own output
        main(["analyze", str(trained_analyzer), str(path)])
        path.write_text(output := capsys.readouterr().out, "utf-8")
        assert facts(zp_hf.Document.from_dict(json.loads(output))) == facts(replace(document, extra={"messages": CHAT}))


@pytest.mark.parametrize(
    ("message", "fault"),
    [
        ({"role": "a", "content": None}, "message 2 has no text"),
        ({"role": "a", "content": " "}, "message 2 has no text"),
        ({"role": "a", "content": 5}, "message 2: its content is a int"),
        ({"role": "a", "content": [{"type": "image_url"}]}, "message 2: part 1 of its content is no text"),
        ({"from": "a", "value": "はい"}, "message 2 names no role"),
        ("はい", "message 2 names no role"),
    ],
)
def test_a_faulty_message_is_named(message, fault):
    with pytest.raises(zp_hf.ZpError, match=fault):
        as_document([CHAT[0], message])


@pytest.mark.parametrize(
    ("text", "turns"),
    [
        (
            "客：届きません。\n係員: 10:30に送ります。\n注：税込みです。",
            [("客", "届きません。"), ("係員", "10:30に送ります。\n注：税込みです。")],
        ),
        ("会話の記録\r\n【田中】行く？\r\n【山田 花子】\r\nうん\r\n", [("田中", "行く？"), ("山田 花子", "うん")]),
        ("話者1:2個です\n話者2：はい", [("話者1", "2個です"), ("話者2", "はい")]),
        ("注：高温になります。\n例：やかんです。", []),
        ("10:30 開会する\n11:00 休む", []),
        ("品名：冷蔵庫\n型番：AB-1\n色：白", []),
        ("https://example.org/あ\nhttps://example.org/い", []),
        ("客：届きません。", []),
        ("注意点：濡らさないでください。\n保管方法：乾いた所に置きます。", []),
        ("姉：行く。\n" + "雨が降った。\n" * 30 + "母：帰る。", []),
    ],
)
def test_a_typed_transcript_is_told_from_notes_times_and_forms(text, turns):
    assert [(turn.speaker, text[turn.start : turn.end]) for _, turn in find_turns(text)] == turns


@pytest.mark.parametrize(
    ("text", "turns"),
    [
        (
            "田中様\r\n> 明日伺います。\r\n＞ ＞ 来ますか。\r\n>\r\n待ちます。\r\n山田",
            [("sender", "田中様"), (">", "明日伺います。"), (">>", "来ますか。"), ("sender", "待ちます。\r\n山田")],
        ),
        (
            "了解です。\n-----Original Message-----\n送ります。\n> 下さい。",
            [("sender", "了解です。"), (">", "送ります。"), (">>", "下さい。")],
        ),
    ],
)
def test_a_mails_quoted_reply_has_its_own_speaker(text, turns):
    document = laid_out(as_document(text))[0]
    document.check()
    assert said_in(document) == turns
    assert not {*"".join(map(document.text_of, document.sentences))} & {*">＞-"}


def test_a_face_at_the_start_of_a_line_quotes_nothing():
    assert find_turns("痛い\n>_<\n＞＜") == []


def restored(source, subjects, **names):
    """Give each 待つ of a text the next of some subjects."""
    document = laid_out(as_document(source))[0]
    places = (match.span() for match in re.finditer("待つ", document.text))
    predicates = [
        Predicate(*place, "待つ", Span(*place), arguments=[Argument("ガ", True, exophor=subject)])
        for place, subject in zip(places, subjects, strict=True)
    ]
    return replace(document, predicates=predicates).restore(**names)


def test_the_authors_name_is_given_to_no_one_else():
    names = {"author": "山田", "reader": "田中"}
    assert restored("僕は聞いた。「待つ」と。待つ。", ["author"] * 2) == "僕は聞いた。「私は待つ」と。僕は待つ。"
    assert restored("「俺は残る。待つ」。待つ。", ["author"] * 2, **names) == "「俺は残る。待つ」。山田は待つ。"
    assert restored("> 待つ。\n待つ。", ["author"] * 2, **names) == "> 田中は待つ。\n山田は待つ。"
    chat = [{"role": role, "content": "待つ。"} for role in "abb"]
    assert restored(chat, ["author", "author", "reader"], **names) == "山田は待つ。\n田中は待つ。\n山田は待つ。"


def test_a_label_is_in_no_sentence(analyze):
    document = analyze("ﾒﾓだ。\n読み手：パンを買った。すぐ食べた\n【書き手】ｶﾞが来た。")
    document.check()
    assert [*map(document.text_of, document.sentences)] == ["ﾒﾓだ。", "パンを買った。", "すぐ食べた", "ｶﾞが来た。"]
    assert [turn.speaker for turn in document.turns] == ["読み手", "書き手"]


def test_a_document_keeps_its_sentences_and_turns(analyze):
    given = zp_hf.Document("mine", "見た。来た。", [Sentence(0, 6, "one")], turns=[Turn(0, 6, "姉")])
    document = analyze(given)
    assert (document.id, document.sentences, document.turns) == ("mine", given.sentences, given.turns)


def test_given_turns_leave_out_labels_but_no_other_text():
    document = zp_hf.Document(None, "【姉】見た\n雨だ。\n来た", turns=[Turn(3, 5, "姉"), Turn(10, 12, "母")])
    assert [*map(document.text_of, laid_out(document)[0].sentences)] == ["見た", "雨だ。", "来た"]


def test_the_reader_is_whoever_else_spoke_last_or_speaks_next():
    voices = Voices(as_document([{"role": name, "content": "あ"} for name in "aabcb"]))
    assert [voices.person("reader", 2 * turn)[1] for turn in range(5)] == [*"bbabc"]


def test_a_model_that_has_learnt_turns_is_told_who_speaks_but_not_their_names(encoder):
    model, tokenizer = load_for_training(encoder("modernbert"), architecture=zp_hf.ZeroPronounAnalyzer)

    def tokens(names):
        document = as_document([{"role": name, "content": "見た"} for name in names])
        document = replace(document, sentences=split_sentences(document.text))
        batch = (processor := model.processor(tokenizer)).collate(processor.windows([document])[0], targets=False)
        assert tokenizer.decode(sorted(set(batch["input_ids"][0, batch["char_tokens"][0]]))).count(":") == 0
        return batch["input_ids"].tolist()

    assert tokens("aba") == tokens("xyx") != tokens("abb")
    model.config.trained_layers = ["predicates"]
    assert tokens("aba") == tokens("abb")


def test_each_speaker_is_restored_in_their_own_words():
    document = as_document([{"role": "a", "content": "僕は行く。"}, {"role": "b", "content": "待つ。帰る。"}])
    subjects = [Argument("ガ", True, exophor="author"), Argument("ガ", True, 0, 1, "僕")]
    predicates = [
        Predicate(at, at + 2, word, arguments=[a])
        for at, word, a in zip((6, 9), ("待つ", "帰る"), subjects, strict=True)
    ]
    document = replace(document, sentences=split_sentences(document.text), predicates=predicates)
    assert document.restore() == "僕は行く。\n私は待つ。帰る。"


def test_in_the_robots_turns_of_jcre3_the_author_and_the_reader_change_places(tmp_path):
    said = [
        ("ロボット", "00:03", "{静か|しずか|しずが}な店を薦める<H>。"),
        ("主人", "00:01", "姉が京都大学でパンを買った。(P)彼女は食べて、入学した。"),
    ]
    lines = (f"{who}\t\t{time}\t{words}" for who, time, words in [*said, ("主人", "00:04", "(F え)a作れる。")])
    (folder := tmp_path / "train" / "transcriptions" / "a").mkdir(parents=True)
    (folder / "a.txt").write_text("\n".join(lines), "utf-8")
    (tmp_path / "train" / "a.knp").write_text(knp_text("a"), "utf-8")
    (document,) = zp_hf.load_documents("train", data_dir=tmp_path)
    assert [(speaker, words[0]) for speaker, words in said_in(document)] == [
        ("主人", "姉"),
        ("ロボット", "静"),
        ("主人", "a"),
    ]
    assert [(a.case, a.exophor) for a in document.predicates[4].arguments if a.exophor] == [
        ("ガ", "reader"),
        ("ニ", "author"),
    ]


def test_jcre3_has_its_official_splits_and_whoever_says_i_see_is_the_author(corpora):
    splits = [zp_hf.load_documents(split, data_dir="@jcre3") for split in ("train", "validation", "test")]
    assert list(map(len, splits)) == [75, 9, 9]
    subjects = [
        p.by_case()["ガ２"][0].exophor
        for document in splits[0]
        for sentence, predicates in document.by_sentence()
        for p in predicates
        if document.text_of(sentence) in ("分かりました。", "わかりました。", "かしこまりました。")
        and p.by_case()["ガ２"]
    ]
    assert subjects.count("author") > 0.98 * len(subjects) > 100
