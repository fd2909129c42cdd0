"""Cut or freeze the lower layers of any encoder."""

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


def freeze_lower_layers(encoder: PreTrainedModel, count: int) -> None:
    """Freeze the embeddings too, so that the backward pass stops above these layers."""
    layers = _layers_of(encoder)
    if not 0 < count <= len(layers):
        raise ZpError(f"cannot freeze {count} of this encoder's {len(layers)} layers. Give fewer --frozen_layers.")
    layers[:count].requires_grad_(False)
    getattr(encoder, "embeddings", encoder.get_input_embeddings()).requires_grad_(False)


def count_frozen_layers(encoder: PreTrainedModel) -> int:
    return sum(not any(weight.requires_grad for weight in layer.parameters()) for layer in _layers_of(encoder))
