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
        ["「弟が傘を買った。", "次の日になくした。", "まだ探している」"],
        ["「鍵を見つけた。」", "「すぐ返してね。」", "二人は駅へ歩いた。"],
        ["「赤」「青」を選んだ（理由はない。なんとなく）。", "「でも行きたいの」と、姉は言った。"],
        ["妹がケーキを焼いた(^_^)", "すぐ全部食べちゃった♪", "えっ！と母が驚いた"],
        ["疲れた(>_<。", "寝た。", "起きた。", "1)顔を洗う。"],
        ["面白かったｗｗ", "また行く😀", "明日は🐶と歩く"],
        ["試料を２．５グラム集めた．", "その後，保存した．"],
        ["ｅｘａｍｐｌｅ．ｎｅｔを見た．", "よかった．"],
        ["これは例です", "しかし問題があります"],
    ],
)
def test_sentences_end_at_stops_outside_brackets(sentences):
    assert split("".join(sentences)) == sentences


def test_a_space_ends_a_sentence_only_after_a_final_form():
    sentences = ["先輩が Green Tea Latte を買ってきた", "机に 置いた", "あとで飲むらしい"]
    assert split(" ".join(sentences)) == sentences


def test_a_line_end_ends_a_sentence():
    assert split("# 報告\r\n\r\n　昨日 送った。 ") == ["# 報告", "昨日 送った。"]


@given(st.text("あ。「」()!?a \n"))
def test_only_spaces_are_left_out(text):
    assert "".join("".join(split(text)).split()) == "".join(text.split())
