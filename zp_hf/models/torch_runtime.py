"""Run a model's graphs with torch."""

from inspect import signature
from typing import Any

import torch

from zp_hf.encoding.batching import Arrays

_CPU_BATCH_TOKENS, _GPU_BATCH_TOKENS = 1024, 16384


class TorchRuntime:
    """A graph is a method of the model that takes and gives named tensors."""

    workers = 1

    def __init__(self, model: Any) -> None:
        self.model = model
        self.batch_tokens = _CPU_BATCH_TOKENS if model.device.type == "cpu" else _GPU_BATCH_TOKENS

    def tensors(self, graph: str, inputs: Arrays) -> dict[str, torch.Tensor]:
        """Give a graph's arguments."""
        parameters = signature(getattr(self.model, graph)).parameters
        names = inputs if "inputs" in parameters else parameters  # `**inputs` takes them all
        return {name: torch.as_tensor(inputs[name], device=self.model.device) for name in names if name in inputs}

    @torch.inference_mode()
    def run(self, graph: str, inputs: Arrays) -> Arrays:
        """`states` are only for the next graph, so they stay on the device."""
        outputs = getattr(self.model, graph)(**self.tensors(graph, inputs))
        return {name: own if name == "states" else own.numpy(force=True) for name, own in outputs.items()}
