import json

import datasets
import pytest
from helpers import tree

from zp_hf.cli import main


def test_prepare_prints_table_1_and_links_the_checkout(checkout, capsys):
    with pytest.raises(FileNotFoundError, match="zp-hf prepare npcmj_zp"):
        datasets.load_dataset("zp_hf/npcmj_zp")
    source = checkout / "trees.psd"
    for pronoun in ("*pro*", "*speaker*"):  # the same path with other trees must not give the cached rows
        source.write_text("".join(tree(n, pronoun=pronoun if n < 30 else "*") for n in range(40)), encoding="utf-8")
        main(["prepare", "npcmj_zp", "--source", str(source)])
        splits = datasets.load_dataset("zp_hf/npcmj_zp", "paper")
        assert {row["label"] for rows in splits.values() for row in rows} == {f"{pronoun.strip('*')}-SBJ", "none"}
        streamed = datasets.load_dataset("zp_hf/npcmj_zp", "paper", split="train", streaming=True)
        assert list(streamed) == list(splits["train"])
    assert "all 40 30 (75.0%) 10 (25.0%)" in " ".join(capsys.readouterr().out.split())


def test_evaluate_repeats_the_scores_of_training_from_the_model_or_its_predictions(trained, tmp_path, capsys):
    expected = json.loads((trained / "results.json").read_text())["test"]
    saved = tmp_path / "answers.jsonl"
    for flags in (
        [str(trained), "--save_predictions", str(saved)],
        ["--predictions", str(saved), "--dataset_config", "paper"],
    ):
        main(["evaluate", *flags, "--source", "@sample", "--json"])
        scores = json.loads(capsys.readouterr().out)
        all_heads = {key: value for key, value in scores.items() if key in expected}
        assert len(all_heads) == 9
        assert all_heads == {key: expected[key] for key in all_heads}
        assert scores["verb_adjective_identification_f1"] == scores["identification_f1"]  # the sample has no others
    with pytest.raises(SystemExit, match="a new file"):
        main(["evaluate", str(trained), "--save_predictions", str(saved)])


def test_evaluate_refuses_a_plain_encoder_in_one_line(encoder):
    with pytest.raises(SystemExit, match=r"^error: .*plain xlm-roberta model. Fine-tune it first[^\n]*$"):
        main(["evaluate", encoder(), "--source", "@sample"])


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("evaluate model --save_predictions p --html ./p", "name the same file"),
        ("evaluate model --source a --source b", "--source is given twice"),
        ("prepare --source a --source b", "--source is given twice"),
        ("prepare --public", "--public is for a push"),
        ("train zp --source a --source b", "--source is given twice"),
        ("train pas --max_rc_samples 9", "Pass --mode joint"),
    ],
)
def test_a_flag_that_would_be_lost_is_an_error(command, message, checkout):
    with pytest.raises(SystemExit, match=message):
        main(command.split())
