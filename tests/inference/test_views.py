from bs4 import BeautifulSoup

from zp_hf import Document
from zp_hf.inference.page import as_html
from zp_hf.inference.views import as_text
from zp_hf.japanese.sentences import split_sentences
from zp_hf.schema import Case, Exophor, from_label
from zp_hf.spans import Argument, Noun, Predicate, Span, Turn

TEXT = "<script>\x1b[2J</script>がある。すぐ消した。"
ARGUMENTS = [
    Argument(Case.NOMINATIVE, True, exophor=Exophor.AUTHOR, score=0.9),
    Argument(Case.ACCUSATIVE, True, 0, 21, TEXT[:21], score=0.8),
]
DOCUMENT = Document(
    '"><i>', TEXT, split_sentences(TEXT), [Predicate(27, 29, "消し", Span(25, 31), from_label("pro-OBJ"), ARGUMENTS)]
)


def test_the_page_keeps_text_as_text_and_links_each_gap_to_its_antecedent():
    page = BeautifulSoup("".join(as_html([DOCUMENT, DOCUMENT])), "html.parser")
    assert not page.select("script, i, link, img")
    section = page.select("section")[1]
    assert section.h2.text == DOCUMENT.id
    assert [gap.text for gap in section.select(".gap")] == ["(author) ガ", f"{TEXT[:21]} ヲ"]
    (target,) = page.select(section.a["href"])
    assert target in section.descendants
    assert (target.find_next("mark").text, section.b.text) == (TEXT[:21], "消し")
    for gap in section.select(".gap"):
        gap.decompose()
    assert "".join(line.text for line in section.select("p")) == TEXT


def test_the_page_names_each_new_speaker_and_shows_what_a_noun_belongs_to():
    text = "店だ。駅だ。値段は？"
    price = Noun(6, 8, "値段", [Argument("ノ", True, 0, 1, "店")])
    document = Document(None, text, split_sentences(text), turns=[Turn(0, 6, "<i>"), Turn(6, 10, "客")], nouns=[price])
    page = BeautifulSoup("".join(as_html([document])), "html.parser")
    assert [[*line.stripped_strings] for line in page.select("section p")] == [
        ["<i>", "店", "だ。"], ["駅だ。"], ["客", "店 ノ", "値段は？"]
    ]  # fmt: skip


def test_the_terminal_view_cannot_be_steered_by_the_text():
    assert "".join(as_text([DOCUMENT])).splitlines()[1:] == [
        r"<script>\x1b[2J</script>がある。",
        "すぐ消した。",
        r"    消し: ガ→(author) 0.90  ヲ→<script>\x1b[2J</script> 0.80  [pro-OBJ]",
        "",
    ]
