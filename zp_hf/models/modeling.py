"""What the architectures share: any encoder, a state for each character, and the weighting of the losses."""

import os
import shutil
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, ClassVar, Self

import torch
from torch import nn
from transformers import AutoModel, PreTrainedModel, PreTrainedTokenizerBase

from zp_hf.errors import ZpError
from zp_hf.files.hub import open_repository
from zp_hf.models.annotator import Annotator
from zp_hf.models.characters import CharacterStates
from zp_hf.models.configuration import ZeroPronounConfig
from zp_hf.models.processing import Processor
from zp_hf.models.torch_runtime import TorchRuntime

Tensors = dict[str, torch.Tensor]


class ZeroPronounModel(PreTrainedModel):
    """An `AutoModel` text encoder under heads that score characters."""

    config: ZeroPronounConfig
    base_model_prefix = "backbone"
    accepts_loss_kwargs = False  # the loss is a mean, so the Trainer must divide it by the accumulation steps
    supports_gradient_checkpointing = True
    _supports_sdpa = True
    _supports_flash_attn = True
    renamed_weights: ClassVar[Mapping[str, str]] = {}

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

    @classmethod
    def from_pretrained(cls, *args: Any, output_loading_info: bool = False, **kwargs: Any) -> Any:
        """Load a saved model of any version. Where transformers would make up missing weights, refuse it."""
        kwargs.setdefault("key_mapping", dict(cls.renamed_weights) or None)
        model, report = super().from_pretrained(*args, output_loading_info=True, **kwargs)
        refuse_missing(report["missing_keys"])
        return (model, report) if output_loading_info else model

    def save_pretrained(self, save_directory: str | os.PathLike[str], *args: Any, **kwargs: Any) -> None:
        """Save in the current format, with weights that others may read as they may the config."""
        if kwargs.get("push_to_hub") and kwargs.get("private") is not False:
            name = kwargs.get("repo_id") or Path(save_directory).name
            open_repository(name, "model", True, kwargs.get("token"), "private=False")
        super().save_pretrained(save_directory, *args, **kwargs | {"save_original_format": False})
        if (config := Path(save_directory, "config.json")).exists():
            for weights in Path(save_directory).glob("*.safetensors"):
                shutil.copymode(config, weights)

    def push_to_hub(self, repo_id: str, *, private: bool | None = True, **kwargs: Any) -> Any:
        """Push to a private repository, unless `private` is False."""
        open_repository(repo_id, "model", private is not False, kwargs.get("token"), "private=False")
        return super().push_to_hub(repo_id, private=private is not False, **kwargs)

    def processor(self, tokenizer: PreTrainedTokenizerBase) -> Processor[Any]:
        """Give what makes this model's inputs and reads its outputs."""
        raise NotImplementedError

    def reduce(self, output: Any) -> Tensors:
        """Keep, of what `forward` gave, only the named arrays that the processor decodes."""
        raise NotImplementedError

    def read(self, **inputs: torch.Tensor) -> Tensors:
        """Give the named arrays of a batch. This is the only graph of most architectures."""
        return self.reduce(self(**inputs))

    def annotator(self, tokenizer: PreTrainedTokenizerBase, bf16: bool = False) -> Annotator:
        """Give what runs this model over Documents."""
        return Annotator(self.processor(tokenizer), TorchRuntime(self, bf16))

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

    def weigh(
        self, span_loss: torch.Tensor, class_loss: torch.Tensor | int = 0, **others: torch.Tensor
    ) -> torch.Tensor:
        """Equation 6 of Iwata et al., plus the losses of any other heads."""
        return self.config.alpha * span_loss + (2 - self.config.alpha) * class_loss + sum(others.values())


def refuse_missing(names: Iterable[str]) -> None:
    """Refuse a model whose file lacks these weights. No architecture uses an encoder's pooler."""
    if missing := sorted(name for name in names if "pooler" not in name.split(".")):
        raise ZpError(f"its file lacks {len(missing):,} weights, such as {missing[0]}. Copy or train the model again.")
