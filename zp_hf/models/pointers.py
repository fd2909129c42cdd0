"""Heads that point from a predicate at characters."""

from typing import NamedTuple

import torch
from torch import nn
from torch.nn.functional import gelu

from zp_hf.encoding.targets import CASES, CHOICES
from zp_hf.models.characters import take

_DISTANCES = 32
_SENTENCE_DISTANCES = 4
_PHRASE_POINTER_SIZE = 64


def _bucket(distances: torch.Tensor) -> torch.Tensor:
    return (distances.clamp(min=0) + 1).log().mul(6).long().clamp(max=_DISTANCES - 1)


def _only(allowed: torch.Tensor, scores: torch.Tensor) -> torch.Tensor:
    return scores.masked_fill(~allowed, torch.finfo(scores.dtype).min)


class Pointer(nn.Module):
    """Scores each character for each query, by their states and by how far apart they are."""

    def __init__(self, query_size: int, hidden_size: int, size: int) -> None:
        super().__init__()
        self.query = nn.Linear(query_size, size)
        self.key = nn.Linear(hidden_size, size)
        self.distance = nn.Linear(query_size, _DISTANCES)

    def forward(
        self, queries: torch.Tensor, states: torch.Tensor, distances: torch.Tensor, allowed: torch.Tensor
    ) -> torch.Tensor:
        scores = self.query(queries) @ self.key(states).mT / self.key.out_features**0.5
        scores = scores + self.distance(queries).gather(2, _bucket(distances))
        return _only(allowed & (distances >= 0), scores)


class ArgumentScores(NamedTuple):
    """`logits` are by window, predicate, case and choice. `states` are the queries with what the pointers found."""

    logits: torch.Tensor
    omitted_logits: torch.Tensor
    phrases: torch.Tensor
    states: torch.Tensor


class ArgumentHead(nn.Module):
    """For each case, chooses nothing, an exophor or the last character of a phrase, and says if that is omitted."""

    def __init__(self, query_size: int, hidden_size: int, size: int) -> None:
        super().__init__()
        self.phrase = nn.Linear(hidden_size, size)
        self.choices = nn.Embedding(len(CHOICES), size)
        self.query = nn.Linear(query_size, len(CASES) * size)
        self.choice = nn.Linear(query_size, len(CASES) * len(CHOICES))
        self.distance = nn.Linear(query_size, len(CASES) * (2 * _DISTANCES + _SENTENCE_DISTANCES))
        self.evidence = nn.Linear(query_size + (len(CASES) + 2) * size, query_size)
        self.omitted = nn.Linear(query_size, len(CASES))
        self.phrase_start = Pointer(size, size, _PHRASE_POINTER_SIZE)

    def forward(
        self,
        queries: torch.Tensor,
        states: torch.Tensor,
        char_sentences: torch.Tensor,
        predicates: torch.Tensor,
        clause_logits: torch.Tensor,
    ) -> ArgumentScores:
        """An argument stands in the predicate's sentence or an earlier one, and not in the predicate itself."""
        first, last = predicates[..., :1], predicates[..., 1:]
        positions = torch.arange(states.size(1), device=states.device)
        sentences_back = char_sentences.gather(1, first[..., 0])[..., None] - char_sentences[:, None]
        allowed = (sentences_back >= 0) & (char_sentences[:, None] >= 0) & ((positions < first) | (positions > last))
        near = torch.where(positions < first, _bucket(first - positions), _DISTANCES + _bucket(positions - last))
        far = 2 * _DISTANCES + sentences_back.clamp(0, _SENTENCE_DISTANCES - 1)

        phrases = gelu(self.phrase(states))
        asked, distance, choice = (
            layer(queries).unflatten(2, (len(CASES), -1)) for layer in (self.query, self.distance, self.choice)
        )
        scores = torch.einsum("wpcs,wls->wpcl", asked, phrases) / phrases.size(2) ** 0.5
        for buckets in (near, far):
            scores = scores + distance.gather(3, buckets[:, :, None].expand_as(scores))
        logits = torch.cat([choice, _only(allowed[:, :, None], scores)], dim=3)

        # What the pointers found tells whether an argument is omitted, and which kind of zero pronoun stands for it.
        beliefs = logits.detach().softmax(dim=3)
        found = torch.einsum("wpcl,wls->wpcs", beliefs[..., len(CHOICES) :], phrases)
        found = found + beliefs[..., : len(CHOICES)] @ self.choices.weight
        edges = torch.einsum("wpcl,wls->wpcs", clause_logits.detach().softmax(dim=3), phrases)
        informed = queries + gelu(self.evidence(torch.cat([queries, found.flatten(2), edges.flatten(2)], dim=2)))
        return ArgumentScores(logits, self.omitted(informed), phrases, informed)

    def starts(self, phrases: torch.Tensor, char_sentences: torch.Tensor, ends: torch.Tensor) -> torch.Tensor:
        """Score where the phrases that end at these positions start."""
        positions = torch.arange(phrases.size(1), device=phrases.device)
        same_sentence = char_sentences[:, None] == char_sentences.gather(1, ends)[..., None]
        return self.phrase_start(take(phrases, ends), phrases, ends[..., None] - positions, same_sentence)
