"""The heads that point at the arguments of predicates and of nouns."""

import torch

from zp_hf.models.analyzer.heads.choosing_modeling import CaseHead
from zp_hf.models.modeling import Tensors
from zp_hf.models.settings import AnalyzerSettings

NOUN_WEIGHT = 0.5  # of the losses about nouns, which are three times as many as predicates


class ArgumentHead(CaseHead):
    """What it finds goes into the predicates' states, since it tells which kind of zero pronoun they have."""

    loss_name, prefix = "argument_loss", "argument"

    def __init__(self, config: AnalyzerSettings) -> None:
        super().__init__(config, len(config.cases), config.argument_size, clues=2)

    def forward(self, found: Tensors) -> Tensors:
        own = self.choose(found, found["queries"], found["spans"])
        own, queries = self.informed(own, found["queries"], found["start_logits"], found["end_logits"])
        return own | {"queries": queries}


class NounHead(CaseHead):
    """Its cases are those of predicates, and then bridging."""

    loss_name, prefix = "noun_loss", "noun"

    def __init__(self, config: AnalyzerSettings) -> None:
        super().__init__(config, len(config.cases) + 1, config.mention_size)

    def forward(self, found: Tensors) -> Tensors:
        queries = found["mention_queries"]
        return self.informed(self.choose(found, queries, found["mention_spans"]), queries)[0]

    def loss(self, found: Tensors, targets: Tensors) -> torch.Tensor:
        return NOUN_WEIGHT * super().loss(found, targets)
