"""The head that points at the edges of a predicate's clause."""

import torch
from torch.nn.functional import pad

from zp_hf.models.analyzer.heads.clause_processing import IMPOSSIBLE
from zp_hf.models.analyzer.heads.modeling import Head, Pointer, distances_to, same_sentence, summed_loss
from zp_hf.models.modeling import Tensors
from zp_hf.models.settings import AnalyzerSettings

_OPTIONS = 5  # the starts, and the ends, that are kept for each clause


class ClauseHead(Head):
    """A clause holds its predicate, and lies in its sentence."""

    loss_name = "span_loss"

    def __init__(self, config: AnalyzerSettings) -> None:
        super().__init__(config)
        sizes = (config.query_size, config.encoder_config.hidden_size, config.pointer_size)
        self.start, self.end = Pointer(*sizes), Pointer(*sizes)

    def forward(self, found: Tensors) -> Tensors:
        (first, last), queries, states = found["spans"].unbind(2), found["queries"], found["states"]
        allowed = same_sentence(found["char_sentences"], first)
        return {
            "start_logits": self.start(queries, states, distances_to(first, states), allowed),
            "end_logits": self.end(queries, states, -distances_to(last, states), allowed),
        }

    def loss(self, found: Tensors, targets: Tensors) -> torch.Tensor:
        start_loss = summed_loss(found["start_logits"], targets["start_positions"])
        return start_loss + summed_loss(found["end_logits"], targets["end_positions"])

    def reduce(self, found: Tensors) -> Tensors:
        arrays = {}
        for edge in ("start", "end"):
            scores = pad(found[f"{edge}_logits"].float().log_softmax(dim=2), (0, _OPTIONS), value=IMPOSSIBLE)
            arrays[f"clause_{edge}_scores"], arrays[f"clause_{edge}s"] = scores.clamp(min=IMPOSSIBLE).topk(
                _OPTIONS, dim=2
            )
        return arrays
