"""What the heads share that choose, for each of some cases, nothing, an exophor or a phrase."""

from typing import Any, ClassVar

import torch
from torch import nn
from torch.nn.functional import binary_cross_entropy_with_logits, gelu, pad

from zp_hf.encoding.batching import IGNORED
from zp_hf.encoding.windows import EXCERPT_STRIDE
from zp_hf.models.analyzer.heads.modeling import (
    DISTANCES,
    Head,
    Pointer,
    bucket,
    distances_to,
    only,
    same_sentence,
    summed_loss,
)
from zp_hf.models.analyzer.lessons import SETTLED
from zp_hf.models.characters import take
from zp_hf.models.modeling import Tensors
from zp_hf.models.settings import AnalyzerSettings

PHRASE_POINTER_SIZE = 64
_SENTENCE_DISTANCES = 4
_RIVALS = 4  # the best choices of a case, whose probabilities are summed where they are mentions of one entity
_DETAIL_WEIGHT = 0.3  # of the losses for whether an argument is omitted and where its phrase starts


class ChoosingHead(Head):
    """A phrase is chosen by its last character. The names of the head's tensors open with its `prefix`."""

    prefix: ClassVar[str]

    def __init__(self, config: AnalyzerSettings, cases: int, size: int) -> None:
        super().__init__(config)
        self.cases, self.outside = cases, 1 + len(config.exophors)
        self.phrase = nn.Linear(config.encoder_config.hidden_size, size)
        self.query = nn.Linear(config.query_size, cases * size)
        self.choice = nn.Linear(config.query_size, cases * self.outside)
        self.distance = nn.Linear(config.query_size, cases * (2 * DISTANCES + _SENTENCE_DISTANCES))

    def choose(self, found: Tensors, queries: torch.Tensor, spans: torch.Tensor, ahead: bool = True) -> Tensors:
        """A phrase stands before the span or, with `ahead`, after it in the same sentence."""
        states, char_sentences, (first, last) = found["states"], found["char_sentences"], spans.unbind(2)
        before, after = distances_to(first, states), -distances_to(last, states)
        sentences_back = char_sentences.gather(1, first)[..., None] - char_sentences[:, None]
        beside = (before > 0) | (after > 0) if ahead else before > 0
        # Were the other documents of a packed window wrong choices, they would teach that no antecedent lies far back.
        in_excerpt = (sentences_back >= 0) & (sentences_back < EXCERPT_STRIDE // 2)
        allowed = in_excerpt & (char_sentences[:, None] >= 0) & beside
        near = bucket(torch.maximum(before, after)) + DISTANCES * (before <= 0) if ahead else bucket(before)
        far = 2 * DISTANCES + sentences_back.clamp(0, _SENTENCE_DISTANCES - 1)

        phrases = gelu(self.phrase(states))
        asked, distance, choice = (
            layer(queries).unflatten(2, (self.cases, -1)) for layer in (self.query, self.distance, self.choice)
        )
        scores = (asked.flatten(1, 2) @ (phrases.mT / phrases.size(2) ** 0.5)).unflatten(1, (-1, self.cases))
        for buckets in (near, far):
            scores = scores + distance.gather(3, buckets[:, :, None].expand_as(scores))
        logits = torch.cat([choice, only(allowed[:, :, None], scores)], dim=3)
        return {f"{self.prefix}_logits": logits, f"{self.prefix}_phrases": phrases}

    def loss(self, found: Tensors, targets: Tensors) -> torch.Tensor:
        """Any of gold's choices will do, so theirs is the loss of their sum. A teacher gives each a chance."""
        right, chances = targets[f"{self.prefix}_right"], targets[f"{self.prefix}_chances"]
        scores = found[f"{self.prefix}_logits"].log_softmax(dim=3).gather(3, right.clamp(min=0))
        possible = (right >= 0) & (scores > torch.finfo(scores.dtype).min / 2)
        of_any = only(possible, scores).logsumexp(dim=3).masked_fill(~possible.any(dim=3), 0)
        of_each = (chances * scores.masked_fill(~possible, 0)).sum(dim=3)
        return -torch.where(chances[..., 0] > 0, of_each, of_any).sum(dim=(1, 2))

    def reduce(self, found: Tensors) -> Tensors:
        """Give the probability of nothing, and the best other choices. Those count the exophors, then the positions."""
        beliefs = found[f"{self.prefix}_logits"].float().softmax(dim=3)
        scores, choices = pad(beliefs[..., 1:], (0, _RIVALS), value=-1).topk(_RIVALS, dim=3)
        arrays = {"none_scores": beliefs[..., 0], "choices": choices, "scores": scores}
        return {f"{self.prefix}_{name}": array for name, array in arrays.items()}


class CaseHead(ChoosingHead):
    """Also says whether each case is omitted, and where its best phrase starts."""

    def __init__(self, config: AnalyzerSettings, cases: int, size: int, clues: int = 0) -> None:
        super().__init__(config, cases, size)
        self.choices = nn.Embedding(self.outside, size)
        self.evidence = nn.Linear(config.query_size + (cases + clues) * size, config.query_size)
        self.omitted = nn.Linear(config.query_size, cases)
        self.phrase_start = Pointer(size, size, PHRASE_POINTER_SIZE)

    def informed(self, own: Tensors, queries: torch.Tensor, *clues: torch.Tensor) -> tuple[Tensors, torch.Tensor]:
        """Add to the queries what was chosen, and the phrases that any further logits over positions point at."""
        beliefs, phrases = own[f"{self.prefix}_logits"].detach().softmax(dim=3), own[f"{self.prefix}_phrases"]
        chosen = (beliefs[..., self.outside :].flatten(1, 2) @ phrases).unflatten(1, (-1, self.cases))
        chosen = chosen + beliefs[..., : self.outside] @ self.choices.weight
        pointed = [logits.detach().softmax(dim=2) @ phrases for logits in clues]
        queries = queries + gelu(self.evidence(torch.cat([queries, chosen.flatten(2), *pointed], dim=2)))
        return own | {f"{self.prefix}_omitted_logits": self.omitted(queries)}, queries

    def loss(self, found: Tensors, targets: Tensors) -> torch.Tensor:
        logits, wanted = found[f"{self.prefix}_omitted_logits"], targets[f"{self.prefix}_omitted"]
        omitted = binary_cross_entropy_with_logits(logits, (wanted == 1).to(logits.dtype), reduction="none")
        phrases, starts = found[f"{self.prefix}_phrases"], targets[f"{self.prefix}_phrase_starts"]
        details = (omitted * (wanted != IGNORED)).sum(dim=(1, 2))
        details = details + start_loss(self.phrase_start, phrases, found["char_sentences"], starts)
        return super().loss(found, targets) + _DETAIL_WEIGHT * details

    def reduce(self, found: Tensors) -> Tensors:
        arrays, phrases = super().reduce(found), found[f"{self.prefix}_phrases"]
        ends = (arrays[f"{self.prefix}_choices"][..., 0] - (self.outside - 1)).clamp(min=0)
        # Most cases are surely empty, and their phrases' starts would be a third of all the heads' work.
        nones, flat = arrays[f"{self.prefix}_none_scores"].flatten(1), ends.flatten(1)
        count: Any = (nones < SETTLED).sum(dim=1).max().clamp(min=1).item()
        asked = nones.topk(count, dim=1, largest=False).indices
        chosen = start_logits(self.phrase_start, phrases, found["char_sentences"], flat.gather(1, asked)).argmax(dim=2)
        starts = flat.scatter(1, asked, chosen)
        omitted = found[f"{self.prefix}_omitted_logits"].float().sigmoid()
        return arrays | {f"{self.prefix}_starts": starts.view_as(ends), f"{self.prefix}_omitted_scores": omitted}


def start_logits(
    pointer: Pointer, phrases: torch.Tensor, char_sentences: torch.Tensor, ends: torch.Tensor
) -> torch.Tensor:
    """Score where the phrases that end at these positions start."""
    return pointer(take(phrases, ends), phrases, distances_to(ends, phrases), same_sentence(char_sentences, ends))


def start_loss(
    pointer: Pointer, phrases: torch.Tensor, char_sentences: torch.Tensor, wanted: torch.Tensor
) -> torch.Tensor:
    """`wanted` has each character's start, if a phrase ends there. Few do, so only those are asked about."""
    starts, ends = wanted.topk(max(1, int((wanted >= 0).sum(dim=1).max())), dim=1)
    logits = start_logits(pointer, phrases, char_sentences, ends)
    reachable = logits.gather(2, starts.clamp(min=0)[..., None])[..., 0] > torch.finfo(logits.dtype).min
    return summed_loss(logits, starts.masked_fill(~reachable, IGNORED))
