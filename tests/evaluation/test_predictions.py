import json

import pytest
from helpers import CHECKOUT, row

from zp_hf import ZpError
from zp_hf.cli import main
from zp_hf.corpora.rows import with_predicate
from zp_hf.evaluation.predictions import PredictionFile, write_predictions
from zp_hf.evaluation.scoring import score

VERSION_1 = '{"format": "zp_hf predictions", "version": 1}\n["a:0","pro-SBJ",0,5]\n["b:3","none",null,null]\n'
GOLD = [
    with_predicate(row("見たのだ。", "見", "見たのだ。") | {"sentence_id": "a"}),
    with_predicate(row("すぐに来た。", "来") | {"sentence_id": "b"}),
]


def test_version_1_is_written_and_read(tmp_path):
    write_predictions(path := tmp_path / "answers.jsonl", GOLD, GOLD)
    assert path.read_text() == VERSION_1
    path.write_text(f"\n{VERSION_1}\n", encoding="utf-16", newline="\r\n")
    read = PredictionFile.read(path).answers_for(GOLD[::-1])
    assert [document.predicates for document in read] == [document.predicates for document in GOLD[::-1]]


def test_rows_that_share_an_id_are_told_apart(tmp_path):
    write_predictions(path := tmp_path / "answers.jsonl", GOLD * 2, GOLD * 2)
    assert score(GOLD * 2, PredictionFile.read(path).answers_for(GOLD * 2))["identification_f1"] == 1


@pytest.mark.parametrize(
    ("name", "flags", "key", "figure"),
    [
        ("analyzer-ready", [], "identification_f1", 64.2),
        ("analyzer-fast", [], "identification_f1", 69.5),
        ("analyzer-fast-jcre3", ["--source", "@jcre3"], "coreference_f1", 68.7),
        ("analyzer-accurate-kwdlc", ["--source", "@kwdlc"], "omitted_f1", 73.2),
    ],
)
def test_the_stored_predictions_give_the_published_figures(corpora, name, flags, key, figure, capsys):
    main(["evaluate", "--predictions", str(CHECKOUT / "benchmarks" / f"{name}.jsonl"), *flags, "--json"])
    assert round(100 * json.loads(capsys.readouterr().out)[key], 1) == figure


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (": 1}", ": 2}", "newer zp_hf"),
        ("b:3", "a:0", "line 3: 'a:0' is answered twice"),
        ("b:3", "c:3", "2 rows, such as 'b:3'"),
        ("0,5]", "0,null]", "line 2: this is not"),
        ("0,5]", "0", "line 2: this is not"),
    ],
)
def test_a_faulty_file_is_refused(tmp_path, old, new, message):
    (tmp_path / "answers.jsonl").write_text(VERSION_1.replace(old, new))
    with pytest.raises(ZpError, match=message):
        PredictionFile.read(tmp_path / "answers.jsonl").answers_for(GOLD)
