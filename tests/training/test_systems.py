"""Training under the settings of other machines."""

import json
import os
import pickle
import subprocess
import sys
from types import SimpleNamespace

import pytest
import torch
from helpers import FAST_FLAGS
from transformers import TrainingArguments

import zp_hf
from zp_hf.cli import main
from zp_hf.cores import usable_cores
from zp_hf.models.loading import load_for_training
from zp_hf.training.hardware import launch_chose_precision


@pytest.fixture
def trainer(encoder, sample, tmp_path):
    def make(args=None, **settings):
        torch.manual_seed(0)
        model, tokenizer = load_for_training(encoder(), sample["train"]["label"])
        args = args or TrainingArguments(str(tmp_path), use_cpu=True, **settings)
        return zp_hf.ZeroPronounTrainer(model, args, processing_class=tokenizer, train_dataset=sample["train"])

    return make


def test_a_spawned_worker_can_be_sent_the_data_and_the_collator(trainer):
    loader = trainer().get_train_dataloader()
    collate, windows = pickle.loads(pickle.dumps((loader.collate_fn, loader.dataset)))
    torch.testing.assert_close(collate(windows[:4]), loader.collate_fn(loader.dataset[:4]))


@pytest.mark.parametrize("setting", [{"eval_do_concat_batches": False}, {"eval_accumulation_steps": 1}])
def test_how_batches_are_gathered_changes_no_score(trainer, sample, setting):
    plain, other = trainer(), trainer(**setting)
    assert plain.predict(sample["test"]).predictions == other.predict(sample["test"]).predictions


def test_several_visible_gpus_do_not_multiply_the_batch(trainer, tmp_path):
    args = TrainingArguments(str(tmp_path), use_cpu=True, per_device_train_batch_size=8)
    args._n_gpu = 4  # what transformers counts on such a machine
    assert len(next(iter(trainer(args).get_train_dataloader()))["input_ids"]) == 8


@pytest.mark.parametrize(
    ("command", "chosen"),
    [
        ("python /bin/accelerate launch train.py", False),
        ("python /bin/accelerate launch --mixed_precision no train.py", True),
        ("python -m accelerate.commands.launch --mixed-precision=no train.py", True),
        ("python /bin/accelerate launch --config_file mine.yaml train.py", True),
        ("bash", True),
    ],
)
def test_no_mixed_precision_is_respected_where_the_user_said_it(monkeypatch, command, chosen):
    monkeypatch.setenv("ACCELERATE_MIXED_PRECISION", "no")
    monkeypatch.setattr("accelerate.commands.config.default_config_file", "missing.yaml")
    monkeypatch.setattr("psutil.Process.parent", lambda _: SimpleNamespace(cmdline=command.split))
    assert launch_chose_precision() == chosen


def test_a_containers_quota_limits_the_cores(monkeypatch):
    monkeypatch.setattr("psutil.cpu_count", lambda logical: 64)
    monkeypatch.setattr("loky.backend.context._cpu_count_cgroup", lambda _: 1)
    assert usable_cores() == 1


@pytest.mark.slow
def test_a_pipe_in_a_western_code_page_gets_the_results(encoder, tmp_path):
    flags = [*FAST_FLAGS, "--model_name_or_path", encoder(), "--max_steps", "1", "--output_dir", str(tmp_path / "出力")]
    command = [sys.executable, "-c", "from zp_hf.cli import main; main()", "train", "analyzer", *flags]
    assert "omitted ガ" in subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"}).decode()


@pytest.mark.parametrize(
    "flags",
    [
        "--num_train_epochs 0",
        "--num_train_epochs -1",
        "--max_steps 0",
        "--head_learning_rate -0.1",
        "--weight_decay -0.1",
        "--learning_rate nan",
        "--head_learning_rate inf",
        "--per_device_train_batch_size 0",
        "--per_device_eval_batch_size 0",
        "--gradient_accumulation_steps 0",
        "--dropout 1.5",
        "--cpu_threads -2",
        "--metric_for_best_model accuracy",
    ],
)
def test_nonsense_is_refused_before_any_step(flags, encoder, tmp_path, monkeypatch):
    monkeypatch.delattr(zp_hf.ZeroPronounTrainer, "compute_loss")
    monkeypatch.delattr("transformers.Trainer.compute_loss")
    places = ["--model_name_or_path", encoder(), "--output_dir", str(tmp_path)]
    with pytest.raises(SystemExit, match=f"^error: .*{flags.split()[0]}"):
        main(["train", "zp", *FAST_FLAGS, *places, *flags.split()])


def test_a_checkpoint_of_another_release_is_not_resumed(trained, encoder, tmp_path):
    checkpoint = tmp_path / "checkpoint-1"
    checkpoint.mkdir()
    (checkpoint / "trainer_state.json").write_text('{"global_step": 1}')
    (checkpoint / "config.json").write_text(json.dumps({"format_version": 2}))
    flags = ["--model_name_or_path", encoder(), "--output_dir", str(tmp_path / "run")]
    with pytest.raises(SystemExit, match="of another release"):
        main(["train", "zp", *FAST_FLAGS, *flags, "--resume_from_checkpoint", str(checkpoint)])
