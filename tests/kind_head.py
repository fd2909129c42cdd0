"""A whole head in one file: it says which part of speech each predicate is."""

import numpy as np
from torch import nn

from zp_hf.encoding.batching import IGNORED
from zp_hf.models.analyzer.heads.modeling import Head, summed_loss
from zp_hf.models.analyzer.heads.processing import HeadProcessor
from zp_hf.schema import PredicateKind

KINDS = list(PredicateKind)


class KindHead(Head):
    loss_name = "kind_loss"

    def __init__(self, config):
        super().__init__(config)
        self.classifier = nn.Linear(config.query_size, len(KINDS))

    def forward(self, found):
        return {"kind_logits": self.classifier(found["queries"])}

    def loss(self, found, targets):
        return summed_loss(found["kind_logits"], targets["kinds"])

    def reduce(self, found):
        return {"best_kinds": found["kind_logits"].argmax(dim=2)}


class KindProcessor(HeadProcessor):
    layer = "kind"

    def targets(self, window):
        return {"kinds": np.array([KINDS.index(p.kind) if p.kind else IGNORED for p in window.predicates()])}

    def decode(self, found):
        return [KINDS[index] for (index,) in found.each("best_kinds")]
