"""Saved models must keep giving the same answers. Add a test for each new format version, and change none."""

import json
import math

import pytest
import torch
from safetensors.torch import save_file
from transformers import BertTokenizer

import zp_hf

ENCODER = {"model_type": "bert", "vocab_size": 10, "hidden_size": 4, "num_hidden_layers": 0, "num_attention_heads": 1}
SHARED_SHAPES = {
    "backbone.embeddings.word_embeddings.weight": (10, 4),
    "backbone.embeddings.position_embeddings.weight": (512, 4),
    "backbone.embeddings.token_type_embeddings.weight": (2, 4),
    "backbone.embeddings.LayerNorm.weight": (4,),
    "backbone.embeddings.LayerNorm.bias": (4,),
    "characters.identities.weight": (8192, 3),
    "characters.places.weight": (36, 3),
    "characters.norm.weight": (3,),
    "characters.norm.bias": (3,),
}


def linear(name, inputs, outputs):
    return {f"{name}.weight": (outputs, inputs), f"{name}.bias": (outputs,)}


def stored(folder, config, shapes):
    """Write a model whose weights follow a formula, as its release would have saved it."""
    shapes = SHARED_SHAPES | linear("characters.down", 4, 3) | linear("characters.up", 3, 4) | shapes
    weights = {
        name: (torch.arange(math.prod(shape), dtype=torch.float64) ** 2 + len(name)).sin().float().reshape(shape)
        for name, shape in shapes.items()
    }
    save_file(weights, folder / "model.safetensors", {"format": "pt"})
    (folder / "config.json").write_text(json.dumps(config | {"encoder_config": ENCODER, "character_size": 3}))
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "すぐ", "食", "べた", "べ", "。"]
    BertTokenizer({token: index for index, token in enumerate(tokens)}, do_lower_case=False).save_pretrained(folder)
    return zp_hf.pipeline(folder, device="cpu")


def test_qa_model_version_1(tmp_path):
    config = {
        "model_type": "zp_hf_qa",
        "format_version": 1,
        "id2label": {"0": "none", "1": "T-SBJ", "2": "pro-OBJ+speaker-SBJ"},
        "mark_predicate": True,
        "null_threshold": -50.0,
    }
    shapes = {"predicate_marker": (4,)} | linear("qa_outputs", 4, 2) | linear("classifier", 4, 3)
    document = stored(tmp_path, config, shapes)("すぐすぐ食べた。", predicates=[(0, 1), (2, 3), (4, 6), (6, 7)])
    assert [(p.clause.start, p.clause.end) for p in document.predicates] == [(0, 8), (0, 8), (0, 7), (0, 7)]
    assert [(z.type, z.role, z.score) for z in document.predicates[0].zero_pronouns] == [
        ("T", "SBJ", pytest.approx(0.46836, abs=1e-4))
    ]


def test_analyzer_version_1(tmp_path):
    config = {"model_type": "zp_hf_analyzer", "format_version": 1, "query_size": 5, "pointer_size": 2}
    shapes = linear("tagger", 4, 3) | linear("query", 8, 5) | linear("classifier", 5, 24)
    shapes |= linear("neighbourhood.down", 4, 3) | linear("neighbourhood.up", 3, 4)
    shapes |= linear("neighbourhood.convolutions.0", 15, 3) | linear("neighbourhood.convolutions.1", 15, 3)
    shapes |= {"neighbourhood.identities.weight": (8192, 3)}
    shapes |= {"neighbourhood.identity_norm.weight": (3,), "neighbourhood.identity_norm.bias": (3,)}
    for pointer in ("clause_start", "clause_end"):
        shapes |= (
            linear(f"{pointer}.query", 5, 2) | linear(f"{pointer}.key", 4, 2) | linear(f"{pointer}.distance", 5, 32)
        )
    analyze = stored(tmp_path, config, shapes)
    found = [predicate.text for predicate in analyze("すぐすぐ食べた。すぐ食べた。").predicates]
    assert found == ["す", "ぐ", "す", "ぐ", "食", "べた", "。", "す", "食", "べた。"]
    document = analyze("すぐすぐ食べた。すぐ食べた。", predicates=[(2, 3), (4, 6), (10, 12)])
    assert [(p.clause.start, p.clause.end) for p in document.predicates] == [(1, 7), (3, 7), (9, 13)]
    pronouns = [
        ("hearer", "SBJ", 0.79917),
        ("etc", "OBJ", 0.48173),
        ("etc", "OBJ", 0.92809),
        ("speaker", "Other", 1.0),
    ]
    assert [(z.type, z.role, z.score) for z in document.predicates[0].zero_pronouns] == [
        (type_, role, pytest.approx(score, abs=1e-4)) for type_, role, score in pronouns
    ]
