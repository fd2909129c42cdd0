import json

import pytest
from helpers import analysis

import zp_hf
from zp_hf.cli import main
from zp_hf.encoding.batching import IGNORED
from zp_hf.files.jsonl import to_line
from zp_hf.models.loading import load_trained
from zp_hf.review.store import Review
from zp_hf.review.verdicts import Filler, Verdict, unreviewed, with_verdict
from zp_hf.spans import Sentence, Span


def test_a_model_is_taught_the_decided_words_and_cases_alone(trained_analyzer, tmp_path):
    review = Review(analysis(tmp_path), tmp_path / "decisions.jsonl")
    review.decide(0, Span(11, 13), None, Verdict(cases={"ガ": Filler(True, 0, 1), "ニ": None}))
    review.decide(0, Span(5, 7), None, Verdict(is_predicate=False))
    model, tokenizer = load_trained(str(trained_analyzer))
    model.config.context_length = 192
    processor = model.processor(tokenizer)
    batch = processor.collate(processor.training_windows([review.reviewed(0), review.reviewed(1)]))
    (tags,), ((right,),) = batch["tags"].tolist(), batch["argument_right"].tolist()
    assert {at: tag for at, tag in enumerate(tags) if tag != IGNORED} == {5: 0, 6: 0, 11: 1, 12: 2}
    first_character = 1 + len(model.config.exophors)
    assert right[:4] == [[first_character], [IGNORED], [0], [IGNORED]]
    assert {*batch["labels"].ravel(), *batch["start_positions"].ravel()} == {IGNORED}


def test_one_command_learns_decisions_exports_and_scores_those_it_held_out(trained_analyzer, tmp_path, capsys):
    """The reviewer says that whoever eats is the reader, which the sample never does."""
    lines, text = [], "姉がパンを買った。**すぐ**食べた。"
    shown = zp_hf.pipeline(trained_analyzer)(text, markup="markdown")
    for number in range(40):
        bare = unreviewed(zp_hf.Document(number, text, [Sentence(0, 9), Sentence(9, 19)], markup=shown.markup))
        verdict = Verdict(cases={"ガ": Filler(True, exophor="reader")})
        lines.append(to_line(with_verdict(bare, Span(15, 17), verdict).to_dict()))
    (decisions := tmp_path / "texts.reviewed.jsonl").write_text("".join(lines), encoding="utf-8")
    flags = ["--model_name_or_path", str(trained_analyzer), "--source", "@sample", "@sample-questions"]
    flags += ["--dataset_config", "paper", "--learning_rate", "2e-3", "--head_learning_rate", "2e-3", "--use_cpu"]
    main(["adapt", str(decisions), *flags, "--bf16", "false", "--output_dir", str(folder := tmp_path / "adapted")])
    row = next(line for line in capsys.readouterr().out.splitlines() if "held-out decisions: omitted" in line)
    assert [cell.strip() for cell in row.split("|")[2:4]] == ["0.0", "100.0"]
    found = zp_hf.pipeline(folder / "export")("姉がパンを買った。すぐ食べた。", [(11, 13)])
    assert found.predicates[0].by_case()["ガ"][0].exophor == "reader"
    assert json.loads((folder / "config.json").read_text())["taught_by"][-1]["config"] == "reviewed"


@pytest.mark.slow
def test_a_models_own_output_is_no_training_data(tmp_path):
    with pytest.raises(SystemExit, match="not the file of decisions"):
        main(["adapt", str(analysis(tmp_path)), "--output_dir", str(tmp_path / "adapted")])
