"""What the model is given of a file, and that restoring it leaves the markup whole."""

import re
from random import Random

import pytest
import srt
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from msgspec.structs import replace

from zp_hf import Document, ZpError
from zp_hf.inference.layout import laid_out
from zp_hf.prose.stripping import Stripped
from zp_hf.spans import Argument, Entity, Markup, Mention, Predicate

CAPTIONS = (
    "1\n00:00:01,000 --> 00:00:03,000\n（店員）店長が新しい看板を\n注文しました\n\n"
    "2\n00:00:03,500 --> 00:00:05,000\n{\\an8}<i>来週 取り付けるそうです</i>\n"
)
WEBVTT = (
    "WEBVTT\n\nNOTE 見ました\n\n場面一\n00:01.000 --> 00:02.000 line:0\n<v 姉><ruby>傘<rt>かさ</rt></ruby>&amp;靴を\n\n"
    "00:02.000 --> 00:03.000\n買った\n- 本当？\n"
)


def read(text, markup="plain"):
    document, reading = laid_out(Document(None, text), markup)
    document.check()
    return [reading.text[slice(*reading.forward(own.start, own.end, None))] for own in document.sentences]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("markup", "text", "sentences"),
    [
        (
            "plain",
            "見積書を本メールに\n添付します。\n山田\n営業部",
            ["見積書を本メールに添付します。", "山田", "営業部"],
        ),
        ("plain", "> 来週、\n> 見せます。\n値段は\n\n安い", ["来週、見せます。", "値段は", "安い"]),
        ("plain", "準備は\n1）箱を開けた。\n・ 数えた\n2.5倍だ", ["準備は", "箱を開けた。", "数えた", "2.5倍だ"]),
        ("plain", "｜祖母《そぼ》が洗《あら》った。［＃改ページ］", ["祖母が洗った。"]),
        ("plain", "https://a.jp/?b=1を見て a@b.jpに送る。\n```\n見る。\n```\n来た。", ["Xを見て Xに送る。", "来た。"]),
        ("plain", "客：傘を\n係員：はい。\n客：忘れた。", ["傘を", "はい。", "忘れた。"]),
        ("markdown", "---\na: 見る\n---\n# 題\n\n```\n見る。\n```\n\n    来る。\n\n<p>\n行く。\n</p>\n", ["題"]),
        (
            "markdown",
            "\ufeff# 題\n- [ ] **傘**と`a。b`と[靴](x)を\n  買う&amp;\\*売る<br>![絵](y)だ",
            ["題", "傘とXと靴を買う&*売る", "Xだ"],
        ),
        (
            "markdown",
            "| 傘を | 買う。 |\n|-|-|\n| <code>見る</code>と | [来る] |\n\n[来る]: x",
            ["傘を", "買う。", "Xと", "X"],
        ),
        ("markdown", "**田中**：行きます。\n**佐藤**：*はい*。", ["行きます。", "はい。"]),
        ("subtitles", CAPTIONS, ["店長が新しい看板を注文しました", "来週 取り付けるそうです"]),
        ("subtitles", WEBVTT, ["傘&靴を買った", "本当？"]),
        ("subtitles", "", []),
    ],
)
def test_the_model_reads_only_the_prose(markup, text, sentences, line_end):
    assert read(text.replace("\n", line_end), markup) == sentences


@pytest.mark.parametrize(
    ("text", "markup", "fault"),
    [
        ("見た。", "subtitles", "no SRT or WebVTT"),
        (CAPTIONS.replace("03,500", "x"), "subtitles", "line 6"),
        ("", "md", "no markup"),
    ],
)
def test_what_cannot_be_parsed_is_refused(text, markup, fault):
    with pytest.raises(ZpError, match=fault):
        read(text, markup)


def test_a_span_goes_back_without_the_markup_at_its_edges():
    stripped = Stripped("<b>傘</b>と`a`だ", [Markup(0, 3), Markup(4, 8), Markup(9, 12, "X")])
    assert stripped.text == "傘とXだ"
    assert [stripped.back(at, at + 1) for at in range(4)] == [(3, 4), (8, 9), (9, 12), (12, 13)]
    assert [stripped.forward(*span) for span in ((0, 8), (10, 11), (5, 6))] == [(0, 1), (2, 3), (1, 1)]


def restored_wildly(text, markup, random):
    """Restore as a model might that points anywhere."""
    document, _ = laid_out(Document(None, text), markup)
    places = [at for own in document.sentences for at in range(own.start, own.end)]
    phrases = [match.span() for match in re.finditer(f"(?s)(?=[傘店姉]).{{1,{random.randint(1, 6)}}}", text)]
    phrases = [(start, end) for start, end in phrases if start in places and end - 1 in places]

    def argument(case):
        if not phrases or random.random() < 0.3:
            return Argument(case, True, exophor="author")
        start, end = random.choice(phrases)
        return Argument(case, True, start, end, text[start:end])

    starts = sorted(random.sample(places, min(4, len(places))))
    predicates = [Predicate(at, at + 1, text[at], arguments=[*map(argument, "ガヲ")]) for at in starts]
    pronouns = [match.span() for match in re.finditer("それ", text) if match.start() in places]
    entities = [Entity([Mention(*span) for span in phrases[:1] + pronouns])]
    document = replace(document, predicates=predicates, entities=entities)
    return document.restore(threshold=0), document.insertions(threshold=0)


WORDS = ["傘", "店を", "姉が", "それ", "買った。", "よろしくお願いします。", "「", "」", "、", " ", "\n", "\n\n"]
MARKS = [
    "**",
    "*",
    "_",
    "~~",
    "`",
    "[",
    "](x)",
    "]",
    "<b>",
    "</b>",
    "\\",
    "\n- ",
    "\n1. ",
    "\n# ",
    "\n> ",
    "\n```\n",
    "|",
]
PARSER = MarkdownIt().enable(["table", "strikethrough"])


def skeleton(text):
    tokens = (own for token in PARSER.parse(text) for own in token.children or [token])
    return [(own.type, own.content, own.attrs) for own in tokens if own.type not in ("text", "text_special")]


@given(st.lists(st.sampled_from(WORDS * 2 + MARKS), max_size=25).map("".join), st.randoms(use_true_random=False))
def test_no_insertion_changes_markdown_or_cuts_a_word_or_a_greeting(text, random):
    restored, _ = restored_wildly(text := "傘だ。店だ。\n\n" + text, "markdown", random)
    assert skeleton(restored) == skeleton(text)
    for words in ("買った", "よろしくお願いします", "それ", "姉が", "。よろしく"):
        assert restored.count(words) >= text.count(words)


@pytest.mark.parametrize("text", ["はい。*「」それ**", "買った。**「「買った。*\n\n買った。", "それ*それ**]姉が、"])
def test_no_insertion_makes_emphasis_of_stray_stars(text):
    text = "傘だ。店だ。\n\n" + text
    assert all(skeleton(restored_wildly(text, "markdown", Random(seed))[0]) == skeleton(text) for seed in range(50))


@given(
    st.lists(st.sampled_from([*WORDS[:-2], "<i>", "</i>", "\n姉"]), min_size=1).map("".join),
    st.randoms(use_true_random=False),
)
def test_no_insertion_changes_a_captions_number_times_or_tags(words, random):
    def frame(text):
        return [
            (own.index, own.start, own.end, re.findall("<.*?>|\n|（店員）", own.content)) for own in srt.parse(text)
        ]

    text = f"{CAPTIONS}\n3\n00:00:06,000 --> 00:00:07,000\n店{words}\n"
    assert frame(restored_wildly(text, "subtitles", random)[0]) == frame(text)


@given(
    st.sampled_from(["plain", "markdown"]),
    st.lists(st.sampled_from([*WORDS, *MARKS, "\r", "｜", "《あ》", "ｶﾞ", "a："])),
)
def test_any_text_is_laid_out_soundly(markup, parts):
    assert all(sentence.strip() for sentence in read("".join(parts), markup))
