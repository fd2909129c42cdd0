"""Make a model's matrix products int8 without losing its answers.

Each token's activations are scaled by that token alone, so no text's answers depend on its batch mates. A few channels
of an encoder's states are over ten times the rest, which would leave the rest a handful of levels. So they are evened
out first, in a way that does not change the product.
"""

from collections.abc import Iterator
from contextlib import contextmanager

import torch
from torch import nn
from torch.onnx.ops import symbolic

from zp_hf.models.modeling import ZeroPronounModel

_LEAST_ACTIVATION = -0.3  # of GELU and its like, whose outputs need few levels below zero
_LARGEST_WEIGHT = 64  # x86 without VNNI sums two products with an activation of up to 255 in 16 bits
_BULK = ("backbone.", "characters.", "neighbourhood.")
_LARGE = 2**16  # weights. A head's smaller layers would gain less than rounding their inputs costs.


class _Int8Rows(nn.Module):
    """An embedding with a scale for each row."""

    def __init__(self, table: nn.Embedding) -> None:
        super().__init__()
        scales = torch.linalg.vector_norm(table.weight, torch.inf, dim=1, keepdim=True).clamp(min=1e-12) / 127
        parts = zip(table.weight.split(1024), scales.split(1024), strict=True)  # a whole copy may be most of a gigabyte
        self.scales = nn.Buffer(scales)
        self.rows = nn.Buffer(torch.cat([(rows / scale).round().to(torch.int8) for rows, scale in parts]))

    def forward(self, input_ids: torch.Tensor) -> torch.Tensor:
        return nn.functional.embedding(input_ids, self.rows).float() * nn.functional.embedding(input_ids, self.scales)


class _Int8Linear(nn.Module):
    """A linear layer that exists only to be exported. `lows` and `highs` are its input channels' ranges."""

    def __init__(self, linear: nn.Linear, lows: torch.Tensor, highs: torch.Tensor, is_inner: bool) -> None:
        super().__init__()
        peaks = torch.maximum(highs, -lows)
        scales = torch.ones_like(peaks) if is_inner else peaks.clamp(min=float(peaks.median()) + 1e-6).sqrt()
        weights = (linear.weight * scales).T
        steps = weights.abs().amax(dim=0).clamp(min=1e-12) / _LARGEST_WEIGHT
        self.shrink, self.bias = None if is_inner else nn.Buffer(1 / scales), linear.bias
        self.weights, self.steps = nn.Buffer((weights / steps).round().to(torch.int8).contiguous()), nn.Buffer(steps)
        self.is_one_sided = is_inner and float(lows.min()) > _LEAST_ACTIVATION
        low = _LEAST_ACTIVATION if self.is_one_sided else -1.0
        self.step = nn.Buffer(torch.tensor((1 - low) / 254))
        self.zero = nn.Buffer(torch.tensor(round(-low / float(self.step)), dtype=torch.uint8))

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        inputs = inputs if self.shrink is None else inputs * self.shrink
        sizes, least = (inputs, 1.0) if self.is_one_sided else (inputs.abs(), 1e-6)
        peaks = sizes.amax(dim=-1, keepdim=True).clamp(min=least)
        scaled, shape = inputs * (1 / peaks), (*inputs.shape[:-1], len(self.steps))
        levels = symbolic("QuantizeLinear", (scaled, self.step, self.zero), dtype=torch.uint8, shape=inputs.shape)
        operands = (levels, self.weights, self.step, self.steps, self.zero)
        product = symbolic("com.microsoft::MatMulIntegerToFloat", operands, dtype=torch.float32, shape=shape, version=1)
        return product * peaks if self.bias is None else product * peaks + self.bias


@contextmanager
def quantizing(model: ZeroPronounModel) -> Iterator[None]:
    """Watch the model run within this block, to see which channels are large, and then change it in place."""
    linears = {name: own for name, own in model.named_modules() if type(own) is nn.Linear}
    layers = {name: own for name, own in linears.items() if name.startswith(_BULK) or own.weight.numel() >= _LARGE}
    ranges: dict[nn.Module, tuple[torch.Tensor, torch.Tensor]] = {}
    for layer in layers.values():
        layer.register_forward_pre_hook(
            lambda own, inputs: ranges.update({own: inputs[0].flatten(0, -2).aminmax(dim=0)})
        )
    yield
    with torch.no_grad():
        for name, layer in layers.items():
            is_inner = name.startswith("backbone.") and layer.in_features > model.config.encoder_config.hidden_size
            if layer in ranges:
                model.set_submodule(name, _Int8Linear(layer, *ranges[layer], is_inner))
        tokens = model.get_input_embeddings()
        for name, table in list(model.named_modules()):
            if type(table) is nn.Embedding and (table is tokens or name.endswith("identities")):
                model.set_submodule(name, _Int8Rows(table))
