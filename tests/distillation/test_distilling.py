import json
import shlex
import sys

import pytest
from helpers import FAST_FLAGS

import zp_hf
from zp_hf.cli import main
from zp_hf.corpora.cache import cache_folder
from zp_hf.distillation import building
from zp_hf.distillation.labelling import Teacher, read_lessons
from zp_hf.distillation.passages import read_texts
from zp_hf.models.analyzer.lessons import Beliefs
from zp_hf.models.loading import load_trained
from zp_hf.ready.weights import unpack

TEXTS = ["猫が魚をくわえて逃げた。すぐ食べた。", "弟が傘を買った。次の日になくした。", "明日は早く起きます。"]


@pytest.fixture
def texts(tmp_path):
    held_out = max(
        (d.text_of(s) for d in zp_hf.load_documents("test", "paper", "@sample") for s in d.sentences), key=len
    )
    (path := tmp_path / "texts.txt").write_text("\n".join([*TEXTS, held_out]), encoding="utf-8")
    return str(path)


def test_a_student_is_taught_the_teachers_softened_chances(trained_analyzer, texts):
    teacher = Teacher(str(trained_analyzer), "cpu")
    (lesson,) = read_lessons(teacher.label(read_texts(texts, layout="lines").passages[1:2]))
    assert [p.text for p in lesson.predicates] == [
        p.text for p in zp_hf.pipeline(trained_analyzer)(TEXTS[1]).predicates
    ]
    model, tokenizer = load_trained(str(trained_analyzer))
    processor = model.processor(tokenizer)
    stated = [(lesson.predicates[0].end, "ガ", [(None, 0.001), ("author", 0.064), (1, 0.512)])]
    lesson = lesson.believing("arguments", Beliefs.of(model.config.cases, model.config.exophors, stated))
    batch = processor.collate(processor.training_windows([lesson])[:1])
    assert batch["argument_right"][0, 0, :2].tolist() == [[0, 1, 1 + len(model.config.exophors)], [0, -100, -100]]
    assert batch["argument_chances"][0, 0, 0] == pytest.approx([1 / 81, 16 / 81, 64 / 81], abs=1e-3)


def test_a_small_student_learns_unlabelled_text_which_is_labelled_once(
    trained_analyzer, encoder, texts, tmp_path, capsys, monkeypatch
):
    flags = [str(trained_analyzer), texts, "--input", "lines", "--model_name_or_path", encoder(), *FAST_FLAGS[2:]]
    flags += ["--source", "@sample", "@sample-questions", "--dataset_config", "paper", "--context_length", "32"]
    flags += ["--feed_forward_size", "24", "--query_size", "64", "--eval_strategy", "no", "--save_strategy", "no"]
    main(["distill", *flags, "--num_train_epochs", "40", "--output_dir", str(student := tmp_path / "student")])
    printed = capsys.readouterr()
    assert "held-out data: 1" in printed.err and "For real training, leave out --source @sample." in printed.out
    found = [
        [[p.text for p in d.predicates] for d in zp_hf.pipeline(own)(TEXTS)] for own in (student, trained_analyzer)
    ]
    assert found[0] == found[1]
    config = json.loads((student / "config.json").read_text())
    assert (config["encoder_config"]["intermediate_size"], config["query_size"]) == (24, 64)
    assert config["taught_by"][-1]["config"] == "model-labelled"
    assert list(cache_folder().glob("lessons-*/lessons"))
    monkeypatch.setattr("zp_hf.distillation.labelling.pipeline", pytest.fail)
    main(["distill", *flags, "--max_steps", "1", "--output_dir", str(tmp_path / "second")])


def test_only_an_analyser_teaches(trained, texts, tmp_path):
    with pytest.raises(SystemExit, match="is no analyser"):
        main(["distill", str(trained), texts, "--output_dir", str(tmp_path / "student")])
    with pytest.raises(SystemExit, match="name a teacher and its texts"):
        main(["distill", str(trained)])


def test_one_command_builds_a_ready_model_and_goes_on_where_it_stopped(encoder, texts, tmp_path, monkeypatch):
    common = ["--model_name_or_path", encoder(), "--max_steps", "2", "--dataset_config", "paper", *FAST_FLAGS[2:]]
    common += ["--source", "@sample", "@sample-questions"]
    flags = ["--output_dir", str(tmp_path), "--texts", texts, f"--teacher={shlex.join(common)}"]
    flags += [f"--student={shlex.join([*common, '--input', 'lines'])}"]
    monkeypatch.setattr(building, "on_cpu", lambda: False)  # a second export would add nothing but time
    with monkeypatch.context() as broken, pytest.raises(SystemExit):
        broken.setattr(building, "export", lambda *_: sys.exit())
        building.main(flags)
    monkeypatch.setattr(zp_hf.ZeroPronounTrainer, "train", pytest.fail)
    building.main(flags)
    (unpacked := tmp_path / "unpacked").mkdir()
    unpack(tmp_path / "model", unpacked)
    rounded, whole = (load_trained(str(own))[0].state_dict() for own in (unpacked, tmp_path / "@ready"))
    assert all((rounded[name] - own).abs().max() <= own.abs().max() / 253 for name, own in whole.items())
    assert zp_hf.pipeline(tmp_path / "model")(TEXTS[0]).text == TEXTS[0]
