import json
import math
import shutil

import pytest
import torch
from helpers import row, tensors
from safetensors.torch import load_file, save_file
from tiny_encoders import KINDS
from transformers import AutoModel, AutoModelForQuestionAnswering, AutoTokenizer

from zp_hf import BertForZeroPronounQA, ZpError
from zp_hf.models.loading import load_for_training, load_trained

ROWS = [row("本を読んで、寝た。", "読ん", "本を読んで"), row("雨が降る", "降る")]


def batch_of(model, tokenizer, rows=ROWS):
    processor = model.processor(tokenizer)
    return tensors(processor, processor.training_windows(processor.documents(rows)))


def indifferent(model):
    for head in filter(None, (model.qa_outputs, model.classifier)):
        torch.nn.init.zeros_(head.weight)
    return model


@pytest.mark.parametrize("alpha", [0, 0.4, 1.8])
def test_the_loss_is_equation_6(encoder, alpha):
    model, tokenizer = load_for_training(encoder(), ["pro-SBJ", "T-SBJ"], alpha=alpha, mark_predicate=False)
    # With equal logits a loss is the log of the choices: [CLS] and 9 or 4 characters, at both ends; and 3 classes.
    span, label = (2 * math.log(10) + 2 * math.log(5)) / 2, math.log(3)
    loss = indifferent(model)(**batch_of(model, tokenizer)).loss
    assert loss.item() == pytest.approx(alpha * span + (2 - alpha) * label)


def test_detection_only_has_just_the_span_loss_over_spans_that_hold_the_predicate(encoder):
    model, tokenizer = load_for_training(encoder(), ["pro-SBJ"], detection_only=True)
    output = indifferent(model)(**batch_of(model, tokenizer, ROWS[:1]))
    assert output.class_logits is None
    assert output.loss.item() == pytest.approx(math.log(1 + 3) + math.log(1 + 6))


@pytest.mark.parametrize("kind", KINDS)
def test_a_saved_model_loads_through_the_auto_classes_and_ignores_padding(encoder, kind, tmp_path):
    model, tokenizer = load_for_training(encoder(kind), ["pro-SBJ"])
    pretrained = AutoModel.from_pretrained(encoder(kind)).state_dict()
    assert all(torch.equal(weight, pretrained[name]) for name, weight in model.backbone.state_dict().items())
    expected = model.eval()(**batch_of(model, tokenizer))
    model.save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    loaded, tokenizer = AutoModelForQuestionAnswering.from_pretrained(tmp_path), AutoTokenizer.from_pretrained(tmp_path)
    alone = loaded(**batch_of(loaded, tokenizer, ROWS[1:]))
    torch.testing.assert_close(alone.end_logits[0], expected.end_logits[1, :5])
    torch.testing.assert_close(alone.class_logits[0], expected.class_logits[1])
    assert loaded.config.id2label == {0: "none", 1: "pro-SBJ"}


def test_from_encoder_numbers_the_given_classes_after_none(encoder):
    labels = ["pro-SBJ", "none", "T-SBJ", "pro-SBJ"]
    model = BertForZeroPronounQA.from_encoder(AutoModel.from_pretrained(encoder()), labels)
    assert model.config.id2label == {0: "none", 1: "T-SBJ", 2: "pro-SBJ"}
    assert model.classifier.out_features == 3


def test_further_training_keeps_the_known_classes_and_adds_new_ones(trained):
    before, _ = load_trained(str(trained))
    model, _ = load_for_training(str(trained), ["pro-SBJ", "T-Other"], alpha=1.0)
    assert model.config.id2label == before.config.id2label | {before.config.num_labels: "T-Other"}
    assert torch.equal(model.classifier.weight[:-1], before.classifier.weight)
    assert model.config.alpha == 1.0


def test_pickled_weights_are_loaded_only_when_allowed(encoder, tmp_path):
    folder = shutil.copytree(encoder(), tmp_path / "pickled", ignore=shutil.ignore_patterns("*.safetensors"))
    torch.save(load_file(f"{encoder()}/model.safetensors"), folder / "pytorch_model.bin")
    with pytest.raises(ZpError, match="--allow_pickle"):
        load_for_training(str(folder), [])
    assert load_for_training(str(folder), [], allow_pickle=True)[0].config.encoder_config.name_or_path == "pickled"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format_version": 4}, "newer zp_hf"),
        ({"format_version": "2"}, "format version '2'"),
        ({"alpha": 2.5}, "alpha is 2.5"),
        ({"alpha": "0.4"}, "alpha is '0.4'"),
        ({"null_threshold": math.nan}, "null_threshold is nan"),
        ({"mark_predicate": "false"}, "mark_predicate is 'false'"),
        ({"encoder_config": {"model_type": "bert", "hidden_size": "wide"}}, "hidden_size"),
    ],
)
def test_a_config_that_cannot_work_is_refused(trained, tmp_path, change, message):
    (tmp_path / "config.json").write_text(json.dumps(json.loads((trained / "config.json").read_text()) | change))
    with pytest.raises(ZpError, match=message):
        load_trained(str(tmp_path))


@pytest.mark.parametrize("weight", ["qa_outputs.weight", "backbone.embeddings.LayerNorm.bias"])
def test_a_model_that_lacks_a_weight_is_refused_however_it_is_loaded(encoder, tmp_path, weight):
    for part in load_for_training(encoder()):
        part.save_pretrained(tmp_path)
    weights = load_file(path := tmp_path / "model.safetensors")
    save_file({name: own.clone() for name, own in weights.items() if name != weight}, path, {"format": "pt"})
    for load in (load_trained, load_for_training, AutoModel.from_pretrained):
        with pytest.raises(ZpError, match=f"lacks 1 weights, such as {weight}"):
            load(str(tmp_path))


def test_so_is_an_encoder(encoder, tmp_path):
    path = shutil.copytree(encoder(), tmp_path / "encoder") / "model.safetensors"
    save_file({name: own.clone() for name, own in load_file(path).items() if ".1." not in name}, path, {"format": "pt"})
    with pytest.raises(ZpError, match="lacks 16 weights"):
        load_for_training(str(path.parent))


def test_weights_are_as_readable_as_any_other_file(encoder, tmp_path):
    load_for_training(encoder())[0].save_pretrained(tmp_path)
    (tmp_path / "other").touch()
    assert (tmp_path / "model.safetensors").stat().st_mode == (tmp_path / "other").stat().st_mode


def test_a_model_without_its_tokenizer_is_refused(trained, tmp_path):
    load_trained(str(trained))[0].save_pretrained(tmp_path)
    with pytest.raises(ZpError, match="tokenizer"):
        load_trained(str(tmp_path))
