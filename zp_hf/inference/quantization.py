"""Make a model's matrix products int8 without losing its answers.

ONNX Runtime gives each activation tensor one scale. A few channels of an encoder's states, and a few tokens inside its
feed-forward layers, are over ten times the rest, which would leave the rest a handful of levels. So they are evened out
first, in ways that do not change the product.
"""

import tempfile
from collections.abc import Mapping
from pathlib import Path

import torch
from torch import nn

from zp_hf.models import ZeroPronounModel

_BULK = ("backbone.", "characters.", "neighbourhood.")  # the heads are small, and near scores must not round to ties


class _Int8Rows(nn.Module):
    """A token embedding with a scale for each row."""

    def __init__(self, table: nn.Embedding) -> None:
        super().__init__()
        scales = torch.linalg.vector_norm(table.weight, torch.inf, dim=1, keepdim=True).clamp(min=1e-12) / 127
        parts = zip(table.weight.split(1024), scales.split(1024), strict=True)  # a whole copy may be most of a gigabyte
        self.scales = nn.Buffer(scales)
        self.rows = nn.Buffer(torch.cat([(rows / scale).round().to(torch.int8) for rows, scale in parts]))

    def forward(self, input_ids: torch.Tensor) -> torch.Tensor:
        return nn.functional.embedding(input_ids, self.rows).float() * nn.functional.embedding(input_ids, self.scales)


class _Evened(nn.Module):
    """A linear layer that moves half of each channel's range into its weights, or else scales each token to 1."""

    def __init__(self, linear: nn.Linear, peaks: torch.Tensor | None) -> None:
        super().__init__()
        scales = None if peaks is None else peaks.clamp(min=float(peaks.median()) + 1e-6).sqrt()
        self.shrink = None if scales is None else nn.Buffer(1 / scales)
        self.evened = nn.Buffer((linear.weight.detach() * (1 if scales is None else scales)).T.contiguous())
        self.bias = linear.bias

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        if self.shrink is None:
            peaks = inputs.amax(dim=-1, keepdim=True).clamp(min=1.0)
            product = (inputs * (1 / peaks)) @ self.evened * peaks
        else:
            product = (inputs * self.shrink) @ self.evened
        return product if self.bias is None else product + self.bias


@torch.no_grad()
def prepare_for_int8(model: ZeroPronounModel, batch: Mapping[str, torch.Tensor]) -> None:
    """Change the model in place. `batch` shows which channels are large, which hardly depends on the text."""
    layers = {n: layer for n, layer in model.named_modules() if type(layer) is nn.Linear and n.startswith(_BULK)}
    peaks: dict[nn.Module, torch.Tensor] = {}
    for layer in layers.values():
        layer.register_forward_pre_hook(lambda own, inputs: peaks.update({own: inputs[0].abs().flatten(0, -2).amax(0)}))
    model(**batch)
    for name, layer in layers.items():
        is_inner = name.startswith("backbone.") and layer.in_features > model.config.encoder_config.hidden_size
        if layer in peaks:
            model.set_submodule(name, _Evened(layer, None if is_inner else peaks[layer]))
    if type(table := model.get_input_embeddings()) is nn.Embedding:
        model.set_input_embeddings(_Int8Rows(table))


def save_quantized(program: torch.onnx.ONNXProgram, path: Path) -> None:
    """Save the graph of a prepared model with int8 weights."""
    from onnxruntime.quantization import QuantType, quantize_dynamic

    products = (node for node in program.model.graph if node.op_type == "MatMul")
    names = [node.name for node in products if any(str(own and own.name).endswith(".evened") for own in node.inputs)]
    if not names:  # an empty list would mean all
        program.save(path)
        return
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:  # a large graph is several files until it is int8
        wide = Path(folder, path.name)
        program.save(wide, external_data=True)
        quantize_dynamic(wide, path, ["MatMul"], per_channel=True, weight_type=QuantType.QInt8, nodes_to_quantize=names)
