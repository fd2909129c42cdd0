"""The one-pass analyser: one run of the encoder answers for every predicate in a window."""

from dataclasses import dataclass

import torch
from torch import nn
from torch.nn.functional import cross_entropy
from transformers import PreTrainedModel, PreTrainedTokenizerBase
from transformers.utils import ModelOutput

from zp_hf.encoding.passages import INSIDE, OUTSIDE
from zp_hf.encoding.tokens import CHARACTER_IDS
from zp_hf.labels import SLOT_VALUES, SLOTS
from zp_hf.models.analyzer_codec import AnalyzerCodec
from zp_hf.models.base import ZeroPronounModel
from zp_hf.models.configuration import ZeroPronounAnalyzerConfig

_DISTANCES = 32
_KERNEL = 5


@dataclass
class AnalyzerOutput(ModelOutput):
    """Tensors are by window, then by predicate. `predicates` has first and last positions, and -1 for padding.

    A loss term is each window's share, scaled so that the mean over windows is the loss for one predicate.
    """

    loss: torch.Tensor | None = None
    predicates: torch.Tensor | None = None
    start_logits: torch.Tensor | None = None
    end_logits: torch.Tensor | None = None
    class_logits: torch.Tensor | None = None
    span_loss: torch.Tensor | None = None
    class_loss: torch.Tensor | None = None
    predicate_loss: torch.Tensor | None = None


class Pointer(nn.Module):
    """Scores each character for each predicate, by their states and by how far apart they are."""

    def __init__(self, query_size: int, hidden_size: int, size: int) -> None:
        super().__init__()
        self.query = nn.Linear(query_size, size)
        self.key = nn.Linear(hidden_size, size)
        self.distance = nn.Linear(query_size, _DISTANCES)

    def forward(
        self, queries: torch.Tensor, states: torch.Tensor, distances: torch.Tensor, allowed: torch.Tensor
    ) -> torch.Tensor:
        buckets = (distances.clamp(min=0) + 1).log().mul(6).long().clamp(max=_DISTANCES - 1)
        scores = self.query(queries) @ self.key(states).mT / self.key.out_features**0.5
        scores = scores + self.distance(queries).gather(2, buckets)
        return scores.masked_fill(~allowed | (distances < 0), torch.finfo(scores.dtype).min)


class Neighbourhood(nn.Module):
    """Lets each character see those around it, which word boundaries depend on and token states blur."""

    def __init__(self, hidden_size: int, size: int, layers: int) -> None:
        super().__init__()
        self.down = nn.Linear(hidden_size, size)
        self.identities = nn.Embedding(CHARACTER_IDS, size)
        self.identity_norm = nn.LayerNorm(size)
        self.convolutions = nn.ModuleList(nn.Linear(_KERNEL * size, size) for _ in range(layers))
        self.up = nn.Linear(size, hidden_size)

    def forward(self, states: torch.Tensor, char_ids: torch.Tensor, real: torch.Tensor) -> torch.Tensor:
        local = self.down(states) + self.identity_norm(self.identities(char_ids))
        for convolution in self.convolutions:
            padded = nn.functional.pad(local * real[..., None], (0, 0, _KERNEL // 2, _KERNEL // 2))
            around = torch.cat([padded[:, shift : shift + local.size(1)] for shift in range(_KERNEL)], dim=2)
            local = local + nn.functional.gelu(convolution(around))
        return states + self.up(local)


class ZeroPronounAnalyzer(ZeroPronounModel):
    """Finds the predicates of a text, and for each its clause and the type of zero pronoun in each role.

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
        self.post_init()

    def codec(self, tokenizer: PreTrainedTokenizerBase) -> AnalyzerCodec:
        return AnalyzerCodec(tokenizer, self.config)

    def forward(
        self,
        input_ids: torch.Tensor,
        attention_mask: torch.Tensor,
        char_tokens: torch.Tensor,
        char_ids: torch.Tensor,
        char_places: torch.Tensor,
        char_sentences: torch.Tensor,
        predicates: torch.Tensor | None = None,
        tags: torch.Tensor | None = None,
        start_positions: torch.Tensor | None = None,
        end_positions: torch.Tensor | None = None,
        labels: torch.Tensor | None = None,
    ) -> AnalyzerOutput:
        """Answer for the given `predicates`, or else for those that the tagger finds."""
        states = self.backbone(input_ids=input_ids, attention_mask=attention_mask).last_hidden_state
        states = self.characters(states, char_tokens, char_ids, char_places)
        states = self.neighbourhood(states, char_ids, char_sentences >= 0)
        with torch.autocast(states.device.type, enabled=False):  # bf16 would round near scores to ties
            states = states.to(self.tagger.weight.dtype)
            tag_logits = self.tagger(states)
            if predicates is None:
                predicates = find_predicates(tag_logits, char_sentences)
            first, last = predicates.clamp(min=0).unbind(2)
            window = torch.arange(len(states), device=states.device)[:, None]
            queries = nn.functional.gelu(self.query(torch.cat([states[window, first], states[window, last]], dim=2)))
            positions = torch.arange(states.size(1), device=states.device)
            same_sentence = char_sentences[:, None] == char_sentences[window, first][..., None]
            start_logits = self.clause_start(queries, states, first[..., None] - positions, same_sentence)
            end_logits = self.clause_end(queries, states, positions - last[..., None], same_sentence)
            class_logits = self.classifier(self.dropout(queries)).unflatten(2, (len(SLOTS), len(SLOT_VALUES)))

        if tags is None or start_positions is None or end_positions is None or labels is None:
            return AnalyzerOutput(None, predicates, start_logits, end_logits, class_logits)

        scale = len(states) / (predicates[..., 0] >= 0).sum().clamp(min=1)
        span_loss = scale * (_summed_loss(start_logits, start_positions) + _summed_loss(end_logits, end_positions))
        class_loss = scale * _summed_loss(class_logits, labels)
        predicate_loss = scale * _summed_loss(tag_logits, tags)
        loss = (self.weigh(span_loss, class_loss) + predicate_loss).mean()
        return AnalyzerOutput(
            loss, predicates, start_logits, end_logits, class_logits, span_loss, class_loss, predicate_loss
        )


def find_predicates(tag_logits: torch.Tensor, char_sentences: torch.Tensor) -> torch.Tensor:
    """Give the first and last position of each run of predicate tags. No run leaves its sentence."""
    tags = tag_logits.argmax(dim=2).masked_fill(char_sentences < 0, OUTSIDE)
    tagged = tags != OUTSIDE
    joined = (tags[:, 1:] == INSIDE) & tagged[:, :-1] & (char_sentences[:, 1:] == char_sentences[:, :-1])
    edges = (tagged & ~nn.functional.pad(joined, (1, 0)), tagged & ~nn.functional.pad(joined, (0, 1)))
    counts = edges[0].sum(dim=1)
    found = tags.new_full((len(tags), max(1, int(counts.max())), 2), -1)
    slots = torch.arange(found.size(1), device=tags.device) < counts[:, None]
    found[slots] = torch.stack([edge.nonzero()[:, 1] for edge in edges], dim=1)
    return found


def _summed_loss(logits: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
    """Sum each window's cross-entropy over the last axis of `logits`."""
    return cross_entropy(logits.flatten(0, -2), targets.flatten(), reduction="none").view(len(logits), -1).sum(dim=1)
