import pytest
from hypothesis import given
from hypothesis import strategies as st

from zp_hf import Document, ZpError
from zp_hf.distillation.held_out import HeldOutText
from zp_hf.distillation.passages import read_texts
from zp_hf.files.jsonl import to_line
from zp_hf.japanese.sentences import split_sentences

LONG = "駅前の本屋で３冊の辞書を買って家に帰りました。"


def document(text):
    return Document(None, text, split_sentences(text))


HELD_OUT = HeldOutText([document(f"ありがとうございます。{LONG}")])


@pytest.mark.parametrize(
    ("text", "is_shared"),
    [
        (f"雨だった。{LONG}寝た。", True),
        ("昨日は、駅前の本屋で 3 冊の、辞書(じしょ)を買って家に帰りました！", True),
        ("駅前の本屋で３冊の。辞書を買って家に帰りました。", True),
        ("ありがとうございます。", False),
        ("駅前の本屋で４冊の雑誌を買って家に帰りました。", False),
    ],
)
def test_a_long_held_out_sentence_is_known_however_it_is_spelt(text, is_shared):
    assert HELD_OUT.is_in(document(text)) == is_shared


@given(*[st.text("あ雨、。 \n「」", max_size=20)] * 2)
def test_no_surrounding_text_hides_it(before, after):
    assert HELD_OUT.is_in(document(before + LONG + after))


def test_a_long_chat_is_cut_into_passages_that_keep_every_sentence_and_its_speaker(tmp_path):
    chat = [{"role": "AB"[number % 2], "content": f"{number}番を見た。そうだ。"} for number in range(65)]
    (tmp_path / "chat.jsonl").write_text(to_line({"messages": chat}), encoding="utf-8")
    passages = read_texts(str(tmp_path)).passages
    assert [len(own.sentences) for own in passages] == [43, 43, 44]
    said = [(t.speaker, p.text_of(s)) for p in passages for t in p.turns for s in p.sentences if t.holds(s)]
    assert said == [(m["role"], words) for m in chat for words in (m["content"][:-4], "そうだ。")]


def test_the_teacher_reads_prose_alone_and_no_bad_file_is_passed_over(tmp_path):
    (tmp_path / "a.md").write_text("**ﾊﾟﾝ**を買った。\n\n```\n消した。\n```\n", encoding="utf-8")
    assert [own.text for own in read_texts(str(tmp_path)).passages] == ["パンを買った。"]
    (tmp_path / "b.jsonl").write_text("{", encoding="utf-8")
    with pytest.raises(ZpError, match=r"b\.jsonl, line 1"):
        read_texts(str(tmp_path))
