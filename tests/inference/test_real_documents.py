"""Small documents as users have them, which any model must leave whole."""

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
def test_nothing_goes_into_or_before_markup_a_label_or_a_greeting(trained_analyzer, case):
    document = analysed(zp_hf.pipeline(trained_analyzer), case)
    assert zp_hf.Document.from_dict(document.to_dict()) == document
    for insertion in document.insertions(threshold=0):
        assert not any(own.start() <= insertion.offset < own.end() for own in UNTOUCHED.finditer(document.text))
        assert not re.search(r"[\n《》<>`：]|^\s", insertion.text)


def test_ruby_changes_only_the_offsets_and_a_cell_is_read_alone(trained_analyzer):
    analyze = zp_hf.pipeline(trained_analyzer)

    def facts(document):
        rows = [
            {key: own for key, own in row.items() if key not in ("start", "end", "sentence")}
            for row in document.events()
        ]
        return [{key: round(own, 4) if isinstance(own, float) else own for key, own in row.items()} for row in rows]

    plain = facts(analyze("姉がパンを買った。すぐ食べた。"))
    assert facts(analyze("｜姉《あね》がパンを買《か》った。すぐ食《た》べた。")) == plain != []
    cells = facts(analyze("| 姉がパンを買った。 | すぐ食べた。 |\n|-|-|", markup="markdown"))
    assert cells == facts(analyze("姉がパンを買った。")) + facts(analyze("すぐ食べた。"))
