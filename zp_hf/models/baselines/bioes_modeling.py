"""The sequence-labelling baseline of Iwata et al., section 4.3."""

from collections.abc import Iterable
from dataclasses import dataclass

import torch
from torch import nn
from torch.nn.functional import cross_entropy
from transformers import PreTrainedModel, PreTrainedTokenizerBase
from transformers.utils import ModelOutput

from zp_hf.models.baselines.bioes_processing import BioesProcessor
from zp_hf.models.configuration import ZeroPronounTaggerConfig
from zp_hf.models.modeling import Tensors, ZeroPronounModel


@dataclass
class TaggerOutput(ModelOutput):
    """`class_loss` is each window's, summed over its characters."""

    loss: torch.Tensor | None = None
    logits: torch.Tensor | None = None
    class_loss: torch.Tensor | None = None


class ZeroPronounTagger(ZeroPronounModel):
    """Tags the characters of each predicate with its zero pronoun class, in BIOES form, and all others with O."""

    config: ZeroPronounTaggerConfig

    def __init__(self, config: ZeroPronounTaggerConfig, backbone: PreTrainedModel | None = None) -> None:
        super().__init__(config, backbone)
        self.dropout = nn.Dropout(config.classifier_dropout)
        self.classifier = nn.Linear(config.encoder_config.hidden_size, 1 + 4 * (config.num_labels - 1))
        self.post_init()

    def processor(self, tokenizer: PreTrainedTokenizerBase) -> BioesProcessor:
        return BioesProcessor(tokenizer, self.config)

    def add_labels(self, labels: Iterable[str]) -> None:
        self.config.add_labels(labels)
        self.classifier = self._widened(self.classifier, 1 + 4 * (self.config.num_labels - 1))

    def forward(
        self,
        input_ids: torch.Tensor,
        attention_mask: torch.Tensor,
        char_tokens: torch.Tensor,
        char_ids: torch.Tensor,
        char_places: torch.Tensor,
        labels: torch.Tensor | None = None,
    ) -> TaggerOutput:
        states = self.backbone(input_ids=input_ids, attention_mask=attention_mask).last_hidden_state
        logits = self.classifier(self.dropout(self.characters(states, char_tokens, char_ids, char_places))).float()
        if labels is None:
            return TaggerOutput(logits=logits)
        losses = cross_entropy(logits.mT, labels, reduction="none").sum(dim=1)
        return TaggerOutput(losses.mean(), logits, losses)

    def reduce(self, output: TaggerOutput) -> Tensors:
        """Give each character's best tag and its probability."""
        probability, tag = output["logits"].softmax(dim=2).max(dim=2)
        return {"tags": tag, "scores": probability}
