"""From logits to answers, by the null-score rule of Iwata et al., section 3.1.

Each window's logits shrink at once to a row of five numbers, so evaluation holds and gathers no logits.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import torch

from zp_hf.answers import Answer, Candidate

if TYPE_CHECKING:
    from zp_hf.encoding.questions import Window
    from zp_hf.models.configuration import ZeroPronounQAConfig


def reduce_logits(start: torch.Tensor, end: torch.Tensor, classes: torch.Tensor | None) -> torch.Tensor:
    """Give for each window: the margin, the start and end position, the best class but `none`, and its probability.

    The span has the highest `log S_i + log E_j` with `i <= j` (equation 2). The softmax's denominators cancel in the
    margin, so logits will do.
    """
    start, end = start.float(), end.float()
    null = start[:, 0] + end[:, 0]
    if start.size(1) == 1:  # no window has a character
        start, end = (torch.nn.functional.pad(logits, (0, 1), value=-torch.inf) for logits in (start, end))
    best_start_so_far, start_at = start[:, 1:].cummax(dim=1)
    score, end_at = (best_start_so_far + end[:, 1:]).max(dim=1)
    start_at = start_at.gather(1, end_at[:, None])[:, 0]
    probability = label = torch.zeros_like(null)
    if classes is not None and classes.size(1) > 1:
        probability, label = classes.float().softmax(dim=1)[:, 1:].max(dim=1)
        label = label + 1
    return torch.stack([score - null, start_at + 1, end_at + 1, label, probability], dim=1)


def best_candidates(
    windows: Sequence[Window], reduced: Iterable[Sequence[float]], config: ZeroPronounQAConfig
) -> list[Candidate]:
    """Choose for each question, in their order, the window with the widest margin. Windows may come in any order."""
    best: dict[int, Candidate] = {}
    for window, (margin, start, end, label, probability) in zip(windows, reduced, strict=True):
        if window.index not in best or margin > best[window.index].margin:
            name = None if config.detection_only else config.id2label[int(label)]
            best[window.index] = Candidate(Answer(window.to_span(int(start), int(end)), name), margin, probability)
    return [best[index] for index in range(len(best))]
