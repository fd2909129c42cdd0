"""The one-pass analyser: one run of the encoder answers for every predicate in a window."""

from collections.abc import Iterable
from typing import Any

import torch
from torch import nn
from transformers import PreTrainedModel, PreTrainedTokenizerBase

from zp_hf.models.analyzer.heads.arguments_modeling import ArgumentHead, NounHead
from zp_hf.models.analyzer.heads.clause_modeling import ClauseHead
from zp_hf.models.analyzer.heads.mentions_modeling import EntityHead, MentionHead
from zp_hf.models.analyzer.heads.modeling import Head
from zp_hf.models.analyzer.heads.predicates_modeling import PredicateHead
from zp_hf.models.analyzer.heads.pronouns_modeling import PronounHead
from zp_hf.models.analyzer.processing import ANCHORS, AnalyzerProcessor, heads_of
from zp_hf.models.characters import Neighbourhood, take
from zp_hf.models.configuration import ZeroPronounAnalyzerConfig
from zp_hf.models.modeling import Tensors, ZeroPronounModel
from zp_hf.stored import ANALYZER_WEIGHTS

HEADS: dict[str, type[Head]] = {
    "predicates": PredicateHead,
    "clause": ClauseHead,
    "mentions": MentionHead,
    "entities": EntityHead,
    "nouns": NounHead,
    "arguments": ArgumentHead,
    "zero_pronouns": PronounHead,
}


class ZeroPronounAnalyzer(ZeroPronounModel):
    """Finds the predicates of a text, and for each its clause, its zero pronouns and its arguments.

    `zp_hf.pipeline` and `ZeroPronounTrainer` make its inputs.
    """

    config: ZeroPronounAnalyzerConfig
    renamed_weights = ANALYZER_WEIGHTS

    def __init__(self, config: ZeroPronounAnalyzerConfig, backbone: PreTrainedModel | None = None) -> None:
        super().__init__(config, backbone)
        hidden_size = config.encoder_config.hidden_size
        self.neighbourhood = Neighbourhood(hidden_size, config.character_size, config.character_layers)
        self.query = nn.Linear(2 * hidden_size, config.query_size)
        self.heads = nn.ModuleDict({name: HEADS[name](config) for name in heads_of(config)})
        self.post_init()

    def processor(self, tokenizer: PreTrainedTokenizerBase) -> AnalyzerProcessor:
        return AnalyzerProcessor(tokenizer, self.config)

    def add_heads(self, names: Iterable[str]) -> None:
        """Give the model new weights for those of these layers that it lacks."""
        self.config.heads = list(dict.fromkeys([*self.config.heads, *names]))
        for name in heads_of(self.config):
            if name not in self.heads:
                self.heads[name] = HEADS[name](self.config).apply(self._init_weights).to(self.device)

    def _heads(self) -> list[Any]:
        return [self.heads[name] for name in heads_of(self.config)]

    def read(  # type: ignore[override]
        self,
        input_ids: torch.Tensor,
        attention_mask: torch.Tensor,
        char_tokens: torch.Tensor,
        char_ids: torch.Tensor,
        char_places: torch.Tensor,
        char_sentences: torch.Tensor,
    ) -> Tensors:
        """The first graph gives each character's state, and the scores that need no predicate."""
        states = self.backbone(input_ids=input_ids, attention_mask=attention_mask).last_hidden_state
        states = self.characters(states, char_tokens, char_ids, char_places)
        states = self.neighbourhood(states, char_ids, char_sentences >= 0).to(self.characters.norm.weight.dtype)
        with torch.autocast(states.device.type, enabled=False):  # bf16 would round near scores to ties
            return {"states": states} | {name: own for head in self._heads() for name, own in head.read(states).items()}

    def answer(
        self,
        states: torch.Tensor,
        char_sentences: torch.Tensor,
        predicates: torch.Tensor,
        mentions: torch.Tensor | None = None,
    ) -> Tensors:
        """The second graph takes the first and last positions of predicates and nouns. Padding is -1."""
        return self._reduce_heads(self._score(states, char_sentences, predicates, mentions))

    def _score(
        self,
        states: torch.Tensor,
        char_sentences: torch.Tensor,
        predicates: torch.Tensor,
        mentions: torch.Tensor | None = None,
    ) -> Tensors:
        spans = predicates.clamp(min=0)
        queries = nn.functional.gelu(self.query(torch.cat([take(states, edge) for edge in spans.unbind(2)], dim=2)))
        found = {"states": states, "char_sentences": char_sentences, "spans": spans, "queries": queries}
        found |= {"predicates": predicates} | ({} if mentions is None else {"mentions": mentions})
        for head in self._heads():
            found |= head(found)
        return found

    def _reduce_heads(self, found: Tensors) -> Tensors:
        return {name: array for head in self._heads() for name, array in head.reduce(found).items()}

    def reduce(self, output: Tensors) -> Tensors:
        return {name: output[name] for name in ANCHORS if name in output} | self._reduce_heads(output)

    def forward(
        self,
        input_ids: torch.Tensor,
        attention_mask: torch.Tensor,
        char_tokens: torch.Tensor,
        char_ids: torch.Tensor,
        char_places: torch.Tensor,
        char_sentences: torch.Tensor,
        predicates: torch.Tensor,
        mentions: torch.Tensor | None = None,
        **targets: torch.Tensor,
    ) -> Tensors:
        """Give all the heads' scores for the given predicates. `targets` add the losses.

        A head's loss is each window's share, scaled so that the mean over windows is the loss for one predicate.
        """
        found = self.read(input_ids, attention_mask, char_tokens, char_ids, char_places, char_sentences)
        with torch.autocast(input_ids.device.type, enabled=False):
            found |= self._score(found["states"], char_sentences, predicates, mentions)
            if not targets:
                return found
            scale = len(predicates) / (predicates[..., 0] >= 0).sum().clamp(min=1)
            losses = {head.loss_name: scale * head.loss(found, targets) for head in self._heads()}
        return {"loss": self.weigh(**losses).mean()} | found | losses
