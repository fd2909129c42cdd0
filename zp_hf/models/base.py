"""What the architectures share: any encoder, a state for each character, and the weighting of the losses."""

from collections.abc import Iterable
from typing import Any, Self

import torch
from torch import nn
from transformers import AutoModel, PreTrainedModel, PreTrainedTokenizerBase

from zp_hf.decoding.annotator import CPU_BATCH_TOKENS, Annotator
from zp_hf.decoding.codec import Codec
from zp_hf.encoding.batching import Batch
from zp_hf.models.characters import CharacterStates
from zp_hf.models.configuration import ZeroPronounConfig

_GPU_BATCH_TOKENS = 16384


class ZeroPronounModel(PreTrainedModel):
    """An `AutoModel` text encoder under heads that score characters."""

    config: ZeroPronounConfig
    base_model_prefix = "backbone"
    accepts_loss_kwargs = False  # the loss is a mean, so the Trainer must divide it by the accumulation steps
    supports_gradient_checkpointing = True
    _supports_sdpa = True
    _supports_flash_attn = True

    def __init__(self, config: ZeroPronounConfig, backbone: PreTrainedModel | None = None) -> None:
        super().__init__(config)
        self.backbone = AutoModel.from_config(config.encoder_config) if backbone is None else backbone
        if hasattr(self.backbone, "pooler"):
            self.backbone.pooler = None  # a weight that gets no gradient would stop distributed training
        self.characters = CharacterStates(config.encoder_config.hidden_size, config.character_size)

    @classmethod
    def from_encoder(cls, encoder: PreTrainedModel, labels: Iterable[str] = (), **settings: Any) -> Self:
        """Put new heads on an encoder. `labels` are the training data's classes; `settings` go to the config."""
        attention = encoder.config._attn_implementation  # the outer config would reset it
        model = cls(cls.config_class(encoder_config=encoder.config, attn_implementation=attention, **settings), encoder)
        model.add_labels(labels)
        return model

    def codec(self, tokenizer: PreTrainedTokenizerBase) -> Codec[Any]:
        """Give what makes this model's inputs and reads its outputs."""
        raise NotImplementedError

    @staticmethod
    def reduce(output: Any) -> torch.Tensor:
        """Keep, for each window of a batch, only the numbers that the codec needs."""
        raise NotImplementedError

    def annotator(self, tokenizer: PreTrainedTokenizerBase) -> Annotator:
        """Give what runs this model over Documents."""
        tokens = CPU_BATCH_TOKENS if self.device.type == "cpu" else _GPU_BATCH_TOKENS
        return Annotator(self.codec(tokenizer), self._run, tokens)

    @torch.inference_mode()
    def _run(self, batch: Batch) -> list[Any]:
        inputs = {name: torch.from_numpy(array).to(self.device) for name, array in batch.items()}
        return self.reduce(self(**inputs)).tolist()

    def add_labels(self, labels: Iterable[str]) -> None:
        """Make room for more of the paper's joint classes, if the model has those. The known ones are kept."""

    @torch.no_grad()
    def _widened(self, old: nn.Linear, outputs: int) -> nn.Linear:
        if outputs <= old.out_features:
            return old
        new = nn.Linear(old.in_features, outputs, device=old.weight.device)
        self._init_weights(new)
        new.weight[: old.out_features], new.bias[: old.out_features] = old.weight, old.bias
        return new

    def get_input_embeddings(self) -> nn.Embedding:
        return self.backbone.get_input_embeddings()

    def set_input_embeddings(self, value: nn.Module) -> None:
        self.backbone.set_input_embeddings(value)

    def weigh(self, span_loss: torch.Tensor, class_loss: torch.Tensor) -> torch.Tensor:
        """Equation 6 of Iwata et al."""
        return self.config.alpha * span_loss + (2 - self.config.alpha) * class_loss
