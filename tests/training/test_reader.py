import json

import pytest
from helpers import FAST_FLAGS
from safetensors.torch import load_file

import zp_hf
from zp_hf.cli import main
from zp_hf.training.parsing import parse_settings
from zp_hf.training.recipes import RECIPES


def load(*flags):
    return RECIPES["pas"].load(*parse_settings(RECIPES["pas"], [*FAST_FLAGS, *flags])[:2])


def test_the_mode_decides_where_reading_comprehension_goes():
    pas, rc = (len(zp_hf.load_dataset(name, data_dir="@sample", split="train")) for name in ("pas_qa", "rc_qa"))
    single, joint, stepwise = (load("--mode", mode) for mode in ("single", "joint", "stepwise"))
    assert [len(data.train) for data in (single, joint, stepwise, stepwise.first_stage)] == [pas, pas + rc, pas, rc]
    assert single.tests == joint.tests == stepwise.tests
    assert len(load("--always_answer").train) == pas * 2 // 3  # no ニ of the sample has an answer


def test_a_reader_learns_to_answer_and_to_abstain(trained_reader, capsys):
    main(["evaluate", str(trained_reader), "--source", "@sample", "--split", "train", "--json"])
    scores = json.loads(capsys.readouterr().out)
    assert min(scores[f"{case}_exact_match"] for case in ("nominative", "accusative", "dative")) > 0.75
    saved = str(trained_reader / "_test_predictions.jsonl")
    main(["evaluate", "--predictions", saved, "--dataset", "pas_qa", "--source", "@sample", "--json"])
    assert (
        json.loads(capsys.readouterr().out).items()
        <= json.loads((trained_reader / "results.json").read_text())["test"].items()
    )
    main(["evaluate", "--predictions", saved, saved, "--dataset", "pas_qa", "--source", "@sample", "--json"])
    scores = json.loads(capsys.readouterr().out)
    assert scores["comparison"]["answered"] == {"f1": [scores["answered_f1"]] * 2, "interval": [0, 0], "p": 1}


def test_the_pipeline_asks_a_reader_the_papers_questions_about_the_last_four_sentences(trained_reader):
    analyze, before, context = zp_hf.pipeline(trained_reader), "雨だ。", "朝だ。駅だ。姉がパンを買った。すぐ食べた。"
    analyze.model.config.always_answer = True
    (predicate,) = analyze(before + context, predicates=[(20, 22)]).predicates
    questions = ["食べた、の主語は何か？", *(f"〇〇{p}食べた、の〇〇に入るものは何か？" for p in "をに")]
    replies = [analyze.ask(context, question) for question in questions]
    assert [(a.case, a.exophor, a.start and a.start - len(before), a.score) for a in predicate.arguments] == [
        (case, reply.exophor, reply.start, pytest.approx(reply.score, abs=1e-4))
        for case, reply in zip("ガヲニ", replies, strict=True)
    ]
    assert predicate.zero_pronouns is None
    reply = analyze.ask("姉がパンを買った。", "誰が買った？")
    assert reply.text == "姉がパンを買った。"[reply.start : reply.end] != ""
    assert analyze.ask(" ", "誰？") is None


def test_each_model_says_what_it_cannot_do(trained, trained_reader, tmp_path):
    with pytest.raises(zp_hf.ZpError, match="no questions in words"):
        zp_hf.pipeline(trained).ask("猫だ。", "何？")
    with pytest.raises(zp_hf.ZpError, match="given predicates"):
        zp_hf.pipeline(trained_reader)("猫だ。")
    with pytest.raises(SystemExit, match="other kind of question"):
        main(["train", "pas", *FAST_FLAGS, "--model_name_or_path", str(trained), "--output_dir", str(tmp_path)])


def test_a_stepwise_run_resumes_in_either_stage_to_the_same_weights(encoder, tmp_path, monkeypatch):
    flags = ["train", "pas", *FAST_FLAGS, "--mode", "stepwise", "--model_name_or_path", encoder(), "--max_steps", "8"]
    main([*flags, "--output_dir", str(tmp_path / "whole")])
    step, steps = zp_hf.ZeroPronounTrainer.training_step, []

    def failing(trainer, *args, **kwargs):
        steps.append(trainer.state.global_step)
        if len(steps) in (6, 14):
            raise KeyboardInterrupt
        return step(trainer, *args, **kwargs)

    monkeypatch.setattr(zp_hf.ZeroPronounTrainer, "training_step", failing)
    flags += ["--output_dir", str(tmp_path / "broken")]
    for _ in range(2):
        with pytest.raises(SystemExit, match="130"):
            main(flags)
        with pytest.raises(SystemExit, match="another max_rc_samples"):
            main([*flags, "--max_rc_samples", "9"])
    main(flags)
    assert steps == [0, 1, 2, 3, 4, 5, 4, 5, 6, 7, 0, 1, 2, 3, 2, 3, 4, 5, 6, 7]
    whole, broken = (load_file(tmp_path / name / "model.safetensors") for name in ("whole", "broken"))
    assert all(whole[name].equal(broken[name]) for name in whole)


@pytest.mark.parametrize(("curve", "setting"), [("learning", "train_fraction"), ("alpha", "alpha")])
def test_a_curve_trains_only_the_points_that_it_lacks(curve, setting, encoder, tmp_path, capsys):
    flags = [curve, *FAST_FLAGS, "--model_name_or_path", encoder(), "--max_steps", "1", "--output_dir", str(tmp_path)]
    main(["curve", "--values", "0.5", *flags])
    made = (tmp_path / "0.5" / "model.safetensors").stat().st_mtime_ns
    capsys.readouterr()
    main(["curve", "--values", "1,0.5", *flags])
    assert (tmp_path / "0.5" / "model.safetensors").stat().st_mtime_ns == made
    table = capsys.readouterr().out.partition(f"| {setting}")[2].splitlines()
    assert [line.split()[1] for line in table[2:4]] == ["0.5", "1"]
    assert (tmp_path / "curve.png").read_bytes().startswith(b"\x89PNG")
    with pytest.raises(SystemExit, match="already holds"):
        main(["curve", "--values", "0.5", *flags, "--seed", "1"])
