import pytest
from hypothesis import given
from hypothesis import strategies as st

from zp_hf.japanese.sentences import split_sentences


def split(text):
    return [text[sentence.start : sentence.end] for sentence in split_sentences(text)]


@pytest.mark.parametrize(
    "sentences",
    [
        ["姉が来た。", "本当！？", "鯖を焼いた"],
        ["「もう帰る。また来るね」と言って出た。"],
        ["値は3.14か３．１４だ．", "詳しくはexample.com/a?b=1を見てください。"],
        ["「閉じ忘れた。", "次へ進む。"],
        ["来た!?", "帰った。"],
    ],
)
def test_sentences_end_at_stops_outside_brackets(sentences):
    assert split("".join(sentences)) == sentences


def test_a_line_end_ends_a_sentence():
    assert split("# 報告\r\n\r\n　昨日 送った。 ") == ["# 報告", "昨日 送った。"]


@given(st.text("あ。「」()!?a \n"))
def test_only_spaces_are_left_out(text):
    assert "".join("".join(split(text)).split()) == "".join(text.split())
