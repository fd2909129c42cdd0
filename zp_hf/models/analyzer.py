"""The one-pass analyser: one run of the encoder answers for every predicate in a window."""

from dataclasses import dataclass, replace

import torch
from torch import nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy
from transformers import PreTrainedModel, PreTrainedTokenizerBase
from transformers.utils import ModelOutput

from zp_hf.decoding.analyzer import AnalyzerCodec
from zp_hf.decoding.predicates import find_predicates
from zp_hf.decoding.rows import IMPOSSIBLE, OPTIONS
from zp_hf.encoding.batching import IGNORED
from zp_hf.encoding.targets import CHOICES
from zp_hf.labels import SLOT_VALUES, SLOTS
from zp_hf.models.base import ZeroPronounModel
from zp_hf.models.characters import Neighbourhood, take
from zp_hf.models.configuration import ZeroPronounAnalyzerConfig
from zp_hf.models.pointers import ArgumentHead, Pointer

_DETAIL_WEIGHT = 0.3  # of the losses for whether an argument is omitted and where its phrase starts


@dataclass
class AnalyzerOutput(ModelOutput):
    """Tensors are by window, then by predicate. `predicates` has first and last positions, and -1 for padding.

    `phrase_starts` has, for each case, the first position of the best phrase. A loss term is each window's share,
    scaled so that the mean over windows is the loss for one predicate.
    """

    loss: torch.Tensor | None = None
    predicates: torch.Tensor | None = None
    start_logits: torch.Tensor | None = None
    end_logits: torch.Tensor | None = None
    class_logits: torch.Tensor | None = None
    argument_logits: torch.Tensor | None = None
    omitted_logits: torch.Tensor | None = None
    phrase_starts: torch.Tensor | None = None
    phrase_states: torch.Tensor | None = None
    span_loss: torch.Tensor | None = None
    class_loss: torch.Tensor | None = None
    predicate_loss: torch.Tensor | None = None
    argument_loss: torch.Tensor | None = None


class ZeroPronounAnalyzer(ZeroPronounModel):
    """Finds the predicates of a text, and for each its clause, its zero pronouns and its arguments.

    `zp_hf.pipeline` and `ZeroPronounTrainer` make its inputs.
    """

    config: ZeroPronounAnalyzerConfig

    def __init__(self, config: ZeroPronounAnalyzerConfig, backbone: PreTrainedModel | None = None) -> None:
        super().__init__(config, backbone)
        hidden_size = config.encoder_config.hidden_size
        self.neighbourhood = Neighbourhood(hidden_size, config.character_size, config.character_layers)
        self.tagger = nn.Linear(hidden_size, 3)
        self.query = nn.Linear(2 * hidden_size, config.query_size)
        self.clause_start = Pointer(config.query_size, hidden_size, config.pointer_size)
        self.clause_end = Pointer(config.query_size, hidden_size, config.pointer_size)
        self.dropout = nn.Dropout(config.classifier_dropout)
        self.classifier = nn.Linear(config.query_size, len(SLOTS) * len(SLOT_VALUES))
        size = config.argument_size
        self.arguments = ArgumentHead(config.query_size, hidden_size, size) if size else None
        self.post_init()

    def codec(self, tokenizer: PreTrainedTokenizerBase) -> AnalyzerCodec:
        return AnalyzerCodec(tokenizer, self.config)

    def read(
        self,
        input_ids: torch.Tensor,
        attention_mask: torch.Tensor,
        char_tokens: torch.Tensor,
        char_ids: torch.Tensor,
        char_places: torch.Tensor,
        char_sentences: torch.Tensor,
    ) -> tuple[torch.Tensor, torch.Tensor]:
        """Give each character's state, and its scores for being outside, first in or inside a predicate."""
        states = self.backbone(input_ids=input_ids, attention_mask=attention_mask).last_hidden_state
        states = self.characters(states, char_tokens, char_ids, char_places)
        states = self.neighbourhood(states, char_ids, char_sentences >= 0).to(self.tagger.weight.dtype)
        with torch.autocast(states.device.type, enabled=False):  # bf16 would round near scores to ties
            return states, self.tagger(states)

    def answer(self, states: torch.Tensor, char_sentences: torch.Tensor, predicates: torch.Tensor) -> AnalyzerOutput:
        """Score the clause, the zero pronouns and the arguments of each predicate."""
        with torch.autocast(states.device.type, enabled=False):
            spans = predicates.clamp(min=0)
            first, last = spans.unbind(2)
            queries = nn.functional.gelu(self.query(torch.cat([take(states, first), take(states, last)], dim=2)))
            positions = torch.arange(states.size(1), device=states.device)
            same_sentence = char_sentences[:, None] == char_sentences.gather(1, first)[..., None]
            start_logits = self.clause_start(queries, states, first[..., None] - positions, same_sentence)
            end_logits = self.clause_end(queries, states, positions - last[..., None], same_sentence)
            output = AnalyzerOutput(None, predicates, start_logits, end_logits)
            if self.arguments is not None:
                clause_logits = torch.stack([start_logits, end_logits], dim=2)
                logits, omitted, phrases, queries = self.arguments(
                    queries, states, char_sentences, spans, clause_logits
                )
                ends = logits[..., len(CHOICES) :].argmax(dim=3)
                with torch.no_grad():
                    starts = self.arguments.starts(phrases, char_sentences, ends.flatten(1)).argmax(dim=2).view_as(ends)
                output = replace(
                    output, argument_logits=logits, omitted_logits=omitted, phrase_starts=starts, phrase_states=phrases
                )
            class_logits = self.classifier(self.dropout(queries)).unflatten(2, (len(SLOTS), len(SLOT_VALUES)))
        return replace(output, class_logits=class_logits)

    def forward(
        self,
        input_ids: torch.Tensor,
        attention_mask: torch.Tensor,
        char_tokens: torch.Tensor,
        char_ids: torch.Tensor,
        char_places: torch.Tensor,
        char_sentences: torch.Tensor,
        predicates: torch.Tensor | None = None,
        **targets: torch.Tensor,
    ) -> AnalyzerOutput:
        """Answer for the given `predicates`, or else for those that the tagger finds. `targets` add the losses."""
        states, tag_logits = self.read(input_ids, attention_mask, char_tokens, char_ids, char_places, char_sentences)
        if predicates is None:
            arrays = (tag_logits.float().numpy(force=True), char_sentences.numpy(force=True))
            found = find_predicates(*arrays, self.config.search_tags)
            predicates = torch.from_numpy(found).to(states.device)
        output = self.answer(states, char_sentences, predicates)
        if not targets:
            return output

        scale = len(states) / (predicates[..., 0] >= 0).sum().clamp(min=1)
        span_loss = _summed_loss(output["start_logits"], targets["start_positions"])
        span_loss = scale * (span_loss + _summed_loss(output["end_logits"], targets["end_positions"]))
        class_loss = scale * _summed_loss(output["class_logits"], targets["labels"])
        others = {"predicate_loss": scale * _summed_loss(tag_logits, targets["tags"])}
        if self.arguments is not None:
            with torch.autocast(states.device.type, enabled=False):
                others["argument_loss"] = scale * _argument_loss(self.arguments, output, char_sentences, targets)
        loss = (self.weigh(span_loss, class_loss) + sum(others.values())).mean()
        return replace(output, loss=loss, span_loss=span_loss, class_loss=class_loss, **others)

    @staticmethod
    def reduce(output: AnalyzerOutput) -> torch.Tensor:
        """Give for each predicate the row that `zp_hf.decoding.rows` describes."""
        columns = [output["predicates"], best_pronouns(output["class_logits"])]
        for logits in (output["start_logits"], output["end_logits"]):
            scores = nn.functional.pad(logits.float().log_softmax(dim=2), (0, OPTIONS), value=IMPOSSIBLE)
            columns += scores.clamp(min=IMPOSSIBLE).topk(OPTIONS, dim=2)
        if output.argument_logits is not None:
            beliefs = output.argument_logits.float().softmax(dim=3)
            best, choice = beliefs[..., 1:].max(dim=3)
            parts = (choice + 1, output["phrase_starts"], best, beliefs[..., 0], output["omitted_logits"].sigmoid())
            columns.append(torch.stack([part.float() for part in parts], dim=3).flatten(2))
        return torch.cat([column.float() for column in columns], dim=2)


def best_pronouns(class_logits: torch.Tensor) -> torch.Tensor:
    """Fill the slots in the most probable way that leaves at least one filled.

    Gives the log odds of that against all being empty, then each slot's value, then each value's probability.
    """
    scores = class_logits.float().log_softmax(dim=-1)
    best, value = scores[..., 1:].max(dim=-1)
    gain = best - scores[..., 0]
    filled = (gain > 0) | (torch.arange(gain.size(-1), device=gain.device) == gain.argmax(dim=-1, keepdim=True))
    return torch.cat([(gain * filled).sum(dim=-1, keepdim=True), ((value + 1) * filled).float(), best.exp()], dim=-1)


def _argument_loss(
    head: ArgumentHead, output: AnalyzerOutput, char_sentences: torch.Tensor, targets: dict[str, torch.Tensor]
) -> torch.Tensor:
    """Any right choice will do, so the loss is that of their summed probability."""
    logits, impossible = output["argument_logits"], torch.finfo(output["argument_logits"].dtype).min
    right = torch.cat([targets["right_choices"], targets["right_ends"]], dim=3) & (logits > impossible)
    missed = logits.logsumexp(dim=3) - logits.masked_fill(~right, impossible).logsumexp(dim=3)
    is_omitted = (targets["omitted"] == 1).to(logits.dtype)
    omitted = binary_cross_entropy_with_logits(output["omitted_logits"], is_omitted, reduction="none")
    omitted = omitted * (targets["omitted"] != IGNORED)
    # Few characters end a phrase, so only those are asked about.
    starts, ends = targets["phrase_starts"].topk(max(1, int((targets["phrase_starts"] >= 0).sum(dim=1).max())), dim=1)
    start_logits = head.starts(output["phrase_states"], char_sentences, ends)
    reachable = start_logits.gather(2, starts.clamp(min=0)[..., None])[..., 0] > impossible
    details = omitted.sum(dim=(1, 2)) + _summed_loss(start_logits, starts.masked_fill(~reachable, IGNORED))
    return missed.masked_fill(~right.any(dim=3), 0).sum(dim=(1, 2)) + _DETAIL_WEIGHT * details


def _summed_loss(logits: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
    """Sum each window's cross-entropy over the last axis of `logits`."""
    return cross_entropy(logits.flatten(0, -2), targets.flatten(), reduction="none").view(len(logits), -1).sum(dim=1)
