"""The heads that find the nouns of a text, and link those that name one entity."""

import torch
from torch import nn
from torch.nn.functional import gelu

from zp_hf.models.analyzer.heads.arguments_modeling import NOUN_WEIGHT
from zp_hf.models.analyzer.heads.choosing_modeling import PHRASE_POINTER_SIZE, ChoosingHead, start_logits, start_loss
from zp_hf.models.analyzer.heads.modeling import Head, Pointer, summed_loss
from zp_hf.models.characters import take
from zp_hf.models.modeling import Tensors
from zp_hf.models.settings import AnalyzerSettings


class MentionHead(Head):
    """Marks the last character of each noun, makes the noun's state from it, and finds where its phrase starts."""

    loss_name = "mention_loss"

    def __init__(self, config: AnalyzerSettings) -> None:
        super().__init__(config)
        hidden_size = config.encoder_config.hidden_size
        self.tagger = nn.Linear(hidden_size, 2)
        self.query = nn.Linear(hidden_size, config.query_size)
        self.phrase = nn.Linear(hidden_size, PHRASE_POINTER_SIZE)
        self.phrase_start = Pointer(PHRASE_POINTER_SIZE, PHRASE_POINTER_SIZE, PHRASE_POINTER_SIZE)

    def read(self, states: torch.Tensor) -> Tensors:
        return {"mention_logits": self.tagger(states).float()}

    def forward(self, found: Tensors) -> Tensors:
        states, spans = found["states"], found["mentions"].clamp(min=0)
        queries = gelu(self.query(take(states, spans[..., 1])))
        return {"mention_spans": spans, "mention_queries": queries, "mention_phrases": gelu(self.phrase(states))}

    def loss(self, found: Tensors, targets: Tensors) -> torch.Tensor:
        starts = start_loss(
            self.phrase_start, found["mention_phrases"], found["char_sentences"], targets["mention_firsts"]
        )
        return NOUN_WEIGHT * (summed_loss(found["mention_logits"], targets["mention_tags"]) + NOUN_WEIGHT * starts)

    def reduce(self, found: Tensors) -> Tensors:
        phrases, ends = found["mention_phrases"], found["mention_spans"][..., 1]
        return {"mention_starts": start_logits(self.phrase_start, phrases, found["char_sentences"], ends).argmax(dim=2)}


class EntityHead(ChoosingHead):
    """Chooses for each noun an earlier mention of its entity, an exophor, or nothing."""

    loss_name, prefix = "entity_loss", "entity"

    def __init__(self, config: AnalyzerSettings) -> None:
        super().__init__(config, 1, config.mention_size)
        self.likeness = nn.Linear(config.encoder_config.hidden_size, config.mention_size)

    def forward(self, found: Tensors) -> Tensors:
        """Most links join words that are alike, so both sides also go through one projection."""
        own = self.choose(found, found["mention_queries"], found["mention_spans"], ahead=False)
        words = self.likeness(found["states"])
        alike = take(words, found["mention_spans"][..., 1]) @ words.mT / words.size(2) ** 0.5
        logits = own["entity_logits"]
        added = logits + nn.functional.pad(alike[:, :, None], (self.outside, 0))
        return own | {"entity_logits": torch.where(logits > torch.finfo(logits.dtype).min, added, logits)}

    def loss(self, found: Tensors, targets: Tensors) -> torch.Tensor:
        return NOUN_WEIGHT * super().loss(found, targets)
