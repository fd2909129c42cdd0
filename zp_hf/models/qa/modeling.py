"""Zero pronoun identification as span QA: Iwata, Watanabe and Nagata (2021), section 3."""

from collections.abc import Iterable
from dataclasses import dataclass

import torch
from torch import nn
from torch.nn.functional import cross_entropy
from transformers import PreTrainedModel, PreTrainedTokenizerBase, initialization
from transformers.utils import ModelOutput

from zp_hf.models.configuration import ZeroPronounQAConfig
from zp_hf.models.modeling import Tensors, ZeroPronounModel
from zp_hf.models.qa.processing import SpanProcessor
from zp_hf.models.qa.reading import span_processor


@dataclass
class ZeroPronounQAOutput(ModelOutput):
    """Span logits have one column for each position: `[CLS]`, then the characters. Loss terms are for each window."""

    loss: torch.Tensor | None = None
    start_logits: torch.Tensor | None = None
    end_logits: torch.Tensor | None = None
    class_logits: torch.Tensor | None = None
    span_loss: torch.Tensor | None = None
    class_loss: torch.Tensor | None = None


class BertForZeroPronounQA(ZeroPronounModel):
    """Any text encoder, with a QA span head that finds the clause and a `[CLS]` head that names its zero pronouns.

    `zp_hf.pipeline` and `ZeroPronounTrainer` make its inputs.
    """

    config: ZeroPronounQAConfig

    def __init__(self, config: ZeroPronounQAConfig, backbone: PreTrainedModel | None = None) -> None:
        super().__init__(config, backbone)
        hidden_size = config.encoder_config.hidden_size
        self.predicate_marker = nn.Parameter(torch.empty(self.get_input_embeddings().embedding_dim))
        self.qa_outputs = nn.Linear(hidden_size, 2)
        self.dropout = nn.Dropout(config.classifier_dropout)
        self.classifier = None if config.detection_only else nn.Linear(hidden_size, config.num_labels)
        self.post_init()

    def processor(self, tokenizer: PreTrainedTokenizerBase) -> SpanProcessor:
        return span_processor(tokenizer, self.config)

    def reduce(self, output: ZeroPronounQAOutput) -> Tensors:
        return reduce_logits(output["start_logits"], output["end_logits"], output.get("class_logits"))

    def add_labels(self, labels: Iterable[str]) -> None:
        self.config.add_labels(labels)
        if self.classifier is not None:
            self.classifier = self._widened(self.classifier, self.config.num_labels)

    @torch.no_grad()
    def _init_weights(self, module: nn.Module) -> None:
        super()._init_weights(module)
        if module is self:
            initialization.normal_(self.predicate_marker, std=0.05)

    def forward(
        self,
        input_ids: torch.Tensor,
        attention_mask: torch.Tensor,
        predicate_mask: torch.Tensor,
        char_tokens: torch.Tensor,
        char_ids: torch.Tensor,
        char_places: torch.Tensor,
        start_mask: torch.Tensor,
        end_mask: torch.Tensor,
        token_type_ids: torch.Tensor | None = None,
        start_positions: torch.Tensor | None = None,
        end_positions: torch.Tensor | None = None,
        labels: torch.Tensor | None = None,
    ) -> ZeroPronounQAOutput:
        """Compute the paper's equations 1 and 3 to 6. Equation 2 is in `reduce_logits`."""
        embeddings = self.get_input_embeddings()(input_ids) + predicate_mask[..., None] * self.predicate_marker
        types = {} if token_type_ids is None else {"token_type_ids": token_type_ids}
        states = self.backbone(inputs_embeds=embeddings, attention_mask=attention_mask, **types).last_hidden_state

        with torch.autocast(states.device.type, enabled=False):  # bf16 would round near scores to ties
            states = states.to(self.qa_outputs.weight.dtype)
            span_logits = self.qa_outputs(self.characters(states, char_tokens, char_ids, char_places))  # (1)
            start_logits = span_logits[..., 0].masked_fill(~start_mask, -torch.inf)
            end_logits = span_logits[..., 1].masked_fill(~end_mask, -torch.inf)
            class_logits = None if self.classifier is None else self.classifier(self.dropout(states[:, 0]))  # (4), (5)

        if start_positions is None or end_positions is None or labels is None:
            return ZeroPronounQAOutput(start_logits=start_logits, end_logits=end_logits, class_logits=class_logits)

        span_loss = cross_entropy(start_logits, start_positions, reduction="none")  # (3)
        span_loss = span_loss + cross_entropy(end_logits, end_positions, reduction="none")
        class_loss = None if class_logits is None else cross_entropy(class_logits, labels, reduction="none")
        loss = span_loss if class_loss is None else self.weigh(span_loss, class_loss)  # (6)
        return ZeroPronounQAOutput(loss.mean(), start_logits, end_logits, class_logits, span_loss, class_loss)


def reduce_logits(start: torch.Tensor, end: torch.Tensor, classes: torch.Tensor | None) -> Tensors:
    """Give for each window: the margin, the start and end position, the best class but `none`, and its probability.

    Without classes, the probability is the span's.
    The span has the highest `log S_i + log E_j` with `i <= j` (equation 2). The softmax's denominators cancel in the
    margin, so logits will do.
    """
    start, end = start.float(), end.float()
    null = start[:, 0] + end[:, 0]
    positions = torch.arange(start.size(1), device=start.device)
    ordered = (positions[:, None] <= positions) & (positions[:, None] > 0)
    best_start, start_at = torch.where(ordered, start[..., None], -torch.inf).max(dim=1)
    score, end_at = (best_start + end).max(dim=1)
    end_at = end_at.clamp(min=1)  # where no window has a character
    start_at = start_at.gather(1, end_at.clamp(max=start.size(1) - 1)[:, None])[:, 0].clamp(min=1)
    probability, label = (score - start.logsumexp(dim=1) - end.logsumexp(dim=1)).exp(), torch.zeros_like(end_at)
    if classes is not None and classes.size(1) > 1:
        probability, label = classes.float().softmax(dim=1)[:, 1:].max(dim=1)
        label = label + 1
    return {"margins": score - null, "starts": start_at, "ends": end_at, "classes": label, "scores": probability}
