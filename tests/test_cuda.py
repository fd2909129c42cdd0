"""What users do on a GPU, with the settings that are the default there."""

import json

import pytest
import torch
from datasets import Dataset
from helpers import FAST_FLAGS, facts
from safetensors.torch import load_file

import zp_hf
from zp_hf.cli import main

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")


@pytest.fixture
def train(encoder, tmp_path):
    def run(recipe, *flags, folder="model"):
        on_gpu = [flag for flag in FAST_FLAGS if flag not in ("--use_cpu", "--bf16", "false")]
        places = ["--model_name_or_path", encoder(), "--output_dir", str(tmp_path / folder)]
        main(["train", recipe, *on_gpu, *places, *flags])
        return tmp_path / folder

    return run


@pytest.mark.parametrize("precision", [(), ("--fp16",)], ids=["default", "fp16"])
@pytest.mark.parametrize("recipe", ["analyzer", "zp", "pas", "bioes"])
def test_every_recipe_learns_on_a_gpu(train, recipe, precision):
    torch.cuda.reset_peak_memory_stats()
    before = torch.cuda.memory_allocated()
    folder = train(recipe, *precision, "--max_steps", "60", "--logging_steps", "15", "--save_total_limit", "4")
    assert torch.cuda.max_memory_allocated() > before
    state = json.loads((folder / "checkpoint-60" / "trainer_state.json").read_text())
    first, *_, last = (log["loss"] for log in state["log_history"] if "loss" in log)
    assert last < 0.8 * first


def test_a_run_on_a_gpu_resumes(train):
    flags = ("--max_steps", "12", "--save_total_limit", "4", "--load_best_model_at_end", "false", "--bf16", "false")
    whole = train("analyzer", *flags)
    resumed = train("analyzer", *flags, "--resume_from_checkpoint", str(whole / "checkpoint-9"), folder="resumed")
    weights = [load_file(folder / "model.safetensors") for folder in (whole, resumed)]
    torch.testing.assert_close(*weights, atol=1e-3, rtol=0)  # a GPU adds gradients in no fixed order


@pytest.mark.parametrize(("model", "given"), [("trained_analyzer", False), ("trained", True), ("trained_reader", True)])
def test_the_pipeline_takes_the_gpu_and_answers_as_on_a_cpu(request, model, given):
    folder, gold = request.getfixturevalue(model), zp_hf.load_documents("train", "paper", "@sample")
    texts = [document.text for document in gold]
    spans = [[(p.start, p.end) for p in document.predicates] for document in gold] if given else None
    on_gpu, on_cpu = zp_hf.pipeline(folder), zp_hf.pipeline(folder, "cpu")
    assert (on_gpu.device.type, on_cpu.device.type) == ("cuda", "cpu")
    assert list(map(facts, on_gpu(texts, spans))) == list(map(facts, on_cpu(texts, spans)))


def test_a_dataset_is_annotated_on_a_gpu(trained_analyzer, tmp_path):
    texts = ["姉がパンを買った。すぐ食べた。", ""]
    annotated = zp_hf.annotate_dataset(Dataset.from_dict({"text": texts}), trained_analyzer, tmp_path / "parts")
    documents = [zp_hf.Document.from_dict(json.loads(line)) for line in annotated["document"]]
    expected = zp_hf.pipeline(trained_analyzer, "cpu")(texts)
    assert list(map(facts, documents)) == list(map(facts, expected))
