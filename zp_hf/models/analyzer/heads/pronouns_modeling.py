"""The head that names a predicate's zero pronouns."""

import torch
from torch import nn

from zp_hf.models.analyzer.heads.modeling import Head, summed_loss
from zp_hf.models.analyzer.heads.pronouns_processing import SLOT_VALUES, SLOTS
from zp_hf.models.modeling import Tensors
from zp_hf.models.settings import AnalyzerSettings


class PronounHead(Head):
    """Chooses a type of zero pronoun, or none, for each slot."""

    loss_name = "class_loss"

    def __init__(self, config: AnalyzerSettings) -> None:
        super().__init__(config)
        self.dropout = nn.Dropout(config.classifier_dropout)
        self.classifier = nn.Linear(config.query_size, len(SLOTS) * len(SLOT_VALUES))

    def forward(self, found: Tensors) -> Tensors:
        logits = self.classifier(self.dropout(found["queries"]))
        return {"class_logits": logits.unflatten(2, (len(SLOTS), len(SLOT_VALUES)))}

    def loss(self, found: Tensors, targets: Tensors) -> torch.Tensor:
        taught = targets["label_chances"].clamp(min=0) * found["class_logits"].log_softmax(dim=-1)
        return summed_loss(found["class_logits"], targets["labels"]) - taught.sum(dim=(1, 2, 3))

    def reduce(self, found: Tensors) -> Tensors:
        """Fill the slots in the most probable way that leaves one filled. The margin is its log odds against none."""
        scores = found["class_logits"].float().log_softmax(dim=-1)
        best, value = scores[..., 1:].max(dim=-1)
        gain = best - scores[..., 0]
        filled = (gain > 0) | (torch.arange(gain.size(-1), device=gain.device) == gain.argmax(dim=-1, keepdim=True))
        arrays = {"margins": (gain * filled).sum(dim=-1), "types": (value + 1) * filled, "scores": best.exp()}
        return {f"pronoun_{name}": array for name, array in (arrays | {"chances": scores.exp()}).items()}
