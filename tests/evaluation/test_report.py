import json

import numpy as np
import pytest
from bs4 import BeautifulSoup

from zp_hf.cli import main
from zp_hf.evaluation.error_page import error_page
from zp_hf.evaluation.pronouns import Verdict
from zp_hf.evaluation.report import Outcome, error_report, format_report
from zp_hf.evaluation.significance import bootstrap_interval, paired_p_value
from zp_hf.spans import Span


def outcome(title, gold, predicted, clause=(0, 7)):
    row = {"id": "<i>", "title": title, "context": "<b>本を見た。", "question": "見", "predicate_start": 5}
    answers = ((gold, (0, 7)), (predicted, clause))
    return Outcome(row, *(Verdict(None if label == "none" else Span(*span), label) for label, span in answers))


OUTCOMES = [
    outcome("news_a/1", "speaker-SBJ", "speaker-SBJ"),
    outcome("news_a/1", "speaker-SBJ", "pro-SBJ"),
    outcome("news_b/1", "speaker-SBJ", "none"),
    outcome("news_b/1", "speaker-SBJ", "T-SBJ"),
    outcome("law/1", "T-SBJ", "T-SBJ", clause=(3, 7)),
    outcome("law/1", "none", "pro-OBJ"),
    outcome("law/1", "none", "none"),
]


def test_the_report_gives_tables_2_and_5_and_the_genres():
    report = error_report(OUTCOMES)
    assert report["confusion"] == [[3, 2], [1, 1]]
    assert report["classes"]["speaker-SBJ"] == {"predicates": 4, "accuracy": 1 / 4, "mix_ups": 1 / 3}
    assert {genre: own["identification_f1"] for genre, own in report["genres"].items()} == {"law": 2 / 3, "news": 2 / 7}
    assert report["errors"] == dict.fromkeys(["person mix-up", "missed", "wrong class", "wrong clause", "invented"], 1)
    assert "33.3" in format_report(report)


def test_the_page_shows_each_error_as_text_under_its_kind():
    page = BeautifulSoup(error_page(OUTCOMES), "html.parser")
    assert not page.select("i, script")
    assert [row["class"][0] for row in page.select("tbody tr")] == [box["id"] for box in page.select("input")[1:]]
    assert [mark.text for mark in page.select(".wrong-clause mark")] == ["<b>本を見た", "本を見た"]


def test_the_interval_is_that_of_a_binomial_when_each_passage_has_one_answer():
    counts = np.array([[1, 1, 1]] * 200 + [[0, 1, 1]] * 200)
    assert bootstrap_interval(counts) == pytest.approx((0.451, 0.549), abs=0.005)
    assert bootstrap_interval(counts, counts) == (0, 0)


def test_the_paired_test_is_a_sign_test_when_each_passage_has_one_answer():
    better = np.array([[1, 1, 1]] * 30)
    worse = np.array([[0, 1, 1]] * 4 + [[1, 1, 1]] * 26)
    assert paired_p_value(better, worse) == pytest.approx(2 / 2**4, abs=0.02)
    assert paired_p_value(better, better) == 1


def test_the_command_reports_on_one_file_and_compares_two(trained, trained_analyzer, tmp_path, capsys):
    files = [str(model / "_test_predictions.jsonl") for model in (trained, trained_analyzer)]
    flags = ["evaluate", "--predictions", *files, "--source", "@sample", "--dataset_config", "paper", "--report"]
    main([*flags, "--json", "--html", str(tmp_path / "errors.html")])
    results = json.loads(capsys.readouterr().out)
    trained_f1 = [
        json.loads((m / "results.json").read_text())["test"]["identification_f1"] for m in (trained, trained_analyzer)
    ]
    assert results["comparison"]["identification"]["f1"] == trained_f1
    assert (tmp_path / "errors.html").read_text("utf-8").count("<tr class") == sum(results["report"]["errors"].values())
    main(flags)
    assert "interval of the lead" in capsys.readouterr().out
