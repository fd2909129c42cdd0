"""Write a trained model as graphs for ONNX Runtime."""

import json
import logging
import shutil
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from torch import nn
from transformers import PreTrainedTokenizerBase

from zp_hf.corpora.catalog import SAMPLE
from zp_hf.corpora.corpus import load_documents
from zp_hf.errors import ZpError, import_extra
from zp_hf.inference.exported import MANIFEST, VERSION, BareTokenizer
from zp_hf.inference.quantization import prepare_for_int8, save_quantized
from zp_hf.models import ZeroPronounAnalyzer, ZeroPronounModel, ZeroPronounTagger
from zp_hf.models.bidaf import BidafModel
from zp_hf.models.loading import load_trained
from zp_hf.writing import new_folder

Tensors = dict[str, torch.Tensor]


def export(name: str, folder: Path, int8: bool = True) -> None:
    """Export the model in a folder or on the Hub to a new folder, which appears whole or not at all."""
    for module in ("onnxruntime", "onnxscript"):
        import_extra(module, "onnx")
    with new_folder(folder) as draft:
        model, tokenizer = load_trained(name)
        if isinstance(model, ZeroPronounTagger) or isinstance(model.backbone, BidafModel):
            raise ZpError(f"{name} is one of the papers' baselines, which have no export. Use it as it is.")
        model.eval().float().backbone.set_attn_implementation("eager")
        batch = _example(model, tokenizer)
        if int8:
            prepare_for_int8(model, batch)
        graphs = _graphs(model, batch)
        with _quiet():
            for graph, (function, inputs) in graphs.items():
                save = save_quantized if int8 and graph == "read" else torch.onnx.ONNXProgram.save
                save(_trace(_Graph(model, function, list(inputs)), inputs), draft / f"{graph}.onnx")
        tokenizer.save_pretrained(draft)
        facts = {fact: getattr(tokenizer, fact) for fact in BareTokenizer.FACTS} if tokenizer.is_fast else None
        config = model.config.to_dict() | {"_name_or_path": ""}
        manifest = {
            "format": "zp_hf export",
            "version": VERSION,
            "graphs": list(graphs),
            "config": config,
            "tokenizer": facts,
        }
        (draft / MANIFEST).write_text(json.dumps(manifest, indent=1), encoding="utf-8")
        if (card := Path(name, "README.md")).is_file():  # it states the data's terms
            shutil.copy(card, draft)


class _Graph(nn.Module):
    def __init__(self, model: ZeroPronounModel, function: Callable[..., Any], names: list[str]) -> None:
        super().__init__()
        self.model, self.function, self.names = model, function, names

    def forward(self, inputs: list[torch.Tensor]) -> Any:
        return self.function(self.model, **dict(zip(self.names, inputs, strict=True)))


def _example(model: ZeroPronounModel, tokenizer: PreTrainedTokenizerBase) -> Tensors:
    codec = model.codec(tokenizer)
    windows = [window for own in codec.windows(load_documents("train", "paper", SAMPLE)) for window in own]
    arrays = codec.collate(windows[:: -(-len(windows) // 16)], targets=False)
    return {name: torch.from_numpy(array) for name, array in arrays.items()}


def _graphs(model: ZeroPronounModel, batch: Tensors) -> dict[str, tuple[Callable[..., Any], Tensors]]:
    """Give each graph's function and example inputs. The analyser has two, with its predicates found between them."""
    if not isinstance(model, ZeroPronounAnalyzer):
        return {"read": (lambda model, **inputs: model.reduce(model(**inputs)), batch)}
    text = {name: tensor for name, tensor in batch.items() if name != "predicates"}
    with torch.no_grad():
        states, _ = model.read(**text)
    predicates = batch["predicates"].repeat(1, 2, 1)  # an axis of length 1 would be fixed in the graph
    inputs = {"states": states, "char_sentences": batch["char_sentences"], "predicates": predicates}
    return {
        "read": (ZeroPronounAnalyzer.read, text),
        "answer": (lambda model, **inputs: model.reduce(model.answer(**inputs)), inputs),
    }


def _trace(graph: _Graph, inputs: Mapping[str, torch.Tensor]) -> torch.onnx.ONNXProgram:
    from onnx_ir.passes.common import ClearMetadataAndDocStringPass

    free = torch.export.Dim.DYNAMIC
    program: Any = torch.onnx.export(
        graph.eval(),
        (list(inputs.values()),),
        input_names=list(inputs),
        dynamic_shapes=([{0: free, 1: free} for _ in inputs],),
        verbose=False,
    )
    ClearMetadataAndDocStringPass()(program.model)  # it holds stack traces, with this machine's paths
    return program


@contextmanager
def _quiet() -> Iterator[None]:
    """The exporter and the quantizer warn of their own internals, which a user can do nothing about."""
    level = logging.root.manager.disable
    logging.disable(logging.WARNING)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.disable(level)
