import json
from pathlib import Path

import pytest
import torch
from helpers import facts, row
from tiny_encoders import KINDS
from transformers import Trainer, TrainerCallback, TrainingArguments

from zp_hf import ZeroPronounTrainer, ZeroPronounTrainingArguments, ZpError
from zp_hf.models.loading import load_for_training, load_trained
from zp_hf.schema import to_label


@pytest.fixture
def make(encoder, sample, tmp_path):
    def trainer(kind="xlm-r", model_settings=None, rows=sample["train"], **settings):
        folder = encoder(kind)  # building it draws random numbers
        torch.manual_seed(0)
        model, tokenizer = load_for_training(folder, {r["label"] for r in rows}, **model_settings or {})
        defaults = {"output_dir": str(tmp_path), "learning_rate": 3e-3, "max_steps": 8, "bf16": False, "use_cpu": True}
        args = ZeroPronounTrainingArguments(**defaults | settings, disable_tqdm=True)
        return ZeroPronounTrainer(
            model, args, processing_class=tokenizer, train_dataset=rows, eval_dataset=sample["validation"]
        )

    return trainer


def assert_same_weights(one, other, **tolerance):
    torch.testing.assert_close(one.state_dict(), other.state_dict(), **tolerance)


@pytest.mark.parametrize("kind", KINDS)
def test_every_encoder_learns_and_logs_both_loss_terms(make, kind):
    trainer = make(kind, max_steps=20, logging_steps=10, eval_strategy="no", save_strategy="no", bf16=True)
    trainer.train()
    first, last = (log for log in trainer.state.log_history if "span_loss" in log)
    assert last["span_loss"] < first["span_loss"] and last["class_loss"] < first["class_loss"]
    assert last["loss"] == pytest.approx(0.4 * last["span_loss"] + 1.6 * last["class_loss"], rel=1e-4)


@pytest.mark.parametrize("kind", KINDS)
def test_frozen_layers_and_the_embeddings_stay_as_they_were(make, kind):
    trainer = make(kind, {"frozen_layers": 1}, max_steps=3, eval_strategy="no", save_strategy="no")
    before = {name: weight.clone() for name, weight in trainer.model.backbone.state_dict().items()}
    trainer.train()
    after = trainer.model.backbone.state_dict()
    changed = [name for name in before if not torch.equal(before[name], after[name])]
    assert any(".1." in name for name in changed)
    assert not any(".0." in name or name.startswith("embeddings.") for name in changed)
    trainer.create_model_card()
    assert "| `frozen_layers` | 1 |" in Path(trainer.args.output_dir, "README.md").read_text()


def test_a_run_with_frozen_layers_resumes_and_may_recompute_its_activations(make, tmp_path):
    settings = {"model_settings": {"frozen_layers": 1}, "max_steps": 4, "save_steps": 2, "eval_strategy": "no"}
    whole = make(**settings)
    whole.train()
    resumed = make(**settings, activation_checkpointing=True)
    resumed.train(resume_from_checkpoint=str(tmp_path / "checkpoint-2"))
    assert_same_weights(whole.model, resumed.model)


@pytest.mark.parametrize("count", [-1, 3])
def test_only_layers_that_there_are_can_be_frozen(make, count):
    with pytest.raises(ZpError, match=f"cannot freeze {count} of this encoder's 2 layers"):
        make(model_settings={"frozen_layers": count})


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")
def test_a_model_trained_on_a_gpu_answers_alike_on_a_cpu(make, sample, tmp_path):
    trainer = make(use_cpu=False, max_steps=40)
    trainer.train()
    assert trainer.model.device.type == "cuda"
    on_gpu = list(map(facts, trainer.predict(sample["test"]).predictions))
    trainer.save_model()
    model, tokenizer = load_trained(str(tmp_path))
    args = ZeroPronounTrainingArguments(str(tmp_path), use_cpu=True, bf16=False, eval_strategy="no")
    on_cpu = ZeroPronounTrainer(model, args, processing_class=tokenizer).predict(sample["test"]).predictions
    assert list(map(facts, on_cpu)) == on_gpu


def test_a_long_run_learns_its_training_rows_to_the_character(trained, sample, tmp_path):
    model, tokenizer = load_trained(str(trained))
    trainer = ZeroPronounTrainer(model, TrainingArguments(str(tmp_path), use_cpu=True), processing_class=tokenizer)
    scores = trainer.evaluate(sample["train"])
    assert isinstance(trainer, Trainer)
    assert scores["eval_strict_detection_f1"] > 0.85 and scores["eval_identification_f1"] > 0.85


def test_the_best_checkpoint_is_kept_with_its_own_threshold_and_scoring_changes_nothing(make, sample, tmp_path):
    trainer = make(max_steps=40, eval_steps=10, metric_for_best_model="loss", greater_is_better=True)  # so, the first
    trainer.train()
    best = next(log for log in trainer.state.log_history if "eval_f1" in log)
    kept, _ = load_trained(str(tmp_path / "checkpoint-10"))
    assert_same_weights(trainer.model, kept)
    assert kept.config.null_threshold == best["eval_null_threshold"] != 0
    trainer.evaluate(sample["test"])
    trainer.evaluate()
    trainer.save_model()
    saved = json.loads((tmp_path / "config.json").read_text())["null_threshold"]
    assert saved == pytest.approx(best["eval_null_threshold"], abs=1e-4)


def test_an_unseen_gold_class_is_a_miss_not_dropped(trained, tmp_path):
    model, tokenizer = load_trained(str(trained))
    model.config.null_threshold = -1e9
    trainer = ZeroPronounTrainer(model, TrainingArguments(str(tmp_path), use_cpu=True), processing_class=tokenizer)
    seen = row("もう読みました。", "読み", "もう読みました。")
    seen["label"] = to_label(trainer.predict([seen]).predictions[0].predicates[0].zero_pronouns)
    assert trainer.evaluate([seen, seen | {"label": "T-Other"}])["eval_identification_recall"] == 0.5


def test_detection_only_is_chosen_by_strict_detection(make):
    trainer = make(model_settings={"detection_only": True})
    trainer.train()
    scores = trainer.scores["eval"]
    assert scores["f1"] == scores["strict_detection_f1"] > 0
    assert not {"identification_f1", "class_loss"} & set(scores)


def test_unused_embedding_rows_cost_nothing_and_the_used_ones_train_as_usual(make, monkeypatch):
    settings = {
        "rows": [row("本を読む", "読む", "本を読む"), row("雨が降る", "降る")],
        "weight_decay": 0,
        "eval_strategy": "no",
    }
    trainer = make(**settings)
    before = trainer.model.get_input_embeddings().weight.clone()
    trainer.train()
    table = trainer.model.get_input_embeddings()
    assert type(table) is torch.nn.Embedding
    assert 8 <= (table.weight != before).any(dim=1).sum() <= 12
    assert all(weight.shape != before.shape for group in trainer.optimizer.param_groups for weight in group["params"])

    monkeypatch.setattr("zp_hf.training.trainer.training_only_used", lambda *_: torch.enable_grad())
    dense = make(**settings)
    dense.train()
    torch.testing.assert_close(table.weight, dense.model.get_input_embeddings().weight, atol=1e-4, rtol=0)


def test_training_twice_keeps_training_the_embedding(make):
    trainer = make(eval_strategy="no", save_strategy="no")
    trainer.train()
    before = trainer.model.get_input_embeddings().weight.clone()
    trainer.train()
    assert not torch.equal(trainer.model.get_input_embeddings().weight, before)


def test_a_batch_in_halves_or_in_uneven_parts_equals_the_whole(make, sample, monkeypatch):
    shared = {
        "rows": sample["train"].select(range(32)),
        "max_steps": 2,
        "optim": "sgd",
        "max_grad_norm": 0,
        "model_settings": {"dropout": 0.0, "classifier_dropout": 0.0},
        "warmup_steps": 0,
        "eval_strategy": "no",
        "logging_steps": 1,
    }
    whole = make(per_device_train_batch_size=32, **shared)
    whole.train()
    halves = make(per_device_train_batch_size=16, gradient_accumulation_steps=2, **shared)
    halves.train()
    assert_same_weights(whole.model, halves.model)

    monkeypatch.setattr("zp_hf.training.trainer._CPU_STEP_TOKENS", 230)
    parts, sizes = make(per_device_train_batch_size=32, **shared), []
    parts.model.qa_outputs.register_forward_hook(
        lambda layer, _, out: sizes.append(len(out)) if layer.training else None
    )
    parts.train()
    assert sum(sizes) == 64 and max(sizes) < 32 and len(set(sizes)) > 1
    assert_same_weights(whole.model, parts.model)
    assert parts.state.log_history[0] == pytest.approx(whole.state.log_history[0], rel=1e-4)


@pytest.mark.parametrize("strategy", ["group_by_length", "random"])
def test_a_run_resumed_within_its_second_epoch_ends_as_an_unbroken_one(make, tmp_path, strategy):
    settings = {"max_steps": 20, "save_steps": 5, "save_total_limit": None, "train_sampling_strategy": strategy}
    unbroken = make(**settings, load_best_model_at_end=False)
    unbroken.train()
    resumed = make(**settings, load_best_model_at_end=False, output_dir=str(tmp_path / "resumed"))
    resumed.train(resume_from_checkpoint=str(tmp_path / "checkpoint-10"))
    assert_same_weights(unbroken.model, resumed.model, atol=0, rtol=0)


def test_a_diverged_run_stops_and_saves_nothing(make, tmp_path):
    class Poison(TrainerCallback):
        def on_step_end(self, args, state, control, model, **kwargs):
            model.predicate_marker.data.fill_(torch.nan)

    for settings in ({"eval_strategy": "no"}, {}):
        trainer = make(**settings)
        trainer.add_callback(Poison())
        with pytest.raises(ZpError, match="diverged"):
            trainer.train()
    assert not list(tmp_path.rglob("*.safetensors"))
