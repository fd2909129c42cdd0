"""Run a model's graphs with torch."""

from inspect import signature
from typing import Any

import torch

from zp_hf.encoding.batching import Arrays

_CPU_BATCH_TOKENS, _GPU_BATCH_TOKENS = 1024, 16384


class TorchRuntime:
    """A graph is a method of the model that takes and gives named tensors. `bf16` is for the encoder's."""

    workers = 1

    def __init__(self, model: Any, bf16: bool = False) -> None:
        self.model, self._bf16 = model, bf16
        self.batch_tokens = _CPU_BATCH_TOKENS if model.device.type == "cpu" else _GPU_BATCH_TOKENS

    def tensors(self, graph: str, inputs: Arrays) -> dict[str, torch.Tensor]:
        """Give a graph's arguments."""
        parameters = signature(getattr(self.model, graph)).parameters
        names = inputs if "inputs" in parameters else parameters  # `**inputs` takes them all
        return {name: torch.as_tensor(inputs[name], device=self.model.device) for name in names if name in inputs}

    @torch.inference_mode()
    def run(self, graph: str, inputs: Arrays) -> Arrays:
        """`states` are only for the next graph, so they stay on the device."""
        with torch.autocast(self.model.device.type, torch.bfloat16, enabled=self._bf16 and graph == "read"):
            outputs = getattr(self.model, graph)(**self.tensors(graph, inputs))
        return {name: own if name == "states" else own.numpy(force=True) for name, own in outputs.items()}
