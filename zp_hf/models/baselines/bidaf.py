"""BiDAF (Seo et al., 2017), the reading model of Takahashi et al., as an encoder under the QA model's span head.

It gives each context word the states `[G; M; M2]`, from which that head scores starts and ends. `[CLS]` counts as the
context's first word, so that it can stand for "no answer".
"""

from typing import Any

import torch
from torch import nn
from transformers import PreTrainedConfig, PreTrainedModel, initialization
from transformers.modeling_outputs import BaseModelOutput

from zp_hf.encoding.tokens import CHARACTER_IDS
from zp_hf.models.characters import take

WORD_LENGTH = 8
"""The characters of a word that its convolution reads."""


class BidafConfig(PreTrainedConfig):
    """`width` is the paper's d. `hidden_size`, the width of the output, follows from it."""

    model_type = "zp_hf_bidaf"

    vocab_size: int = 5
    word_size: int = 100
    letter_size: int = 32
    width: int = 100
    dropout: float | int = 0.2
    type_vocab_size: int = 2

    @property
    def hidden_size(self) -> int:
        return 12 * self.width


class WordEmbedding(nn.Module):
    """A word's vector, beside a convolution over its spelling."""

    def __init__(self, config: BidafConfig) -> None:
        super().__init__()
        self.embedding_dim = config.word_size + config.width
        self.words = nn.Embedding(config.vocab_size, config.word_size)
        self.spellings = nn.Buffer(torch.zeros(config.vocab_size, WORD_LENGTH, dtype=torch.long))
        self.letters = nn.Embedding(CHARACTER_IDS, config.letter_size)
        self.convolution = nn.Conv1d(config.letter_size, config.width, 3)

    def forward(self, input_ids: torch.Tensor) -> torch.Tensor:
        distinct, places = input_ids.unique(return_inverse=True)
        spelt = self.convolution(self.letters(self.spellings[distinct]).mT).relu().amax(dim=2)
        return torch.cat([self.words(input_ids), spelt[places]], dim=2)


class BothWays(nn.Module):
    """A bidirectional LSTM that padding does not reach. Packed sequences would do that too, but slowly on a CPU."""

    def __init__(self, inputs: int, width: int) -> None:
        super().__init__()
        self.ahead, self.back = (nn.LSTM(inputs, width, batch_first=True) for _ in range(2))

    def forward(self, states: torch.Tensor, real: torch.Tensor) -> torch.Tensor:
        mirrored = (real.sum(dim=1, keepdim=True) - 1 - torch.arange(real.size(1), device=real.device)) % real.size(1)
        return torch.cat([self.ahead(states)[0], take(self.back(take(states, mirrored))[0], mirrored)], dim=2)


class BidafModel(PreTrainedModel):
    """Reads `[CLS] question [SEP] context [SEP]`, which the type IDs tell apart."""

    config: BidafConfig
    _supports_sdpa = True  # it has no attention of that kind, and so works under any setting

    def __init__(self, config: BidafConfig) -> None:
        super().__init__(config)
        width, self.embeddings = config.width, WordEmbedding(config)
        size = self.embeddings.embedding_dim
        self.highways = nn.ModuleList(nn.Linear(size, 2 * size) for _ in range(2))
        self.contextual = BothWays(size, width)
        self.own_scores = nn.Linear(2 * width, 2, bias=False)
        self.products = nn.Linear(2 * width, 1, bias=False)
        self.modelling = nn.ModuleList([BothWays(8 * width, width), BothWays(2 * width, width)])
        self.ending = BothWays(2 * width, width)
        self.dropout = nn.Dropout(config.dropout)
        self.post_init()

    @torch.no_grad()
    def _init_weights(self, module: nn.Module) -> None:
        """Nothing here is normalised, so the small weights that suit a transformer would let no signal through."""
        if isinstance(module, nn.Embedding):
            initialization.normal_(module.weight, std=0.5)
        elif isinstance(module, nn.Linear | nn.Conv1d | nn.LSTM):
            for weight in module.parameters():
                (initialization.xavier_uniform_ if weight.dim() > 1 else initialization.zeros_)(weight)

    def get_input_embeddings(self) -> WordEmbedding:
        return self.embeddings

    def forward(
        self, inputs_embeds: torch.Tensor, attention_mask: torch.Tensor, token_type_ids: torch.Tensor, **_: Any
    ) -> BaseModelOutput:
        words = inputs_embeds
        for highway in self.highways:
            gate, changed = highway(self.dropout(words)).chunk(2, dim=2)
            words = words + gate.sigmoid() * (changed.relu() - words)
        is_context = token_type_ids > 0
        is_context[:, 0] = True
        (context, in_context, order), (question, in_question, _order) = (
            self._read(words, chosen & attention_mask.bool()) for chosen in (is_context, ~is_context)
        )

        # The similarity w · [h; u; h ∘ u], without building a vector for each pair
        own, asked = self.own_scores(context)[..., :1], self.own_scores(question)[..., 1:].mT
        similarity = own + asked + (context * self.products.weight) @ question.mT
        similarity = similarity.masked_fill(~in_question[:, None], -torch.inf)
        attended = similarity.softmax(dim=2) @ question
        salient = similarity.amax(dim=2).masked_fill(~in_context, -torch.inf).softmax(dim=1)[:, None] @ context
        aware = modelled = torch.cat([context, attended, context * attended, context * salient], dim=2)
        for layer in self.modelling:
            modelled = layer(self.dropout(modelled), in_context)
        states = self.dropout(torch.cat([aware, modelled, self.ending(self.dropout(modelled), in_context)], dim=2))
        whole = states.new_zeros(*words.shape[:2], states.size(2))
        return BaseModelOutput(whole.scatter(1, order[..., None].expand_as(states), states))

    def _read(self, words: torch.Tensor, chosen: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
        """Move the chosen words to the front, and give their states, which are real, and where each came from."""
        order = (~chosen).long().argsort(dim=1, stable=True)[:, : int(chosen.sum(dim=1).max())]
        real = chosen.gather(1, order)
        return self.contextual(self.dropout(take(words, order)), real), real, order
