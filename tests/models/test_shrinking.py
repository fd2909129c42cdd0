import pytest
import torch
from transformers import AutoModel, AutoTokenizer

import zp_hf
from zp_hf.models.depth import narrow_layers
from zp_hf.models.loading import load_for_training
from zp_hf.models.vocabulary import cut_vocabulary

TEXT = "姉がパンを買った。"


@torch.no_grad()
def states(model, tokenizer):
    return model(**tokenizer(TEXT, return_tensors="pt")).last_hidden_state


def test_a_cut_vocabulary_reads_its_texts_as_before_and_still_spells_others(encoder, tmp_path):
    model, tokenizer = AutoModel.from_pretrained(encoder()), AutoTokenizer.from_pretrained(encoder())
    before = states(model, tokenizer)
    cut_vocabulary(model, tokenizer, [TEXT]).save_pretrained(tmp_path)
    model.save_pretrained(tmp_path)
    model, cut = AutoModel.from_pretrained(tmp_path), AutoTokenizer.from_pretrained(tmp_path)
    assert model.config.vocab_size == len(cut) < len(tokenizer)
    torch.testing.assert_close(states(model, cut), before)
    assert cut.unk_token_id not in cut("顔を洗って、服を着替えました。")["input_ids"]


def test_narrowing_drops_the_units_that_do_least(encoder):
    model, tokenizer = AutoModel.from_pretrained(encoder()), AutoTokenizer.from_pretrained(encoder())
    for layer in model.encoder.layer:
        layer.output.dense.weight.data[:, ::2] = 0
    before, half = states(model, tokenizer), model.config.intermediate_size // 2
    narrow_layers(model, half)
    assert model.encoder.layer[0].output.dense.weight.size(1) == half
    torch.testing.assert_close(states(model, tokenizer), before)


def test_each_lower_layer_learns_at_a_share_of_the_rate_above(encoder, tmp_path):
    model, tokenizer = load_for_training(encoder(), architecture=zp_hf.ZeroPronounAnalyzer)
    args = zp_hf.ZeroPronounTrainingArguments(tmp_path, eval_strategy="no", learning_rate=0.1, layer_decay=0.5)
    groups = zp_hf.ZeroPronounTrainer(model, args, processing_class=tokenizer).create_optimizer().param_groups
    rates = {weight: group["lr"] for group in groups for weight in group["params"]}
    parts = (model.query, *model.backbone.encoder.layer[::-1], model.backbone.embeddings)
    assert [{rates[own] for own in part.parameters()} for part in parts] == [{1e-3}, {0.1}, {0.05}, {0.025}]


def test_a_trained_model_keeps_its_shape(trained_analyzer):
    with pytest.raises(zp_hf.ZpError, match="Leave out --feed_forward_size"):
        load_for_training(str(trained_analyzer), architecture=zp_hf.ZeroPronounAnalyzer, feed_forward_size=8)
