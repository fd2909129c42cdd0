"""Write a trained model as int8 graphs for ONNX Runtime."""

import json
import shutil
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import torch
from torch import nn
from transformers import PreTrainedTokenizerBase

from zp_hf.document import Document, Predicate
from zp_hf.errors import ZpError, import_extra
from zp_hf.folders import new_folder
from zp_hf.inference.exported import FORMAT, MANIFEST, BareTokenizer
from zp_hf.models import ZeroPronounAnalyzer, ZeroPronounModel, ZeroPronounTagger
from zp_hf.models.bidaf import BidafModel
from zp_hf.models.loading import load_trained
from zp_hf.sentences import split_sentences

_EXAMPLES = ("姉がパンを買って、すぐに一人で食べた。", "雨が降ったので帰った。")


def export(name: str, folder: Path, int8: bool = True) -> None:
    """Export the model in a folder or on the Hub to a new folder, which appears whole or not at all."""
    for module in ("onnxruntime", "onnxscript"):
        import_extra(module, "onnx")
    with new_folder(folder) as draft:
        model, tokenizer = load_trained(name)
        if isinstance(model, ZeroPronounTagger) or isinstance(model.backbone, BidafModel):
            raise ZpError(f"{name} is one of the papers' baselines, which have no export. Use it as it is.")
        model.eval().float().backbone.set_attn_implementation("eager")
        if int8 and type(table := model.get_input_embeddings()) is nn.Embedding:
            model.set_input_embeddings(_Int8Rows(table))
        graphs = _graphs(model, tokenizer)
        for graph, (function, inputs) in graphs.items():
            path = draft.with_name(f"{graph}.onnx")
            _trace(_Graph(model, function, list(inputs)), inputs, path)
            if int8 and graph == "read":  # the heads are small, and near scores must not round to ties
                _quantize(path, draft / path.name)
            else:
                shutil.move(path, draft)
        tokenizer.save_pretrained(draft)
        facts = {fact: getattr(tokenizer, fact) for fact in BareTokenizer.FACTS} if tokenizer.is_fast else None
        config = model.config.to_dict() | {"_name_or_path": ""}
        manifest = FORMAT | {"graphs": list(graphs), "config": config, "tokenizer": facts}
        (draft / MANIFEST).write_text(json.dumps(manifest, indent=1), encoding="utf-8")
        if (card := Path(name, "README.md")).is_file():  # it states the data's terms
            shutil.copy(card, draft)


class _Int8Rows(nn.Module):
    """A token embedding with a scale for each row. One scale for the whole table would blur the rare tokens."""

    def __init__(self, table: nn.Embedding) -> None:
        super().__init__()
        scales = table.weight.detach().abs().amax(dim=1, keepdim=True).clamp(min=1e-12) / 127
        self.scales = nn.Buffer(scales)
        self.rows = nn.Buffer(table.weight.detach().div(scales).round_().to(torch.int8))

    def forward(self, input_ids: torch.Tensor) -> torch.Tensor:
        return nn.functional.embedding(input_ids, self.rows).float() * nn.functional.embedding(input_ids, self.scales)


class _Graph(nn.Module):
    def __init__(self, model: ZeroPronounModel, function: Callable[..., Any], names: list[str]) -> None:
        super().__init__()
        self.model, self.function, self.names = model, function, names

    def forward(self, inputs: list[torch.Tensor]) -> Any:
        return self.function(self.model, **dict(zip(self.names, inputs, strict=True)))


def _graphs(
    model: ZeroPronounModel, tokenizer: PreTrainedTokenizerBase
) -> dict[str, tuple[Callable[..., Any], dict[str, torch.Tensor]]]:
    """Give each graph's function and example inputs. The analyser has two, with its predicates found between them."""
    codec = model.codec(tokenizer)
    marked = [(3, 5), (6, 8), (8, 10)]
    documents = [Document(None, t, split_sentences(t), [Predicate(s, e, t[s:e]) for s, e in marked]) for t in _EXAMPLES]
    windows = [own[0] for own in codec.windows(documents, given=True)]
    batch = {name: torch.from_numpy(array) for name, array in codec.collate(windows, targets=False).items()}
    if not isinstance(model, ZeroPronounAnalyzer):
        return {"read": (lambda model, **inputs: model.reduce(model(**inputs)), batch)}
    predicates = batch.pop("predicates")
    with torch.no_grad():
        states, _ = model.read(**batch)
    inputs = {"states": states, "char_sentences": batch["char_sentences"], "predicates": predicates}
    return {
        "read": (ZeroPronounAnalyzer.read, batch),
        "answer": (lambda model, **inputs: model.reduce(model.answer(**inputs)), inputs),
    }


def _trace(graph: _Graph, inputs: Mapping[str, torch.Tensor], path: Path) -> None:
    free = torch.export.Dim.DYNAMIC
    torch.onnx.export(
        graph.eval(),
        (list(inputs.values()),),
        path,
        input_names=list(inputs),
        dynamic_shapes=([{0: free, 1: free} for _ in inputs],),
        external_data=False,
        verbose=False,
    )


def _quantize(source: Path, target: Path) -> None:
    from onnxruntime.quantization import QuantType, quantize_dynamic

    quantize_dynamic(source, target, ["MatMul"], per_channel=True, weight_type=QuantType.QInt8)
