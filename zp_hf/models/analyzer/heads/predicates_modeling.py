"""The head that marks the characters of predicates."""

import torch
from torch import nn

from zp_hf.models.analyzer.heads.modeling import Head, summed_loss
from zp_hf.models.modeling import Tensors
from zp_hf.models.settings import AnalyzerSettings


class PredicateHead(Head):
    """Scores each character for being outside, first in or inside a predicate."""

    loss_name = "predicate_loss"

    def __init__(self, config: AnalyzerSettings) -> None:
        super().__init__(config)
        self.tagger = nn.Linear(config.encoder_config.hidden_size, 3)

    def read(self, states: torch.Tensor) -> Tensors:
        return {"tag_logits": self.tagger(states).float()}

    def loss(self, found: Tensors, targets: Tensors) -> torch.Tensor:
        return summed_loss(found["tag_logits"], targets["tags"])
