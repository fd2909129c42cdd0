"""Train only the rows of a token embedding that the training data uses.

A multilingual vocabulary has 250,000 rows, four fifths of a small encoder's weights, and Japanese uses few of them.
The other rows never get a gradient, yet would be zeroed, clipped, synchronised and stepped on every batch.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import torch
from torch import nn
from torch.nn.functional import embedding
from transformers import PreTrainedModel


class UsedEmbeddings(nn.Module):
    """Stands in for an `nn.Embedding`. It looks up every token, and its state dict is that of the whole table."""

    slots: torch.Tensor
    used: torch.Tensor

    def __init__(self, table: nn.Embedding, used: Sequence[int]) -> None:
        super().__init__()
        self.weight = nn.Parameter(table.weight.data, requires_grad=False)
        self.register_buffer("used", torch.tensor(used, device=self.weight.device), persistent=False)
        slots = torch.full((table.num_embeddings,), -1, device=self.weight.device)
        slots[self.used] = torch.arange(len(used), device=slots.device)
        self.register_buffer("slots", slots, persistent=False)
        self.rows = nn.Parameter(self.weight[self.used])

    def forward(self, input_ids: torch.Tensor) -> torch.Tensor:
        slots = self.slots[input_ids]
        trained = embedding(slots.clamp(min=0), self.rows)
        return torch.where(slots[..., None] >= 0, trained, embedding(input_ids, self.weight))

    @torch.no_grad()
    def merged(self) -> torch.Tensor:
        """Write the trained rows into the whole table, and return it."""
        return self.weight.data.index_copy_(0, self.used, self.rows)

    def _save_to_state_dict(self, destination: dict[str, Any], prefix: str, keep_vars: bool) -> None:
        destination[f"{prefix}weight"] = self.merged()

    @torch.no_grad()
    def _load_from_state_dict(self, state_dict: dict[str, Any], prefix: str, *args: Any, **kwargs: Any) -> None:
        self.weight.copy_(state_dict[f"{prefix}weight"])
        self.rows.copy_(self.weight[self.used])


@contextmanager
def training_only_used(model: PreTrainedModel, used: Sequence[int]) -> Iterator[None]:
    """Within this block, the optimiser sees only the `used` rows of the model's token embedding."""
    table = model.get_input_embeddings()
    if type(table) is not nn.Embedding or not table.weight.requires_grad:  # it has its own arithmetic, or is frozen
        yield
        return
    stand_in = UsedEmbeddings(table, used)
    model.set_input_embeddings(stand_in)
    try:
        yield
    finally:
        table.weight.data = stand_in.merged()
        model.set_input_embeddings(table)
