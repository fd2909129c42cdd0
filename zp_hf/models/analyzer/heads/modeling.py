"""What a head's weights offer to the analyser, and the parts that several heads use."""

from typing import ClassVar

import torch
from torch import nn
from torch.nn.functional import cross_entropy

from zp_hf.models.modeling import Tensors
from zp_hf.models.settings import AnalyzerSettings

DISTANCES = 32


class Head(nn.Module):
    """The weights and the loss of one layer of a Document. Tensors are by window, and then mostly by predicate.

    `found` holds the characters' `states` and `char_sentences`, the predicates' first and last positions as `spans`,
    their states as `queries`, and all that the heads before have given. The head `mentions` gives the
    nouns' `mention_spans` and `mention_queries`.
    """

    loss_name: ClassVar[str]
    """It ends in `_loss`."""

    def __init__(self, config: AnalyzerSettings) -> None:
        super().__init__()

    def read(self, states: torch.Tensor) -> Tensors:
        """Score what needs no predicate."""
        return {}

    def forward(self, found: Tensors) -> Tensors:
        """Score what is asked of each predicate."""
        return {}

    def loss(self, found: Tensors, targets: Tensors) -> torch.Tensor:
        """Give each window's summed loss."""
        raise NotImplementedError

    def reduce(self, found: Tensors) -> Tensors:
        """Give the named arrays that the head's processor decodes: a few numbers for each predicate."""
        return {}


class Pointer(nn.Module):
    """Scores each character for each query, by their states and by how far apart they are."""

    def __init__(self, query_size: int, hidden_size: int, size: int) -> None:
        super().__init__()
        self.query = nn.Linear(query_size, size)
        self.key = nn.Linear(hidden_size, size)
        self.distance = nn.Linear(query_size, DISTANCES)

    def forward(
        self, queries: torch.Tensor, states: torch.Tensor, distances: torch.Tensor, allowed: torch.Tensor
    ) -> torch.Tensor:
        asked = self.query(queries)
        scores = asked @ self.key(states).mT / asked.size(2) ** 0.5
        scores = scores + self.distance(queries).gather(2, bucket(distances))
        return only(allowed & (distances >= 0), scores)


def bucket(distances: torch.Tensor) -> torch.Tensor:
    """Number distances on a logarithmic scale, whichever their direction."""
    return (distances.abs() + 1).log().mul(6).clamp(max=DISTANCES - 1).long()


def distances_to(positions: torch.Tensor, states: torch.Tensor) -> torch.Tensor:
    """Say how far before each position each character stands. ONNX Runtime is much faster with floats."""
    return positions[..., None].float() - torch.arange(states.size(1), device=states.device).float()


def only(allowed: torch.Tensor, scores: torch.Tensor) -> torch.Tensor:
    """Give the other choices the lowest score there is."""
    return scores.masked_fill(~allowed, torch.finfo(scores.dtype).min)


def same_sentence(char_sentences: torch.Tensor, positions: torch.Tensor) -> torch.Tensor:
    """Say, for each of some positions, which characters are in its sentence."""
    return char_sentences[:, None] == char_sentences.gather(1, positions)[..., None]


def summed_loss(logits: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
    """Sum each window's cross-entropy over the last axis of `logits`."""
    return cross_entropy(logits.flatten(0, -2), targets.flatten(), reduction="none").view(len(logits), -1).sum(dim=1)
