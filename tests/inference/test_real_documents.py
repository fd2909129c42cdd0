"""Small documents as users have them. Any model must leave them whole, and the ready one should understand them."""

import json
import re

import pytest
from helpers import CHECKOUT

import zp_hf

CASES = [json.loads(line) for line in (CHECKOUT / "tests/data/real-documents.jsonl").read_text("utf-8").splitlines()]
MARKUPS = {"md": "markdown", "srt": "subtitles"}
UNTOUCHED = re.compile(
    r"よろしくお願いします|いつもお世話になっております|```.*```|《[^》]*》|[\d:,]+ --> [\d:,]+\n(?:（店員）|<i>)"
    r"|^(?:> |\d）|..?：)|\| `--force` \| ",
    re.DOTALL | re.MULTILINE,
)


def analysed(analyze, case):
    return analyze(case.get("messages") or case["text"], markup=MARKUPS.get(case.get("suffix"), "plain"))


@pytest.mark.parametrize("case", CASES, ids=range(len(CASES)))
def test_nothing_goes_into_or_before_markup_a_label_or_a_greeting(ready, case):
    document = analysed(ready, case)
    assert zp_hf.Document.from_dict(document.to_dict()) == document
    for insertion in document.insertions(threshold=0):
        assert not any(own.start() <= insertion.offset < own.end() for own in UNTOUCHED.finditer(document.text))
        assert not re.search(r"[\n《》<>`：]|^\s", insertion.text)


def missed(*values):
    return pytest.param(*values, marks=pytest.mark.xfail(reason="the ready model is wrong or unsure here"))


@pytest.mark.parametrize("number", [0, 1, 4, 21, 22, 23])
def test_what_needs_nothing_is_unchanged(ready, number):
    assert analysed(ready, CASES[number]).restore() == CASES[number]["text"]


@pytest.mark.parametrize(("number", "count"), [(2, 1), (7, 3), (8, 3), (10, 3), (11, 4), (12, 3), (24, 2)])
def test_sentences_end_where_a_reader_ends_them(ready, number, count):
    assert len(analysed(ready, CASES[number]).sentences) == count


@pytest.mark.parametrize(
    ("number", "words"),
    [
        (3, "> 私は来週の"),
        (5, "佐藤：私は来週には"),
        (6, "客：私は窓際に"),
        (18, "。姉は"),
        (26, "冷蔵庫はいつ届きますか？"),
        missed(7, "傘を次の日に"),
        missed(13, "その後，研究班は試料を低温で"),
        missed(18, "姉はパンをすぐ食べた。"),
        missed(19, "田中部長は説明した。"),
        missed(27, "iPhone 15の値段は？"),
        missed(28, "プレミアムプランはいつでも解約できますか？"),
        missed(29, "それ（領収書）"),
    ],
)
def test_the_default_restores(ready, number, words):
    assert words in analysed(ready, CASES[number]).restore()


@pytest.mark.parametrize(
    ("number", "verb", "facts"),
    [
        (6, "探す", {"ガ": "author", "ヲ": "傘"}),
        (7, "なくす", {"ガ": "弟", "ヲ": "傘"}),
        (13, "保存する", {"ガ": "研究班", "ヲ": "試料"}),
        (15, "再発行する", {"ガ": "山本", "ヲ": "請求書"}),
        (17, "変更する", {"negated": True}),
        (17, "ロックする", {"voice": "passive", "ニ": "管理者"}),
        (18, "食べる", {"ガ": "姉", "ヲ": "パン"}),
        (20, "戻る", {"ガ": "佐藤さん"}),
        missed(10, "食べる", {"ガ": "妹"}),
        missed(15, "郵送する", {"ガ": "山本", "ヲ": "請求書"}),
        missed(16, "申請する", {"ガ": "田中さんと高橋さん"}),
        missed(24, "取り付ける", {"ガ": "店長", "ヲ": "看板"}),
    ],
)
def test_who_did_what(ready, number, verb, facts):
    (row,) = (row for row in analysed(ready, CASES[number]).events() if row["predicate"] == verb)
    assert {name: row[name] for name in facts} == facts


def test_ruby_changes_only_the_offsets_and_a_cell_is_read_alone(ready):
    def facts(document):
        rows = [
            {key: own for key, own in row.items() if key not in ("start", "end", "sentence")}
            for row in document.events()
        ]
        return [{key: round(own, 4) if isinstance(own, float) else own for key, own in row.items()} for row in rows]

    plain = facts(ready("姉がパンを買った。すぐ食べた。"))
    assert facts(ready("｜姉《あね》がパンを買《か》った。すぐ食《た》べた。")) == plain != []
    cells = facts(ready("| 姉がパンを買った。 | すぐ食べた。 |\n|-|-|", markup="markdown"))
    assert cells == facts(ready("姉がパンを買った。")) + facts(ready("すぐ食べた。"))
