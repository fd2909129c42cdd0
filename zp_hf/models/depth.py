"""Cut, narrow or freeze the layers of any encoder."""

import torch
from transformers import PreTrainedModel

from zp_hf.errors import ZpError


def _layers_of(encoder: PreTrainedModel) -> torch.nn.ModuleList:
    """Find an encoder's stack of layers, whatever it is called. It is empty if there is none."""
    total = getattr(encoder.config, "num_hidden_layers", None)
    stacks = (module for module in encoder.modules() if isinstance(module, torch.nn.ModuleList))
    return next((stack for stack in stacks if len(stack) == total), torch.nn.ModuleList())


def keep_lower_layers(encoder: PreTrainedModel, count: int) -> None:
    config, layers = encoder.config, _layers_of(encoder)
    if not 0 < count <= len(layers):
        raise ZpError(f"cannot keep {count} of this encoder's {len(layers)} layers. Give --encoder_layers 0 for all.")
    del layers[count:]
    config.num_hidden_layers = count
    if getattr(config, "layer_types", None):
        config.layer_types = config.layer_types[:count]


@torch.no_grad()
def narrow_layers(encoder: PreTrainedModel, size: int) -> None:
    """Keep in each feed-forward block the units whose weights in and out are largest."""
    whole, blocks = getattr(encoder.config, "intermediate_size", 0), []
    for layer in _layers_of(encoder):
        linears = [own for own in layer.modules() if isinstance(own, torch.nn.Linear)]
        blocks.append([own for own in linears if whole in (own.in_features, own.out_features)])
    if not (0 < size <= whole and all(len(own) == 2 and own[0].out_features == whole for own in blocks)):
        raise ZpError(f"cannot narrow this encoder to {size} units. Give --feed_forward_size 0 to keep them all.")
    for into, out in blocks:
        kept = (into.weight.norm(dim=1) * out.weight.norm(dim=0)).topk(size).indices.sort().values
        into.weight, into.bias = torch.nn.Parameter(into.weight[kept]), torch.nn.Parameter(into.bias[kept])
        out.weight = torch.nn.Parameter(out.weight[:, kept].contiguous())
        into.out_features = out.in_features = size
    encoder.config.intermediate_size = size


def depths_of(encoder: PreTrainedModel) -> dict[torch.nn.Parameter, int]:
    """Say how many layers lie above each weight. The embeddings lie under all."""
    layers = _layers_of(encoder)
    depths = dict.fromkeys(encoder.parameters(), len(layers))
    return depths | {weight: depth for depth, layer in enumerate(layers[::-1]) for weight in layer.parameters()}


def freeze_lower_layers(encoder: PreTrainedModel, count: int) -> None:
    """Freeze the embeddings too, so that the backward pass stops above these layers."""
    layers = _layers_of(encoder)
    if not 0 < count <= len(layers):
        raise ZpError(f"cannot freeze {count} of this encoder's {len(layers)} layers. Give fewer --frozen_layers.")
    layers[:count].requires_grad_(False)
    getattr(encoder, "embeddings", encoder.get_input_embeddings()).requires_grad_(False)


def count_frozen_layers(encoder: PreTrainedModel) -> int:
    return sum(not any(weight.requires_grad for weight in layer.parameters()) for layer in _layers_of(encoder))
