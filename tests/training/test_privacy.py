"""Nothing leaves the machine unasked."""

import os
import subprocess
import sys

import pytest
from helpers import FAST_FLAGS
from transformers import TrainingArguments

import zp_hf
from zp_hf.cli import main
from zp_hf.models.loading import load_for_training

TOKEN = "hf_secret"


@pytest.fixture
def train(encoder, hub, tmp_path):
    flags = ["--model_name_or_path", encoder(), "--output_dir", str(tmp_path / "run"), "--max_steps", "4"]
    return lambda *more: main(["train", "zp", *FAST_FLAGS, *flags, "--push_to_hub", "--hub_model_id", "me/zp", *more])


def assert_no_token(hub, folder):
    saved = [path.read_bytes() for path in folder.rglob("*") if path.is_file()]
    assert "model.safetensors" in hub.files
    assert not any(TOKEN.encode() in data for data in (*hub.uploads, *saved))


@pytest.mark.parametrize("strategy", ["end", "every_save", "checkpoint", "all_checkpoints"])
def test_no_saved_or_uploaded_byte_holds_the_token_and_the_repository_is_private(train, hub, tmp_path, strategy):
    train("--hub_token", TOKEN, "--hub_strategy", strategy)
    assert_no_token(hub, tmp_path)
    assert hub.private == {"me/zp": True}
    assert any(name.endswith("optimizer.pt") for name in hub.files) == ("checkpoint" in strategy)


def test_nor_with_plain_training_arguments(encoder, hub, sample, tmp_path):
    model, tokenizer = load_for_training(encoder(), sample["train"]["label"])
    pushing = {"push_to_hub": True, "hub_model_id": "me/zp", "hub_token": TOKEN}
    args = TrainingArguments(str(tmp_path), max_steps=2, save_steps=1, use_cpu=True, **pushing)
    zp_hf.ZeroPronounTrainer(model, args, processing_class=tokenizer, train_dataset=sample["train"]).train()
    assert_no_token(hub, tmp_path)
    assert hub.private == {"me/zp": True}


@pytest.mark.parametrize("flags", [[], ["--hub_private_repo", "true"]])
def test_a_public_repository_is_refused_before_training_unless_it_is_asked_for(train, hub, tmp_path, flags):
    hub.private["me/zp"] = False
    with pytest.raises(SystemExit, match=r"exists and is public.*--hub_private_repo false"):
        train(*flags)
    assert not hub.files and not list(tmp_path.rglob("*.safetensors"))
    train("--hub_private_repo", "false")
    assert "model.safetensors" in hub.files


def test_a_model_or_a_pipeline_pushes_privately_too(encoder, hub, tmp_path):
    model, tokenizer = load_for_training(encoder())
    model.push_to_hub("me/model")
    model.save_pretrained(tmp_path, push_to_hub=True, repo_id="me/saved")
    tokenizer.save_pretrained(tmp_path)
    zp_hf.pipeline(tmp_path).push_to_hub("me/pipeline")
    assert hub.private == {"me/model": True, "me/saved": True, "me/pipeline": True}


def test_the_libraries_are_told_to_report_and_request_nothing():
    names = ("ORT_DISABLE_TELEMETRY", "HF_HUB_DISABLE_TELEMETRY", "DISABLE_SAFETENSORS_CONVERSION")
    code = f"import os, sys, zp_hf; print(*map(os.environ.get, {names}), 'onnxruntime' in sys.modules)"
    clean = {name: value for name, value in os.environ.items() if name not in names}
    assert subprocess.check_output([sys.executable, "-c", code], env=clean, text=True) == "1 1 1 False\n"
