import json

import pytest
from helpers import DIALECTS

import zp_hf

MINE = {
    "text": "雨が降る。 すぐ帰った。",
    "sentences": [{"start": 0, "end": 5}, {"start": 6, "end": 12}],
    "predicates": [
        {"start": 2, "end": 4, "text": "降る", "zero_pronouns": []},
        {"start": 8, "end": 10, "text": "帰っ", "clause": {"start": 6, "end": 12}},
    ],
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp932"])
def test_saved_documents_are_a_source_like_their_trees(tmp_path, encoding):
    documents = zp_hf.read_treebank(DIALECTS)
    lines = [json.dumps(document.to_dict(), ensure_ascii=False) for document in documents]
    (tmp_path / "mine.JSONL").write_text("\n".join(["", *lines, ""]), encoding=encoding, newline="\r\n")
    assert zp_hf.read_treebank(tmp_path) == documents


def test_version_1_needs_no_ids_and_null_layers_give_no_rows(tmp_path):
    (tmp_path / "mine.jsonl").write_text(json.dumps(MINE | {"version": 1}, ensure_ascii=False), encoding="utf-8")
    rows = [row for rows in zp_hf.load_dataset("npcmj_zp", data_dir=tmp_path).values() for row in rows]
    assert [(row["context"], row["label"], row["clause_start"]) for row in rows] == [("雨が降る。", "none", None)]
    assert "are null: 1" in zp_hf.corpora.prepare.prepare("npcmj_zp", tmp_path).describe()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("{", "this is not JSON"),
        ("[" * 100_000, "this is not JSON"),
        ("[]", "a Document is a JSON object"),
        (json.dumps(MINE | {"text": "雨"}), "no span of the 1-character text"),
        (json.dumps(MINE | {"text": 5}), "Expected `str`"),
        (json.dumps(MINE | {"text": MINE["text"] + "\ud800"}), "lone surrogate"),
        (json.dumps(MINE | {"predicates": [[2, 4]]}), "Correct the field"),
    ],
    ids=range(7),
)
def test_a_bad_line_is_named(tmp_path, line, message):
    (tmp_path / "mine.jsonl").write_text(f"{json.dumps(MINE)}\n{line}\n", encoding="utf-8")
    with pytest.raises(zp_hf.ZpError, match=f"mine.jsonl, line 2: .*{message}"):
        zp_hf.read_treebank(tmp_path)
