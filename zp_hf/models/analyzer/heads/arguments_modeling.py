"""The head that points at a predicate's arguments."""

import torch
from torch import nn
from torch.nn.functional import binary_cross_entropy_with_logits, gelu

from zp_hf.encoding.batching import IGNORED
from zp_hf.models.analyzer.heads.modeling import DISTANCES, Head, Pointer, bucket, only, same_sentence, summed_loss
from zp_hf.models.characters import take
from zp_hf.models.modeling import Tensors
from zp_hf.models.settings import AnalyzerSettings

_SENTENCE_DISTANCES = 4
_PHRASE_POINTER_SIZE = 64
_DETAIL_WEIGHT = 0.3  # of the losses for whether an argument is omitted and where its phrase starts


class ArgumentHead(Head):
    """For each case, chooses nothing, an exophor or the last character of a phrase, and says if that is omitted."""

    loss_name = "argument_loss"

    def __init__(self, config: AnalyzerSettings) -> None:
        super().__init__(config)
        query_size, size, cases = config.query_size, config.argument_size, len(config.cases)
        self.cases, self.outside = cases, 1 + len(config.exophors)
        self.phrase = nn.Linear(config.encoder_config.hidden_size, size)
        self.choices = nn.Embedding(self.outside, size)
        self.query = nn.Linear(query_size, cases * size)
        self.choice = nn.Linear(query_size, cases * self.outside)
        self.distance = nn.Linear(query_size, cases * (2 * DISTANCES + _SENTENCE_DISTANCES))
        self.evidence = nn.Linear(query_size + (cases + 2) * size, query_size)
        self.omitted = nn.Linear(query_size, cases)
        self.phrase_start = Pointer(size, size, _PHRASE_POINTER_SIZE)

    def forward(self, found: Tensors) -> Tensors:
        """An argument stands in the predicate's sentence or an earlier one, and not in the predicate itself."""
        queries, states, char_sentences = found["queries"], found["states"], found["char_sentences"]
        first, last = found["spans"][..., :1], found["spans"][..., 1:]
        positions = torch.arange(states.size(1), device=states.device)
        sentences_back = char_sentences.gather(1, first[..., 0])[..., None] - char_sentences[:, None]
        allowed = (sentences_back >= 0) & (char_sentences[:, None] >= 0) & ((positions < first) | (positions > last))
        near = torch.where(positions < first, bucket(first - positions), DISTANCES + bucket(positions - last))
        far = 2 * DISTANCES + sentences_back.clamp(0, _SENTENCE_DISTANCES - 1)

        phrases = gelu(self.phrase(states))
        asked, distance, choice = (
            layer(queries).unflatten(2, (self.cases, -1)) for layer in (self.query, self.distance, self.choice)
        )
        scores = torch.einsum("wpcs,wls->wpcl", asked, phrases) / phrases.size(2) ** 0.5
        for buckets in (near, far):
            scores = scores + distance.gather(3, buckets[:, :, None].expand_as(scores))
        logits = torch.cat([choice, only(allowed[:, :, None], scores)], dim=3)

        # What the pointers found tells whether an argument is omitted, and which kind of zero pronoun stands for it.
        beliefs = logits.detach().softmax(dim=3)
        chosen = torch.einsum("wpcl,wls->wpcs", beliefs[..., self.outside :], phrases)
        chosen = chosen + beliefs[..., : self.outside] @ self.choices.weight
        clauses = torch.stack([found["start_logits"], found["end_logits"]], dim=2).detach().softmax(dim=3)
        edges = torch.einsum("wpcl,wls->wpcs", clauses, phrases)
        queries = queries + gelu(self.evidence(torch.cat([queries, chosen.flatten(2), edges.flatten(2)], dim=2)))
        return {
            "argument_logits": logits,
            "omitted_logits": self.omitted(queries),
            "phrases": phrases,
            "queries": queries,
        }

    def _start_logits(self, found: Tensors, ends: torch.Tensor) -> torch.Tensor:
        """Score where the phrases that end at these positions start."""
        phrases, allowed = found["phrases"], same_sentence(found["char_sentences"], ends)
        positions = torch.arange(phrases.size(1), device=phrases.device)
        return self.phrase_start(take(phrases, ends), phrases, ends[..., None] - positions, allowed)

    def loss(self, found: Tensors, targets: Tensors) -> torch.Tensor:
        """Any right choice will do, so the loss is that of their summed probability."""
        logits, impossible = found["argument_logits"], torch.finfo(found["argument_logits"].dtype).min
        right = torch.cat([targets["right_choices"], targets["right_ends"]], dim=3) & (logits > impossible)
        missed = logits.logsumexp(dim=3) - only(right, logits).logsumexp(dim=3)
        is_omitted = (targets["omitted"] == 1).to(logits.dtype)
        omitted = binary_cross_entropy_with_logits(found["omitted_logits"], is_omitted, reduction="none")
        omitted = omitted * (targets["omitted"] != IGNORED)
        # Few characters end a phrase, so only those are asked about.
        starts, ends = targets["phrase_starts"].topk(
            max(1, int((targets["phrase_starts"] >= 0).sum(dim=1).max())), dim=1
        )
        start_logits = self._start_logits(found, ends)
        reachable = start_logits.gather(2, starts.clamp(min=0)[..., None])[..., 0] > impossible
        details = omitted.sum(dim=(1, 2)) + summed_loss(start_logits, starts.masked_fill(~reachable, IGNORED))
        return missed.masked_fill(~right.any(dim=3), 0).sum(dim=(1, 2)) + _DETAIL_WEIGHT * details

    def reduce(self, found: Tensors) -> Tensors:
        """Give each case's best choice other than none. Its exophor's index is negative if it is a phrase."""
        beliefs = found["argument_logits"].float().softmax(dim=3)
        best, choice = beliefs[..., 1:].max(dim=3)
        ends = found["argument_logits"][..., self.outside :].argmax(dim=3)
        return {
            "argument_exophors": torch.where(choice < self.outside - 1, choice, -1),
            "argument_starts": self._start_logits(found, ends.flatten(1)).argmax(dim=2).view_as(ends),
            "argument_ends": ends,
            "argument_scores": best,
            "no_argument_scores": beliefs[..., 0],
            "omitted_scores": found["omitted_logits"].float().sigmoid(),
        }
