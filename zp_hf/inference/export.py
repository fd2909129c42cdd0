"""Write a trained model as graphs for ONNX Runtime."""

import json
import logging
import shutil
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

import torch
from onnx_ir.passes.common import ClearMetadataAndDocStringPass
from torch import nn

from zp_hf.corpora.catalog import SAMPLE
from zp_hf.corpora.corpus import load_documents
from zp_hf.encoding.batching import Arrays
from zp_hf.errors import ZpError
from zp_hf.files.writing import new_folder
from zp_hf.inference.bare_tokenizer import BareTokenizer
from zp_hf.inference.exported import ARCHITECTURES, MANIFEST
from zp_hf.inference.quantization import quantizing
from zp_hf.models.baselines.bidaf import BidafModel
from zp_hf.models.loading import load_trained
from zp_hf.models.modeling import Tensors, ZeroPronounModel
from zp_hf.models.torch_runtime import TorchRuntime
from zp_hf.ready.weights import for_torch
from zp_hf.stored import EXPORT

_EXAMPLES = 16


def export(name: str, folder: Path, int8: bool = True) -> None:
    """Export the model in a folder or on the Hub to a new folder, which appears whole or not at all."""
    with new_folder(folder) as draft:
        model, tokenizer = load_trained(name)
        if model.config.model_type not in ARCHITECTURES or isinstance(model.backbone, BidafModel):
            raise ZpError(f"{name} is one of the papers' baselines, which have no export. Use it as it is.")
        model.eval().float().backbone.set_attn_implementation("eager")
        processor, recorder = model.processor(tokenizer), _Recorder(model)
        windows = [window for own in processor.windows(load_documents("train", "paper", SAMPLE)) for window in own]
        with quantizing(model) if int8 else nullcontext():
            processor.run(recorder, processor.collate(windows[:: -(-len(windows) // _EXAMPLES)], targets=False))
        with _quiet():
            for graph, (inputs, outputs) in recorder.examples.items():
                _trace(_Graph(model, graph, list(inputs)), inputs, outputs).save(draft / f"{graph}.onnx")
        tokenizer.save_pretrained(draft)
        facts = {fact: getattr(tokenizer, fact) for fact in BareTokenizer.FACTS} if tokenizer.is_fast else None
        config = model.config.to_dict() | {"_name_or_path": ""}
        manifest = EXPORT.header | {"graphs": list(recorder.examples), "config": config, "tokenizer": facts}
        manifest["may_overflow"] = False
        (draft / MANIFEST).write_text(json.dumps(manifest, indent=1), encoding="utf-8")
        if (card := Path(for_torch(name), "README.md")).is_file():  # it states the data's terms
            shutil.copy(card, draft)


class _Recorder(TorchRuntime):
    """Notes each graph that a processor runs, with its inputs and the names of its outputs."""

    def __init__(self, model: ZeroPronounModel) -> None:
        super().__init__(model)
        self.examples: dict[str, tuple[Tensors, list[str]]] = {}

    def run(self, graph: str, inputs: Arrays) -> Arrays:
        outputs = super().run(graph, inputs)
        tensors = self.tensors(graph, inputs).items()  # an axis of length 1 would be fixed in the graph
        self.examples[graph] = (
            {name: torch.cat([own] * (1 + (own.size(1) == 1)), dim=1) for name, own in tensors},
            [*outputs],
        )
        return outputs


class _Graph(nn.Module):
    def __init__(self, model: ZeroPronounModel, graph: str, names: list[str]) -> None:
        super().__init__()
        self.model, self.method, self.names = model, graph, names

    def forward(self, inputs: list[torch.Tensor]) -> Any:
        return tuple(getattr(self.model, self.method)(**dict(zip(self.names, inputs, strict=True))).values())


def _trace(graph: _Graph, inputs: Tensors, outputs: list[str]) -> torch.onnx.ONNXProgram:
    free = torch.export.Dim.DYNAMIC
    program: Any = torch.onnx.export(
        graph.eval(),
        (list(inputs.values()),),
        input_names=list(inputs),
        output_names=outputs,
        dynamic_shapes=([{0: free, 1: free} for _ in inputs],),
        verbose=False,
    )
    ClearMetadataAndDocStringPass()(program.model)  # it holds stack traces, with this machine's paths
    return program


@contextmanager
def _quiet() -> Iterator[None]:
    """The exporter warns of its own internals, which a user can do nothing about."""
    level = logging.root.manager.disable
    logging.disable(logging.WARNING)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.disable(level)
