"""Saved models must keep giving the same answers. Add a test for each new format version, and change none."""

import json
import math
import re

import numpy as np
import pytest
import torch
from onnx import TensorProto, helper, numpy_helper
from safetensors.torch import load_file, save_file
from transformers import BertTokenizer

import zp_hf
from zp_hf.japanese.sentences import split_sentences
from zp_hf.spans import Predicate, Span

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


def answers(analyze, *spans):
    """Give the model's own answers, before the pipeline fits them to words."""
    text = "すぐすぐ食べた。すぐ食べた。"
    predicates = [Predicate(start, end, text[start:end]) for start, end in spans]
    return analyze.annotator([zp_hf.Document(None, text, split_sentences(text), predicates)], given=bool(spans))[0]


def analyzer_shapes():
    shapes = linear("tagger", 4, 3) | linear("query", 8, 5) | linear("classifier", 5, 24)
    shapes |= linear("neighbourhood.down", 4, 3) | linear("neighbourhood.up", 3, 4)
    shapes |= linear("neighbourhood.convolutions.0", 15, 3) | linear("neighbourhood.convolutions.1", 15, 3)
    shapes |= {"neighbourhood.identities.weight": (8192, 3)}
    shapes |= {"neighbourhood.identity_norm.weight": (3,), "neighbourhood.identity_norm.bias": (3,)}
    for pointer in ("clause_start", "clause_end"):
        shapes |= (
            linear(f"{pointer}.query", 5, 2) | linear(f"{pointer}.key", 4, 2) | linear(f"{pointer}.distance", 5, 32)
        )
    return shapes


def test_analyzer_version_1(tmp_path):
    config = {"model_type": "zp_hf_analyzer", "format_version": 1, "query_size": 5, "pointer_size": 2}
    analyze = stored(tmp_path, config, analyzer_shapes())
    found = [predicate.text for predicate in answers(analyze).predicates]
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


def test_analyzer_version_2(tmp_path):
    config = {
        "model_type": "zp_hf_analyzer",
        "format_version": 2,
        "query_size": 5,
        "pointer_size": 2,
        "argument_size": 3,
    }
    shapes = analyzer_shapes() | {"arguments.choices.weight": (4, 3)}
    sizes = {"phrase": (4, 3), "query": (5, 12), "choice": (5, 16), "distance": (5, 272), "evidence": (23, 5)}
    sizes |= {
        "omitted": (5, 4),
        "phrase_start.query": (3, 64),
        "phrase_start.key": (3, 64),
        "phrase_start.distance": (3, 32),
    }
    for name, size in sizes.items():
        shapes |= linear(f"arguments.{name}", *size)
    (predicate,) = answers(stored(tmp_path, config, shapes), (10, 12)).predicates
    assert [(z.type, z.role) for z in predicate.zero_pronouns] == [
        ("hearer", "OBJ"),
        ("etc", "OBJ"),
        ("speaker", "Other"),
    ]
    assert [(a.case, a.omitted, a.start, a.end, a.exophor, round(a.score, 3)) for a in predicate.arguments] == [
        ("ガ", True, None, None, "unspecified", 0.997),
        ("ヲ", True, 0, 2, None, 0.999),
        ("ニ", False, 11, 13, None, 1.0),
    ]


def test_an_older_analyser_is_saved_in_the_current_format_with_its_answers(tmp_path):
    config = {"model_type": "zp_hf_analyzer", "format_version": 1, "query_size": 5, "pointer_size": 2}
    (analyze := stored(tmp_path, config, analyzer_shapes())).save_pretrained(tmp_path / "again")
    assert zp_hf.pipeline(tmp_path / "again", "cpu")("すぐすぐ食べた。") == analyze("すぐすぐ食べた。")
    saved = json.loads((tmp_path / "again" / "config.json").read_text())
    assert (saved["format_version"], saved["heads"]) == (3, ["predicates", "clause", "zero_pronouns"])
    assert [record["name"] for record in saved["taught_by"]] == ["unrecorded"]
    assert "heads.clause.start.key.weight" in load_file(tmp_path / "again" / "model.safetensors")


def test_analyzer_version_3(tmp_path):
    config = {"model_type": "zp_hf_analyzer", "format_version": 3, "query_size": 5, "pointer_size": 2}
    config |= {
        "argument_size": 3,
        "heads": ["predicates", "clause", "arguments"],
        "cases": ["デ", "ガ"],
        "exophors": ["it"],
    }
    places = {"tagger": "heads.predicates.tagger", "clause_": "heads.clause."}
    shapes = {
        re.sub("^(tagger|clause_)", lambda old: places[old[0]], name): shape
        for name, shape in analyzer_shapes().items()
        if not name.startswith("classifier")
    }
    sizes = {
        "phrase": (4, 3),
        "query": (5, 6),
        "choice": (5, 4),
        "distance": (5, 136),
        "evidence": (17, 5),
        "omitted": (5, 2),
    }
    sizes |= {"phrase_start.query": (3, 64), "phrase_start.key": (3, 64), "phrase_start.distance": (3, 32)}
    for name, size in sizes.items():
        shapes |= linear(f"heads.arguments.{name}", *size)
    analyze = stored(tmp_path, config, shapes | {"heads.arguments.choices.weight": (2, 3)})
    (predicate,) = answers(analyze, (10, 12)).predicates
    assert (predicate.zero_pronouns, predicate.known_cases) == (None, ["デ", "ガ"])
    assert [(a.case, round(a.score, 3)) for a in predicate.arguments] == [("デ", 1.0), ("ガ", 0.989)]
    assert predicate.arguments[0].span == Span(8, 9)


def test_reader_version_2(tmp_path):
    config = {"model_type": "zp_hf_qa", "format_version": 2, "reading": True, "always_answer": True}
    config |= {"detection_only": True, "mark_predicate": False}
    reply = stored(tmp_path, config, {"predicate_marker": (4,)} | linear("qa_outputs", 4, 2)).ask(
        "すぐ食べた。", "すぐ"
    )
    assert (reply.start, reply.end, round(reply.score, 3)) == (5, 6, 0.056)


def test_export_version_1(tmp_path):
    """Its graphs give fixed numbers, so this pins the manifest, the graphs' inputs and the columns of a row."""
    clause = [0, *[-1000] * 4, 0, *[0] * 4, 0, *[-1000] * 4, 5, *[0] * 4]
    arguments = [1, 0, 0.75, 0.25, 0.5, 4 + 1, 0, 0.5, 0.25, 0.25, *[3, 0, 0.25, 0.5, 0.5] * 2]
    row = [2, 3, 9, 2, 0, 0, 0, 0.5, 0, 0, 0, *clause, *arguments]
    graphs = {
        "read": (
            ["input_ids", "attention_mask", "char_tokens", "char_ids", "char_places"],
            [[[[0]]], [[[1, 0, 0]] * 6]],
        ),
        "answer": (["char_sentences", "predicates"], [[[row]]]),
    }
    for name, (inputs, outputs) in graphs.items():
        values = [numpy_helper.from_array(np.float32(value), f"output{n}") for n, value in enumerate(outputs)]
        nodes = [helper.make_node("Constant", [], [value.name], value=value) for value in values]
        ends = [helper.make_tensor_value_info(value.name, TensorProto.FLOAT, None) for value in values]
        starts = [helper.make_tensor_value_info(wanted, TensorProto.INT64, None) for wanted in inputs]
        model = helper.make_model_gen_version(
            helper.make_graph(nodes, name, starts, ends), opset_imports=[helper.make_opsetid("", 18)]
        )
        (tmp_path / f"{name}.onnx").write_bytes(model.SerializeToString())
    BertTokenizer({token: n for n, token in enumerate(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"])}).save_pretrained(
        tmp_path
    )
    config = {
        "encoder_config": {},
        "id2label": {},
        "word_segmenter": "none",
        "max_seq_length": 384,
        "null_threshold": 0,
    }
    config |= {"context_length": 192, "overlap": 40, "argument_size": 256, "trained_layers": None}
    tokenizer = {"unk_token_id": 1, "pad_token_id": 0, "all_special_ids": [0, 1, 2, 3, 4], "model_input_names": []}
    manifest = {"format": "zp_hf export", "version": 1, "graphs": [*graphs], "config": config, "tokenizer": tokenizer}
    (tmp_path / "export.json").write_text(json.dumps(manifest))
    assert zp_hf.pipeline(tmp_path)("パン食べた。").to_dict()["predicates"] == [
        {
            "start": 2,
            "end": 4,
            "text": "食べ",
            "clause": {"start": 0, "end": 6},
            "zero_pronouns": [{"type": "speaker", "role": "SBJ", "score": 0.5}],
            "arguments": [
                {
                    "case": "ガ",
                    "omitted": True,
                    "start": None,
                    "end": None,
                    "text": None,
                    "exophor": "author",
                    "score": 0.75,
                },
                {"case": "ヲ", "omitted": False, "start": 0, "end": 2, "text": "パン", "exophor": None, "score": 0.5},
            ],
        }
    ]
