"""From one state for each token to one for each character."""

import torch
from torch import nn

from zp_hf.encoding.tokens import CHARACTER_IDS, PLACES

_KERNEL = 5


def take(states: torch.Tensor, positions: torch.Tensor) -> torch.Tensor:
    """Give each window's states at its own positions."""
    return states.gather(1, positions[..., None].expand(-1, -1, states.size(2)))


class CharacterStates(nn.Module):
    """Gives a character its token's state, adjusted by which character it is and where in the token it stands.

    In Keyaki, 7.9% of clauses begin or end inside an XLM-R subword, so a head on token states cannot find them.
    """

    def __init__(self, hidden_size: int, character_size: int) -> None:
        super().__init__()
        self.down = nn.Linear(hidden_size, character_size)
        self.identities = nn.Embedding(CHARACTER_IDS, character_size)
        self.places = nn.Embedding(PLACES * PLACES, character_size)
        self.norm = nn.LayerNorm(character_size)
        self.up = nn.Linear(character_size, hidden_size)

    def forward(
        self, token_states: torch.Tensor, char_tokens: torch.Tensor, char_ids: torch.Tensor, char_places: torch.Tensor
    ) -> torch.Tensor:
        states = take(token_states, char_tokens)
        detail = self.down(states) + self.norm(self.identities(char_ids) + self.places(char_places))
        return states + self.up(nn.functional.gelu(detail))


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
