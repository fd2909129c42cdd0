import json
import os
import socket
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from helpers import FAST_FLAGS

from zp_hf import ZeroPronounTrainer, ZeroPronounTrainingArguments
from zp_hf.models.loading import load_trained
from zp_hf.training.parsing import parse_settings
from zp_hf.training.recipes import RECIPES

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform != "linux", reason="names Linux's loopback interface")]


def launch(recipe, folder, encoder, launcher_flags=(), **environment):
    command = [sys.executable, "-m", "accelerate.commands.launch", *launcher_flags]
    command += [
        str(Path(__file__).with_name("watched_recipe.py")),
        recipe,
        *FAST_FLAGS,
        "--model_name_or_path",
        encoder,
    ]
    command += ["--output_dir", "run", "--max_steps", "40", "--per_device_eval_batch_size", "4"]
    inherited = {key: value for key, value in os.environ.items() if not key.startswith(("ACCELERATE_", "OMP_", "MKL_"))}
    done = subprocess.run(command, cwd=folder, env=inherited | environment, capture_output=True, text=True, timeout=400)
    assert done.returncode == 0, done.stderr[-3000:]
    return [json.loads(path.read_text()) for path in sorted(folder.glob("process-*.json"))]


@pytest.mark.parametrize("recipe", RECIPES)
def test_two_processes_end_with_equal_weights_and_the_scores_of_one(recipe, encoder, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    flags = ["--multi_gpu", "--num_processes", "2", "--main_process_ip", "127.0.0.1", "--main_process_port", str(port)]
    first, second = launch(
        recipe, tmp_path, encoder(), flags, ACCELERATE_USE_CPU="true", OMP_NUM_THREADS="1", GLOO_SOCKET_IFNAME="lo"
    )
    assert first["world_size"] == 2
    assert first == second

    data = RECIPES[recipe].load(*parse_settings(RECIPES[recipe], [*FAST_FLAGS, "--model_name_or_path", encoder()])[:2])
    sample = {"validation": data.validation, "test": data.tests["test"]}
    model, tokenizer = load_trained(str(tmp_path / "run"))
    args = ZeroPronounTrainingArguments(str(tmp_path / "alone"), use_cpu=True, bf16=False, eval_strategy="no")
    alone = ZeroPronounTrainer(model, args, processing_class=tokenizer)
    assert any(len(alone.get_test_dataloader(data).dataset) % 8 for data in sample.values())  # a last batch is padded
    alone.evaluate(sample["validation"])
    alone.predict(sample["test"])
    assert alone.scores["eval"]["f1"] > 0 or recipe == "bioes"  # it learns more slowly; its losses are compared
    for prefix in ("eval", "test"):
        # The analyser's loss is a mean over each batch's predicates, so it depends on how they are batched.
        scores = {
            key: value for key, value in alone.scores[prefix].items() if recipe != "analyzer" or "loss" not in key
        }
        assert scores == pytest.approx({key: first["scores"][prefix][key] for key in scores}, abs=1e-5)


def test_a_plain_launch_uses_every_core(encoder, tmp_path):
    (process,) = launch("zp", tmp_path, encoder(), ["--num_processes", "1"])
    assert process["threads"] == min(psutil.cpu_count(logical=False), len(os.sched_getaffinity(0)))
